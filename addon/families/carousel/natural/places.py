"""The three places at their true size. A small machine stands on a bench, and a large one on the floor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from ....geometry.mesh import Mesh
from ....geometry.surface.material import Material
from ....geometry.transform import rotation, translation
from ....scenes.patterns import masonry, printed
from ....scenes.props import equipment, furniture, tools
from ....scenes.props.parts import about, assembled, both, face, slab, tube
from ....scenes.props.stock import BLACK_PLASTIC, blocks, boards, cement, enamel, flags, rubber, stainless, wood
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from ..belt import Belt
from . import machine

BENCH_HEIGHT = 0.8
LARGEST_ON_A_BENCH = 0.22
FAR = both(40)
Prop = Callable[[], Mesh]


class Room:
    """Collects the items round a machine, in the room's axes: X runs to the camera's right, and Y away from it."""

    def __init__(self, belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> None:
        self.belts, self.rng, scale = belts, rng, belts[0].scale
        self.turn, across, deep = belts[-1].seen_from(azimuth)
        # The half sizes of the machine, and of all that stands on the floor for it.
        self.machine = across + 0.2 * scale, deep + 0.2 * scale
        self.on_bench = scale < LARGEST_ON_A_BENCH + 0.01
        margin = 0.2 * self.on_bench
        self.across, self.deep = self.machine[0] + 1.5 * margin, self.machine[1] + margin
        self.back = self.deep + rng.uniform(1.0, 1.3)
        self.side = rng.choice((-1, 1))
        self.items: list[Item] = []

    def add(self, name: str, mesh: Mesh, x: float = 0, y: float = 0, z: float = 0, turn: float = 0) -> None:
        twins = sum(item.name.rstrip("0123456789 ") == name for item in self.items)
        matrix = rotation(z=self.turn) @ translation(x, y, z) @ rotation(z=turn)
        self.items.append(Item(f"{name} {twins + 1}" if twins else name, mesh, matrix))

    def put(self, prop: Prop, x: float, y: float, turn: float = 0, z: float = 0) -> None:
        self.add(prop.__name__.replace("_", " ").capitalize(), prop(), x, y, z, turn + self.rng.around(4))

    def shell(self, floor: Material, wall: Material, skirting: Material) -> None:
        self.add("Floor", _floor(floor), self.rng.around(1), self.rng.around(1))
        # It is no taller than the camera can see, since it takes light from the sky.
        height = 1.4 + 4 * self.belts[0].scale
        self.add("Wall", _wall(wall, skirting, round(height, 2)), self.rng.around(1), self.back)

    def bench(self, top: Material, kit: Sequence[Prop]) -> None:
        """Stand a small machine on a bench, with one of the `kit` in each corner that it leaves free."""
        if not self.on_bench:
            return
        self.add("Bench", _bench(top, self.across, self.deep))
        corners = [(x, y) for x in (-1, 1) for y in (-1, 1)]
        for (x, y), prop in zip(corners, self.rng.shuffled(kit), strict=False):
            out = 0.03 + float(abs(prop().bounds[:, 1]).max())
            place = x * (0.82 * self.machine[0] + 1.2 * out), y * (0.82 * self.machine[1] + 0.8 * out)
            self.put(prop, *place, -x * y * self.rng.uniform(30, 50), BENCH_HEIGHT + 0.0004)

    def finished(
        self, housing: Callable[[tuple[Belt, ...], float], Mesh], surface: Callable[[Belt], Mesh], paint: str, belt: str
    ) -> list[Item]:
        drop = self.belts[0].height - BENCH_HEIGHT * self.on_bench
        # The housing is the same whichever way the belts run.
        still = tuple(replace(each, direction="clockwise") for each in self.belts)
        surfaces = [Item(each.name, surface(each), tint=belt) for each in self.belts]
        return [*self.items, Item("Housing", housing(still, drop), tint=paint), *surfaces]


@lru_cache(maxsize=128)
def _floor(material: Material) -> Mesh:
    return assembled(face(material, FAR, FAR, 0))


@lru_cache(maxsize=128)
def _wall(material: Material, skirting: Material, height: float) -> Mesh:
    return assembled(
        face(material, FAR, (-0.1, height), 0).turned(x=90), slab(skirting, FAR, (-0.015, 0.01), (-0.01, 0.12))
    )


@lru_cache(maxsize=128)
def _bench(top: Material, across: float, deep: float) -> Mesh:
    frame, under = enamel("#55595E"), BENCH_HEIGHT - 0.035
    corners = [(x, y, 0) for x in both(across - 0.06) for y in both(deep - 0.06)]
    return assembled(
        slab(top, both(across), both(deep), (under, BENCH_HEIGHT)),
        slab(frame, both(across - 0.045), both(deep - 0.045), (under - 0.07, under - 0.001)),
        slab(frame, both(0.02), both(0.02), (0, under - 0.002)).repeated(corners),
    )


def _markings(room: Room, material: Material, width: float) -> None:
    """Tape on the floor round the machine."""
    room.add("Floor tape", _tape(material, width, room.across + 0.22, room.deep + 0.22))


@lru_cache(maxsize=128)
def _tape(material: Material, width: float, across: float, deep: float) -> Mesh:
    sides = [face(material, about(x, width), both(deep + width / 2), 0.001) for x in both(across)]
    ends = [face(material, both(across - width / 2), about(y, width), 0.001) for y in both(deep)]
    return assembled(*sides, *ends)


def _power_lead(room: Room) -> None:
    """A cable from under the machine to the wall."""
    x, rng = room.side * 0.6 * room.across, room.rng
    path = [(x + rng.around(0.3), y, 0.008) for y in (0, room.deep, (room.deep + room.back) / 2, room.back - 0.1)]
    room.add(
        "Cable", tube(BLACK_PLASTIC, [*path, (x, room.back - 0.02, 0.02), (x, room.back - 0.02, 0.5)], 0.008, 2, 6)
    )


def airport(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room = Room(belts, azimuth, rng)
    side, across, deep = room.side, room.across, room.deep
    stone = Material(rng.choice(("#D3CEC2", "#BFC1C2", "#C9BFAE", "#A9A8A4")), "polymer", texture=masonry.terrazzo())
    room.shell(stone, rng.choice((flags("#D9D7D0", 3.6, "enamel"), boards("#B99A72", upright=True))), stainless())
    room.bench(
        rng.choice((enamel("#4A4E54"), wood("#B99A72"))),
        [equipment.radio, equipment.scanner, equipment.clipboard, tools.pencil],
    )
    room.put(equipment.seats, side * rng.uniform(0.4, 0.9) * across, room.back - 0.36)
    room.put(equipment.trolley, -side * (0.8 * across + 0.35), deep + 0.42, -side * rng.uniform(0, 25) + 90 + 90 * side)
    room.put(equipment.suitcase, side * (across + 0.18), 0.85 * deep + 0.1, rng.around(60))
    room.put(furniture.holdall, -side * (across + 0.3), -0.3 * deep, 90 + rng.around(25))
    room.put(equipment.barrier, side * (across + 0.5), -0.2, 90)
    room.put(furniture.waste_bin, -side * (across + 1.1), room.back - 0.25)
    _markings(room, Material(rng.choice(("#C9B05A", "#55585C")), "rubber"), 0.05)
    return room.finished(
        machine.baggage_housing, machine.slats, "#C9CACB", rng.choice(("#25272B", "#222428", "#2A2B2E"))
    )


def inspection(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room = Room(belts, azimuth, rng)
    side, across, deep = room.side, room.across, room.deep
    floor = rng.choice(
        (flags("#B9BDBE", 2.4, "enamel"), cement("#8FA09A"), cement("#9AA5AE"), flags("#C4BFB2", 1.2, "enamel"))
    )
    room.shell(floor, enamel(rng.choice(("#DDDFDC", "#D0D8DA")), 3), rubber("#55595E"))
    kit = [tools.caliper, equipment.clipboard, equipment.scanner, tools.screwdriver, tools.rule]
    room.bench(rng.choice((rubber("#66788A"), rubber("#5F7569"), stainless("#A9ABAD"))), kit)
    room.put(equipment.tool_chest, side * rng.uniform(0.5, 0.9) * across, room.back - 0.28)
    room.put(equipment.tool_chest, -side * (across + 0.5), 0.3 * deep, 90 * side)
    room.put(equipment.stool, -side * 0.75 * across, deep + 0.4)
    room.put(equipment.stool, side * (across + 0.3), -0.75 * deep)
    room.put(equipment.crates, side * (across + 0.35), 0.75 * deep, 90)
    room.put(equipment.floor_mat, rng.around(0.3), -deep - 0.6)
    _power_lead(room)
    _markings(room, Material(rng.choice(("#C9B05A", "#DDDCD6")), "rubber"), 0.05)
    return room.finished(
        machine.enamel_housing, machine.chain, "#D9DAD6", rng.choice(("#232C38", "#24282D", "#1F2D31"))
    )


def warehouse(belts: tuple[Belt, ...], azimuth: float, rng: RandomStream) -> list[Item]:
    room = Room(belts, azimuth, rng)
    side, across, deep = room.side, room.across, room.deep
    room.shell(cement(rng.choice(("#A09E99", "#929290", "#A9A49A"))), blocks("#D6D3CA"), cement("#77787A"))
    kit = [tools.tape_measure, equipment.scanner, equipment.clipboard, tools.pliers, tools.rag, tools.spanner]
    room.bench(boards(rng.choice(("#C9A87C", "#A98A68")), 0.8, worn=True), kit)
    room.put(equipment.racking, side * rng.uniform(0.3, 0.8) * across, room.back - 0.4)
    room.put(equipment.loaded_pallet, -side * (across + 0.7), 0.6 * deep + 0.3, 90)
    room.put(furniture.pallet, side * (across + 0.75), -0.3 * deep, 90)
    room.put(equipment.crates, side * (across + 0.7), -0.3 * deep, 80, 0.144)
    room.put(tools.hand_brush, -side * (across + 0.1), -0.9 * deep, rng.around(90))
    _power_lead(room)
    _markings(
        room,
        rng.choice((Material("#FFFFFF", "rubber", texture=printed.hazard_stripes(0.14)), rubber("#C4A648"))),
        0.075,
    )
    paint = rng.choice(("#3F5673", "#46604F", "#55595E"))
    return room.finished(machine.framed_housing, machine.rollers, paint, rng.choice(("#2B2E33", "#282C33", "#303134")))


PLACES = {"airport_carousel": airport, "inspection_carousel": inspection, "warehouse_carousel": warehouse}
