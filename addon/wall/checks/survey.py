"""Measure each island of a mesh, knowing nothing of the table or of how the mesh was made."""

import itertools
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.islands import find_islands
from ...report import Point
from ..bricks import counted
from ..cuboids import SIDES, Cuboids, batches, point_text
from ..mesh import WallMesh
from .fitting import fit_cuboids

# The two diagonals cut each side into four wedges. A quad covers four of them and a triangle two.
WEDGES = 24


@dataclass(frozen=True)
class Survey:
    """The measurements of a mesh's islands.

    Each array has one entry per island, in the order of their first vertices.
    """

    vertex_counts: Ints
    low: Floats  # the world bounding boxes
    high: Floats
    points: Floats  # (xyz, 8, N); NaN unless the island has eight vertices
    cuboids: Cuboids  # the best fit
    misfit: Floats  # how far the worst vertex is from that fit's corner
    closed: Bools  # the faces cover the six sides exactly once
    inward_faces: Ints

    def __len__(self) -> int:
        return len(self.vertex_counts)

    def place(self, island: int) -> str:
        return point_text((self.low[:, island] + self.high[:, island]) / 2)

    def outline(self, island: int) -> tuple[Point, ...]:
        if self.misfit[island] < self.cuboids.sizes[:, island].min() / 8:
            return self.cuboids.outline(island)
        low, high = (np.where(np.isfinite(end[:, [island]]), end[:, [island]], 0.0) for end in (self.low, self.high))
        return Cuboids.from_bounds(low, high).outline(0)

    def why_no_cuboid(self, island: int, tolerance: float) -> str:
        """Say why an island is not a closed cuboid, or return an empty string if it is one."""
        if self.vertex_counts[island] != 8:
            return f"has {counted(int(self.vertex_counts[island]), 'vertex', 'vertices')}, not 8"
        if np.isinf(self.misfit[island]):
            return "has vertices that are not the corners of any cuboid"
        if self.misfit[island] > tolerance:
            return f"is out of square by {self.misfit[island]:.4f} m"
        return "" if self.closed[island] else "is not closed: a face is missing, doubled or out of place"


def survey_islands(mesh: WallMesh) -> Survey:
    if _is_runs_of_eight(mesh):
        count = len(mesh.positions) // 8
        by_island: Ints = np.arange(8 * count, dtype=np.int32)
        vertex_counts = np.full(count, 8)
        labels: Ints = by_island >> 3
    else:
        labels, count = find_islands(len(mesh.positions), mesh.edges)
        by_island, vertex_counts = np.argsort(labels, kind="stable"), np.bincount(labels, minlength=count)
    starts = np.cumsum(vertex_counts) - vertex_counts

    points = np.empty((3, 8, count), mesh.positions.dtype)
    cuboids = Cuboids(np.empty((3, count)), np.empty((3, 3, count)), np.empty((3, count)))
    misfit = np.empty(count)
    corner_of_vertex = np.zeros(len(labels), np.uint16)
    for batch in batches(count):
        has_eight = vertex_counts[batch] == 8
        vertices = by_island[np.minimum(starts[batch] + np.arange(8)[:, None], len(labels) - 1)]
        points[..., batch] = mesh.positions.take(vertices, axis=0).transpose(2, 0, 1)
        points[..., batch][..., ~has_eight] = np.nan
        fit, misfit[batch], order = fit_cuboids(points[..., batch].astype(np.float64))
        cuboids.centers[:, batch], cuboids.axes[..., batch], cuboids.sizes[:, batch] = fit.centers, fit.axes, fit.sizes
        places = starts[batch] + order
        corner_of_vertex[by_island[places if has_eight.all() else places[:, has_eight]]] = np.arange(8)[:, None]

    low, high = points.min(axis=1).astype(np.float64), points.max(axis=1).astype(np.float64)
    odd = vertex_counts != 8
    if odd.any():
        positions = mesh.positions[by_island[np.repeat(odd, vertex_counts)]]
        firsts = np.cumsum(vertex_counts[odd]) - vertex_counts[odd]
        low[:, odd], high[:, odd] = np.minimum.reduceat(positions, firsts).T, np.maximum.reduceat(positions, firsts).T

    closed, inward_faces = _survey_faces(mesh, labels, count, corner_of_vertex)
    return Survey(vertex_counts, low, high, points, cuboids, misfit, closed & ~odd, inward_faces)


def _is_runs_of_eight(mesh: WallMesh) -> bool:
    """Whether the first eight vertices are an island, and the edges of every further eight repeat theirs."""
    count = len(mesh.positions) // 8
    if not count or len(mesh.positions) % 8 or not len(mesh.edges) or len(mesh.edges) % count:
        return False
    runs = mesh.edges.reshape(count, -1)
    if runs[0].max() >= 8 or find_islands(8, runs[0].reshape(-1, 2))[1] != 1:
        return False
    return all(np.all(runs[1:][batch] - runs[:-1][batch] == 8) for batch in batches(count - 1))


def _survey_faces(mesh: WallMesh, labels: Ints, count: int, corner_of_vertex: Ints) -> tuple[Bools, Ints]:
    wedges, reverse = _face_tables()
    bounds = np.append(mesh.face_starts, np.int32(len(mesh.corner_vertices)))
    covered, inward_faces = np.zeros(count), np.zeros(count, np.intp)
    # Summing by island costs as much as the range of islands in a batch, which is all of them in a shuffled mesh.
    for batch in batches(len(mesh.face_starts), size=max(1 << 15, count // 8)):
        starts, ends = bounds[:-1][batch], bounds[1:][batch]
        sizes = ends - starts
        if np.all(sizes == 4):
            vertices: Ints = mesh.corner_vertices[starts[0] : ends[-1]].reshape(-1, 4).astype(np.intp)
        else:
            vertices = mesh.corner_vertices[np.minimum(starts[:, None] + np.arange(4), ends[:, None] - 1)]
        keys = (_face_key(*corner_of_vertex[vertices].T) * (sizes <= 4)).astype(np.intp)
        islands = labels[vertices[:, 0]]
        first, last = islands.min(), islands.max() + 1
        covered[first:last] += np.bincount(islands - first, wedges[keys])
        inward_faces[first:last] += np.bincount(islands[reverse[keys] != mesh.mirrored] - first, minlength=last - first)
    # Twenty-four powers of two add up to 24 set bits only if no two are the same.
    return covered == sum(map(_wedge_weight, range(WEDGES))), inward_faces


def _wedge_weight(wedge: int) -> float:
    """Give a wedge its weight: a bit of its own, plus a high part that counts the wedges when weights are added."""
    return 2.0**wedge + 2.0**32


def _face_key(first: Ints, second: Ints, third: Ints, fourth: Ints) -> Ints:
    """Pack a face's corner numbers into one number. A triangle repeats its last corner."""
    return first * 512 + second * 64 + third * 8 + fourth


@cache
def _face_tables() -> tuple[Floats, Bools]:
    """For each face key: the weight of the wedges it covers, and whether it runs clockwise."""
    weights, reverse = np.full(8**4, np.inf), np.zeros(8**4, bool)
    for (number, side), start, size in itertools.product(enumerate(SIDES), range(4), (3, 4)):
        places = [(start + step) % 4 for step in range(size)]
        wedges = places if size == 4 else places[:2]
        for direction, first in itertools.product((1, -1), range(size)):
            ring = np.roll([side[place] for place in places[::direction]], first)
            key = _face_key(ring[0], ring[1], ring[2], ring[-1])
            weights[key], reverse[key] = sum(_wedge_weight(4 * number + wedge) for wedge in wedges), direction < 0
    return weights, reverse
