"""Tints, ways of resting and modelling steps that the small objects share."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ....geometry.arrays import Bools, Floats, Vector
from ....geometry.mesh import Mesh
from ....geometry.outlines import circle
from ....geometry.shapes import at_height, loft
from ....geometry.surface.material import Material
from ..loose_shape import Faces

ZINC, STAINLESS, BRASS, COPPER = "#C3C9D1", "#A9ABAD", "#D2AE62", "#D08A62"
STEELS = (ZINC, STAINLESS, BRASS)
WOODS = ("#DDBB8A", "#C99F6B")
PASTELS = ("#F2F0EA", "#F0B9C0", "#BBD8EE", "#F3E3A6")
PLASTICS = ("#EFE8D8", "#1F9C8E", "#F08CA0", "#7C8FB0")

Rests = tuple[tuple[Vector, float], ...]
UPRIGHT: Rests = (((0, 0, -1), 1),)
EITHER_FACE: Rests = (((0, 0, -1), 1), ((0, 0, 1), 1))


def on_its_side(count: int, weight: float, start: float = 0) -> Rests:
    """`count` ways of lying with the Z axis level, which share `weight`. The first is `start` degrees from +X."""
    angles = (math.radians(start + 360 * step / count) for step in range(count))
    return tuple(((math.cos(angle), math.sin(angle), 0), weight / count) for angle in angles)


ANY_FACE: Rests = (*EITHER_FACE, *on_its_side(4, 4))


def flat_faces(faces: Faces) -> list[Bools]:
    """The deciding part of a type that its outline tells."""
    return [np.abs(faces.upward) > 0.7]


def enlarged(shape: Callable[[], Mesh], millimetres: float) -> Callable[[], Mesh]:
    """A model in millimetres, from a shape in which one unit stands for so many."""
    return lambda: shape().scaled(millimetres, millimetres, millimetres)


def painted(mesh: Mesh, chosen: Bools, material: Material) -> Mesh:
    """The mesh with another material on the chosen triangles."""
    return replace(mesh, slots=np.where(chosen, len(mesh.materials), mesh.slots), materials=(*mesh.materials, material))


def welded(mesh: Mesh) -> Mesh:
    """The mesh with one vertex for all that share a place, which closes surfaces that meet edge to edge."""
    grid = np.rint(mesh.vertices * 4096 + 0.123).astype(np.int64)
    _, first, merged = np.unique(grid, axis=0, return_index=True, return_inverse=True)
    triangles = merged.ravel()[mesh.triangles]
    kept = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return replace(mesh, vertices=mesh.vertices[first], triangles=triangles[kept], slots=mesh.slots[kept])


def stacked(*rings: tuple[ArrayLike, float], points: int, closed: bool = False) -> Mesh:
    """A lathe whose rings need not be round. Each is (a radius, one for each point, or an outline; its z)."""
    sizes = [np.asarray(size, float) for size, _ in rings]
    outlines = [size if size.ndim == 2 else circle(1, points) * size.reshape(-1, 1) for size in sizes]
    return welded(loft([at_height(outline, z) for outline, (_, z) in zip(outlines, rings, strict=True)], closed=closed))


def polygon_radii(sides: int, across_flats: float, points: int) -> Floats:
    """The distance to a regular polygon's edge at each of `points` even angles. A corner lies on the X axis."""
    from_flat = np.arange(points) * 2 * np.pi / points % (2 * np.pi / sides) - np.pi / sides
    return np.asarray(across_flats / 2 / np.cos(from_flat))
