"""What stands about in a warehouse or a yard. None of it resembles a kind of goods."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc
from ....geometry.shapes import box, curve, cylinder, extrude, lathe, sphere
from ....scenes.look import materials as real
from ....scenes.patterns.drawing import noise
from ....scenes.props.parts import about, assembled, both, lattice, slab, tube, turned
from ....scenes.props.stock import CHROME
from ....scenes.random_stream import RandomStream
from ..layout.pallet import BEARER_SHADE, PALLET_HEIGHT, pallets

TIMBER = real.SAWN_WOOD.colored("#BDA583")
IRON = real.PAINTED_METAL.colored("#2E2F31")


@lru_cache(maxsize=64)
def sawn_pallets(width: float, depth: float, color: str | None = None) -> Mesh:
    """The plain pallets in sawn timber, with each shade of board cut from another part of the log."""
    mesh = real.natural_mesh(pallets(width, depth), wood="sawn_wood")
    materials = (
        replace(each, color=each.color or color).laid(int(each.shade == BEARER_SHADE), shift)
        for shift, each in enumerate(mesh.materials)
    )
    return replace(mesh, materials=tuple(materials))


@cache
def spare_pallet() -> Mesh:
    return sawn_pallets(1.2, 0.8, "#A8957A").moved(z=PALLET_HEIGHT)


@cache
def sacks() -> Mesh:
    """A pallet of paper sacks, laid crosswise."""
    ball, rng, parts = sphere(1, 14), RandomStream("sacks"), [spare_pallet()]
    x, y, z = (np.sign(ball.vertices) * np.abs(ball.vertices) ** (0.35, 0.35, 0.9)).T
    for layer, place in np.ndindex(3, 3):
        creases = 1 + 0.14 * np.sin(6 * x + rng.around(3)) * np.sin(4 * y + rng.around(3))
        sack = ball.with_vertices(np.column_stack([0.19 * x, 0.36 * y, 0.075 * z * creases])).turned(z=rng.around(6))
        sack = sack.moved(0.385 * (place - 1), rng.around(0.04), PALLET_HEIGHT + 0.06 + 0.115 * layer)
        if layer < 2 or place:
            parts.append(sack.of(real.CARD.colored("#B5AE9E").laid(shift=place)))
    return join(*parts)


@cache
def pipes() -> Mesh:
    """Lengths of grey pipe on two battens."""
    rng = RandomStream("pipes")
    pipe = lathe([(0.04, -1), (0.04, 1), (0.035, 1), (0.035, -1)], 12, closed=True).turned(y=90)
    rows = [(step - (4 - row) / 2, row) for row in range(3) for step in range(5 - row)]
    bundle = pipe.repeated([(rng.around(0.12), 0.081 * y, 0.09 + 0.07 * z) for y, z in rows])
    battens = box(0.06, 0.55, 0.05).repeated([(-0.6, 0, 0), (0.6, 0, 0)])
    return join(bundle.of(real.PLASTIC.colored("#74787C")), battens.of(TIMBER.laid(1)))


@cache
def planks() -> Mesh:
    rng, parts = RandomStream("planks"), []
    for layer, place in list(np.ndindex(2, 3))[:-1]:
        plank = box(rng.uniform(1.3, 1.9), 0.14, 0.03).turned(z=rng.around(1 + 4 * layer))
        timber = TIMBER.shaded(rng.uniform(0.65, 1.1)).laid(shift=3 * layer + place)
        parts.append(plank.moved(rng.around(0.1), 0.165 * (place - 1), 0.0305 * layer).of(timber))
    return join(*parts)


@cache
def pallet_truck() -> Mesh:
    """Its forks point along +X."""
    paint = real.OLD_PAINT.laid(zoom=2.5)
    outline = [(-0.42, -0.08), (0.58, -0.08), *arc(0.05, -70, 70, 5, (0.66, 0)), (0.58, 0.08), (-0.42, 0.08)]
    fork = join(extrude(outline, 0.045, 0.006).moved(z=0.035).of(paint), box(0.11, 0.075, 0.081).moved(x=0.55).of(IRON))
    frame = extrude([(-0.27, 0.04), (0.27, 0.04), (0.27, 0.12), (0.05, 0.36), (-0.05, 0.36), (-0.27, 0.12)], 0.11, 0.01)
    wheel = cylinder(0.09, 0.05, 0.01, 18).turned(x=90).moved(-0.6, 0.025, 0.09).of(real.RUBBER)
    grip = [(0, 0, 0.92), (0, 0.17, 1.02), (0, 0.17, 1.16), (0, -0.17, 1.16), (0, -0.17, 1.02), (0, 0, 0.92)]
    handle = join(tube(IRON, [(0, 0, 0.25), (0, 0, 1.08)], 0.015), tube(IRON, grip, 0.012, 2, 8))
    return assembled(
        fork.repeated([(0, -0.19, 0), (0, 0.19, 0)]),
        frame.turned(x=90).turned(z=90).moved(x=-0.5).of(paint),
        wheel.repeated([(0, -0.07, 0), (0, 0.07, 0)]),
        turned(IRON, [(0.05, 0.1), (0.05, 0.2), (0.035, 0.21), (0.035, 0.27), (0, 0.27)], 12).moved(x=-0.57),
        tube(CHROME, [(-0.55, 0, 0.26), (-0.55, 0, 0.36)], 0.016),
        slab(paint, (-0.59, -0.42), both(0.045), about(0.355, 0.03)),
        handle.turned(y=-4).moved(x=-0.62),
    )


@cache
def broom() -> Mesh:
    """It lies on the floor."""
    bristles = tube(real.FABRIC.colored("#5A4634"), [(-0.66, 0, 0.03), (-0.74, 0, 0.02)], 0.014, sides=4)
    return assembled(
        tube(TIMBER, [(-0.64, 0, 0.05), (0.62, 0, 0.013)], 0.012),
        slab(TIMBER.shaded(0.7).laid(1), (-0.665, -0.635), both(0.19), (0, 0.06)),
        bristles.repeated([(0.006 * (step % 3), 0.02 * step, 0) for step in range(-9, 10)]),
    )


@cache
def hose() -> Mesh:
    turn = np.linspace(0, 9 * np.pi, 80)
    radius, z = 0.2 + 0.035 * np.sin(0.77 * turn), 0.01 + 0.0013 * turn[::-1]
    coil = np.column_stack([radius * np.cos(turn) + 0.002 * turn, radius * np.sin(turn), z])
    tail = curve([coil[-1], (-0.2, -0.2, 0.01), (-0.5, -0.28, 0.01), (-0.7, -0.12, 0.01)])
    return tube(real.PLASTIC.colored("#3F5F45"), [*coil, *tail[1:]], 0.009, sides=6)


@cache
def sand() -> Mesh:
    """A heap that has been dug into, with the shovel in it. Its rim lies under the ground."""
    y, x = np.mgrid[-1:1:36j, -1:1:36j]
    lumps = noise(61, 7, 1.5, 1, 64)[:36, :36]
    z = (
        0.5 * (0.8 - np.sqrt(x * x + y * y + 0.015))
        + 0.02 * lumps
        - 0.1 * np.exp(-14 * ((x - 0.3) ** 2 + (y + 0.2) ** 2))
    )
    heap = lattice(real.GRAVEL.colored("#AD9673").laid(zoom=0.45), np.dstack([0.8 * x, 0.65 * y, np.maximum(z, -0.02)]))
    blade = slab(IRON, both(0.1), both(0.003), (0, 0.27))
    shovel = assembled(blade, tube(TIMBER.laid(2), [(0, 0, 0.2), (0, 0, 0.95)], 0.017))
    return assembled(heap, shovel.turned(x=-22, z=30).moved(-0.15, 0.1, 0.13))


@cache
def stone() -> Mesh:
    ball = sphere(0.02, 6)
    bumps = 1 + 0.25 * np.sin(ball.vertices @ (310, 170, 230))[:, None]
    return replace(ball.with_vertices(ball.vertices * bumps * (1.3, 1, 0.6) + (0, 0, 0.005)), smooth=False).of(
        real.AGGREGATE
    )


@cache
def splinter() -> Mesh:
    return extrude([(-0.05, 0), (0.01, -0.007), (0.05, -0.002), (0, 0.006)], 0.004).of(TIMBER)


@cache
def scrap() -> Mesh:
    """A crumpled piece of paper."""
    y, x = np.mgrid[-1:1:4j, -1:1:5j]
    folds = np.sin(9 * x + 17 * y * y + 5 * x * y)
    points = np.dstack([0.06 * x + 0.008 * folds, 0.04 * y - 0.008 * folds[::-1], 0.009 + 0.008 * folds])
    return replace(lattice(real.MATTE.colored("#C4BFB3"), points), smooth=False, two_sided=True)
