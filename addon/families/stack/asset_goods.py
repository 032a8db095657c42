"""A library's box-like assets as goods."""

from functools import cache

import numpy as np

from ...geometry.arrays import Vector
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import circle, rectangle
from ...geometry.shapes import at_height, loft
from ...geometry.surface.material import Material, linear_rgb
from ...scenes.assets.asset import Asset
from ...tasks.assets import AssetUse
from ...tasks.options import OBJECT_TYPE, ONLY, VARIANT, Options
from .goods import COAT, GOODS, Goods

# The longest side of goods that suit a pallet, in metres. Other assets are scaled to the nearer end.
SMALLEST, LARGEST = 0.25, 0.6
# The height as a share of the width. Flatter layers cannot be told apart, and taller goods hide the tops behind them.
FLATTEST, TALLEST = 0.15, 1.7
# The length as a multiple of the width.
LONGEST = 4
GAP_SHARE = 0.045
# Goods count as dark below this linear brightness, and then their seams are light.
DARK = 0.15


def _extents(asset: Asset) -> tuple[float, float, float]:
    """Give the longer and the shorter level side, and the height, as shares of the longest."""
    sides = list(asset.measures.extents)
    height = sides.pop("xyz".index(asset.entry.up[1]))
    return max(sides), min(sides), height


def _obstacle(asset: Asset, options: Options) -> str | None:
    length, width, height = _extents(asset)
    if not asset.entry.stack:
        return "has stack = false in the manifest"
    if asset.entry.up not in asset.measures.stacks_as or asset.measures.holes > 0.02 or asset.measures.pieces > 1:
        return "is not shaped like a closed box or drum, so a stack of it would not show solid columns"
    if height < FLATTEST * length or height > TALLEST * width or length > LONGEST * width:
        return "is too flat, tall or narrow for the layers of a stack to be read. Another `up` in the manifest may help"
    if (options.get(VARIANT) or GOODS.keys() & set(options.get(ONLY) or ())) and not options.get(OBJECT_TYPE):
        return "is not asked for, since the options name built-in goods"
    return None


STACKED = AssetUse(_obstacle)


@cache
def goods_of(asset: Asset) -> Goods:
    """Make goods of an asset. A band round each one's foot marks the seams, which its own materials may not show."""
    scale = min(max(asset.size, SMALLEST), LARGEST)
    length, width, height = (round(side * scale, 4) for side in _extents(asset))
    is_round = asset.measures.stacks_as[asset.entry.up] == "drum"

    def model(size: Vector, seam: float) -> Mesh:
        body = _upright(asset)
        body = body.scaled(*((np.array(size) - (4 * COAT, 4 * COAT, COAT)) / np.ptp(body.bounds, axis=0)))
        body = body.moved(*(np.array((0, 0, size[2] / 2 + COAT / 2)) - body.bounds.mean(axis=0)))
        outline = circle(size[0] / 2, 48) if is_round else rectangle(size[0], size[1])
        band = Material("#D8D8D4" if linear_rgb(asset.measures.mean).mean() < DARK else "#1C1C1E", "matte")
        return join(body, loft([at_height(outline, 0), at_height(outline, 0.8 * seam)]).of(band))

    size = (length, length if is_round else width, height)
    gap, elevation = round(GAP_SHARE * length, 4), 45 if is_round or height > width else 38
    return Goods(asset.noun, size, gap, model, ((asset.tint,),), False, elevation, is_round, asset.name)


def _upright(asset: Asset) -> Mesh:
    """Give the mesh with its sides along the axes, and the longer one along a row."""
    mesh = asset.mesh.turned(z=round(asset.entry.turn / 90) * 90 - asset.entry.turn)
    width, depth, _ = np.ptp(mesh.bounds, axis=0)
    return mesh.turned(z=90) if depth > 1.001 * width else mesh
