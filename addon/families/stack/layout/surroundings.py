"""The place round a stack: a warehouse bay or a builder's yard. Nothing in it hides the stack or resembles goods."""

import math
from functools import cache

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import rectangle
from ....geometry.shapes import box, curve, cylinder, lathe, quad, sheet, sweep
from ....geometry.surface.material import Material
from ....geometry.transform import rotation, translation
from ....scenes.materials import BLACK, CONCRETE, DARK_STEEL, MATTE, PAINT, RUBBER, STEEL, WHITE
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item
from .pallet import PALLET_HEIGHT, WOOD, pallets

# Half the side of the ground, which fills the picture of the largest stack.
REACH = 40
# The step between layers of paint, which must not share a plane.
COAT = 0.002
FLOORS = ("#A9ABAC", "#B3B1AB", "#9DA5A9", "#9FAAA3")
WALLS = ("#D9DDE1", "#DEDBD2", "#C5D0DA")
GROUNDS = ("#8E8B84", "#7F8184", "#9A9385")
FENCES = ("#3F6350", "#43586F", "#9A7E5C")
GRAVEL = Material(None, "masonry")


def in_line(mesh: Mesh, pitch: float, reach: float) -> Mesh:
    """Repeat a mesh along X, as far as `reach` to either side."""
    return mesh.repeated([(pitch * step, 0, 0) for step in range(-int(reach / pitch), int(reach / pitch) + 1)])


@cache
def _floor() -> Mesh:
    joints = in_line(quad(0.014, 2 * REACH), 2.5, 20).of(CONCRETE.shaded(0.55))
    return join(quad(2 * REACH, 2 * REACH).of(CONCRETE), joints.moved(z=COAT), joints.turned(z=90).moved(z=1.5 * COAT))


@cache
def _wall() -> Mesh:
    """Ribbed sheet on a concrete kerb, with a guard rail in front. It faces -Y."""
    yellow = Material("#E7B824", "paint")
    return join(
        box(2 * REACH, 0.1, 9).moved(y=0.1).of(PAINT),
        in_line(box(0.07, 0.03, 8.7).moved(0, 0.04, 0.3), 0.28, 16).of(PAINT.shaded(0.85)),
        box(2 * REACH, 0.16, 0.3, 0.02).moved(y=0.03).of(Material("#96968F", "concrete")),
        in_line(box(0.07, 0.07, 0.42, 0.01).moved(y=-0.2), 1.4, 16).of(BLACK),
        box(2 * REACH, 0.04, 0.11, 0.01).moved(0, -0.25, 0.26).of(yellow),
    )


@cache
def _fence() -> Mesh:
    """Upright boards on a kerb. It faces -Y."""
    boards = [
        in_line(box(0.135, 0.02, 2.2).moved(0.15 * step, 0, 0.1), 0.45, 12).of(WOOD.shaded(shade))
        for step, shade in enumerate((1, 0.8, 0.9))
    ]
    backing = box(2 * REACH, 0.02, 6).moved(y=0.03).of(WOOD.shaded(0.35))
    return join(*boards, backing, box(2 * REACH, 0.14, 0.12, 0.02).of(Material("#A19F97", "concrete")))


@cache
def _pallet_truck() -> Mesh:
    """Its forks point along +X."""
    fork = box(1.1, 0.15, 0.05, 0.015).moved(0.1, 0, 0.035).of(PAINT)
    wheel = cylinder(0.085, 0.05, 0.01, 14).turned(x=90).moved(-0.62, 0.025, 0.085).of(RUBBER)
    grip = [(0, 0, 0.95), (0, 0.15, 1.03), (0, 0.15, 1.17), (0, -0.15, 1.17), (0, -0.15, 1.03), (0, 0, 0.95)]
    return join(
        fork.repeated([(0, -0.19, 0), (0, 0.19, 0)]),
        box(0.06, 0.06, 0.04).repeated([(0.5, -0.19, 0), (0.5, 0.19, 0)]).of(RUBBER),
        box(0.12, 0.53, 0.24, 0.055).moved(-0.48, 0, 0.035).of(PAINT),
        wheel.repeated([(0, -0.07, 0), (0, 0.07, 0)]),
        cylinder(0.04, 0.3, 0.01, 10).moved(-0.6, 0, 0.12).of(STEEL),
        join(sweep([(0, 0, 0.35), (0, 0, 0.96)], 0.016, 6), sweep(curve(grip), 0.013, 6)).moved(x=-0.63).of(BLACK),
    )


@cache
def _cone() -> Mesh:
    def band(low: float, high: float) -> Mesh:
        return lathe([(0.115 - 0.19 * z, z) for z in (low, high)], 16)

    tip = lathe([(0.115 - 0.19 * 0.36, 0.36), (0.022, 0.49), (0, 0.49)], 16)
    return join(band(0.02, 0.22).of(PAINT), band(0.22, 0.36).of(WHITE), tip.of(PAINT), box(0.3, 0.3, 0.025).of(RUBBER))


@cache
def _sand() -> Mesh:
    """A heap with a shovel in it."""
    heap = lathe(curve([(0.75, 0), (0.55, 0.05), (0.12, 0.42), (0, 0.42)]), 28)
    x, y, z = heap.vertices.T
    swell = 1 + 0.09 * np.sin(3 * np.arctan2(y, x) + 5 * z) + 0.05 * np.sin(7 * np.arctan2(y, x))
    shaft = sweep([(0.22, -0.2, 0.3), (0.42, -0.32, 1)], 0.016, 6).of(Material("#B08C5A", "wood"))
    blade = sweep([(0.17, -0.17, 0.12), (0.215, -0.197, 0.29), (0.235, -0.21, 0.36)], (0.1, 0.09, 0.02), 4)
    return join(heap.with_vertices(np.column_stack([x * swell, y * swell, z])).of(GRAVEL), shaft, blade.of(DARK_STEEL))


@cache
def _spare_pallet() -> Mesh:
    """An empty pallet on its edge, leaning toward +Y."""
    return pallets(1.2, 0.8).moved(0, 0.4, PALLET_HEIGHT).turned(x=78).moved(y=-0.17)


def _bay(width: float, depth: float) -> Mesh:
    """Painted corners round a pallet's place."""
    arm = min(0.5, depth / 3)
    corner = sheet([(0, 0), (-arm, 0), (-arm, -0.06), (-0.06, -0.06), (-0.06, -arm), (0, -arm)])
    marks = [corner.scaled(math.copysign(1, x), math.copysign(1, y)).moved(x, y) for x, y in rectangle(width, depth)]
    return join(*marks).moved(z=2 * COAT).of(MATTE)


def surroundings(width: float, depth: float, side: int, rng: RandomStream, *, outdoors: bool) -> list[Item]:
    """Furnish the place round a pallet of this size, which is seen from the right (1) or the left (-1)."""
    back = depth / 2 + rng.uniform(0.75, 1.1)

    def item(name: str, mesh: Mesh, tint: str, x: float = 0, y: float = 0, turn: float = 0) -> Item:
        return Item(name, mesh, translation(side * x, y) @ rotation(z=turn), tint)

    spare = item(
        "Spare pallet", _spare_pallet(), "#B9A07A", rng.uniform(0, width / 2) + 0.2, back - 0.175 * (not outdoors)
    )
    far_side = -width / 2 - rng.uniform(0.75, 0.95)
    cone = item("Cone", _cone(), "#E8601F", width / 2 + rng.uniform(0.4, 0.7), back - 0.5, rng.around(45))
    if outdoors:
        items = [
            item("Ground", quad(2 * REACH, 2 * REACH).of(GRAVEL), rng.choice(GROUNDS)),
            item("Fence", _fence(), rng.choice(FENCES), rng.around(1), back),
        ]
        props = [item("Sand", _sand(), "#C2A878", far_side - 0.3, back - 0.85 - rng.uniform(0, depth), rng.around(60))]
    else:
        items = [
            item("Floor", _floor(), rng.choice(FLOORS), rng.around(1.2), rng.around(1.2)),
            item("Wall", _wall(), rng.choice(WALLS), rng.around(1), back),
            item(
                "Bay",
                _bay(width + 0.4, depth + 0.4),
                rng.choice(("#E5C243", "#E5C243", "#EEECE4")),
                0,
                0,
                rng.around(2),
            ),
        ]
        paint, turn = rng.choice(("#C8382C", "#E0A81E", "#2C62A8")), rng.around(12) - 90
        props = [
            item("Pallet truck", _pallet_truck(), paint, far_side + 0.15, back - 1.2 - rng.uniform(0, depth), turn)
        ]
    return items + [prop for prop in (*props, rng.choice((spare, cone))) if rng.chance(0.8)]
