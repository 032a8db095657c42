"""A baggage hall: a steel carousel with rubber slats, a stone floor, glazing, pillars, seats and trolleys."""

from functools import cache

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import rectangle
from ....geometry.shapes import cylinder, extrude, quad, sweep
from ....geometry.surface.material import Material
from ....scenes.materials import BLACK, CONCRETE, DARK_STEEL, MATTE, METAL, PAINT, PLASTIC, STEEL
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from ..belt import Belt
from ..variant import CarouselVariant
from . import conveyor
from .conveyor import hub, outside, patterned, rim, skin
from .room import COAT, HALF_WIDTH, WALL_HEIGHT, Room, bar, in_row, tiled_floor, wall

FLOORS = ("#DCD9D3", "#D3D6DA", "#E2DDD3", "#CBCFCC", "#E1E0DC")
TILINGS = ((1.6, 1.6, (1, 0.84)), (1.92, 1.1, (1, 0.9, 0.96, 0.84, 0.93)), (1.2, 2.4, (1, 0.86, 0.95, 0.9)))
STEELS = ("#D2D9E2", "#D8DADC", "#CBD4DE")
# Slats are cool and dark, or the shaded side of a brown object would blend into them.
SLATS = ("#1B1F28", "#18202B", "#1E1F29")
UPHOLSTERY = ("#2C4468", "#2B5459", "#3B3F48", "#4A3F5C")
SKIES = ("#BBD6E6", "#CFE0E4", "#A9C6DC")
DAYLIGHT = Material(None, "lamp")


@cache
def slats(belt: Belt) -> Mesh:
    return conveyor.slats(belt, MATTE)


@cache
def housing(belts: tuple[Belt, ...]) -> Mesh:
    inner, outer = belts
    foot, kick, edge = (outside(outer, 0.13, z - outer.height) for z in (0, 0.08, outer.height - 0.02))
    top = hub(inner) * (0.88, 0.68, 1) + (0, 0, 0.1)
    rib = quad(1.2 * top[0, 0], 0.03).moved(z=top[0, 2] + COAT)
    return join(
        skin(BLACK, foot, kick),
        patterned(skin(METAL, kick, edge), (METAL.shaded(0.9), METAL.shaded(0.76)), 2),
        skin(METAL, edge, rim(outer)),
        conveyor.rails(belts, METAL.shaded(0.62), 0.03),
        conveyor.deck(belts, METAL, 24),
        patterned(skin(METAL, hub(inner), top), (METAL, METAL.shaded(0.9)), 2),
        conveyor.lid(top, METAL.shaded(0.7)),
        rib.repeated([(0, y, 0) for y in (-0.18, -0.06, 0.06, 0.18)]).of(DARK_STEEL),
    )


@cache
def waiting_line(outer: Belt) -> Mesh:
    z = COAT - outer.height
    return skin(MATTE, outside(outer, 0.62, z), outside(outer, 0.52, z))


@cache
def glazing() -> Mesh:
    span = -HALF_WIDTH, HALF_WIDTH
    return join(
        wall(DAYLIGHT),
        bar(STEEL, span, (-0.12, 0.02), (-0.05, 0.12)),
        bar(DARK_STEEL, span, (-0.04, 0.03), (0.8, 0.85)),
        in_row(bar(DARK_STEEL, (-0.03, 0.03), (-0.08, 0.04), (0.1, WALL_HEIGHT)), 13, 1.3),
    )


@cache
def pillar() -> Mesh:
    """A pillar, which is tall enough always to run out of the top of the image."""
    section = rectangle(0.5, 0.4, 0.1, 3)
    return join(extrude(section, WALL_HEIGHT + 0.1).of(PAINT), extrude(section * 1.08, 0.34).moved(z=-0.02).of(STEEL))


@cache
def seats() -> Mesh:
    side = [(-0.22, 0.3), (0.2, 0.27), (0.31, 0.72), (0.26, 0.73), (0.15, 0.35), (-0.22, 0.36)]
    shell = extrude(side, 0.42).moved(z=-0.21).turned(x=90, z=90).of(PLASTIC)
    arm = sweep([(0, -0.14, 0.26), (0, -0.18, 0.5), (0, 0.2, 0.5), (0, 0.14, 0.26)], 0.018, 4)
    leg = sweep([(0, -0.24, 0), (0, 0, 0.26), (0, 0.28, 0)], 0.028, 4)
    beam = bar(DARK_STEEL, (-0.98, 0.98), (-0.04, 0.04), (0.21, 0.27))
    return join(in_row(shell, 4, 0.49), join(in_row(arm, 5, 0.49), in_row(leg, 2, 1.5)).of(STEEL), beam)


@cache
def trolley() -> Mesh:
    """An empty luggage trolley, side on."""
    half = [(-0.55, 0.16, 0.24), (-0.46, 0.2, 0.15), (0.3, 0.24, 0.15), (0.36, 0.24, 0.5), (0.5, 0.24, 0.86)]
    frame = sweep([*half, *((x, -y, z) for x, y, z in half[::-1])], 0.022, 4)
    rungs = [sweep([(x, -0.23, z), (x, 0.23, z)], 0.016, 4) for x, z in ((-0.53, 0.22), (0.33, 0.35), (0.36, 0.5))]
    bed = bar(STEEL, (-0.46, 0.3), (-0.02, 0.02), (0.13, 0.16)).repeated([(0, y, 0) for y in (-0.1, 0, 0.1)])
    wheel = cylinder(0.075, 0.04, segments=8).moved(z=-0.02).turned(x=90).of(BLACK)
    wheels = wheel.repeated([(0.28, -0.27, 0.07), (0.28, 0.27, 0.07), (-0.4, -0.2, 0.07)])
    grip = bar(PLASTIC, (0.46, 0.54), (-0.2, 0.2), (0.83, 0.9))
    return join(join(frame, *rungs).of(STEEL), bed, wheels, grip)


def furnish(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room, side = Room.facing(belts, azimuth), rng.choice((-1, 1))
    rubber, upholstery = rng.choice(SLATS), rng.choice(UPHOLSTERY)
    return [
        room.at_wall("Floor", tiled_floor(CONCRETE, *rng.choice(TILINGS)), rng.choice(FLOORS)),
        room.at_wall("Glazing", glazing(), rng.choice(SKIES), rng.around(0.5)),
        *(
            room.at_wall(f"{name} pillar", pillar(), "#ECEAE5", way * (0.45 * room.across + 0.5), 0.15)
            for name, way in (("Left", -1), ("Right", 1))
        ),
        room.in_corner("Seats", seats(), upholstery, side, rng.uniform(22, 34)),
        room.in_corner("Trolley", trolley(), upholstery, -side, rng.uniform(10, 50)),
        *room.beside("Side seats", seats(), upholstery, -side),
        Item("Waiting line", waiting_line(belts[-1]), tint=rng.choice(("#F4F2EA", "#A9ADB3", "#E6D9A8"))),
        Item("Housing", housing(belts), tint=rng.choice(STEELS)),
        *(Item(belt.name, slats(belt), tint=rubber) for belt in belts),
    ]


VARIANT = CarouselVariant("airport_carousel", furnish)
