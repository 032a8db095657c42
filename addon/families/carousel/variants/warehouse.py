"""A loading bay: rollers behind striped guards, pallet racking, a roller door, and lines painted on concrete."""

from functools import cache

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.shapes import quad, sheet, sweep
from ....geometry.surface.material import Material
from ....scenes.materials import BLACK, CONCRETE, DARK_STEEL, MATTE, PAINT, STEEL
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from ..belt import Belt
from ..variant import CarouselVariant
from . import conveyor
from .conveyor import hub, outside, rim, skin
from .room import COAT, HALF_WIDTH, Room, bar, in_row, jointed_floor, panel, wall

FLOORS = ("#CDD0D4", "#D2D2D1", "#C8CFD8", "#CAD3D3")
ROLLERS = ("#343D4D", "#313D4B", "#363C4D")
FRAMES = ("#2C4F7A", "#2A5A4C", "#2B2E34")
WALLS = ("#DAE0E8", "#E4E5E6", "#D2DFE8")
HAZARD = Material("#F2C230", "paint")
BEAM = Material("#C8683A", "paint")
TIMBER = Material("#D2B78C", "wood")
PLATE = Material("#D3D6D9", "paint")


@cache
def rollers(belt: Belt) -> Mesh:
    return conveyor.rollers(belt, MATTE, BLACK)


@cache
def housing(belts: tuple[Belt, ...]) -> Mesh:
    inner, outer = belts
    hem = outside(outer, 0.18, -0.12)
    guard = skin(HAZARD, hem, rim(outer))
    # A stripe takes one triangle from each of two quads, which slants it.
    stripe = (np.arange(len(guard.triangles)) + 1) // 2 % 2
    leg = bar(PAINT, (-0.04, 0.04), (-0.04, 0.04), (0, outer.height - 0.1))
    hatch = join(quad(1.3, 0.5).of(PLATE.shaded(0.6)), in_row(quad(0.05, 0.38), 9, 0.13).moved(z=COAT).of(BLACK))
    return join(
        skin(BLACK.shaded(2), *(outside(outer, 0.03, rise, 24) for rise in (-outer.height, -0.06))),
        leg.repeated(outside(outer, 0.09, -outer.height - 0.01, 12)),
        skin(BLACK, outside(outer, -0.1, -0.12), hem),
        Mesh(guard.vertices, guard.triangles, stripe, (HAZARD, BLACK)),
        conveyor.channels(belts, PAINT, 0.07),
        conveyor.deck(belts, PLATE, 12),
        conveyor.lid(hub(inner), PLATE),
        hatch.moved(z=hub(inner)[0, 2] + COAT),
    )


@cache
def cladding() -> Mesh:
    """A wall of ribbed sheet metal, with a roller door in the middle."""
    ribs = in_row(panel(PAINT.shaded(0.72), (-0.04, 0.04), (0, 4.5), -COAT), 34, 0.5)
    slat = panel(STEEL.shaded(0.55), (-1.1, 1.1), (0, 0.025), -0.04 - COAT)
    door = join(
        bar(PLATE.shaded(1.25), (-1.1, 1.1), (-0.04, 0.02), (-0.02, 2.6)),
        slat.repeated([(0, 0, 0.16 * step) for step in range(1, 16)]),
        in_row(bar(DARK_STEEL, (-0.06, 0.06), (-0.16, 0.03), (-0.02, 2.7)), 2, 2.3),
    )
    plinth = bar(PAINT.shaded(0.8), (1.2, HALF_WIDTH), (-0.06, 0.04), (-0.02, 0.25))
    return join(wall(PAINT), ribs, door, plinth, plinth.scaled(x=-1))


@cache
def pallet() -> Mesh:
    boards = bar(TIMBER, (-0.45, 0.45), (-0.045, 0.045), (0.07, 0.09))
    bearers = in_row(bar(TIMBER.shaded(0.7), (-0.04, 0.04), (-0.3, 0.3), (-0.002, 0.072)), 3, 0.4)
    return join(boards.repeated([(0, y, 0) for y in (-0.27, -0.09, 0.09, 0.27)]), bearers)


@cache
def pallets() -> Mesh:
    return join(*(pallet().turned(z=turn).moved(z=0.09 * level) for level, turn in enumerate((0, 5, -4))))


@cache
def rack() -> Mesh:
    """A pallet rack. It holds only long, flat stock, because a carton could be mistaken for a cube."""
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
    """A marked bay with hatched corners, and a walkway in front, from the carousel's near end."""
    lanes = in_row(quad(0.07, 2 * deep).moved(y=deep - 0.35), 2, 2 * across + 0.8)
    edges = quad(2 * HALF_WIDTH, 0.07).repeated([(0, -0.35, 0), (0, -1.45, 0)])
    stripes = [
        sheet([(0, reach), (0, reach + 0.1), (-reach - 0.1, 0), (-reach, 0)]) for reach in (0.25, 0.6, 0.95, 1.3)
    ]
    corner = join(*stripes).moved(across + 0.4, -0.35)
    return join(
        lanes.moved(z=3 * COAT), edges.moved(z=4 * COAT), join(corner, corner.scaled(x=-1)).moved(z=2 * COAT)
    ).of(MATTE)


def furnish(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room, side = Room.facing(belts, azimuth), rng.choice((-1, 1))
    frame, steel = rng.choice(FRAMES), rng.choice(ROLLERS)
    return [
        room.at_wall("Floor", jointed_floor(CONCRETE, rng.choice((2.4, 3.2)), 0.025, 0.6), rng.choice(FLOORS)),
        room.at_wall("Cladding", cladding(), rng.choice(WALLS), rng.around(0.6)),
        room.in_corner("Rack", rack(), frame, side, rng.uniform(18, 28)),
        room.in_corner("Pallets", pallets(), frame, -side, rng.uniform(10, 40)),
        room.at_wall("Wall rack", rack(), frame, -side * (room.across + 0.3), 0.38),
        *room.beside("Side pallets", pallets(), frame, side),
        room.in_front(
            "Floor lines", floor_lines(room.across, room.deep), rng.choice(("#EBCB5A", "#EBCB5A", "#F3F1EA"))
        ),
        Item("Housing", housing(belts), tint=frame),
        *(Item(belt.name, rollers(belt), tint=steel) for belt in belts),
    ]


VARIANT = CarouselVariant("warehouse_carousel", furnish)
