"""Geometric solids and the pieces of games."""

import numpy as np

from ...geometry import shapes
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc, rectangle, star
from ...geometry.shapes import curve, disc, extrude, lathe, rounded_box, sheet, sweep
from ..materials import PAINT, PLASTIC, WHITE
from .loose_shape import LooseShape
from .modelling import INK, cushion, mirrored, propped, upright
from .object_type import ObjectType
from .small.crafts import DIE
from .small.parts import EITHER_FACE, PLASTICS, UPRIGHT, WOODS, enlarged, on_its_side


def sphere() -> Mesh:
    return shapes.sphere(1).of(PLASTIC)


def cube() -> Mesh:
    return rounded_box(1, 1, 1, 0.035).of(PLASTIC).turned(z=45)


def cylinder() -> Mesh:
    return shapes.cylinder(1, 2.5, bevel=0.06, segments=28).of(PLASTIC)


def cone() -> Mesh:
    return lathe([(0, 0), (1, 0), (0.51, 1.3), (0.02, 2.6), (0, 2.6)], 28).of(PLASTIC)


def torus() -> Mesh:
    return shapes.torus(1, 0.4).of(PLASTIC)


def pyramid() -> Mesh:
    # Dark ridges show the faces apart, even where the light falls evenly on two of them.
    faces = lathe([(0, 0), (1, 0), (0, 1.45)], 4).of(PLASTIC)
    ridges = sweep([(0.99, 0, 0.03), (0, 0, 1.45)], 0.03, 4).around(4).of(PLASTIC.shaded(0.3))
    return join(faces, ridges)


def star_prism() -> Mesh:
    return extrude(star(1, 0.47), 0.42, bevel=0.04).of(PLASTIC)


def flat_heart() -> Mesh:
    half = curve([(0, -1), (0.45, -0.58), (1.08, 0.08), (1, 0.82), (0.28, 0.98), (0, 0.5)])
    return cushion(mirrored(half), [(0.5, -0.26), *arc(1, -30, 85, 6) * (1, 0.36)]).of(PLASTIC)


def heart() -> Mesh:
    return propped(flat_heart(), 38)


def flat_puzzle_piece() -> Mesh:
    knob = np.array([(-0.2, 0), *arc(0.36, 232, -52, 10, (0, 0.42)), (0.2, 0)])
    outline = []
    for turn, outward in enumerate((1, 1, -1, -1)):
        side = [complex(-1, 1), *(complex(x, 1 + outward * y) for x, y in knob)]
        outline += [point * (-1j) ** turn for point in side]
    return extrude([(point.real, point.imag) for point in outline], 0.26, bevel=0.04).of(PLASTIC)


def puzzle_piece() -> Mesh:
    return propped(flat_puzzle_piece(), 16)


def dice() -> Mesh:
    def face(*spots: tuple[int, int]) -> Mesh:
        return disc(0.095, 12).repeated([(0.235 * x, 0.235 * y, 0.504) for x, y in spots]).of(WHITE)

    one, two, other_two = [(0, 0)], [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
    sides = face(*one, *two), face(*two, *other_two), face(*two, *other_two, (-1, 0), (1, 0)), face(*one)
    turns = 0, 180, 270, 90
    return join(
        rounded_box(1, 1, 1, 0.12).of(PLASTIC).moved(z=-0.5),
        face(*one, *two, *other_two),
        *(upright(side).turned(z=turn) for side, turn in zip(sides, turns, strict=True)),
    ).turned(z=45)


def chess_piece() -> Mesh:
    """A knight, which no other turned shape resembles."""
    foot = [(0, 0), (0.72, 0), (0.74, 0.16), (0.62, 0.24), (0.52, 0.42), (0.6, 0.48), (0.58, 0.56), (0, 0.58)]
    chest = [(-0.46, 0), (-0.46, 0.25), (-0.26, 0.58), (-0.04, 0.9), (-0.3, 0.92)]
    muzzle = [(-0.56, 0.72), (-0.74, 0.76), (-0.84, 0.98), (-0.56, 1.3), (-0.3, 1.58)]
    ear_and_neck = [(-0.26, 1.92), (-0.02, 1.68), (0.28, 1.52), (0.5, 1.14), (0.54, 0.62), (0.44, 0)]
    cheek = extrude([*chest, *muzzle, *ear_and_neck], 0.2, bevel=0.07)
    crest = arc(1, 88, -25, 13) * np.resize((0.78, 0.68), 13)[:, None] * (0.98, 1.35) + (0, 0.75)
    head = join(
        cheek.of(PLASTIC),
        extrude([*crest, (0.2, 0.4)], 0.06).moved(z=0.001).of(PLASTIC.shaded(0.7)),
        disc(0.065, 10).moved(-0.26, 1.32, 0.205).of(INK),
    )
    return join(lathe(foot, 18).of(PLASTIC), join(head, head.scaled(z=-1)).turned(x=76).moved(z=0.5))


def card() -> Mesh:
    """The ace of spades."""
    lobe = curve([(0, 1), (0.35, 0.55), (0.95, 0.05), (0.8, -0.6), (0.25, -0.6), (0.08, -0.3)], 1)
    spade = sheet(mirrored([*lobe, (0.3, -0.95), (0, -0.95)])).of(WHITE)
    index = spade.scaled(0.17, 0.17).moved(-0.58, 0.95)
    face = join(spade.scaled(0.52, 0.56), index.around(2)).moved(z=0.07)
    stock = extrude(rectangle(2, 2.8, 0.2), 0.05).of(WHITE)
    return propped(join(stock, sheet(rectangle(1.82, 2.62, 0.13)).moved(z=0.06).of(PAINT), face), 32)


_BALL = LooseShape(enlarged(sphere, 8), UPRIGHT, 12)
_BLOCK = LooseShape(enlarged(cube, 16), UPRIGHT, 14)
_ROD = LooseShape(enlarged(cylinder, 7), (*on_its_side(2, 2), *EITHER_FACE), 16)
_RING = LooseShape(enlarged(torus, 7), EITHER_FACE, 16)
_STAR = LooseShape(enlarged(star_prism, 11), EITHER_FACE, 20)
_HEART = LooseShape(enlarged(flat_heart, 10), UPRIGHT, 20)
_PUZZLE_PIECE = LooseShape(enlarged(flat_puzzle_piece, 10), EITHER_FACE, 26)
_TOYS = (*WOODS, *PLASTICS)

OBJECT_TYPES = (
    ObjectType("sphere", sphere, 0.84, natural_colors=_TOYS, loose=_BALL),
    ObjectType("cube", cube, 0.92, turn=25, natural_colors=_TOYS, loose=_BLOCK),
    ObjectType("cylinder", cylinder, 0.76, natural_colors=_TOYS, loose=_ROD),
    ObjectType("cone", cone, 0.88),
    ObjectType("torus", torus, 0.96, natural_colors=_TOYS, loose=_RING),
    ObjectType("pyramid", pyramid, turn=22),
    ObjectType("star_prism", star_prism, natural_colors=_TOYS, loose=_STAR),
    ObjectType("heart", heart, turn=20, natural_colors=PLASTICS, loose=_HEART),
    ObjectType("puzzle_piece", puzzle_piece, natural_colors=_TOYS, loose=_PUZZLE_PIECE),
    ObjectType("dice", dice, 0.92, turn=25, natural_colors=PLASTICS, loose=DIE),
    ObjectType("chess_piece", chess_piece, turn=16),
    ObjectType("card", card, turn=22),
)
