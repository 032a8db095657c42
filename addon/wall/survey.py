"""Measure each island of a mesh, knowing nothing of the table or of how the mesh was made."""

import itertools
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..geometry.islands import find_islands
from ..report import Point
from .bricks import counted
from .cuboids import SIDES, Bools, Cuboids, Floats, Ints, batches, point_text
from .fitting import fit_cuboids
from .mesh import WallMesh

# The two diagonals cut each side into four wedges. A quad covers four of them and a triangle two.
WEDGES = 24


@dataclass(frozen=True)
class Survey:
    """One entry for each island, in the order of their first vertices."""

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
        """Gives an empty string for a cuboid."""
        if self.vertex_counts[island] != 8:
            return f"has {counted(int(self.vertex_counts[island]), 'vertex', 'vertices')}, not 8"
        if np.isinf(self.misfit[island]):
            return "has vertices that are not the corners of any cuboid"
        if self.misfit[island] > tolerance:
            return f"is out of square by {self.misfit[island]:.4f} m"
        return "" if self.closed[island] else "is not closed: a face is missing, doubled or out of place"


def survey_islands(mesh: WallMesh) -> Survey:
    labels, count = find_islands(len(mesh.positions), mesh.edges)
    vertex_counts = np.bincount(labels, minlength=count)
    starts = np.cumsum(vertex_counts) - vertex_counts
    by_island = np.argsort(labels, kind="stable")

    points = np.empty((3, 8, count), mesh.positions.dtype)
    cuboids = Cuboids(np.empty((3, count)), np.empty((3, 3, count)), np.empty((3, count)))
    misfit = np.empty(count)
    corner_of_vertex = np.zeros(len(labels), np.uint16)
    for batch in batches(count):
        has_eight = vertex_counts[batch] == 8
        vertices = by_island.take(starts[batch] + np.arange(8)[:, None], mode="clip")
        points[..., batch] = mesh.positions.take(vertices, axis=0).transpose(2, 0, 1)
        points[..., batch][..., ~has_eight] = np.nan
        fit, misfit[batch], order = fit_cuboids(points[..., batch].astype(np.float64))
        cuboids.centers[:, batch], cuboids.axes[..., batch], cuboids.sizes[:, batch] = fit.centers, fit.axes, fit.sizes
        at_corners = by_island.take((starts[batch] + order).compress(has_eight, axis=1))
        corner_of_vertex[at_corners] = np.arange(8)[:, None]

    low, high = points.min(axis=1).astype(np.float64), points.max(axis=1).astype(np.float64)
    odd = vertex_counts != 8
    if odd.any():
        positions = mesh.positions[by_island[np.repeat(odd, vertex_counts)]]
        firsts = np.cumsum(vertex_counts[odd]) - vertex_counts[odd]
        low[:, odd], high[:, odd] = np.minimum.reduceat(positions, firsts).T, np.maximum.reduceat(positions, firsts).T

    closed, inward_faces = _survey_faces(mesh, labels, count, corner_of_vertex)
    return Survey(vertex_counts, low, high, points, cuboids, misfit, closed & ~odd, inward_faces)


def _survey_faces(mesh: WallMesh, labels: Ints, count: int, corner_of_vertex: Ints) -> tuple[Bools, Ints]:
    corners = corner_of_vertex.take(mesh.corner_vertices)
    face_sizes = np.diff(mesh.face_starts, append=np.int32(len(corners)))
    if np.all(face_sizes == 4):
        keys = _face_key(*corners.reshape(-1, 4).T)
    else:
        keys = _face_key(*(corners[mesh.face_starts + np.minimum(place, face_sizes - 1)] for place in range(4)))
        keys[face_sizes > 4] = 0

    island_of_face = labels.take(mesh.corner_vertices.take(mesh.face_starts))
    wedge_bits, wedge_counts, reverse = _face_tables()
    keys = keys.astype(np.intp)
    # Twenty-four powers of two add up to 24 set bits only if no two are the same.
    closed = np.bincount(island_of_face, wedge_bits.take(keys), count) == 2**WEDGES - 1
    closed &= np.bincount(island_of_face, wedge_counts.take(keys), count) == WEDGES
    return closed, np.bincount(island_of_face[reverse.take(keys) != mesh.mirrored], minlength=count)


def _face_key(first: Ints, second: Ints, third: Ints, fourth: Ints) -> Ints:
    """A face's corner numbers as one number. A triangle repeats its last corner."""
    return first * 512 + second * 64 + third * 8 + fourth


@cache
def _face_tables() -> tuple[Floats, Floats, Bools]:
    """For each face key: the wedges it covers as bits, their number, and whether it runs clockwise."""
    bits, counts, reverse = np.zeros(8**4), np.full(8**4, WEDGES + 1.0), np.zeros(8**4, bool)
    for (number, side), start, size in itertools.product(enumerate(SIDES), range(4), (3, 4)):
        places = [(start + step) % 4 for step in range(size)]
        wedges = places if size == 4 else places[:2]
        for direction, first in itertools.product((1, -1), range(size)):
            ring = np.roll([side[place] for place in places[::direction]], first)
            key = _face_key(ring[0], ring[1], ring[2], ring[-1])
            bits[key] = sum(2 ** (4 * number + wedge) for wedge in wedges)
            counts[key], reverse[key] = len(wedges), direction < 0
    return bits, counts, reverse
