"""Toy bricks, dice, pegs and pins."""

from functools import partial

import numpy as np

from ....geometry.arrays import Bools
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, rectangle
from ....geometry.shapes import cylinder, extrude, lathe, rounded_box, sweep
from ...materials import MATTE, PLASTIC, STEEL
from ..loose_shape import Faces, LooseShape
from ..modelling import INK
from ..object_type import ObjectType
from .parts import ANY_FACE, EITHER_FACE, PLASTICS, UPRIGHT, WOODS, on_its_side, painted, stacked

BRICK_HEIGHT = 9.6


def toy_brick(rows: int) -> Mesh:
    """A hollow brick with two studs in each row."""
    width, depth = 8.0 * rows, 16.0
    outside, top, inside, border = (rectangle(width - less, depth - less) for less in (0, 0.9, 2.8, 3.4))
    rings = (0, 8), (inside, 8), (inside, 0), (outside, 0), (outside, 9.15)
    shell = stacked(*rings, *((ring, BRICK_HEIGHT) for ring in (top, border, 0)), points=4).of(PLASTIC)
    faces = Faces.of(shell)
    shell = painted(shell, np.abs(faces.z - 8) < 0.01, PLASTIC.shaded(0.4))
    shell = painted(shell, (faces.z > 9.15) & (faces.upward < 0.99), PLASTIC.shaded(0.5))
    stud = cylinder(2.6, 2.2, bevel=0.4, segments=12).of(PLASTIC)
    stud = painted(stud, np.abs(Faces.of(stud).upward) < 0.99, PLASTIC.shaded(0.5))
    along = 8 * np.arange(rows) - width / 2 + 4
    tube = lathe([(3.2, 0.3), (3.2, 8.2), (2.4, 8.2), (2.4, 0.3)], 10, closed=True).of(PLASTIC)
    return join(
        shell,
        stud.repeated([(x, y, BRICK_HEIGHT - 0.3) for x in along for y in (-4, 4)]),
        tube.repeated([(x + 4, 0, 0) for x in along[:-1]]),
    )


def top_edges(faces: Faces) -> list[Bools]:
    """The four edges of the top. With one of them hidden, a square brick could be the end of an oblong one."""
    top = (np.abs(faces.z - BRICK_HEIGHT) < 1e-6) & (faces.upward > 0.99)
    return [top & (along > along[top].max() - 1) for along in (faces.x, -faces.x, faces.y, -faces.y)]


def die() -> Mesh:
    """A die with all six faces. Opposite faces sum to seven."""
    one, two, other_two = [(0, 0)], [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
    faces = {
        (0, 0): one,
        (180, 0): [*two, *other_two, (-1, 0), (1, 0)],
        (90, 0): two,
        (-90, 0): [*one, *two, *other_two],
        (0, 90): [*one, *two],
        (0, -90): [*two, *other_two],
    }
    pip = lathe([(0, 7), (1.55, 8.03), (0, 8.03)], 10).of(INK)
    pips = [pip.repeated([(3.9 * u, 3.9 * v, 0) for u, v in spots]).turned(*turn) for turn, spots in faces.items()]
    return join(rounded_box(16, 16, 16, 1.8).moved(z=-8).of(PLASTIC), *pips)


def dowel() -> Mesh:
    """A fluted wooden dowel with chamfered ends."""
    flutes = np.resize((4, 4, 3.4), 30)
    rod = stacked((0, 0), (2.9, 0), (flutes, 1.8), (flutes, 28.2), (2.9, 30), (0, 30), points=30).of(MATTE)
    faces = Faces.of(rod)
    return painted(rod, (faces.radius < 3.9) & (np.abs(faces.z - 15) < 10), MATTE.shaded(0.7))


def clothes_peg() -> Mesh:
    """Two jaws and a spring, lying on their side."""
    inner = [(-36, 0.9), (-32, 0.15), (-26, 0.15), (-24.5, 2), (-21, 2), (-19.5, 0.15), (-4, 0.4), (-2, 2.2)]
    outline = [*inner, (2, 2.2), (4, 1), (36, 5.2), (36, 7.2), (0, 6), (-31, 4.8), (-36, 2.4)]
    jaw = extrude(outline, 9).of(MATTE)
    coil = lathe([(2.7, -0.3), (2.7, 9.3), (1.4, 9.3), (1.4, -0.3)], 12, closed=True)
    arm = sweep([(0, 2, 9.2), (-13, 5.6, 9.2), (-13.6, 5.8, 8.4), (-13.6, 5.8, 0.4)], 0.7, 6)
    spring = join(coil, arm, arm.moved(z=-4.5).turned(x=180).moved(z=4.5))
    return join(jaw, jaw.scaled(y=-1), spring.of(STEEL))


def golf_tee() -> Mesh:
    stem = [(0, 0), (1.5, 4), (2.3, 11), (2.4, 29), (3, 35), (4.4, 39), (5.8, 41), (5.8, 42), (5, 42)]
    tee = lathe([*stem, (3, 41), (0, 40.5)], 14).of(PLASTIC)
    return painted(tee, Faces.of(tee).upward > 0.5, PLASTIC.shaded(0.7))


def push_pin() -> Mesh:
    flange = [(0, 0), (4.5, 0), *arc(2.6, 10, 80, 3, (1.9, 0.3))]
    grip = lathe([*flange, (1.9, 9), (3.6, 9.6), (3.7, 11.2), (0, 11.8)], 14).of(PLASTIC)
    return join(grip, lathe([(0, -10), (0.65, -7.5), (0.65, 1), (0, 1)], 8).of(STEEL))


def _brick(rows: int, min_length_px: float) -> LooseShape:
    # Seldom on its side or its studs, where nobody could count the studs.
    rests = (*UPRIGHT, *on_its_side(2, 0.1, start=90), ((0, 0, 1), 0.05))
    return LooseShape(partial(toy_brick, rows), rests, min_length_px, top_edges, 0.35)


DIE = LooseShape(die, ANY_FACE, 18)
_ROLLING = on_its_side(2, 1, start=90)
_row = ObjectType.from_loose

OBJECT_TYPES = (
    _row("four_stud_brick", _brick(2, 24), PLASTICS, 0.8, heading=30),
    _row("six_stud_brick", _brick(3, 36), PLASTICS, 1, heading=30),
    _row("dowel", LooseShape(dowel, _ROLLING, 26), WOODS, 1, heading=-50),
    _row("clothes_peg", LooseShape(clothes_peg, EITHER_FACE, 44), WOODS, 1, heading=30),
    _row("golf_tee", LooseShape(golf_tee, _ROLLING, 32), (*WOODS, *PLASTICS), 1, heading=-50),
    _row("push_pin", LooseShape(push_pin, _ROLLING, 26), PLASTICS, 1, heading=-50),
)
