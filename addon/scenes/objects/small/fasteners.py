"""Screws, bolts and nails. Each is modelled along Z, with the underside of its head at z = 0 and its tip below."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ....geometry.arrays import Bools
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc
from ....geometry.shapes import at_height, lathe, loft
from ...materials import METAL, PAINT
from ..loose_shape import Faces, LooseShape
from ..object_type import ObjectType
from .parts import BRASS, COPPER, STAINLESS, STEELS, ZINC, on_its_side, painted, polygon_radii, stacked

# Hollows are darker than the light alone would make them, so that they also show in the draft engine.
RECESS = METAL.shaded(0.06)
GROOVE = METAL.shaded(0.55)
# A flat top of bare metal would mirror a dark floor, and lose its slots.
FLAT_TOP = PAINT
THREAD_SIDES = 10
DOME = (5.5, 0.7), (5.2, 2), (4.1, 3.2), (2, 4)
# Where the slots decide the type, the top is flat. On a dome, one slot of a cross can be lost in the outline.
CHEESE_HEAD = (5.5, 2.3), (5.45, 3.1), (5.2, 3.3)


def thread(tip: float, turns: int, pitch: float, section: ArrayLike, core: ArrayLike, depth: ArrayLike) -> Mesh:
    """A closed right-hand thread that winds up from z = `tip`.

    `section` gives one pitch as (share of the pitch, share of the depth) points. `core` and `depth` give the core's
    radius and the thread's depth as (height above the tip, millimetres) points.
    """
    along, out = np.asarray(section, float).T
    step = np.arange(turns * THREAD_SIDES + 1)[:, None]
    height = pitch * (step / THREAD_SIDES + along)
    radius = np.interp(height, *np.asarray(core).T) + out * np.interp(height, *np.asarray(depth).T)
    angle = 2 * np.pi * step / THREAD_SIDES
    spiral = np.stack([radius * np.cos(angle), radius * np.sin(angle), tip + height], axis=-1).reshape(-1, 3)
    index = np.arange(len(spiral)).reshape(height.shape)
    # The section's last point is joined to the first point of the next turn.
    strips = [(index[:, point], index[:, point + 1]) for point in range(len(along) - 1)]
    strips.append((index[:-THREAD_SIDES, -1], index[THREAD_SIDES:, 0]))
    bands = [np.stack([low[:-1], low[1:], high[1:], low[:-1], high[1:], high[:-1]], axis=1) for low, high in strips]
    bottom = np.concatenate([index[: THREAD_SIDES + 1, 0], index[0, :0:-1]])[::-1]
    top = np.concatenate([index[-THREAD_SIDES - 1 :, -1], index[-1, -2::-1]])
    fans = [
        np.stack([loop, np.roll(loop, -1), np.full(len(loop), len(spiral) + end)], axis=1)
        for end, loop in enumerate((bottom, top))
    ]
    triangles = np.concatenate([*(band.reshape(-1, 3) for band in bands), *fans])
    ends = [(0, 0, tip), (0, 0, tip + height.max())]
    solid = Mesh.plain(np.concatenate([spiral, ends]), triangles).of(METAL)
    order = np.arange(len(triangles)) - 2 * sum(map(len, bands[:-1]))
    return painted(solid, (order >= 0) & (order < 2 * len(bands[-1])), GROOVE)


def wood_thread(shank: float, turns: int) -> Mesh:
    """A sharp, coarse thread that tapers to a point, and runs out into a shank of radius 2 at z = −`shank`."""
    pitch = 2.3
    end = turns * pitch
    core = [(0, 0.12), (2.2 * pitch, 1.5), (end, 1.7)]
    depth = [(0, 0.1), (1.6 * pitch, 1.1), (end - 0.6 * pitch, 1.1), (end + 0.3 * pitch, 0.1)]
    return thread(0.8 - shank - end, turns, pitch, [(0, 0), (0.3, 1), (0.6, 0)], core, depth)


def countersunk_screw(turns: int, shank: float) -> Mesh:
    """A screw with a flat head and a cross recess, and `shank` millimetres without thread."""
    arm = np.array([(3.3, 0), (3.3, 0.6), (0.9, 0.9), (0.6, 3.3)]) @ (1, 1j)
    cross = np.concatenate([arm * 1j**turn for turn in range(4)]).view(float).reshape(-1, 2)
    rings = (0, -shank), (2, -shank), (2, 0), (4.8, 2.8), (4.8, 3.3), (cross, 3.3), (0.4 * cross, 1), (0, 0.8)
    head = stacked(*rings, points=16).of(METAL)
    faces = Faces.of(head)
    return join(
        painted(head, (faces.z > 0.7) & (faces.z < 3.29) & (faces.upward > 0.01), RECESS), wood_thread(shank, turns)
    )


def slotted_screw(head: Sequence[tuple[float, float]], slots: int) -> Mesh:
    """A screw with one slot or two crossed ones, cut right through its head so that they also show from the side.

    `head` gives (radius, z) points from the floor of the slots to the top.
    """
    half_slot, floor = 0.8, head[0][1]
    rings = []
    for radius, z in head:
        edge = math.degrees(math.asin(half_slot / radius))
        rim = arc(radius, edge, 180 / slots - edge, 9 if slots == 1 else 5)
        rings.append(at_height(np.array([(half_slot * (slots - 1), half_slot), *rim]), z))
    # A fan from the middle of the head keeps each triangle within one quarter of it.
    fan = np.array([(0, point, point + 1) for point in range(1, len(rings[0]) - 1)])
    segment = loft(rings, caps=fan).of(METAL)
    upward = Faces.of(segment).upward
    segments = painted(painted(segment, upward > 0.99, FLAT_TOP), np.abs(upward) < 0.01, RECESS).around(2 * slots)
    base = lathe([(0, -5), (2, -5), (2, 0), (5.5, 0), (5.5, floor), (0, floor)], 16).of(METAL)
    return join(painted(base, Faces.of(base).upward > 0.9, RECESS), segments, wood_thread(5, 6))


def quarters_of_top(faces: Faces) -> list[Bools]:
    """Half of a crossed head looks like half of a slotted one, so each quarter of it must show."""
    top = (faces.z > 3.2) & (faces.upward > 0.99)
    return [top & ((faces.x > 0) == right) & ((faces.y > 0) == far) for right in (0, 1) for far in (0, 1)]


def head_outline(faces: Faces) -> list[Bools]:
    """The outside of a screw's head."""
    inner_floor = (faces.z < 0.8) & (np.abs(faces.upward) > 0.99)
    return [(faces.z > 0.1) & (faces.radius > 2.5) & ~inner_floor]


def bolt(turns: int) -> Mesh:
    """A hex bolt, threaded up to its head."""
    pitch = 1.9
    length = turns * pitch + 0.4
    flats = polygon_radii(6, 10.5, 12)
    head = stacked((0, 0), (flats, 0), (flats, 3.6), (5, 4.3), (0, 4.3), points=12).of(METAL)
    shank = thread(-length, turns + 1, pitch, [(0, 0), (0.5, 1)], [(0, 2.2), (2, 2.5)], [(0, 0.1), (2.5, 0.8)])
    # The chamfered end covers the start of the thread.
    end = lathe([(0, -1.6), (2.2, -1.6), (2.7, -1.1), (2.7, 1), (0, 1)], THREAD_SIDES).moved(z=-length).of(METAL)
    return join(head, shank, end)


def nail(length: float) -> Mesh:
    return lathe(
        [(0, -length), (1.6, 5 - length), (1.6, -0.6), (2.2, 0), (4, 0), (4, 1.1), (3.6, 1.4), (0, 1.5)], 12
    ).of(METAL)


def both_ends(tip: float, faces: Faces) -> list[Bools]:
    """The head and the last `tip` millimetres, which show a length. Only sides count, so an end-on view fails."""
    side = np.abs(faces.upward) < 0.4
    return [side & (faces.z > 0) & (faces.radius > 3.5), side & (faces.z < faces.z.min() + tip)]


def _row(
    name: str, loose: LooseShape, colors: tuple[str, ...] = STEELS, size: float = 1, heading: float = -140
) -> ObjectType:
    """By default, its `heading` on a carousel shows the top of its head."""
    return ObjectType.from_loose(name, loose, colors, size, heading)


# Headings that face the slots more squarely, and that show the length.
_HEAD_ON, _SIDE_ON = -155, -70
_ROLLING = on_its_side(8, 1, start=45)
_ON_A_FLAT = on_its_side(6, 1, start=90)
_BOLT_ENDS, _NAIL_ENDS = partial(both_ends, 2), partial(both_ends, 5)
_NAIL_COLORS = (ZINC, STAINLESS, COPPER)

OBJECT_TYPES = (
    _row("wood_screw", LooseShape(partial(countersunk_screw, 8, 7.5), _ROLLING, 32), (BRASS, ZINC, STAINLESS)),
    _row(
        "slotted_screw",
        LooseShape(partial(slotted_screw, CHEESE_HEAD, 1), _ROLLING, 48, quarters_of_top, 0.42),
        heading=_HEAD_ON,
    ),
    _row(
        "cross_head_screw",
        LooseShape(partial(slotted_screw, CHEESE_HEAD, 2), _ROLLING, 48, quarters_of_top, 0.42),
        heading=_HEAD_ON,
    ),
    _row("countersunk_screw", LooseShape(partial(countersunk_screw, 6, 5.7), _ROLLING, 42, head_outline, 0.22)),
    _row("round_head_screw", LooseShape(partial(slotted_screw, DOME, 2), _ROLLING, 42, head_outline, 0.35)),
    _row("long_bolt", LooseShape(partial(bolt, 17), _ON_A_FLAT, 50, _BOLT_ENDS, 0.5), heading=_SIDE_ON),
    _row("short_bolt", LooseShape(partial(bolt, 7), _ON_A_FLAT, 26, _BOLT_ENDS, 0.5), size=0.7, heading=_SIDE_ON),
    _row("long_nail", LooseShape(partial(nail, 50), _ROLLING, 68, _NAIL_ENDS, 0.5), _NAIL_COLORS, heading=_SIDE_ON),
    _row(
        "short_nail", LooseShape(partial(nail, 24), _ROLLING, 34, _NAIL_ENDS, 0.5), _NAIL_COLORS, 0.75, heading=_SIDE_ON
    ),
)
