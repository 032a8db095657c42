"""Fit a cuboid to eight corner points that may come in any order."""

import itertools

import numpy as np

from ...geometry.arrays import Floats, Ints, pick
from ..cuboids import CORNER_SIGNS, Cuboids, batches, cross, dot, length

_AXIS_ORDERS = np.array(list(itertools.permutations(range(3))))


def fit_cuboids(points: Floats) -> tuple[Cuboids, Floats, Ints]:
    """Fit cuboids to (xyz, 8, N) points.

    Return the cuboids, each one's largest error, and which point is at each corner. The error is infinite for points
    that lie in a plane or are not numbers.
    """
    with np.errstate(all="ignore"):
        # Most tools, and `mesh_of`, write the corners in this order. Trying it first also keeps a brick's own axes.
        order = np.repeat(np.arange(8)[:, None], points.shape[2], axis=1)
        cuboids, misfit = _fit_in_order(points)
        again = np.flatnonzero(~(misfit < cuboids.sizes.min(axis=0) / 8))
        if len(again):
            unsorted = pick(points, again)
            order[:, again] = found = _corner_order(unsorted)
            refitted, misfit[again] = _fit_in_order(np.take_along_axis(unsorted, found[None], axis=1))
            cuboids.axes[..., again], cuboids.sizes[:, again] = refitted.axes, refitted.sizes
        return cuboids, np.where(np.isnan(misfit), np.inf, misfit), order


def _fit_in_order(points: Floats) -> tuple[Cuboids, Floats]:
    cube = points.reshape(3, 2, 2, 2, -1)
    ends = cube[:, 0] + cube[:, 1]
    along = cube[:, 1] - cube[:, 0]
    edges = [along.sum(axis=(1, 2)), (ends[:, 1] - ends[:, 0]).sum(axis=1), (ends[:, :, 1] - ends[:, :, 0]).sum(axis=1)]
    sizes = np.stack([length(edge) for edge in edges])
    axes = [edge / size for edge, size in zip(edges, sizes, strict=True)]

    # Make the axes perpendicular. Rounding turns a short edge more than a long one, so the short one is moved more.
    for first, second in ((0, 2), (1, 2), (0, 1)):
        skew = dot(axes[first], axes[second]) / (sizes[first] ** 2 + sizes[second] ** 2)
        axes[first], axes[second] = (
            axes[first] - axes[second] * (skew * sizes[second] ** 2),
            axes[second] - axes[first] * (skew * sizes[first] ** 2),
        )
    x_axis, z_axis = axes[0] / length(axes[0]), cross(axes[0], axes[1])
    z_axis /= length(z_axis)

    cuboids = Cuboids(ends.sum(axis=(1, 2)) / 8, np.stack([x_axis, cross(z_axis, x_axis), z_axis]), sizes / 4)
    misses = cuboids.corners() - points
    return cuboids, np.sqrt(dot(misses, misses).max(axis=0))


def _corner_order(points: Floats) -> Ints:
    each = np.arange(points.shape[2])
    offsets = points[:, 1:] - points[:, :1]
    by_distance = np.argsort(dot(offsets, offsets), axis=0)
    shortest, second = offsets[:, by_distance[0], each], offsets[:, by_distance[1], each]

    def gap_to_a_point(offset: Floats) -> Floats:
        gap: Floats = length(offsets - offset[:, None]).min(axis=0)
        return gap

    # On a thin brick, rounding can make the diagonal of a narrow side seem shorter than its edge.
    is_diagonal = gap_to_a_point(second - shortest) < gap_to_a_point(second + shortest)
    second = second - shortest * is_diagonal
    edges = _least_turned(np.stack([shortest, second, offsets.sum(axis=1) / 4 - shortest - second]))

    centered = points - points.mean(axis=1, keepdims=True)
    normals = [cross(edges[axis - 2], edges[axis - 1]) for axis in range(3)]
    sides = np.stack([dot(centered, normal[:, None]) > 0 for normal in normals])
    return np.argsort(np.einsum("a,apn->pn", np.array([4, 2, 1]), sides), axis=0, kind="stable")


def _least_turned(edges: Floats) -> Floats:
    """Of the 24 ways to name a cuboid's edges X, Y and Z, take the one nearest the world's axes."""
    alignment = np.abs(edges) / length(edges.swapaxes(0, 1))[:, None]
    best = alignment[_AXIS_ORDERS, np.arange(3)].sum(axis=1).argmax(axis=0)
    edges = np.take_along_axis(edges, _AXIS_ORDERS[best].T[:, None], axis=0)
    for axis in (0, 1):
        edges[axis] *= np.where(edges[axis, axis] < 0, -1, 1)
    edges[2] *= np.where(dot(cross(edges[0], edges[1]), edges[2]) < 0, -1, 1)
    return edges


def corner_misses(points: Floats, cuboids: Cuboids) -> Floats:
    """How far (xyz, 8, N) points are from being the corners of `cuboids`, in whatever order."""
    misses = np.empty(len(cuboids))
    for batch in batches(len(cuboids)):
        misses[batch] = _corner_misses(points[..., batch], cuboids[batch])
    return misses


def _corner_misses(points: Floats, cuboids: Cuboids) -> Floats:
    with np.errstate(all="ignore"):
        offsets = points - cuboids.centers[:, None]
        local = np.stack([dot(offsets, axis[:, None]) for axis in cuboids.axes])
        gaps = np.abs(local) - cuboids.sizes[:, None] / 2
        misses: Floats = np.sqrt(dot(gaps, gaps).max(axis=0))

        # That measured each point to its nearest corner. If two points share a corner, another corner has no point.
        sides = (local > 0).view(np.uint8)
        taken = np.bitwise_or.reduce(np.uint8(1) << (sides[0] * 4 + sides[1] * 2 + sides[2]), axis=0)
        shared = np.flatnonzero(taken != 0xFF)
        corners = CORNER_SIGNS.T[:, :, None] * cuboids.sizes[:, None, shared] / 2
        apart = length(corners[:, :, None] - local[:, None, :, shared])
        misses[shared] = np.maximum(misses[shared], apart.min(axis=1).max(axis=0))
        return np.where(np.isnan(misses), np.inf, misses)
