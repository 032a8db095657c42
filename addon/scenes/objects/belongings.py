"""Objects that people wear, carry and keep."""

import numpy as np

from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc, circle, rectangle
from ...geometry.shapes import at_height, box, curve, disc, extrude, lathe, loft, quad, sheet, stroke, sweep, torus
from ..materials import MATTE, METAL, PAINT, PLASTIC, WHITE
from .loose_shape import LooseShape
from .modelling import GRAPHITE, INK, IVORY, SILVER, banded, bead, cushion, mirrored, pair, propped, upright, wire
from .object_type import ObjectType
from .small.parts import EITHER_FACE, PLASTICS, STEELS, enlarged
from .small.sundries import FOUR_HOLE_BUTTON


def hat() -> Mesh:
    """A top hat, with its brim curled up at the sides."""
    felt = banded(
        24,
        (0, 0),
        (PAINT, [(0.6, 0), (1, 0), (1, 0.05), (0.8, 0.05), (0.54, 0.05)]),
        (WHITE, [(0.53, 0.3)]),
        (PAINT, [(0.54, 0.7), (0.61, 1.12), (0.57, 1.16), (0, 1.16)]),
    )
    curl = 1.1 * np.maximum(np.abs(felt.vertices[:, :1]) - 0.55, 0) ** 2
    return felt.with_vertices(felt.vertices + curl * (0, 0, 1))


def umbrella() -> Mesh:
    """Open, and lying on its rim and its handle."""
    # Every other point of a ring lies between two ribs, where the cloth sags and its hem is drawn in.
    between = np.arange(16) % 2
    rings = [
        np.column_stack([circle(radius, 16) * (1 - 0.11 * between[:, None]), z + hem * between])
        for radius, z, hem in ((1, 0, 0.12), (0.86, 0.28, 0.02), (0.6, 0.5, 0), (0.3, 0.62, 0), (0.01, 0.66, 0))
    ]
    cloth = loft(rings)
    panel = (np.arange(len(cloth.triangles)) // 4) % 2
    canopy = Mesh(cloth.vertices, cloth.triangles, panel, (PAINT, PAINT.shaded(0.78)))
    lining = loft([rings[0], at_height(circle(0.01, 16), 0.45)]).inside_out().of(PAINT.shaded(0.72))
    shaft = sweep([(0, 0, -0.95), (0, 0, 0.86)], 0.045, 6).of(SILVER)
    crook = upright(wire([(0, -0.75), *arc(0.22, 0, -190, 7, (-0.22, -1.02))], 0.08)).of(PAINT)
    return join(canopy, lining, shaft, crook).turned(x=-14, y=38, z=8)


def flat_glove() -> Mesh:
    def finger(x: float, y: float, lean: float, length: float, radius: float = 0.15) -> Mesh:
        tube = lathe([(0, 0), (radius, 0), *arc(radius, 0, 90, 4, (0, length))], 10)
        return tube.turned(x=-90, z=-lean).moved(x, y)

    palm = curve([(0, -0.8), (0.42, -0.8), (0.46, -0.55), (0.62, -0.1), (0.6, 0.5), (0, 0.56)], 1)
    hand = join(
        cushion(mirrored(palm), [(0.8, -0.16), (1, -0.06), (1, 0.06), (0.88, 0.17), (0.6, 0.21)]),
        finger(-0.42, 0.25, -12, 0.9),
        finger(-0.14, 0.3, -2, 1.02),
        finger(0.15, 0.3, 8, 0.92),
        finger(0.42, 0.2, 21, 0.74, 0.14),
        finger(-0.3, -0.42, -52, 0.85, 0.17),
    )
    cuff = lathe([(0, 0), (0.58, 0), (0.5, 0.42), (0, 0.42)], 12).scaled(y=0.45).turned(x=-90).moved(y=-1.1)
    stitches = quad(0.035, 0.42).repeated([(x, 0.02, 0.215) for x in (-0.2, 0, 0.2)])
    return join(hand.of(PAINT), cuff.of(WHITE), stitches.of(PAINT.shaded(0.5)))


def glove() -> Mesh:
    return propped(flat_glove(), 30)


def button() -> Mesh:
    blank = banded(
        26,
        (0, 0),
        (PLASTIC, [(0.94, 0), (1, 0.12), (0.96, 0.24), (0.87, 0.28), (0.78, 0.24)]),
        (PLASTIC.shaded(0.6), [(0.72, 0.14)]),
        (PLASTIC, [(0, 0.14)]),
    )
    holes = disc(0.135, 12).moved(0.25, 0.25, 0.148).around(4)
    return propped(join(blank, holes.of(INK)), 26)


def flat_key() -> Mesh:
    bow = lathe([(0.27, 0), (0.62, 0), (0.62, 0.15), (0.56, 0.2), (0.32, 0.2), (0.27, 0.15)], 18, closed=True)
    teeth = [(2.25, -0.58), (2.02, -0.58), (2.02, -0.34), (1.84, -0.34), (1.84, -0.58), (1.6, -0.58), (1.6, -0.14)]
    shank = extrude([(0.5, 0.14), (2.36, 0.14), (2.42, 0), (2.25, -0.14), *teeth, (0.5, -0.14)], 0.18, bevel=0.03)
    collar = box(0.14, 0.44, 0.22, bevel=0.04).moved(0.8)
    return join(bow, shank, collar)


def key() -> Mesh:
    return propped(flat_key().of(PLASTIC).moved(-0.85).turned(z=-24), 26)


def flat_shield() -> Mesh:
    edge = mirrored([*curve([(0, -1.3), (0.7, -0.85), (1, -0.1), (1, 0.85)]), (0.5, 0.92), (0, 1.15)])
    rim = cushion(edge, [(1, 0), (1, 0.1), (0.96, 0.14)]).of(SILVER)
    field = cushion(edge, [(0.87, 0.1), (0.86, 0.17), (0.7, 0.21)]).of(PAINT)
    cross = join(quad(0.17, 1.45).moved(y=-0.05), quad(1.2, 0.17).moved(y=0.2, z=0.005)).moved(z=0.22).of(WHITE)
    return join(rim, field, cross)


def shield() -> Mesh:
    return propped(flat_shield(), 50)


def trophy() -> Mesh:
    stem = [(0, 0.3), (0.42, 0.3), (0.34, 0.42), (0.12, 0.56), (0.11, 0.95), (0.2, 1.05)]
    bowl = [(0.46, 1.25), (0.62, 1.65), (0.66, 2.2), (0.72, 2.3), (0.62, 2.3)]
    goblet = banded(16, stem[0], (PLASTIC, stem[1:] + bowl), (PLASTIC.shaded(0.85), [(0.5, 1.65), (0, 1.4)]))
    handle = wire(curve([(0.6, 2.05), (1.15, 2.25), (1.15, 1.55), (0.42, 1.28)]), 0.07)
    plinth = box(0.92, 0.92, 0.36, bevel=0.04).moved(z=-0.05).of(WHITE)
    plaque = upright(quad(0.62, 0.18)).moved(y=-0.47, z=0.11).of(GRAPHITE)
    return join(goblet, pair(upright(handle)).of(PLASTIC), plinth, plaque)


def bell() -> Mesh:
    """Tipped back on its clapper."""
    waist = [(1, 0), (1, 0.1), (0.82, 0.3), (0.66, 0.62), (0.58, 1.1), (0.5, 1.4), (0.3, 1.6), (0, 1.66)]
    body = banded(20, (0, 0.7), (PLASTIC.shaded(0.5), [(0.88, 0)]), (PLASTIC, waist))
    crown = upright(torus(0.2, 0.07, 12, 6)).moved(z=1.8).of(PLASTIC)
    clapper = join(bead(0.25).moved(0, -0.66, -0.24), sweep([(0, 0, 0.72), (0, -0.66, -0.24)], 0.06, 6)).of(SILVER)
    return join(body, crown, clapper).turned(x=-18)


def mail_envelope() -> Mesh:
    paper = box(3, 2, 0.07).of(PAINT)
    point = [(-1.46, 0.97), (-0.12, -0.2), (0, -0.24), (0.12, -0.2), (1.46, 0.97)]
    seams = pair(stroke([(1.44, -0.94), (0.42, 0.08)], 0.06)).moved(z=0.08).of(PAINT.shaded(0.45))
    flap = sheet(point).moved(z=0.09).of(PAINT.shaded(0.82))
    return propped(join(paper, seams, flap, stroke(np.array(point) * (0.98, 0.96), 0.09).moved(z=0.1).of(WHITE)), 32)


def open_book() -> Mesh:
    page = np.array([(0, 0.1), (0.14, 0.26), (0.4, 0.34), (0.8, 0.3), (1.22, 0.22)])
    block = upright(extrude([*page, (1.32, 0.06), (0, 0.06)], 1.8)).moved(y=0.9).of(IVORY)
    print_line = upright(extrude([*(page[1:] * (0.86, 1) + (0.1, 0.03)), (1.1, 0.1), (0.25, 0.1)], 0.06))
    text = print_line.repeated([(0, 0.66 - 0.25 * line, 0) for line in range(6)]).of(GRAPHITE)
    cover = extrude(rectangle(3.04, 2.24, 0.08, 2), 0.08).of(PAINT)
    ribbon = box(0.14, 2.3, 0.03).moved(0, -0.26, 0.12).of(MATTE)
    return propped(join(cover, pair(join(block, text)), ribbon), 20)


_KEY = LooseShape(enlarged(lambda: flat_key().of(METAL), 16), EITHER_FACE, 32)

OBJECT_TYPES = (
    ObjectType("hat", hat),
    ObjectType("umbrella", umbrella, turn=15),
    ObjectType("glove", glove, turn=25),
    ObjectType("button", button, 0.88, natural_colors=PLASTICS, loose=FOUR_HOLE_BUTTON),
    ObjectType("key", key, turn=22, natural_colors=STEELS, loose=_KEY),
    ObjectType("shield", shield, turn=20),
    ObjectType("trophy", trophy, turn=22),
    ObjectType("bell", bell, 0.92, turn=25),
    ObjectType("mail_envelope", mail_envelope, turn=22),
    ObjectType("open_book", open_book, turn=22, broad_color=False),
)
