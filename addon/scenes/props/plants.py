"""Plants, made of many small leaves that show from both sides."""

from dataclasses import replace
from functools import cache

import numpy as np

from ...geometry.arrays import Floats, unit
from ...geometry.mesh import Mesh, join
from ...geometry.surface.material import Material
from ..patterns.drawing import dice
from .parts import assembled, shaded, turned
from .stock import SHADOW, cement

FOLIAGE = Material("#6F8A4A", "paint")
# Each point of a leaf, along it, across it and above it.
_LEAF = np.array([(0, 0, 0), (0.3, -0.3, 0.08), (0.7, -0.24, 0.05), (1, 0, -0.1), (0.7, 0.24, 0.05), (0.3, 0.3, 0.08)])
_FOLDS = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)])


def leaves(roots: Floats, along: Floats, facing: Floats, shades: Floats, breadth: float = 1) -> Mesh:
    """A leaf from each root, as long as `along` and in that direction. `shades` is a grey or an RGB for each."""
    length = np.linalg.norm(along, axis=1, keepdims=True)
    across = unit(np.cross(facing, along))
    axes = np.stack([along, across * length * breadth, np.cross(along, across)], axis=1)
    triangles = (_FOLDS + len(_LEAF) * np.arange(len(roots))[:, None, None]).reshape(-1, 3)
    mesh = Mesh.plain((roots[:, None] + _LEAF @ axes).reshape(-1, 3), triangles, smooth=False).of(FOLIAGE)
    return shaded(replace(mesh, two_sided=True), np.repeat(shades, len(_LEAF), axis=0))


def _greens(seed: int, light: Floats) -> Floats:
    """Return leaf colours, each its own, that are as bright as `light`."""
    rng = dice(seed)
    warmth = rng.uniform(0.65, 1, (len(light), 1)) ** np.array((1, 0.2, 0.5))
    return np.asarray((light * rng.uniform(0.5, 1, len(light)))[:, None] * warmth)


@cache
def shrub(count: int = 420, leaf: float = 0.11) -> Mesh:
    """A bush about one metre wide and high, of `count` leaves that are `leaf` long."""
    rng = dice(1)
    outward = unit(rng.normal(0, 1, (count, 3)) + np.array((0, 0, 0.5)))
    depth = rng.uniform(0.72, 1, count)
    reach = 0.45 * depth * (1 + 0.16 * np.sin(outward @ (5, 3, 4)) + 0.1 * np.sin(outward @ (-7, 9, 2)))
    along = unit(0.5 * outward + rng.normal(0, 0.6, (count, 3))) * leaf
    facing = outward + rng.normal(0, 0.4, (count, 3)) + np.array((0, 0, 0.6))
    foliage = leaves(outward * reach[:, None], along, facing, _greens(2, depth**3))
    heart = turned(Material("#1C2414", "matte"), [(0.15, -0.4), (0.32, -0.15), (0.3, 0.13), (0, 0.31)], 8)
    return join(foliage, heart).moved(z=0.4)


@cache
def tuft() -> Mesh:
    """A weed or a clump of grass, about 10 cm high."""
    rng, count = dice(3), 14
    along = (rng.normal(0, 0.55, (count, 3)) * (1, 1, 0.3) + (0, 0, 0.8)) * 0.085
    facing = rng.normal(0, 0.3, (count, 3)) + np.array((0, 0, 1))
    return leaves(rng.normal(0, 0.008, (count, 3)) * (1, 1, 0), along, facing, _greens(4, np.ones(count)), 0.14)


@cache
def dead_leaf() -> Mesh:
    blade = leaves(np.array([(-0.025, 0, 0.006)]), np.array([(0.05, 0, 0)]), np.array([(0, 0.2, 1)]), np.ones(1))
    return replace(blade, colors=None).of(Material("#77604A", "matte"))


@cache
def pot_plant() -> Mesh:
    """A house plant in a pot that is 14 cm wide."""
    rng, count = dice(5), 70
    outward = unit(rng.normal(0, 1, (count, 3)) * (1, 1, 0.6) + (0, 0, 0.9))
    depth = rng.uniform(0.2, 1, count)
    roots = outward * depth[:, None] * (0.09, 0.09, 0.17) + (0, 0, 0.12)
    along = unit(outward * (1, 1, 0.3) + rng.normal(0, 0.3, (count, 3))) * 0.075
    foliage = leaves(roots, along, rng.normal(0, 0.4, (count, 3)) + np.array((0, 0, 1)), _greens(6, 0.3 + 0.5 * depth))
    pot = turned(cement("#CFCAC0", 0.2), [(0.052, 0), (0.07, 0.125), (0.064, 0.125), (0.062, 0.11)], 24)
    return assembled(pot, turned(SHADOW, [(0.063, 0.112), (0, 0.112)], 12), foliage)
