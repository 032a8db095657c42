"""Lights, and objects with buttons, dials and cords."""

from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc, rectangle
from ...geometry.shapes import box, curve, cylinder, disc, extrude, lathe, quad, sheet, stroke, sweep, torus
from ...geometry.surface.material import Material
from ..materials import PAINT, PLASTIC, WHITE
from .modelling import FLAME, INK, SILVER, banded, cushion, pair, propped, upright, wire
from .object_type import ObjectType

DISPLAY = Material("#C9D6C2", "paint")


def candle() -> Mesh:
    wax = lathe([(0, 0.05), (0.62, 0.05), (0.62, 1.8), (0.57, 1.88), (0.48, 1.86), (0.36, 1.78), (0, 1.76)], 16)
    drips = [
        sweep([(0, -0.57, 1.85), (0, -0.61, 1.9 - run), (0, -0.6, 1.76 - run)], [0.09, 0.11, 0.03], 6).turned(z=turn)
        for turn, run in ((-50, 0.45), (-10, 0.8), (45, 0.55))
    ]
    dish = lathe([(0, 0), (0.72, 0), (0.86, 0.18), (0.8, 0.18), (0.7, 0.08), (0, 0.08)], 16)
    ring = upright(torus(0.2, 0.05, 10, 4)).moved(0.98, 0, 0.3)
    wick = cylinder(0.04, 0.35, segments=4).moved(z=1.75)
    flame = lathe([(0, 0), (0.2, 0.12), (0.27, 0.32), (0.17, 0.62), (0, 1.05)], 10).moved(z=2.02)
    return join(join(wax, *drips).of(PAINT), join(dish, ring).of(SILVER), wick.of(INK), flame.of(FLAME))


def lantern() -> Mesh:
    """A storm lantern: tank, glowing globe, chimney, side tubes and bail."""
    body = banded(
        14,
        (0, 0),
        (PLASTIC, [(0.72, 0), (0.72, 0.34), (0.4, 0.54), (0.34, 0.68)]),
        (FLAME, [(0.52, 0.95), (0.54, 1.3), (0.32, 1.85)]),
        (PLASTIC, [(0.44, 1.86), (0.28, 2.06), (0.26, 2.28), (0.36, 2.3), (0, 2.44)]),
    )
    tube = wire([(0.6, 0.3), (0.8, 0.6), (0.8, 1.8), (0.62, 2.1), (0.2, 2.14)], 0.085)
    guard = sweep([(0.42, -0.2, 0.6), (0.25, -0.52, 1), (-0.1, -0.58, 1.3), (-0.3, -0.24, 1.85)], 0.03, 4)
    bail = wire(arc(1, 0, 180, 9) * (0.8, 1.05) + (0, 1.8), 0.05, 4)
    return join(body, pair(join(upright(tube), guard)).of(PLASTIC), upright(bail).of(PLASTIC)).scaled(1.12, 1.12)


def flat_clock() -> Mesh:
    """An alarm clock with two bells."""
    case = banded(
        20, (0, -0.3), (PLASTIC, [(1, -0.3), (1, 0.24), (0.92, 0.32), (0.8, 0.28), (0.8, 0.22)]), (WHITE, [(0, 0.22)])
    )
    hours = quad(0.06, 0.15).moved(y=0.66).around(12)
    hands = join(stroke([(-0.06, -0.04), (0.5, 0.3)], 0.08), stroke([(0.05, -0.04), (-0.34, 0.22)], 0.11).moved(z=0.01))
    gong = lathe([(0, 0), *arc(0.42, 0, 90, 4) * (1, 0.75)], 10).turned(x=-90).moved(y=1.03).turned(z=-36)
    foot = wire([(0.5, -0.7), (0.76, -1.14)], 0.09)
    hammer = wire([(0, 0.9), (0, 1.3)], 0.06)
    dial = join(hours, hands.moved(z=0.01)).moved(z=0.23).of(INK)
    return join(case, dial, pair(gong).of(PLASTIC), join(pair(foot), hammer).of(SILVER))


def clock() -> Mesh:
    return propped(flat_clock(), 62)


def flat_calculator() -> Mesh:
    """Switched off, since a number in the image could be taken for an answer."""
    body = extrude(rectangle(2, 2.8, 0.2), 0.26, bevel=0.05).of(PLASTIC)
    window = join(quad(1.66, 0.66).of(INK), quad(1.52, 0.52).moved(z=0.01).of(DISPLAY)).moved(0, 0.88, 0.27)
    keycap, rows = box(0.33, 0.3, 0.08), (-1.08, -0.65, -0.22, 0.21)
    numbers = keycap.repeated([(x, y, 0.25) for x in (-0.66, -0.22, 0.22) for y in rows]).of(WHITE)
    operations = keycap.repeated([(0.66, y, 0.25) for y in rows]).of(INK)
    return join(body, window, numbers, operations)


def calculator() -> Mesh:
    return propped(flat_calculator(), 26)


def flat_remote_control() -> Mesh:
    body = extrude(rectangle(1.15, 3.5, 0.36), 0.3, bevel=0.07).of(PLASTIC)
    top = 0.31
    power = disc(0.14, 10).moved(-0.26, 1.36, top).of(WHITE)
    wheel = join(disc(0.42, 16).of(INK), disc(0.17, 10).moved(z=0.01).of(WHITE)).moved(0, 0.62, top)
    digits = disc(0.105, 8).repeated([(x, y, top) for x in (-0.3, 0, 0.3) for y in (-0.62, -0.95, -1.28)]).of(WHITE)
    rockers = sheet(rectangle(0.36, 0.18, 0.09, 3)).repeated(
        [(-0.23, -0.15, top), (0.23, -0.15, top), (0.22, 1.36, top)]
    )
    emitter = box(0.4, 0.14, 0.16).moved(0, 1.76, 0.06).of(INK)
    return join(body, power, wheel, digits, rockers.of(INK), emitter).turned(z=-40)


def remote_control() -> Mesh:
    return propped(flat_remote_control(), 22)


def plug() -> Mesh:
    grip = [(0.3, -0.75), (0.36, -0.45), (0.85, 0), (0.88, 0.6), (1, 0.62), (1, 0.82)]
    body = cushion(rectangle(1.5, 0.95, 0.3, 3), grip).turned(x=-90).of(PLASTIC)
    prong = extrude([(-0.12, 0), (0.12, 0), *arc(0.12, 0, 180, 4, (0, 0.66))], 0.1).scaled(x=1.2)
    prongs = pair(join(prong.of(SILVER), disc(0.05, 6).moved(0, 0.6, 0.11).of(INK)).moved(0.36, 0.8))
    cord = curve([(0, -0.7, 0), (0, -1.15, -0.1), (-0.45, -1.4, -0.35), (-0.95, -1.05, -0.35), (-1.35, -1.2, -0.35)])
    return join(body, prongs, sweep(cord, 0.13, 6).of(PLASTIC)).turned(x=14, z=48)


OBJECT_TYPES = (
    ObjectType("candle", candle),
    ObjectType("lantern", lantern, turn=22, broad_color=False),
    ObjectType("clock", clock, 0.96, turn=20, broad_color=False),
    ObjectType("calculator", calculator, turn=22, broad_color=False),
    ObjectType("remote_control", remote_control, turn=22, broad_color=False),
    ObjectType("plug", plug, turn=22, broad_color=False),
)
