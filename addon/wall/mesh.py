"""A wall's mesh as the flat arrays that Blender stores."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Ints
from .cuboids import SIDES, Cuboids, batches

_SIDE_EDGES = [(min(pair), max(pair)) for side in SIDES for pair in zip(side, (*side[1:], side[0]), strict=True)]
_EDGES = sorted(set(_SIDE_EDGES))


@dataclass(frozen=True)
class WallMesh:
    positions: Floats  # (V, xyz)
    edges: Ints  # (E, 2)
    corner_vertices: Ints  # the vertices of all faces, one face after another
    face_starts: Ints  # where each face begins in `corner_vertices`
    # Under a mirroring transform, Blender shows the other side of each face as its front.
    mirrored: bool = False

    def scaled(self, factor: float) -> "WallMesh":
        return self if factor == 1 else replace(self, positions=self.positions.astype(np.float64) * factor)

    def is_damaged(self) -> bool:
        """Whether any index is out of range. Blender opens a file with corrupt arrays without checking them."""
        indices = (self.edges, self.corner_vertices)
        face_sizes = np.diff(self.face_starts, append=np.int32(len(self.corner_vertices)))
        return bool(np.any(face_sizes < 1) or np.any(self.face_starts[:1] != 0)) or any(
            array.size and not 0 <= array.min() <= array.max() < len(self.positions) for array in indices
        )


def mesh_of(cuboids: Cuboids) -> WallMesh:
    """Build a mesh with eight vertices, twelve edges and six outward quads for each cuboid, in order."""
    count = len(cuboids)
    positions = np.empty((count, 8, 3), np.float32)
    for batch in batches(count):
        positions[batch] = cuboids[batch].corners().T
    return WallMesh(
        positions.reshape(-1, 3),
        _repeat(np.ravel(_EDGES), count, 8).reshape(-1, 2),
        _repeat(np.ravel(SIDES), count, 8),
        np.arange(0, 24 * count, 4, dtype=np.int32),
    )


def corner_edges(count: int) -> Ints:
    """List the edge that leaves each face corner of `mesh_of`. Blender is slow to work this out itself."""
    return _repeat(np.array([_EDGES.index(edge) for edge in _SIDE_EDGES]), count, len(_EDGES))


def as_attribute(values: NDArray[Any]) -> NDArray[Any]:
    """Convert values for a Blender attribute: to int32 if they are all whole and fit, or else to float32."""
    whole = np.all((values == np.round(values)) & (np.abs(values) < 2**31))
    with np.errstate(over="ignore"):
        return values.astype(np.int32 if whole else np.float32)


def _repeat(pattern: Ints, count: int, step: int) -> Ints:
    return (np.arange(0, count * step, step, dtype=np.int32)[:, None] + pattern.astype(np.int32)).ravel()
