"""A loading bay: rollers behind striped guards, pallet racking, a roller door, and lines painted on concrete."""

from functools import cache

import numpy as np

from .....geometry.material import Material
from .....geometry.mesh import Mesh, join
from .....geometry.shapes import quad, sheet, sweep
from ....draw import Draw
from ....materials import BLACK, CONCRETE, DARK_STEEL, MATTE, METAL, PAINT, STEEL
from ....scene import Item
from ...belt import Belt
from ...kinds import Station
from . import conveyor
from .conveyor import RAIL_HEIGHT, RAIL_WIDTH, inside, outside, patterned, skin
from .room import COAT, HALF_WIDTH, Room, bar, in_row, jointed_floor, panel, wall

FLOORS = ("#C6C7C6", "#CBC9C3", "#C0C5CA", "#C2C9C4")
ROLLERS = ("#4A525E", "#464E57", "#4C505A")
FRAMES = ("#25405F", "#27493F", "#383C44")
WALLS = ("#C9CED3", "#D6D3CA", "#BCC7CC")
HAZARD = Material("#F2C230", "paint")
BEAM = Material("#C8683A", "paint")
TIMBER = Material("#D2B78C", "wood")
PLATE = Material("#D3D6D9", "paint")
DECK_RISE = -0.04


@cache
def rollers(belt: Belt) -> Mesh:
    return conveyor.rollers(belt, METAL, BLACK)


@cache
def housing(belts: tuple[Belt, ...]) -> Mesh:
    inner, outer = belts
    floor = -outer.height
    # The upper ring is one step round from the lower, which slants the stripes.
    lower, upper = (outside(outer, 0.11, rise, 2 * conveyor.SEGMENTS) for rise in (-0.17, RAIL_HEIGHT))
    guard = patterned(skin(HAZARD, lower, np.roll(upper, -1, axis=0)), (HAZARD, BLACK))
    feet = outside(outer, 0.05, floor - 0.01, 14)
    island = inside(inner, RAIL_WIDTH, DECK_RISE)
    hatch = join(quad(1.3, 0.5).of(PAINT), in_row(quad(0.05, 0.38), 9, 0.13).moved(z=COAT).of(BLACK))
    return join(
        skin(BLACK.shaded(2), outside(outer, -0.05, floor), outside(outer, -0.05, -0.1)),
        bar(PAINT, (-0.04, 0.04), (-0.04, 0.04), (0, outer.height - 0.1)).repeated(feet),
        guard,
        skin(PAINT, np.roll(lower, 1, axis=0)[::2] * (0.995, 0.995, 1), upper[::2] * (0.995, 0.995, 1)).inside_out(),
        skin(PAINT, *conveyor.outer_rail(outer, 0.125)),
        conveyor.rails(belts, PAINT, DECK_RISE),
        patterned(conveyor.deck(belts, PLATE, DECK_RISE), (PLATE, PLATE.shaded(0.88)), 4),
        conveyor.lid(island, PLATE),
        hatch.moved(z=inner.height + DECK_RISE + COAT),
    )


@cache
def cladding() -> Mesh:
    """Ribbed sheet, with a roller door in the middle."""
    ribs = in_row(panel(PAINT.shaded(0.72), (-0.04, 0.04), (0, 4.5), -COAT), 34, 0.5)
    slat = panel(STEEL.shaded(0.55), (-1.1, 1.1), (0, 0.025), -0.04 - COAT)
    door = join(
        bar(STEEL, (-1.1, 1.1), (-0.04, 0.02), (-0.02, 2.6)),
        slat.repeated([(0, 0, 0.16 * step) for step in range(1, 16)]),
        in_row(bar(DARK_STEEL, (-0.06, 0.06), (-0.16, 0.02), (-0.02, 2.7)), 2, 2.3),
    )
    plinth = bar(PAINT.shaded(0.8), (1.2, HALF_WIDTH), (-0.06, 0.02), (-0.02, 0.25))
    return join(wall(PAINT), ribs, door, plinth, plinth.scaled(x=-1))


@cache
def pallet() -> Mesh:
    boards = bar(TIMBER, (-0.45, 0.45), (-0.045, 0.045), (0.07, 0.09))
    bearers = in_row(bar(TIMBER.shaded(0.7), (-0.04, 0.04), (-0.3, 0.3), (-0.002, 0.072)), 3, 0.8)
    return join(boards.repeated([(0, y, 0) for y in (-0.27, -0.09, 0.09, 0.27)]), bearers)


@cache
def pallets() -> Mesh:
    return join(*(pallet().turned(z=turn).moved(z=0.09 * level) for level, turn in enumerate((0, 5, -4))))


@cache
def rack() -> Mesh:
    """It holds only long, flat stock: a carton would pass for a cube."""
    levels = 0.16, 0.7, 1.24
    post = bar(PAINT, (-0.035, 0.035), (-0.03, 0.03), (-0.01, 1.5)).repeated([(0, -0.28, 0), (0, 0.28, 0)])
    brace = sweep([(0, -0.28, 0.1), (0, 0.28, 0.55), (0, -0.28, 1), (0, 0.28, 1.45)], 0.016, 3).of(PAINT)
    beams = bar(BEAM, (-0.9, 0.9), (-0.02, 0.02), (-0.07, 0)).repeated(
        [(0, y, z) for y in (-0.28, 0.28) for z in levels]
    )
    ties = in_row(bar(STEEL, (-0.03, 0.03), (-0.27, 0.27), (-0.03, 0.004)), 2, 1).repeated([(0, 0, z) for z in levels])
    plank = bar(TIMBER, (-0.8, 0.8), (-0.06, 0.06), (0, 0.07))
    planks = plank.repeated([(0, -0.16, 0), (0.04, -0.01, 0), (-0.03, 0.14, 0), (-0.05, -0.09, 0.072)])
    tube = sweep([(-0.82, 0, 0.045), (0.82, 0, 0.045)], 0.045, 6).of(STEEL)
    tubes = tube.repeated([(0.03 * (step % 2), 0.11 * step - 0.17, 0) for step in range(4)])
    stock = planks.moved(z=levels[0]), tubes.moved(z=levels[1]), planks.scaled(x=-1).moved(z=levels[2])
    return join(in_row(join(post, brace), 2, 1.84), beams, ties, *stock)


@cache
def floor_lines(across: float, deep: float) -> Mesh:
    """A lane down each side, and a hatched walkway across the front, from the carousel's near end."""
    lanes = in_row(quad(0.08, 2 * deep).moved(y=deep - 0.3), 2, 2 * across + 0.8)
    edges = quad(2 * HALF_WIDTH, 0.08).repeated([(0, -0.3, 0), (0, -1.2, 0)])
    stripe = sheet([(-0.4, -1.2), (-0.26, -1.2), (0.4, -0.3), (0.26, -0.3)])
    corner = sheet([(0, 0), (0, 0.12), (-0.12, 0)])
    chamfers = join(
        *(
            sheet([(0, reach), (0, reach + 0.14), (-1.3 * (reach + 0.14), 0), (-1.3 * reach, 0)])
            for reach in (0.2, 0.55, 0.9, 1.25)
        ),
        corner,
    ).moved(across + 0.4, -0.3)
    return join(lanes, edges, in_row(stripe, 17, 0.6), chamfers, chamfers.scaled(x=-1)).moved(z=2 * COAT).of(MATTE)


def furnish(belts: tuple[Belt, ...], azimuth: float, draw: Draw) -> list[Item]:
    room, side = Room.facing(belts, azimuth), draw.choice((-1, 1))
    frame, steel = draw.choice(FRAMES), draw.choice(ROLLERS)
    return [
        room.at_wall("Floor", jointed_floor(CONCRETE, draw.choice((2.4, 3.2)), 0.025, 0.6), draw.choice(FLOORS)),
        room.at_wall("Cladding", cladding(), draw.choice(WALLS), draw.around(0.6)),
        room.in_corner("Rack", rack(), frame, side, draw.uniform(18, 28)),
        room.in_corner("Pallets", pallets(), frame, -side, draw.uniform(10, 50)),
        room.at_wall("Wall rack", rack(), frame, -side * (room.across + 0.1), 0.4),
        room.beside("Side pallets", pallets(), frame, side),
        room.beside("Pallet", pallet(), frame, -side),
        room.in_front("Floor lines", floor_lines(room.across, room.deep), draw.choice(("#EBCB5A", "#F3F1EA"))),
        Item("Housing", housing(belts), tint=frame),
        *(Item(belt.name, rollers(belt), tint=steel) for belt in belts),
    ]


STATION = Station("warehouse_carousel", furnish)
