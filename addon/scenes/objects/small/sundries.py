"""Coins, pills, beads and buttons."""

from functools import partial

import numpy as np

from ....geometry.arrays import Bools
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, triangulate
from ....geometry.shapes import at_height, lathe, loft, sheet
from ...materials import MATTE, METAL, PLASTIC, WHITE
from ..loose_shape import Faces, LooseShape
from ..object_type import ObjectType
from .parts import (
    ANY_FACE,
    BRASS,
    COPPER,
    EITHER_FACE,
    PASTELS,
    PLASTICS,
    WOODS,
    ZINC,
    on_its_side,
    painted,
    stacked,
    welded,
)


def coin(hole: float) -> Mesh:
    """A coin with a raised rim and a ring of raised marks on each face. `hole` is the radius of its hole, or 0."""
    upper = [(11, 0.6), (10.6, 1.1), (9.6, 1.1), (9.3, 0.75), (4.4, 0.75)]
    upper += [(hole + 0.6, 0.75), (hole, 0)] if hole else [(0, 0.75)]
    profile = [(radius, -z) for radius, z in upper[::-1]] + upper
    blank = welded(lathe(profile, 20)).of(METAL)
    faces = Faces.of(blank)
    blank = painted(blank, np.abs(faces.upward) < 0.9, METAL.shaded(0.5))
    blank = painted(blank, (faces.radius < 4) & (np.abs(faces.upward) < 0.9), METAL.shaded(0.12))
    mark = lathe([(0, -1.05), (1.05, -0.7), (1.05, 0.7), (0, 1.05)], 4).scaled(x=1.5).moved(6.9).of(METAL.shaded(0.62))
    return join(blank, mark.around(10))


def middle(radius: float, faces: Faces) -> list[Bools]:
    """The middle of both faces, out to `radius`."""
    return [(faces.radius < radius) & (np.abs(faces.upward) > 0.5)]


def tablet(scored: bool) -> Mesh:
    """A round tablet with bevelled edges. A scored one has a groove across each face."""
    # It is made in halves, whose faces stop short of the middle by half of the groove's width.
    half_groove = 0.55 if scored else 0.0
    rings = []
    for radius, z, back in ((4.2, -1.8, half_groove), (5, -1.1, 0), (5, 1.1, 0), (4.2, 1.8, half_groove)):
        outline = arc(radius, 0, 180, 13)
        outline[[0, -1], 1] = back
        rings.append(at_height(outline, z))
    half = loft(rings, caps=triangulate(rings[0][:, :2])).of(MATTE)
    outermost = half.vertices[half.triangles, 1].max(axis=1)
    half = painted(half, np.abs(Faces.of(half).upward) < 0.99, MATTE.shaded(0.72))
    half = painted(half, outermost < half_groove + 1e-6, MATTE.shaded(0.3))
    outside = outermost > 1e-6
    return welded(Mesh(half.vertices, half.triangles[outside], half.slots[outside], half.materials).around(2))


def capsule() -> Mesh:
    """A two-part capsule, whose longer part takes the tint."""
    body = [*arc(3.3, -90, 0, 5, (0, -6.2)), (3.3, -2), (3.5, -2), *arc(3.5, 0, 90, 5, (0, 6))]
    shell = lathe(body, 14).of(PLASTIC)
    return painted(shell, Faces.of(shell).z < -2.01, WHITE)


def round_bead() -> Mesh:
    ball = lathe(arc(6, -70, 70, 9), 16, closed=True).of(PLASTIC)
    return painted(ball, Faces.of(ball).radius < 2.1, PLASTIC.shaded(0.15))


def cube_bead() -> Mesh:
    corner = np.array([(5, -4.3), (5, 0), (5, 4.3)]) @ (1, 1j)
    outline = np.roll(np.concatenate([corner * 1j**turn for turn in range(4)]), -1).view(float).reshape(-1, 2)
    rings = (2, -5), (0.86 * outline, -5), (outline, -4.3), (outline, 4.3), (0.86 * outline, 5), (2, 5)
    block = stacked(*rings, points=12, closed=True).of(PLASTIC)
    faces = Faces.of(block)
    block = painted(block, (np.abs(faces.z) > 4.3) & (np.abs(faces.upward) < 0.99), PLASTIC.shaded(0.7))
    return painted(block, faces.radius < 2.1, PLASTIC.shaded(0.15))


def button(holes: int) -> Mesh:
    """A button with a raised rim on both faces, and two or four holes."""
    well, web, offset, bore = 5.9, 0.7, 2.7, 1.4
    upper = [(8, 0.6), (7.4, 1.3), (6.5, 1.3), (well, web)]
    rim = lathe([(radius, -z) for radius, z in upper[::-1]] + upper, 24).of(PLASTIC)
    rim = painted(rim, np.abs(Faces.of(rim).upward) < 0.9, PLASTIC.shaded(0.6))
    # The web is cut into sectors through the middles of its holes, which leaves simple outlines.
    angle = 360 / holes
    first = arc(bore, 180, 0, 6, (offset, 0))
    second = arc(bore, angle, angle - 180, 6) + arc(offset, angle, angle, 1)
    centre = [(0, 0)] if holes > 2 else []
    face = sheet([*centre, *first, *arc(well, 0, angle, 24 // holes + 1), *second]).moved(z=web).of(PLASTIC)
    wall = lathe([(bore, web), (0.7 * bore, 0), (bore, -web)], 10).moved(offset).of(PLASTIC.shaded(0.08))
    return welded(join(rim, join(face, face.scaled(z=-1), wall).around(holes)))


def tablet_faces(faces: Faces) -> list[Bools]:
    return [(np.abs(faces.z) > 1.79) | ((np.abs(faces.y) < 0.5) & (np.abs(faces.z) > 1.1))]


FOUR_HOLE_BUTTON = LooseShape(partial(button, 4), EITHER_FACE, 32, partial(middle, 5.9), 0.65)
_COINS = (BRASS, ZINC, COPPER)
_BEADS = (*WOODS, *PLASTICS)
_ANY_WAY = (((0, 0.8, -0.6), 1), *EITHER_FACE, *on_its_side(4, 3))
_row = ObjectType.from_loose

OBJECT_TYPES = (
    _row("plain_coin", LooseShape(partial(coin, 0), EITHER_FACE, 28, partial(middle, 4.4), 0.6), _COINS),
    _row("holed_coin", LooseShape(partial(coin, 2.5), EITHER_FACE, 28, partial(middle, 4.4), 0.6), _COINS),
    _row("plain_tablet", LooseShape(partial(tablet, False), EITHER_FACE, 22, tablet_faces, 0.6), PASTELS, 0.8),
    _row("scored_tablet", LooseShape(partial(tablet, True), EITHER_FACE, 22, tablet_faces, 0.6), PASTELS, 0.8),
    _row("capsule", LooseShape(capsule, on_its_side(2, 1, 90), 20), PLASTICS[1:], 1, heading=-60),
    _row("round_bead", LooseShape(round_bead, _ANY_WAY, 20, min_deciding_share=0.45), _BEADS, 0.8, heading=-165),
    _row("cube_bead", LooseShape(cube_bead, ANY_FACE, 17, min_deciding_share=0.4), _BEADS, 0.85, heading=45),
    _row("two_hole_button", LooseShape(partial(button, 2), EITHER_FACE, 32, partial(middle, 5.9), 0.65), PLASTICS),
    _row("four_hole_button", FOUR_HOLE_BUTTON, PLASTICS),
)
