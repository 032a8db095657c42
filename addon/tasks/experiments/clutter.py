"""Unrelated objects, put wherever the picture shows a free, flat surface."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import median

import numpy as np

from ...geometry.arrays import Floats, rounded
from ...geometry.mesh import Mesh
from ...geometry.shapes import sphere
from ...geometry.transform import rotation, scaling, transform, translation
from ...raster.layers import depth_map
from ...scenes.materials import CONCRETE
from ...scenes.objects import OBJECT_TYPES
from ...scenes.objects.object_type import FOOTPRINT
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from ..labelled import Labelled
from ..options import OBJECT_TYPE, Options
from ..rules import looks_like

# How many objects the most clutter has, and how many places are tried for each.
MOST, TRIES = 28, 40
# None of these resembles an element of a fixture. The first ones also hang on a wall, as magnets or stickers.
HANGING = ("key", "leaf", "glove", "heart", "star_prism", "puzzle_piece", "shield")
STANDING = (*HANGING, "hat", "cup", "dice", "bell", "mushroom", "chess_piece", "clothes_peg", "golf_tee", "bottle")
# None of these is a named colour.
TINTS = ("#E4E1D8", "#A9ADB2", "#54585E", "#2A2C30", "#C9B79A", "#8FA3A0", "#C7A9A4", "#5E7486")
# An object's width in the picture: as a share of a usual counted object's, and the limits as shares of the diagonal.
SIZES, LEAST_SHARE, LARGEST_SHARE = (0.55, 1.0), 0.024, 0.06
# How far a surface may be from level or from upright, as a sine.
TILT = 0.1


def with_clutter(
    labelled: Labelled, amount: float, options: Options, rng: RandomStream, is_clear: Callable[[Item], bool]
) -> Labelled:
    """Add objects that have no id. They hide no countable object, no sign, and no item for which `is_clear` holds."""
    scene, camera = labelled.scene, labelled.scene.camera
    present = {obj.type for obj in scene.countable} | {str(each) for each in labelled.query.operands.values()}
    names = [
        name
        for name in options.allowed(OBJECT_TYPE.name, STANDING)
        if not any(looks_like("type", name, other) or scene.library.alike(name, other) for other in present)
    ]
    diagonal = math.hypot(camera.width, camera.height)
    usual = median([labelled.labels.items[obj.name].length for obj in scene.countable] or [diagonal])
    widths = [min(max(usual * share, LEAST_SHARE * diagonal), LARGEST_SHARE * diagonal) for share in SIZES]
    places = _places(labelled, widths, rng.stream("places"), is_clear)
    items = [
        _item(f"Clutter {number}", names, *place, rng)
        for number, place in zip(range(1, round(amount * MOST) + 1), places, strict=False)
    ]
    return labelled.with_items(items)


def _places(
    labelled: Labelled, widths: Sequence[float], rng: RandomStream, is_clear: Callable[[Item], bool]
) -> Iterator[tuple[Floats, Floats, float]]:
    """Yield a point, the surface's normal and a width in metres for each place where there is room."""
    scene, camera, item_map = labelled.scene, labelled.scene.camera, labelled.view.item_map
    # The last entry is for the sky.
    taken = np.array([bool(item.id or item.sign) or is_clear(item) for item in scene.items] + [True])[item_map]
    depth = depth_map(labelled.view).astype(np.float64)
    for _ in range(MOST * TRIES):
        radius = round(rng.uniform(*widths) / 2)
        # The sum of two draws favours the middle of the picture, where the counted objects are.
        x, y = (rng.integer(0, side // 2) + rng.integer(0, side // 2) for side in (camera.width, camera.height))
        room = slice(y - 2 * radius, y + radius + 1), slice(x - radius - 2, x + radius + 3)
        if not (radius + 2 < x < camera.width - radius - 3 and 2 * radius < y < camera.height - radius - 1):
            continue
        if taken[room].any():
            continue
        pixels = np.array((x, y)) + np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]) * (2 * radius // 3)
        depths = depth[pixels[:, 1], pixels[:, 0], None]
        rays = np.column_stack([(pixels + 0.5 - camera.principal) / camera.focal, np.ones(len(pixels))])
        points = transform(camera.camera_to_world, rays * depths)
        normal = np.cross(points[2] - points[4], points[1] - points[3])
        normal, width = (
            np.array(rounded(normal / np.linalg.norm(normal), 3)),
            2 * radius * depths[0, 0] / camera.focal[0],
        )
        is_flat = np.abs((points - points[0]) @ normal).max() < 0.04 * width
        if is_flat and (normal[2] > 1 - TILT * TILT / 2 or abs(normal[2]) < TILT):
            taken[room] = True
            yield np.array(rounded(points[0], 5)), normal, rounded(width, 5)


def _item(name: str, types: Sequence[str], point: Floats, normal: Floats, width: float, rng: RandomStream) -> Item:
    hangs = normal[2] < TILT
    kinds = [OBJECT_TYPES[each] for each in types if each in HANGING or not hangs]
    mesh = rng.choice(kinds).mesh if kinds else _pebble()
    matrix = rotation(z=rng.uniform(0, 360))
    if hangs:
        # Its thinnest side goes against the wall.
        low, high = mesh.bounds
        upright = rotation(x=90) if (high - low)[2] < (high - low)[1] else np.eye(4)
        facing = rotation(y=rng.around(40), z=math.degrees(math.atan2(normal[0], -normal[1])))
        matrix = facing @ scaling(1, 0.3, 1) @ upright @ translation(*(-(low + high) / 2))
        point = point + normal * 0.03 * width
    return Item(name, mesh, translation(*point) @ scaling(*[width / FOOTPRINT] * 3) @ matrix, rng.choice(TINTS))


@cache
def _pebble() -> Mesh:
    """Serves where the vocabulary leaves no type."""
    return sphere(1, 10).scaled(0.28, 0.17, 0.1).moved(z=0.06).of(CONCRETE)
