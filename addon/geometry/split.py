"""Take a mesh apart into its islands."""

import numpy as np

from .arrays import Ints
from .islands import find_islands
from .mesh import Mesh


def triangle_islands(mesh: Mesh) -> Ints:
    """Each triangle's island, numbered from 0. Loose vertices and edges show in no picture, so they are none."""
    island, _ = find_islands(len(mesh.vertices), np.concatenate([mesh.triangles[:, :2], mesh.triangles[:, 1:]]))
    return np.unique(island[mesh.triangles[:, 0]], return_inverse=True)[1]


def split(mesh: Mesh, group: Ints) -> list[Mesh]:
    """One mesh for each `group` of triangles."""
    groups = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
    return [subset(mesh, members) for members in groups]


def subset(mesh: Mesh, members: Ints) -> Mesh:
    used, triangles = np.unique(mesh.triangles[members], return_inverse=True)
    return mesh.with_corners(
        lambda values: values[members],
        vertices=mesh.vertices[used],
        triangles=triangles.reshape(-1, 3),
        slots=mesh.slots[members],
    )
