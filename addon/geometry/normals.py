"""Work out smooth normals from a mesh's shape."""

import math

import numpy as np

from ..compiled import kernel, use_numba
from .arrays import Floats, Ints, expand, unit

# Faces that meet at less than this are shaded as one curved surface; a 45° bevel stays crisp.
SMOOTH_ANGLE = 40
LEAST_COSINE = math.cos(math.radians(SMOOTH_ANGLE))
# A mesh with fewer triangles is quick with numpy, and not worth loading a kernel for.
MANY = 10_000


def corner_normals(vertices: Floats, triangles: Ints, *, smooth: bool) -> Floats:
    """Return a unit normal for each corner of each triangle: (triangles, 3, 3) float32.

    Where `smooth`, it is the mean, by area, of the faces round the corner's vertex that turn little from its own.
    """
    first, second, third = vertices.take(triangles.T, axis=0)
    weighted = np.cross(second - first, third - first).astype(np.float64)
    flat = unit(weighted)
    if not smooth:
        return np.repeat(flat[:, None].astype(np.float32), 3, axis=1)
    vertex = triangles.ravel().astype(np.int64)
    valence = np.bincount(vertex).astype(np.int64)
    first_face, faces = np.cumsum(valence) - valence, np.argsort(vertex, kind="stable").astype(np.int64) // 3
    sums = np.zeros((len(vertex), 3))
    if len(triangles) >= MANY and use_numba():
        _sum_each(vertex, first_face, valence, faces, weighted, flat, sums)
    else:
        corner, place = expand(first_face[vertex], valence[vertex])
        neighbour = faces[place]
        alike = np.einsum("ij,ij->i", flat[corner // 3], flat[neighbour]) > LEAST_COSINE
        for axis in range(3):
            sums[:, axis] = np.bincount(corner, weighted[neighbour, axis] * alike, len(vertex))
    return unit(sums).reshape(-1, 3, 3).astype(np.float32)


@kernel
def _sum_each(
    vertex: Ints, first_face: Ints, valence: Ints, faces: Ints, weighted: Floats, flat: Floats, sums: Floats
) -> None:
    for corner in range(len(vertex)):
        own, first = corner // 3, first_face[vertex[corner]]
        for place in range(first, first + valence[vertex[corner]]):
            other = faces[place]
            cosine = flat[own, 0] * flat[other, 0] + flat[own, 1] * flat[other, 1] + flat[own, 2] * flat[other, 2]
            if cosine > LEAST_COSINE:
                for axis in range(3):
                    sums[corner, axis] += weighted[other, axis]
