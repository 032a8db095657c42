"""Fruit, vegetables, flowers and leaves."""

from dataclasses import replace

import numpy as np

from ....geometry.mesh import Mesh
from ....geometry.outlines import arc
from ....geometry.shapes import curve, sweep
from ....geometry.surface.material import Material
from ...patterns.drawing import dice
from ...props.parts import assembled, lattice, shaded, tube, turned
from ...props.stock import moulded
from ..garden import BARK, SAGE
from ..modelling import blade

SKIN = Material(None, "dull")
GREENS = Material("#5F8A3F", "dull")


def apple() -> Mesh:
    outline = curve(
        [(0, 0.007), (0.016, -0.005), (0.036, 0.02), (0.043, 0.052), (0.028, 0.076), (0.009, 0.071), (0, 0.06)]
    )
    fruit = turned(moulded(), outline, 20)
    x, y, z = fruit.vertices.T
    turn = np.arctan2(y, x)
    lobed = fruit.with_vertices(fruit.vertices * (1 + 0.02 * np.sin(5 * turn) + 0.025 * np.sin(turn))[:, None])
    streaks = 0.82 + 0.09 * np.sin(7 * turn + 40 * z) + 0.09 * np.sin(2 * turn + 1)
    stalk = tube(BARK, [(0, 0, 0.06), (0.001, 0, 0.078), (0.007, 0, 0.09)], 0.0018, 1, 5)
    return assembled(shaded(lobed, streaks), stalk, blade(0.034, 0.017).turned(x=20, z=70).moved(z=0.076).of(GREENS))


def carrot() -> Mesh:
    along = np.linspace(0, 1, 22)
    radius = (
        0.0175 * along**0.55 * (1 + 0.05 * dice(1).normal(0, 1, 22)) * np.minimum(1, 0.55 + 9 * (1 - along)) + 0.001
    )
    path = np.column_stack([0.15 * along, 0.005 * np.sin(4 * along), 0.002 + 0.0165 * along**0.7])
    root = sweep(path, radius.tolist(), 12).of(SKIN)
    rings = np.repeat(dice(2).uniform(0.72, 1, 22), 12)
    tops = [
        blade(length, 0.014, widest=1.8).turned(x=4 * index, z=turn - 90).moved(0.147, -0.003, 0.016).of(GREENS)
        for index, (turn, length) in enumerate(((-28, 0.05), (22, 0.058), (-8, 0.066), (8, 0.05)))
    ]
    return assembled(shaded(root, rings), *tops)


def leaf() -> Mesh:
    """A fallen leaf, cupped and toothed, with paler veins."""
    along, across = np.meshgrid(np.linspace(0, 1, 19), (-1, -0.55, -0.06, 0, 0.06, 0.55, 1), indexing="ij")
    odd = np.arange(19)[:, None] % 2
    breadth = 0.031 * (np.sin(np.pi * along**0.75) + 0.01) * (1 - 0.08 * odd * (np.abs(across) == 1))
    x, y = across * breadth, 0.092 * along + 0.45 * np.abs(across) * breadth
    z = 9 * x**2 + 0.006 * (2 * along - 1) ** 2 + 0.0009 * odd * np.abs(across)
    top = lattice(Material(None, "enamel"), np.dstack([x, y, z + 0.001]))
    veins = np.where(across == 0, 1, 0.68 + 0.24 * odd)
    stalk = tube(SKIN, [(0.004, -0.024, 0.002), (0, -0.008, 0.006), (0, 0.004, 0.0065)], 0.0013, 1, 5)
    return replace(assembled(shaded(top, veins), stalk), two_sided=True)


def flower() -> Mesh:
    """A cut daisy that lies on its stem, with its face up."""
    petal = blade(0.042, 0.015, curl=0.22, widest=1.5).moved(y=0.004).of(SKIN)
    petal = shaded(petal, (0.55 + 12 * petal.vertices[:, 1]).clip(0, 1))
    eye = turned(Material("#D9CBA0", "aggregate"), [(0.008, -0.004), *arc(0.011, 0, 90, 4, (0, 0.003)) * (1, 0.7)], 12)
    head = assembled(petal.around(11), petal.turned(x=10, z=16).scaled(0.88, 0.88).around(11), eye)
    stem = tube(SAGE, [(0, 0, 0.012), (0, -0.02, 0.003), (0.004, -0.06, 0.003), (-0.003, -0.085, 0.003)], 0.0026, 1, 5)
    shoot = blade(0.034, 0.014).turned(z=-75).moved(0.002, -0.066, 0.003).of(SAGE)
    return assembled(head.turned(x=-8).moved(z=0.016), stem, shoot)
