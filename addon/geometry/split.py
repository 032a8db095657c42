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
    pieces = []
    for members in np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1]):
        used, triangles = np.unique(mesh.triangles[members], return_inverse=True)
        pieces.append(
            Mesh(
                mesh.vertices[used],
                triangles.reshape(-1, 3),
                mesh.slots[members],
                mesh.materials,
                mesh.two_sided,
                mesh.smooth,
            )
        )
    return pieces
