"""The warehouse and the yard round a stack."""

from functools import cache
from itertools import pairwise

import numpy as np

from ....geometry.arrays import Vector
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, rectangle
from ....geometry.shapes import at_height, box, quad, stroke
from ....geometry.transform import rotation, scaling, translation
from ....scenes.look import materials as real
from ....scenes.look.strewing import Floor
from ....scenes.patterns import printed
from ....scenes.props import plants, tools
from ....scenes.props.parts import assembled, both, slab, sticker, tube
from ....scenes.props.stock import blocks
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from ..layout.surroundings import REACH, in_line
from . import things

# The step between marks on the floor, which must not share a plane.
COAT = 0.0004
FLOORS = ("#8B8A86", "#96928A", "#7C7F80", "#7E7A73")
GROUNDS = (
    ("#8E887C", real.GRAVEL),
    ("#7F7D79", real.GRAVEL),
    ("#9A8E7B", real.GRAVEL),
    ("#8F8B82", real.CONCRETE.laid(zoom=0.55)),
)
BAY = 2.8


@cache
def _slab() -> Mesh:
    """A concrete floor with sawn joints, and the marks of tyres."""
    rng, joints = RandomStream("slab"), in_line(quad(0.009, 2 * REACH), 3, 21).of(real.CONCRETE.shaded(0.3))
    parts = [
        quad(2 * REACH, 2 * REACH).of(real.CONCRETE),
        joints.moved(z=COAT),
        joints.turned(z=90).moved(z=1.2 * COAT),
    ]
    for number in range(14):
        start, centre, radius = rng.around(180), (rng.around(4), rng.around(4)), rng.uniform(1.2, 3)
        path = arc(radius, start, start + rng.uniform(25, 60), 12, centre)
        parts.append(
            stroke(path, rng.uniform(0.03, 0.08)).moved(z=COAT * number / 20 + 1e-4).of(real.CONCRETE.shaded(0.9))
        )
    return join(*parts)


@cache
def _block_wall() -> Mesh:
    """Painted blockwork with a conduit and a notice. Like every backdrop, it faces −Y and reaches back from y = 0."""
    conduit = tube(real.ZINC, [(0, -0.014, 0.62), (0, -0.014, 9)], 0.011, sides=8)
    socket = slab(real.PLASTIC.colored("#8F9396"), both(0.05), (-0.05, 0), (0.52, 0.63))
    notice = sticker(printed.warning(), 0.42).turned(x=90).moved(0.9, -0.002, 0.95)
    return assembled(
        box(2 * REACH, 0.2, 9).moved(y=0.1).of(blocks("#CFCCC3")),
        box(2 * REACH, 0.012, 0.14).of(real.CONCRETE.colored("#6F6E6A")),
        in_line(assembled(conduit, socket, notice), 3.4, 11),
    )


@cache
def _sheet_wall() -> Mesh:
    """Ribbed steel on a kerb."""
    rib = box(0.09, 0.035, 8.6).moved(0, 0.1, 0.4).of(real.ZINC.laid(2, zoom=2))
    column = join(box(0.18, 0.012, 9).moved(y=-0.1), box(0.012, 0.2, 9), box(0.3, 0.24, 0.02).moved(y=-0.04))
    return join(
        box(2 * REACH, 0.1, 9).moved(y=0.165).of(real.ZINC.laid(2, zoom=2)),
        in_line(rib, 0.25, 14),
        box(2 * REACH, 0.2, 0.4, 0.015).moved(y=0.11).of(real.CONCRETE.colored("#98968F").laid(zoom=0.7)),
        in_line(column, 3.6, 15).of(real.PAINTED_METAL.colored("#59636D")),
    )


@cache
def _rack() -> Mesh:
    """Three bays of pallet racking, with loads on the floor and on the first beams."""
    blue, orange = (real.OLD_PAINT.colored(color).laid(zoom=3) for color in ("#384E6C", "#A95F36"))
    slots = (
        quad(0.012, 0.026).turned(x=90).repeated([(x, -0.0005, 0.075 * z) for x in both(0.02) for z in range(2, 26)])
    )
    post = join(box(0.09, 0.07, 5).moved(y=0.035).of(blue), box(0.16, 0.13, 0.008).moved(y=0.035).of(real.ZINC))
    zigzag = [(0, 0.05 + 0.9 * (step % 2), 0.15 + 0.6 * step) for step in range(8)]
    braces = [tube(blue, ends, 0.016, sides=6) for ends in pairwise(zigzag)]
    frame = join(post.repeated([(0, 0, 0), (0, 0.95, 0)]), slots.of(things.IRON), *braces)
    beams = box(3 * BAY, 0.05, 0.11, 0.005).repeated([(0, y, z) for y in (0.03, 0.98) for z in (0.95, 2.2, 3.45)])
    tag = sticker(printed.barcode(), 0.13).turned(x=90).moved(0, 0.004, 1.005)
    sacks, pipes, spare = things.sacks(), things.pipes(), things.spare_pallet()
    return join(
        frame.repeated([(BAY * (step - 1.5), 0, 0) for step in range(4)]),
        beams.of(orange),
        in_line(tag, BAY / 2 + 0.3, 4),
        sacks.repeated([(-0.65, 0.48, 0), (-BAY + 0.7, 0.5, 1.06), (0.66, 0.5, 1.06), (BAY + 0.6, 0.45, 0)]),
        spare.repeated([(0.68, 0.45, 0), (0.65, 0.48, 0.131), (-0.66, 0.5, 1.06)]),
        pipes.repeated([(-BAY, 0.4, 0)]),
    )


@cache
def _fence() -> Mesh:
    """Weathered boards, no two alike."""
    rng = RandomStream("fence")
    boards = [
        box(0.138, 0.02, 2.2).moved(0.15 * step, 0.01 + rng.uniform(0, 0.006), rng.uniform(0.02, 0.06))
        .of(real.SAWN_WOOD.shaded(rng.uniform(0.62, 1.1)).laid(2, step))
        for step in range(7)
    ]  # fmt: skip
    return join(in_line(join(*boards), 1.05, 12), box(2 * REACH, 0.02, 2.1).moved(y=0.05).of(real.MATTE.shaded(0.1)))


@cache
def _ground(finish: str) -> Mesh:
    return quad(2 * REACH, 2 * REACH).of(next(each for _, each in GROUNDS if each.finish == finish))


def _backdrop(floor: Floor, name: str, mesh: Mesh, y: float, tint: str = "#CCCCCC") -> Item:
    floor.reserve(at_height(rectangle(2 * REACH, REACH) + np.array((0, y - 0.12 + REACH / 2)), 0))
    return Item(name, mesh, translation(floor.rng.around(1.4), y), tint)


def warehouse(floor: Floor, depth: float) -> list[Item]:
    """Furnish the floor round a pallet of this depth. The first item is the floor itself."""
    rng, back = floor.rng, depth / 2 + floor.rng.uniform(0.45, 1.1)
    items = [Item("Floor", _slab(), translation(rng.around(1.5), rng.around(1.5)), rng.choice(FLOORS))]
    if rng.chance(0.6):
        items.append(_backdrop(floor, "Rack", _rack(), back))
        back += 1.2
    items.append(_backdrop(floor, "Wall", rng.choice((_block_wall, _sheet_wall))(), back))
    if rng.chance(0.7):
        line = quad(2 * REACH, 0.075).of(real.CONCRETE.laid(zoom=0.4))
        matrix = translation(0, -depth / 2 - rng.uniform(0.2, 0.45), 2 * COAT) @ rotation(z=rng.around(1))
        items.append(Item("Line", line, matrix, rng.choice(("#C4A545", "#C4A545", "#CFCDC4"))))
    floor.put("Pallet truck", things.pallet_truck(), 0.5, rng.choice(("#8F3A31", "#B58F35", "#38547C")), 12)
    props = {"Spare pallet": things.spare_pallet, "Sacks": things.sacks, "Broom": things.broom, "Planks": things.planks}
    for name in rng.sample(props, 3):
        floor.put(name, props[name](), 0.7)
    floor.litter("Scraps", things.scrap(), 9, 0.1)
    floor.litter("Splinters", things.splinter(), 22, 0.06)
    floor.litter("Grit", things.stone(), 40, 0.03, "#6C675F", 0.35)
    return items + floor.items


def _tree(floor: Floor, width: float, key: Vector) -> Item:
    """A crown of leaves that shades the ground beside the pallet. It is higher than the camera, and so out of sight."""
    rng, size = floor.rng, 1.3 + 0.5 * width
    aside = (
        np.array((-key[1], key[0], 0)) / np.hypot(key[0], key[1]) * rng.choice((-1, 1)) * (0.6 * width + 0.45 * size)
    )
    middle = aside + np.array(key) * (floor.camera.position[2] + size) / key[2]
    crown = scaling(size, size, size) @ rotation(z=rng.around(180)) @ translation(z=-0.4)
    return Item("Tree", plants.shrub(150, 0.13), translation(*middle) @ crown)


def yard(floor: Floor, width: float, depth: float, key: Vector) -> list[Item]:
    """Furnish the ground round a pallet of this size. The first item is the ground itself."""
    rng, back = floor.rng, depth / 2 + floor.rng.uniform(0.45, 1.3)
    tint, material = rng.choice(GROUNDS)
    fence = _backdrop(floor, "Fence", _fence(), back, rng.choice(("#8F8270", "#7D6A56", "#A39278", "#5E6A5C")))
    weeds = [
        translation(rng.around(2 + width), back - 0.16 * rng.uniform(0.1, 1) ** 2) @ rotation(z=rng.around(180))
        @ scaling(*[rng.uniform(0.6, 1.8)] * 3)
        for _ in range(36)
    ]  # fmt: skip
    ground = Item("Ground", _ground(material.finish), translation(rng.around(1), rng.around(1)), tint)
    items = [ground, fence, Item("Weeds", plants.tuft().placed(weeds))]
    if rng.chance(0.5):
        items.append(_tree(floor, width, key))
    props = {"Sand": things.sand, "Planks": things.planks, "Hose": things.hose, "Pipes": things.pipes}
    props |= {"Bucket": tools.bucket, "Trowel": tools.trowel, "Level": tools.spirit_level}
    for name in rng.sample(props, 5):
        floor.put(name, props[name](), 0.45)
    floor.litter("Stones", things.stone(), 70, 0.05, tint)
    floor.litter("Leaves", plants.dead_leaf(), 30, 0.08, size=1.5)
    floor.litter("Grass", plants.tuft(), 12, 0.25)
    return items + floor.items
