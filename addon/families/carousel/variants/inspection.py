"""A clean inspection line: smooth belts in white enamel, a scanner mast, benches with screens, and a light floor."""

from functools import cache

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import rectangle
from ....geometry.shapes import box, extrude, quad, sheet, sweep
from ....geometry.surface.material import Material
from ....scenes.materials import BLACK, MATTE, PAINT, STEEL
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from ..belt import Belt
from ..variant import CarouselVariant
from . import conveyor
from .conveyor import hub, outside, patterned, rim, skin
from .room import COAT, HALF_WIDTH, WALL_HEIGHT, Room, bar, in_row, jointed_floor, panel, wall

FLOORS = ("#CBD7DA", "#CCD9D2", "#D3D5DA", "#CBD3DE", "#D6D6D2")
# The belts, and the trim of the furniture. Dark, so that the white parts of objects show.
TRIMS = ("#123446", "#0D343D", "#172D48", "#202A44")
WALLS = ("#F1F3F4", "#E7EEF0", "#EFEFEA")
ENAMEL = Material("#E9ECEE", "paint")
SCREEN = Material("#16303F", "glass")
GLOW = Material("#B5E0E6", "lamp")


@cache
def links(belt: Belt) -> Mesh:
    return conveyor.links(belt, MATTE)


@cache
def housing(belts: tuple[Belt, ...]) -> Mesh:
    inner, outer = belts
    island = hub(inner)
    length = 1.25 * float(island[:, 0].max())
    light_table = join(
        sheet(rectangle(length, 0.5, 0.25, 5)).of(STEEL.shaded(0.8)),
        sheet(rectangle(length - 0.08, 0.42, 0.21, 5)).moved(z=COAT).of(GLOW),
        in_row(quad(0.012, 0.42), round(length / 0.3) - 1, 0.3).moved(z=2 * COAT).of(STEEL),
    )
    foot, stripe, edge = (outside(outer, 0.13, rise) for rise in (-outer.height, -0.1, -0.02))
    return join(
        patterned(skin(ENAMEL, foot, stripe), (ENAMEL.shaded(0.9), ENAMEL.shaded(0.78)), 2),
        skin(PAINT.shaded(3), stripe, edge),
        skin(ENAMEL, edge, rim(outer)),
        conveyor.rails(belts, STEEL, 0.02),
        conveyor.deck(belts, ENAMEL, 8),
        conveyor.lid(island, ENAMEL),
        light_table.moved(z=island[0, 2] + COAT),
    )


@cache
def keep_clear_line(outer: Belt) -> Mesh:
    z = 2 * COAT - outer.height
    return skin(MATTE.shaded(5), outside(outer, 0.5, z), outside(outer, 0.465, z))


@cache
def partition() -> Mesh:
    span = -HALF_WIDTH, HALF_WIDTH
    window = join(
        panel(STEEL, (-0.62, 0.62), (0.55, 1.75), -2 * COAT),
        panel(Material("#B4D2DC", "lamp"), (-0.57, 0.57), (0.6, 1.7), -3 * COAT),
    )
    return join(
        wall(PAINT),
        bar(STEEL, span, (-0.04, 0.02), (-0.05, 0.12)),
        in_row(panel(PAINT.shaded(0.6), (-0.01, 0.01), (0, WALL_HEIGHT), -COAT), 12, 1.5),
        in_row(window, 11, 1.5),
    )


@cache
def screen() -> Mesh:
    """A screen that shows a graph and no text."""
    trace = [(-0.19, 0.1), (-0.1, 0.12), (-0.05, 0.24), (0.02, 0.08), (0.08, 0.18), (0.19, 0.16)]
    return join(
        bar(BLACK, (-0.26, 0.26), (0, 0.03), (0, 0.33)),
        panel(SCREEN, (-0.24, 0.24), (0.02, 0.31), -COAT),
        sweep([(x, -0.008, z) for x, z in trace], 0.008, 3).of(GLOW),
    ).turned(x=-18)


@cache
def bench() -> Mesh:
    drawer = join(
        panel(ENAMEL, (-0.26, 0.26), (0, 0.13), -0.243), panel(PAINT, (-0.12, 0.12), (0.07, 0.095), -0.246)
    ).repeated([(0, 0, z) for z in (0.06, 0.21, 0.36)])
    return join(
        bar(ENAMEL.shaded(0.6), (-0.85, 0.85), (-0.24, 0.26), (-0.02, 0.52)),
        in_row(drawer, 3, 0.555),
        bar(ENAMEL, (-0.89, 0.89), (-0.28, 0.29), (0.51, 0.55)),
        in_row(join(screen().moved(0, 0.08, 0.6), bar(STEEL, (-0.04, 0.04), (0.12, 0.2), (0.54, 0.7))), 2, 0.62),
        bar(PAINT, (-0.24, 0.24), (-0.21, -0.06), (0.54, 0.565)),
    )


@cache
def scanner() -> Mesh:
    """A mast on a cabinet, whose head looks down at the belts from beside them."""
    head = join(
        extrude(rectangle(0.72, 0.3, 0.07, 3), 0.2, bevel=0.03).of(ENAMEL),
        quad(0.6, 0.19).moved(z=0.2 + COAT).of(BLACK),
        quad(0.5, 0.05).moved(z=0.2 + 2 * COAT).of(GLOW),
    )
    return join(
        box(0.8, 0.56, 0.36, bevel=0.04).moved(z=-0.01).of(ENAMEL),
        in_row(panel(PAINT, (-0.02, 0.02), (0.08, 0.25), -0.28 - COAT), 7, 0.085),
        in_row(bar(STEEL, (-0.035, 0.035), (0.08, 0.16), (0.3, 1.45)), 2, 0.3),
        bar(PAINT, (-0.21, 0.21), (0.06, 0.18), (1.4, 1.48)),
        bar(PAINT, (-0.21, 0.21), (-0.12, 0.18), (0.8, 0.96)),
        head.turned(x=96).moved(0, -0.1, 0.88),
        sweep([(0.2, 0.05, 0.86), (0.36, 0.05, 0.7), (0.33, 0.1, 0.3)], 0.018, 4).of(BLACK),
    )


@cache
def mat() -> Mesh:
    ribs = in_row(quad(0.03, 0.56), 9, 0.17).moved(z=3 * COAT)
    return join(quad(1.7, 0.7).moved(z=2 * COAT).of(MATTE.shaded(2)), ribs.of(MATTE.shaded(3)))


def furnish(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room, side = Room.facing(belts, azimuth), rng.choice((-1, 1))
    trim = rng.choice(TRIMS)
    return [
        room.at_wall("Floor", jointed_floor(PAINT, rng.choice((1.6, 1.92)), 0.018, 0.72), rng.choice(FLOORS)),
        room.at_wall("Partition", partition(), rng.choice(WALLS), rng.around(0.7)),
        room.in_corner("Scanner", scanner(), trim, side, rng.uniform(30, 45)),
        room.in_corner("Bench", bench(), trim, -side, rng.uniform(20, 32)),
        *room.beside("Side bench", bench(), trim, side),
        room.in_front("Mat", mat(), trim, rng.around(0.8), 1.1),
        Item("Keep-clear line", keep_clear_line(belts[-1]), tint=trim),
        Item("Housing", housing(belts), tint=trim),
        *(Item(belt.name, links(belt), tint=trim) for belt in belts),
    ]


VARIANT = CarouselVariant("inspection_carousel", furnish)
