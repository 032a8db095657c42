"""Connected components of a graph, with no Python loop over its vertices or edges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def find_islands(vertex_count: int, edges: NDArray[np.integer[Any]]) -> tuple[NDArray[np.intp], int]:
    """Give each vertex's island, and how many there are, from an (E, 2) array of vertex pairs.

    Islands are numbered from 0 in the order of their first vertices. A loose vertex is an island.
    """
    labels, count = _contract(vertex_count, edges[:, 0], edges[:, 1])
    if np.all(labels[:-1] <= labels[1:]):
        return labels, count
    first_vertex = np.empty(count, np.intp)
    first_vertex[labels[::-1]] = np.arange(vertex_count)[::-1]
    rank = np.empty(count, np.intp)
    rank[np.argsort(first_vertex)] = np.arange(count)
    return rank[labels], count


def _contract(count: int, starts: NDArray[Any], ends: NDArray[Any]) -> tuple[NDArray[np.intp], int]:
    """Label the components by merging each vertex with a neighbour, which at least halves the graph, and recursing."""
    vertices = np.arange(count)
    if not len(starts):
        return vertices, count
    low, high = np.minimum(starts, ends).astype(np.intp), np.maximum(starts, ends).astype(np.intp)
    parent = vertices.copy()
    parent[high] = low

    # Without this step a fan would lose one leaf a round.
    alone = parent == vertices
    alone[parent[~alone]] = False
    if alone.any():
        stranded = alone[low]
        parent[low[stranded]] = high[stranded]

    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    roots = np.flatnonzero(parent == vertices)
    vertices[roots] = np.arange(len(roots))
    labels = vertices[parent]

    low, high = labels[low], labels[high]
    between = low != high
    if not between.any():
        return labels, len(roots)
    merged, count = _contract(len(roots), low[between], high[between])
    return merged[labels], count
