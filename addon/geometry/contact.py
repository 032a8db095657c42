"""Which of several meshes touch or cut into each other."""

from collections.abc import Iterator, Sequence

import numpy as np

from .arrays import Floats, Ints
from .boxtree import meeting_boxes

TESTS_AT_ONCE = 250_000
SLACK = 1e-6


def touching_pairs(meshes: Sequence[tuple[Floats, Ints]]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of the meshes whose surfaces meet. Each mesh is (world vertices, triangles)."""
    if not meshes:
        return
    by_axis = [np.ascontiguousarray(vertices.T) for vertices, _ in meshes]
    low, high = np.array([axes.min(axis=1) for axes in by_axis]), np.array([axes.max(axis=1) for axes in by_axis])
    near = [pair for batch in meeting_boxes(low.T, high.T) for pair in np.sort(batch, axis=0).T.tolist()]
    for first, second in sorted(near):
        if _apart(meshes[first][0], meshes[second][0]):
            continue
        shared_low, shared_high = np.maximum(low[first], low[second]), np.minimum(high[first], high[second])
        one, other = (_within(mesh[0], mesh[1], shared_low, shared_high) for mesh in (meshes[first], meshes[second]))
        if _pierces(one, other) or _pierces(other, one):
            yield first, second


def _apart(one: Floats, other: Floats) -> bool:
    """Whether a plane at right angles to the line between two meshes' centres separates them: a quick first test."""
    axis = other.mean(axis=0) - one.mean(axis=0)
    return bool((one @ axis).max() < (other @ axis).min())


def _within(vertices: Floats, triangles: Ints, low: Floats, high: Floats) -> Floats:
    corners = vertices[triangles]
    return np.asarray(corners[((corners.max(axis=1) >= low) & (corners.min(axis=1) <= high)).all(axis=1)])


def _pierces(one: Floats, other: Floats) -> bool:
    """Whether an edge of a triangle in `one` meets a triangle in `other` (Möller–Trumbore)."""
    starts, ends = one.reshape(-1, 3), np.roll(one, 1, axis=1).reshape(-1, 3)
    low, high = other.min(axis=1) - SLACK, other.max(axis=1) + SLACK
    step = max(1, TESTS_AT_ONCE // max(1, len(other)))
    for offset in range(0, len(starts), step):
        start, end = starts[offset : offset + step], ends[offset : offset + step]
        near = (np.maximum(start, end)[:, None] >= low) & (np.minimum(start, end)[:, None] <= high)
        edge, face = np.nonzero(near.all(axis=2))
        origin = other[face, 0]
        side_u, side_v = other[face, 1] - origin, other[face, 2] - origin
        ray, reach = end[edge] - start[edge], start[edge] - origin
        across_v, across_u = np.cross(ray, side_v), np.cross(reach, side_u)
        with np.errstate(divide="ignore", invalid="ignore"):
            products = np.array([reach * across_v, ray * across_u, side_v * across_u]).sum(axis=2)
            u, v, along = products / (side_u * across_v).sum(axis=1)
            if ((np.minimum(np.minimum(u, v), along) >= -SLACK) & (np.maximum(u + v, along) <= 1 + SLACK)).any():
                return True
    return False
