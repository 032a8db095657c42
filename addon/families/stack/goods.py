"""The kinds of goods that are stacked. Each mesh stands on z = 0, and is exactly one layer high."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...geometry.arrays import Floats, Vector
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import circle, rectangle
from ...geometry.plate import plate
from ...geometry.shapes import at_height, disc, lathe, loft, quad, sheet, stroke
from ...geometry.surface.material import Material
from ...scenes.materials import MASONRY, MATTE, PAINT

# How far print stands off the surface that it is on, in metres.
COAT = 0.0006
# The shades of the band at an object's foot, and of its worn edges. They keep seams plain under any light.
FOOT_SHADE, EDGE_SHADE = 0.1, 0.4
TIMBER = Material(None, "wood")
PAPER = Material("#F1EEE6", "matte")
INK = Material("#33302C", "matte")


@dataclass(frozen=True)
class Goods:
    type: str
    # In metres, along a row, across the rows, and upward.
    size: Vector
    # The space between two columns.
    gap: float
    # Makes the mesh from the size and the width of a seam.
    model: Callable[[Vector, float], Mesh]
    # A stack takes its tints from one of these.
    palettes: tuple[tuple[str, ...], ...]
    outdoors: bool
    # The camera's usual elevation in degrees. At it, one layer up and one cell back are well apart in the picture.
    elevation: float = 38
    round: bool = False
    # The name of the asset that it is made from, if it is.
    asset: str = ""

    @property
    def pitch(self) -> Vector:
        """The step from one column, row and layer to the next."""
        return self.size[0] + self.gap, self.size[1] + self.gap, self.size[2]


@cache
def goods_mesh(goods: Goods, seam_share: float) -> Mesh:
    """Make one object, with seams that take this share of its height."""
    # At an object's outline the back of a label can show, and must be in the mask as it is in the picture.
    return replace(goods.model(goods.size, seam_share * goods.size[2]), two_sided=True)


def _sides(size: Vector, seam: float, material: Material) -> tuple[Mesh, tuple[float, float]]:
    """Make a box without its top, with a dark foot and worn edges. Also give the size of the top that it lacks."""
    width, depth, height = size
    edge = 0.45 * seam
    outline = rectangle(width, depth, edge, 2)
    # The worn edge runs on over the top a little, since the camera cannot see the bevel on the far sides.
    rim, top = ((width - inset * edge, depth - inset * edge) for inset in (2, 3.2))
    rings = [at_height(outline, z) for z in (0, 0.65 * seam, height - edge)]
    skin = loft([*rings, *(at_height(rectangle(*each).repeat(2, axis=0), height) for each in (rim, top))])
    ring, place = np.divmod(np.arange(len(skin.triangles)), 2 * len(outline))
    at_corner = place // 2 % 2 == 0
    slots = np.where(ring == 0, 2, at_corner | (ring >= 2))
    # Each cut corner ends in a point, past which its triangles have no area.
    kept = ~at_corner | (ring + place % 2 < 3)
    materials = material, material.shaded(EDGE_SHADE), material.shaded(FOOT_SHADE)
    walls = Mesh(skin.vertices, skin.triangles[kept], slots[kept], materials, smooth=False)
    return join(walls, sheet(outline).inside_out().of(materials[2])), top


def _hollowed(size: Vector, seam: float, holes: list[Floats], shade: float) -> Mesh:
    """Make a block of masonry with holes in its top."""
    sides, top = _sides(size, seam, MASONRY)
    height, dark = size[2], MASONRY.shaded(shade)
    walls = [loft([at_height(hole, height), at_height(hole, 0.3 * height)]).of(dark) for hole in holes]
    floors = [sheet(hole).moved(z=0.3 * height).of(dark.shaded(0.5)) for hole in holes]
    return replace(join(sides, plate(*top, holes).moved(z=height).of(MASONRY), *walls, *floors), smooth=False)


def brick(size: Vector, seam: float) -> Mesh:
    return _hollowed(size, seam, [circle(0.016, 10) + np.array((x, 0)) for x in (-0.058, 0, 0.058)], 0.35)


def concrete_block(size: Vector, seam: float) -> Mesh:
    return _hollowed(size, seam, [rectangle(0.125, 0.095, 0.02, 2) + np.array((x, 0)) for x in (-0.085, 0.085)], 0.55)


def _on_sides(size: Vector, long_side: Mesh, short_side: Mesh) -> Mesh:
    """Put flat meshes on the four sides of a box. Their origin goes to the middle of each side's foot."""
    front = long_side.turned(x=90).moved(y=-size[1] / 2)
    end = short_side.turned(x=90).moved(y=-size[0] / 2).turned(z=90)
    return join(front, end).around(2)


def carton(size: Vector, seam: float) -> Mesh:
    width, _, height = body = (size[0] - 4 * COAT, size[1] - 4 * COAT, size[2] - COAT)
    sides, top = _sides(body, seam, MATTE)
    tape = Material(None, "plastic", 1.22)
    label = join(quad(0.11, 0.075).of(PAPER), quad(0.08, 0.02).moved(0, -0.015, COAT).of(INK))
    arrow = sheet([(-0.005, 0), (0.005, 0), (0.005, 0.03), (0.014, 0.03), (0, 0.055), (-0.014, 0.03), (-0.005, 0.03)])
    arrows = arrow.repeated([(x * width, 0.36 * height, COAT) for x in (-0.34, -0.25)]).of(MATTE.shaded(0.2))
    tape_end = quad(0.055, 0.07).moved(0, height - 0.45 * seam - 0.035, COAT).of(tape)
    return join(
        sides,
        quad(*top).moved(z=height).of(MATTE),
        quad(top[0], 0.055).moved(z=height + COAT).of(tape),
        _on_sides(body, join(label.moved(0.2 * width, 0.52 * height, COAT), arrows), tape_end),
    )


def crate(size: Vector, seam: float) -> Mesh:
    """A plywood case. Its boards are upright, since level ones would pass for seams."""
    width, depth, height = body = (size[0] - 6 * COAT, size[1] - 6 * COAT, size[2] - COAT)
    sides, top = _sides(body, seam, TIMBER)
    low, high, batten = 0.65 * seam + 0.035, height - 0.45 * seam - 0.035, 0.055

    def framed(length: float) -> Mesh:
        half = length / 2 - 0.45 * seam - batten
        panel = quad(2 * half, high - low).moved(0, (low + high) / 2, COAT).of(TIMBER.shaded(0.76))
        brace = [(-half, low), (batten - half, low), (half, high - 0.03), (half, high)]
        brace += [(half - batten, high), (-half, low + 0.03)]
        shadow = stroke([(-half, high - 0.005), (half, high - 0.005)], 0.01).moved(z=2 * COAT)
        return join(panel, shadow.of(TIMBER.shaded(0.58)), sheet(brace).moved(z=3 * COAT).of(TIMBER))

    boards = quad(top[0] - 2 * batten, top[1] / 3 - 0.03)
    lid = [boards.moved(0, step * (top[1] / 3 - 0.022), height + COAT) for step in (-1, 0, 1)]
    return join(
        sides,
        quad(*top).moved(z=height).of(TIMBER),
        *(board.of(TIMBER.shaded(shade)) for board, shade in zip(lid, (0.88, 0.8, 0.92), strict=True)),
        _on_sides(body, framed(width), framed(depth)),
    )


def drum(size: Vector, seam: float) -> Mesh:
    """A small steel drum. It has a label, and no rolling hoops, which would pass for seams."""
    rim, height, segments = size[0] / 2, size[2], 20
    wall, lid, steel = rim - 0.007, height - 0.016, Material("#D5D8DC", "metal")
    foot, neck = 0.9 * seam, height - 0.6 * seam
    arcs = [circle(wall + 2 * COAT, segments)[:4]] * 2
    label = loft([at_height(points, z * height) for points, z in zip(arcs, (0.38, 0.68), strict=True)])
    # A loft goes all the way round, and its last quad closes the ring.
    label = Mesh.plain(label.vertices, label.triangles[:-2]).of(PAPER)
    return join(
        lathe([(0, 0), (wall, 0), (wall, foot)], segments).of(MATTE.shaded(FOOT_SHADE / 2)),
        lathe([(wall, foot), (wall, neck)], segments).of(PAINT),
        lathe([(wall, neck), (rim, neck), (rim, height), (rim - 0.012, height)], segments).of(steel),
        lathe([(rim - 0.012, height), (rim - 0.016, lid)], segments).of(PAINT.shaded(EDGE_SHADE)),
        disc(rim - 0.016, segments).moved(z=lid).of(PAINT),
        lathe([(0.028, lid), (0.028, lid + 0.012), (0, lid + 0.012)], 8).moved(x=0.58 * rim).of(steel),
        label.around(2),
    )


GOODS = {
    "bricks": Goods(
        "brick",
        (0.215, 0.1025, 0.065),
        0.008,
        brick,
        (("#B5573A", "#C26A48", "#A84E36", "#BD6142", "#C9785A"), ("#D6B27C", "#CBA068", "#DDBF8E", "#C79A6B")),
        outdoors=True,
        elevation=35,
    ),
    "cartons": Goods(
        "carton",
        (0.4, 0.3, 0.24),
        0.016,
        carton,
        (("#C39A68", "#B88D5C", "#CCA574", "#BE9566"), ("#B98A55", "#AD7F4E", "#C49763", "#B3875A")),
        outdoors=False,
    ),
    "concrete_blocks": Goods(
        "concrete_block",
        (0.39, 0.19, 0.19),
        0.014,
        concrete_block,
        (("#B4B3AE", "#A5A5A1", "#C0BEB7", "#ABA9A2"), ("#C4BBA8", "#B7AE9C", "#CEC6B5", "#BDB5A6")),
        outdoors=True,
    ),
    "crates": Goods(
        "crate",
        (0.56, 0.42, 0.32),
        0.022,
        crate,
        (("#E2C493", "#D0A970", "#EAD2A8", "#D9B582"), ("#CF9F66", "#BE8C54", "#DAAF7A", "#C49A6A")),
        outdoors=False,
    ),
    "drums": Goods(
        "drum",
        (0.36, 0.36, 0.3),
        0.012,
        drum,
        (
            ("#3672C4", "#2C60AB", "#4684D2"),
            ("#C2392F", "#B3322B", "#CB483A"),
            ("#3A9A66", "#308658", "#48AA76"),
            ("#E0B02C", "#D4A326", "#E6BB42"),
        ),
        outdoors=False,
        elevation=45,
        round=True,
    ),
}
# Drawn when `variant` is not given. It stays as it is when goods are added, so that no seed changes.
DEFAULT_VARIANTS = ("bricks", "cartons", "concrete_blocks", "crates", "drums")
