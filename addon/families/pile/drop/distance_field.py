"""The signed distance from closed solids on a grid, which is negative inside, and how to read it between the nodes."""

from itertools import pairwise, product
from typing import Any

import numpy as np

from ....compiled import formula
from ....geometry.arrays import Bools, Floats, Ints, expand, firsts
from .exact import cross, dot
from .fragments import fragments

# The cells between the mesh and the grid's border. The odd fractions keep nodes off the mesh's edges.
PADDING = np.array((2.5137, 2.5291, 2.5419))
FAR = 1e4


def distance_field(vertices: Floats, triangles: Ints, cell: float) -> tuple[Floats, Floats]:
    """The float32 distances at the nodes, in cells, and where the first node is. `vertices` are (3, n)."""
    origin = vertices.min(axis=1) - PADDING * cell
    points = (vertices - origin[:, None]) / cell
    shape = tuple(np.ceil(points.max(axis=1) + PADDING + 1).astype(np.int64).tolist())
    corners = points[:, triangles.T]
    insides, nodes, nearest = zip(*(_along_axis(corners, shape, axis) for axis in range(3)), strict=True)
    on_edges = points_on_edges(points, triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2), 0.7)
    around = [np.floor(on_edges).astype(np.int64) + np.array(step)[:, None] for step in product((0, 1), repeat=3)]
    offsets = _seeded(shape, np.hstack([*nodes, *around]), np.hstack([*nearest, *[on_edges] * 8]))
    for axis in (0, 1, 2, 0, 1, 2):
        offsets = _swept(offsets, axis)
    inside = np.sum(insides, axis=0) >= 2
    return (np.sqrt(dot(offsets, offsets)) * np.where(inside, -1, 1)).astype(np.float32), origin


def points_on_edges(vertices: Floats, edges: Ints, spacing: float) -> Floats:
    """Points at most `spacing` apart along each edge, with both its ends: (3, n)."""
    low, high = np.divmod(np.unique(edges.min(axis=1).astype(np.int64) << 32 | edges.max(axis=1)), 1 << 32)
    start, along = vertices[:, low], vertices[:, high] - vertices[:, low]
    parts = np.floor(np.sqrt(dot(along, along)) / spacing).astype(np.int64) + 1
    edge, step = expand(np.zeros_like(parts), parts + 1)
    return np.asarray(start[:, edge] + along[:, edge] * (step / parts[edge]))


def _along_axis(corners: Floats, shape: tuple[int, ...], axis: int) -> tuple[Bools, Ints, Floats]:
    """Follow the grid's lines through the mesh: which nodes are inside, and a surface point for those next to it."""
    across, up = (axis + 1) % 3, (axis + 2) % 3
    triangle, column, row, depth = fragments(corners[across], corners[up], corners[axis])
    crossing = np.roll([depth, column, row], axis, axis=0)
    corners = corners[..., triangle]
    normal = np.array(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    after = np.ceil(crossing).astype(np.int64)
    entries = np.bincount(np.ravel_multi_index(tuple(after), shape), -np.sign(normal[axis]), np.prod(shape))
    inside = np.cumsum(entries.astype(np.int8).reshape(shape), axis=axis, dtype=np.int8) > 0

    nodes = [after, after - np.eye(3, dtype=np.int64)[:, axis, None]]
    nearest = []
    for node in nodes:
        foot = node + normal * (dot(crossing - node, normal) / dot(normal, normal))
        sides = [dot(cross(corners[:, k - 1] - foot, corners[:, k] - foot), normal) >= 0 for k in range(3)]
        nearest.append(np.where(np.all(sides, axis=0), foot, crossing))
    return inside, np.hstack(nodes), np.hstack(nearest)


def _seeded(shape: tuple[int, ...], nodes: Ints, points: Floats) -> Floats:
    """For each node, the way to the nearest of the points that were paired with it: (3, *shape)."""
    index, ways = np.ravel_multi_index(tuple(nodes), shape), points - nodes
    rank = np.sort(
        index.astype(np.int64) << 40 | (dot(ways, ways) * 2**14).astype(np.int64) << 24 | np.arange(len(index))
    )
    best = rank[firsts(rank >> 40)] & 0xFFFFFF
    offsets = np.full((3, int(np.prod(shape))), FAR, np.float32)
    offsets[:, index[best]] = ways[:, best]
    return offsets.reshape(3, *shape)


def _swept(offsets: Floats, axis: int) -> Floats:
    """Hand each node's nearest point on to its neighbours along one axis, there and back."""
    layers = np.ascontiguousarray(np.moveaxis(offsets, axis + 1, 0))
    for step, order in ((1, layers), (-1, layers[::-1])):
        for before, layer in pairwise(order):
            offered = before.copy()
            offered[axis] -= step
            np.copyto(layer, offered, where=dot(offered, offered) < dot(layer, layer))
    return np.moveaxis(layers, 0, axis + 1)


@formula
def _clamped(grid: Any, point: Any) -> tuple[Any, Any]:
    """The nearest place within the grid, and the way from there to the point.

    From here on, points and distances are in cells. `grid` holds the three node counts, and where the distances start.
    """
    u, v, w = _within(point[0], grid[0]), _within(point[1], grid[1]), _within(point[2], grid[2])
    return (u, v, w), (point[0] - u, point[1] - v, point[2] - w)


@formula
def _within(value: Any, nodes: Any) -> Any:
    return np.minimum(np.maximum(value, 0.0), nodes - 1.001)


@formula
def is_near_grid(grid: Any, point: Any, reach: Any) -> Any:
    beyond = _clamped(grid, point)[1]
    return dot(beyond, beyond) < reach * reach


@formula
def may_be_near(distances: Floats, grid: Any, point: Any, reach: Any) -> Any:
    """A quick test that fails only if the surface is further away than `reach`."""
    (u, v, w), beyond = _clamped(grid, point)
    node = grid[3] + (np.int64(u + 0.5) * grid[1] + np.int64(v + 0.5)) * grid[2] + np.int64(w + 0.5)
    within = np.maximum(np.float64(distances[node]) - 0.8, 0.0)
    return within * within + dot(beyond, beyond) < reach * reach


@formula
def _trilinear(distances: Floats, grid: Any, place: Any) -> tuple[Any, Any]:
    """The distance at a place within the grid, and its gradient."""
    i, j, k = np.int64(place[0]), np.int64(place[1]), np.int64(place[2])
    u, v, w = place[0] - i, place[1] - j, place[2] - k
    node = grid[3] + (i * grid[1] + j) * grid[2] + k
    next_x, next_y = grid[1] * grid[2], grid[2]
    at_00, rise_00 = _between(distances, node, w)
    at_01, rise_01 = _between(distances, node + next_y, w)
    at_10, rise_10 = _between(distances, node + next_x, w)
    at_11, rise_11 = _between(distances, node + next_x + next_y, w)
    near, far = _mixed(at_00, at_01, v), _mixed(at_10, at_11, v)
    along_z = _mixed(_mixed(rise_00, rise_01, v), _mixed(rise_10, rise_11, v), u)
    return _mixed(near, far, u), (far - near, _mixed(at_01 - at_00, at_11 - at_10, u), along_z)


@formula
def _between(distances: Floats, node: Any, share: Any) -> tuple[Any, Any]:
    # Adding a float64 widens a float32 in numba and in every numpy, for arrays of any length.
    zero = 0 * share
    low, high = distances[node] + zero, distances[node + 1] + zero
    return _mixed(low, high, share), high - low


@formula
def _mixed(low: Any, high: Any, share: Any) -> Any:
    return low + (high - low) * share


@formula
def distance_at(distances: Floats, grid: Any, point: Any) -> Any:
    """The signed distance. Outside the grid it is somewhat too large."""
    place, beyond = _clamped(grid, point)
    return _trilinear(distances, grid, place)[0] + np.sqrt(dot(beyond, beyond))


@formula
def distance_and_normal(distances: Floats, grid: Any, point: Any) -> tuple[Any, Any]:
    """The signed distance, and the unit direction that leads away from the surface."""
    place, beyond = _clamped(grid, point)
    distance, slope = _trilinear(distances, grid, place)
    # The way from the surface to the place within the grid, and on to the point.
    scale = (np.abs(distance) + 1e-9) / (np.sqrt(dot(slope, slope)) + 1e-30)
    way = slope[0] * scale + beyond[0], slope[1] * scale + beyond[1], slope[2] * scale + beyond[2]
    length = np.sqrt(dot(way, way)) + 1e-30
    return length - np.abs(distance) + distance, (way[0] / length, way[1] / length, way[2] / length)
