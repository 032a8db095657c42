"""A clean inspection line: pale belts in a dark deck, a scanner mast, benches with screens, and a light floor."""

from functools import cache

from .....geometry.material import Material
from .....geometry.mesh import Mesh, join
from .....geometry.outlines import rectangle
from .....geometry.shapes import box, extrude, quad, sweep
from ....draw import Draw
from ....materials import BLACK, DARK_STEEL, MATTE, PAINT, STEEL
from ....scene import Item
from ...belt import Belt
from ...kinds import Station
from . import conveyor
from .conveyor import RAIL_HEIGHT, RAIL_WIDTH, inside, outside, patterned, skin
from .room import COAT, HALF_WIDTH, WALL_HEIGHT, Room, bar, in_row, jointed_floor, panel, wall

FLOORS = ("#DCE4E6", "#DDE6DF", "#E6E7EA", "#D6DEE8", "#E8E6E0")
BELTS = ("#E4E6E6", "#E6E3DC", "#DCE0E4")
# The deck, and the trim of the furniture.
TRIMS = ("#1F3A4D", "#1E4144", "#30353F", "#2A3150")
WALLS = ("#F1F3F4", "#E7EEF0", "#EFEFEA")
ENAMEL = Material("#F2F4F5", "paint")
SCREEN = Material("#16303F", "glass")
GLOW = Material("#BFF0F2", "lamp")


@cache
def links(belt: Belt) -> Mesh:
    return conveyor.links(belt, MATTE)


@cache
def housing(belts: tuple[Belt, ...]) -> Mesh:
    inner, outer = belts
    floor = -outer.height
    island = inside(inner, RAIL_WIDTH, RAIL_HEIGHT)
    length = float(island[:, 0].max())
    vents = in_row(quad(0.045, 0.42), round(length / 0.11), 0.14).moved(z=inner.height + RAIL_HEIGHT + COAT)
    skirt = skin(ENAMEL, outside(outer, 0.13, floor), outside(outer, 0.13, -0.1))
    return join(
        patterned(skirt, (ENAMEL, ENAMEL.shaded(0.88)), 2),
        skin(GLOW, outside(outer, 0.13, -0.1), outside(outer, 0.13, -0.06)),
        skin(PAINT, outside(outer, 0.13, -0.06), outside(outer, 0.13, -0.01), *conveyor.outer_rail(outer, 0.1)),
        conveyor.rails(belts, DARK_STEEL.shaded(1.8), RAIL_HEIGHT),
        patterned(conveyor.deck(belts, PAINT, RAIL_HEIGHT), (PAINT, PAINT.shaded(1.2)), 7),
        conveyor.lid(island, PAINT),
        vents.of(PAINT.shaded(2.6)),
    )


@cache
def keep_clear_line(outer: Belt) -> Mesh:
    z = 2 * COAT - outer.height
    band = skin(MATTE, outside(outer, 0.56, z), outside(outer, 0.5, z))
    dashes = band.triangles.reshape(-1, 2, 3)[::2].reshape(-1, 3)
    return Mesh.plain(band.vertices, dashes, smooth=False).of(MATTE.shaded(4))


@cache
def partition() -> Mesh:
    span = -HALF_WIDTH, HALF_WIDTH
    window = join(
        panel(STEEL, (-0.62, 0.62), (0.55, 1.75), -2 * COAT),
        panel(Material("#A9C3CC", "glass"), (-0.57, 0.57), (0.6, 1.7), -3 * COAT),
    )
    return join(
        wall(PAINT),
        bar(STEEL, span, (-0.04, 0.02), (-0.05, 0.12)),
        in_row(panel(PAINT.shaded(0.6), (-0.01, 0.01), (0, WALL_HEIGHT), -COAT), 12, 1.5),
        in_row(window, 11, 1.5),
    )


@cache
def screen() -> Mesh:
    """Showing a trace, and no text."""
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


def furnish(belts: tuple[Belt, ...], azimuth: float, draw: Draw) -> list[Item]:
    room, side = Room.facing(belts, azimuth), draw.choice((-1, 1))
    trim, surface = draw.choice(TRIMS), draw.choice(BELTS)
    return [
        room.at_wall("Floor", jointed_floor(PAINT, draw.choice((1.2, 1.6)), 0.018, 0.72), draw.choice(FLOORS)),
        room.at_wall("Partition", partition(), draw.choice(WALLS), draw.around(0.7)),
        room.in_corner("Scanner", scanner(), trim, side, draw.uniform(30, 45)),
        room.in_corner("Bench", bench(), trim, -side, draw.uniform(20, 32)),
        room.beside("Left bench", bench(), trim, -1),
        room.beside("Right bench", bench(), trim, 1),
        room.in_front("Mat", mat(), trim, draw.around(0.8), 1.1),
        Item("Keep-clear line", keep_clear_line(belts[-1]), tint=trim),
        Item("Housing", housing(belts), tint=trim),
        *(Item(belt.name, links(belt), tint=surface) for belt in belts),
    ]


STATION = Station("inspection_carousel", furnish, arrow_color="#1C2026")
