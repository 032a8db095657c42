"""Objects that grow."""

import numpy as np

from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc
from ...geometry.shapes import curve, lathe, stroke, sweep
from ...geometry.surface.material import Material
from ..materials import PAINT, PLASTIC, WHITE
from .modelling import FOLIAGE, INK, IVORY, banded, blade, cushion, mirrored, pair, propped
from .object_type import ObjectType

# Grey enough that a flower has one colour only.
SAGE = Material("#9DAA9F", "paint")
BARK = Material("#6B4E36", "matte")
TERRACOTTA = Material("#C08A68", "matte")


def flower() -> Mesh:
    petals = blade(1, 0.56, curl=0.25, widest=1.55).around(8).of(PAINT)
    eye = lathe([(0, -0.05), *arc(0.27, 0, 90, 4) * (1, 0.6) + (0, 0.1)], 12).of(IVORY)
    head = join(petals, eye).turned(x=48).moved(z=1.85)
    stem = sweep(curve([(0, -0.12, 0), (0, -0.1, 0.8), (0, 0.16, 1.5), (0, 0.06, 1.8)], 1), 0.06, 6)
    leaves = pair(blade(0.85, 0.36).turned(x=22, z=-105).moved(y=-0.12, z=0.04))
    return join(head, join(stem, leaves).of(SAGE))


def apple() -> Mesh:
    skin = curve([(0, 0.14), (0.42, -0.1), (0.92, 0.5), (1.08, 1.3), (0.7, 1.88), (0.22, 1.78), (0, 1.5)], 1)
    stalk = sweep([(0, 0, 1.5), (-0.03, 0, 1.95), (-0.16, 0, 2.3)], [0.05, 0.055, 0.08], 6)
    leaf = blade(0.95, 0.48).turned(x=22, y=-20, z=-75).moved(z=1.9)
    return join(lathe(skin, 20).of(PLASTIC), stalk.of(BARK), leaf.of(FOLIAGE.shaded(0.75)))


def cactus() -> Mesh:
    def limb(path: list[tuple[float, float, float]], radius: float) -> Mesh:
        x, y, z = path[-1]
        line = [*curve(path, 1), (x, y, z + 0.6 * radius), (x, y, z + 0.95 * radius)]
        # Eight sides stay faceted, and read as ribs.
        return sweep(line, [radius] * (len(line) - 2) + [0.78 * radius, 0.3 * radius], 8)

    body = join(
        limb([(0, 0, 0.5), (0, 0, 2.6)], 0.33),
        limb([(0, 0, 1.3), (0.78, 0, 1.3), (0.78, 0, 2.05)], 0.21),
        limb([(0, 0, 1.6), (-0.78, 0, 1.6), (-0.78, 0, 2.35)], 0.21),
    )
    spine = lathe([(0, 0), (0.035, 0), (0, 0.2)], 3).turned(x=80).moved(y=-0.29)
    spines = join(*(spine.turned(z=turn).moved(z=1.0 + 0.13 * step) for step, turn in enumerate((-45, 45, 0) * 4)))
    pot = banded(
        14,
        (0, 0),
        (TERRACOTTA, [(0.46, 0), (0.58, 0.5), (0.65, 0.5), (0.66, 0.7), (0.56, 0.7), (0.55, 0.62)]),
        (INK, [(0, 0.62)]),
    )
    return join(body.of(PAINT), spines.of(IVORY), pot).scaled(1.15, 1.15)


def carrot() -> Mesh:
    root = [(0, 0), (0.07, 0.06), (0.2, 0.7), (0.32, 1.4), (0.43, 2.1), (0.44, 2.35), (0.32, 2.55), (0, 2.6)]
    creases = [
        sweep([(x, y, z) for x, z in arc(radius, start, start + 75, 4)], 0.022, 4)
        for radius, y, start in ((0.21, 0.75, 60), (0.3, 1.25, 20), (0.375, 1.75, 85), (0.43, 2.1, 25))
    ]
    tops = [blade(length, 0.36, widest=1.6).turned(z=turn) for turn, length in ((-34, 1.1), (0, 1.3), (34, 1.1))]
    return (
        join(
            lathe(root, 12).turned(x=-90).of(PAINT),
            join(*creases).of(PAINT.shaded(0.55)),
            join(*tops).turned(x=18).moved(y=2.45).of(FOLIAGE),
        )
        .scaled(1.25, 1, 1.25)
        .turned(x=12, z=-48)
    )


def leaf() -> Mesh:
    edge = curve([(0, -1), (0.62, -0.95), (0.88, -0.2), (0.55, 0.62), (0.14, 1.05), (0, 1.42)])
    teeth = np.where(np.arange(len(edge)) % 2, 1.04, 0.97)[:, None]
    body = cushion(mirrored(edge * teeth), [(1, 0), (1, 0.04)]).of(PAINT)
    ribs = [
        stroke([(0.025, y), (reach, y + 0.42)], 0.045)
        for y, reach in ((-0.8, 0.58), (-0.38, 0.58), (0.05, 0.44), (0.45, 0.22))
    ]
    veins = pair(join(*ribs)).moved(z=0.05)
    stalk = sweep([(0.14, -1.6, 0.04), (0, -1.1, 0.04), (0, 0, 0.04), (0, 1.15, 0.04)], [0.06, 0.05, 0.04, 0.015], 6)
    return propped(join(body, join(veins, stalk).of(PAINT.shaded(0.42))).turned(z=-48), 24)


def mushroom() -> Mesh:
    dome = np.array((1, 1, 0.72))
    cap = banded(20, (0, 0.08), (IVORY, [(0.9, -0.06)]), (PLASTIC, arc(1, 0, 90, 7) * dome[1:]))
    spots = [
        lathe([(radius, 0.96), (0.8 * radius, 1.005), (0, 1.02)], 7).turned(x=slope, z=turn)
        for radius, slope, turn in (
            (0.17, 12, 40),
            *((0.17, 50, turn) for turn in range(-10, 350, 72)),
            *((0.12, 74, turn) for turn in range(26, 386, 72)),
        )
    ]
    top = join(cap, join(*spots).scaled(*dome).of(WHITE)).turned(x=-20).moved(y=0.2, z=1.45)
    stem = sweep([(0, -0.1, 0), (0, -0.1, 0.25), (0, -0.04, 0.8), (0, 0.22, 1.6)], [0.36, 0.44, 0.35, 0.27], 12)
    return join(top, stem.of(IVORY))


OBJECT_TYPES = (
    ObjectType("flower", flower, turn=20),
    ObjectType("apple", apple, 0.82, broad_color=False, colors=("red", "green", "yellow", "maroon")),
    ObjectType("cactus", cactus, turn=22, broad_color=False, colors=("green", "cyan", "yellow")),
    ObjectType("carrot", carrot, turn=25, broad_color=False, colors=("orange", "yellow", "purple", "red")),
    ObjectType("leaf", leaf, turn=25, broad_color=False, colors=("green", "yellow", "orange", "red", "brown")),
    ObjectType("mushroom", mushroom, 0.88, turn=25, broad_color=False, colors=("red", "orange", "brown", "purple")),
)
