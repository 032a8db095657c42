"""An object type as the drop and the checks need it: a distance field, and points on its corners and edges.

Two polyhedra can meet only corner to face or edge to edge. So it is enough to look up each one's points in the
other's field.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, Ints, Vector
from ....scenes.objects.loose_shape import MILLIMETRE, LooseShape
from .distance_field import distance_field, points_on_edges
from .exact import cross, dot, snapped, turned
from .fragments import fragments

# Points come in clusters, and clusters in groups, so that those far from a surface are passed over together.
CLUSTER_SIZE = 12
GROUP_SIZE = 8
# A field's cell, and the spacing of points, are at most these shares of the thickness, the length and the gauge.
CELL = (1 / 10, 1 / 64, 1 / 7)
SPACING = (1 / 4.5, 1 / 22, 1 / 2.4)
# An edge gets points if its faces fold away by more than the angle with this sine.
LEAST_FOLD = 0.05
PROBES = 32
MOST_PARTS = 7


@dataclass(frozen=True, eq=False)
class Solid:
    """All lengths are millimetres about the centre of mass, and coordinates come first in every array."""

    shape: LooseShape

    @cached_property
    def vertices(self) -> Floats:
        return np.ascontiguousarray(snapped(self.shape.mesh.vertices.T / MILLIMETRE))

    @cached_property
    def triangles(self) -> Ints:
        return np.ascontiguousarray(self.shape.mesh.triangles, np.int64)

    @cached_property
    def length(self) -> float:
        return float(np.ptp(self.vertices, axis=1).max())

    @cached_property
    def thickness(self) -> float:
        return float(np.ptp(self.vertices, axis=1).min())

    @cached_property
    def radius(self) -> float:
        return float(np.sqrt(dot(self.vertices, self.vertices).max()))

    @cached_property
    def gauge(self) -> float:
        """The diameter of a rod with its ratio of volume to surface. A nail's is that of its shank, not its head."""
        volume = math.fsum(dot(self.vertices[:, self.triangles[:, 0]], self.area_vectors)) / 3
        return max(4 * volume / math.fsum(np.sqrt(dot(self.area_vectors, self.area_vectors))), self.length / 18)

    @cached_property
    def cell(self) -> float:
        return self._least_share(CELL)

    @cached_property
    def area_vectors(self) -> Floats:
        first, second, third = (self.vertices[:, corner] for corner in self.triangles.T)
        return np.array(cross(second - first, (third - first) / 2))

    @cached_property
    def field(self) -> tuple[Floats, Floats]:
        return distance_field(self.vertices, self.triangles, self.cell)

    @cached_property
    def clusters(self) -> Floats:
        """The points, in groups of neighbours: (3, groups, CLUSTER_SIZE)."""
        spacing = self._least_share(SPACING)
        corners = np.unique(self.vertices, axis=1)
        points = np.hstack([corners, points_on_edges(self.vertices, self._convex_edges(), spacing)])
        # Where edges crowd, one point in each small cube is enough.
        first = np.unique(np.floor(points / (0.6 * spacing)).astype(np.int64), axis=1, return_index=True)[1]
        kept = np.union1d(np.arange(corners.shape[1]), first)
        # The innermost point gives away a copy that lies exactly in its original.
        distances, origin = self.field
        innermost = origin + self.cell * np.array(np.unravel_index(distances.argmin(), distances.shape))
        return np.stack(list(_clustered(np.column_stack([points[:, kept], innermost]))), axis=1)

    @cached_property
    def rests(self) -> tuple["Rest", ...]:
        return tuple(Rest.of(self, snapped(pose.rotation[:3, :3], 28), pose.weight) for pose in self.shape.poses)

    @cached_property
    def footprint(self) -> float:
        """The area that it hides from above in its usual resting pose."""
        return self.rests[0].footprint

    @cached_property
    def part_areas(self) -> list[float]:
        """The area of each deciding part in its best view."""
        return [float(area) for area in snapped(self.shape.deciding_areas / MILLIMETRE**2, 8)]

    @cached_property
    def part_numbers(self) -> Ints:
        """For each triangle, the number of its deciding part, from 1; or 0."""
        parts = self.shape.deciding_parts
        if len(parts) > MOST_PARTS or parts.sum(axis=0).max() > 1:
            raise ValueError(f"A type in a pile has at most {MOST_PARTS} deciding parts, which share no triangle.")
        return np.where(parts.any(axis=0), parts.argmax(axis=0) + 1, 0).astype(np.int16)

    @cached_property
    def layer(self) -> float:
        """About how much higher a heap gets with each layer of these."""
        return max(self.thickness, self.length / 4)

    @cached_property
    def _facets(self) -> list[Floats]:
        """The area vectors of each deciding part's triangles, as shares of the part's area."""
        parts = zip(self.shape.deciding_parts, self.part_areas, strict=True)
        return [self.area_vectors[:, part] / area for part, area in parts]

    def facing_share(self, view: Vector) -> float:
        """The least share of a deciding part that faces the unit direction `view`."""
        return min(float(np.maximum(dot(facets, view), 0).cumsum()[-1]) for facets in self._facets)

    def _least_share(self, shares: Vector) -> float:
        return min(shares[0] * self.thickness, shares[1] * self.length, shares[2] * self.gauge)

    def _convex_edges(self) -> Ints:
        welded = np.unique(self.vertices, axis=1, return_inverse=True)[1].ravel()[self.triangles]
        start, end = welded.ravel(), np.roll(welded, -1, axis=1).ravel()
        forward, backward = start.astype(np.int64) << 32 | end, end.astype(np.int64) << 32 | start
        order = np.argsort(forward, kind="stable")
        twin = order[np.searchsorted(forward[order], backward) % len(order)]
        edges = np.stack([self.triangles.ravel(), np.roll(self.triangles, -1, axis=1).ravel()], axis=1)
        along = self.vertices[:, edges[:, 1]] - self.vertices[:, edges[:, 0]]
        own, other = self.area_vectors.repeat(3, axis=1), self.area_vectors[:, twin // 3]
        fold = dot(cross(own, other), along)
        convex = fold > LEAST_FOLD * np.sqrt(dot(own, own) * dot(other, other) * dot(along, along))
        return np.asarray(edges[convex | (start[twin] != end) | (end[twin] != start)])


@dataclass(frozen=True)
class Rest:
    """A resting pose, with what the choice of a place needs to know of it."""

    rotation: Floats
    weight: float
    # The height of the centre of mass.
    height: float
    footprint: float
    # Points spread evenly over the footprint, on the upper and the lower surface: (3, PROBES).
    probes: Floats

    @classmethod
    def of(cls, solid: Solid, rotation: Floats, weight: float) -> "Rest":
        vertices, spacing = np.array(turned(rotation, solid.vertices)), solid.length / 41
        x, y, z = vertices[:, solid.triangles.T]
        _, column, row, depth = fragments(x / spacing + 0.2137, y / spacing + 0.3291, z)
        place = (row + 64) * 128 + column + 64
        chosen = np.lexsort((depth, place))[(2 * np.arange(PROBES) + 1) * len(place) // (2 * PROBES)]
        probes = np.array([column[chosen] * spacing, row[chosen] * spacing, depth[chosen]])
        footprint = len(np.unique(place)) * spacing * spacing
        return cls(rotation, round(weight, 9), -float(vertices[2].min()), footprint, probes)


@cache
def solid_of(shape: LooseShape) -> Solid:
    return Solid(shape)


def _clustered(points: Floats) -> Iterator[Floats]:
    """Halve the points along their longest side until each part fills one cluster. Each group is one such part."""
    size = CLUSTER_SIZE * (GROUP_SIZE if points.shape[1] > CLUSTER_SIZE * GROUP_SIZE else 1)
    parts = -(-points.shape[1] // size)
    points = points[:, np.argsort(points[np.ptp(points, axis=1).argmax()], kind="stable")]
    if parts == 1:
        yield points[:, np.arange(CLUSTER_SIZE) % points.shape[1]]
    else:
        yield from _clustered(points[:, : parts // 2 * size])
        yield from _clustered(points[:, parts // 2 * size :])


class SolidTable(NamedTuple):
    """Several solids in flat arrays, which a kernel can take."""

    distances: Floats
    # For each solid: its field's node counts, and where its distances start.
    grids: Ints
    # For each solid: its field's first node and its cell.
    frames: Floats
    radii: Floats
    # Where each solid's clusters start, and where the last one's end.
    first_cluster: Ints
    # (clusters, CLUSTER_SIZE, 3)
    points: Floats
    # For each cluster: the centre and radius of a ball round it, and of a ball round the balls of its group.
    balls: Floats


@lru_cache(maxsize=32)
def table_of(solids: tuple[Solid, ...]) -> SolidTable:
    fields = [solid.field[0] for solid in solids]
    starts = np.cumsum([0, *(field.size for field in fields)])
    return SolidTable(
        np.concatenate([field.ravel() for field in fields]),
        np.array([(*field.shape, start) for field, start in zip(fields, starts, strict=False)], np.int64),
        np.array([(*solid.field[1], solid.cell) for solid in solids]),
        np.array([solid.radius for solid in solids]),
        np.cumsum([0, *(solid.clusters.shape[1] for solid in solids)], dtype=np.int64),
        np.ascontiguousarray(np.concatenate([solid.clusters for solid in solids], axis=1).transpose(1, 2, 0)),
        np.ascontiguousarray(np.hstack([_balls(solid.clusters) for solid in solids]).T),
    )


def _balls(clusters: Floats) -> Floats:
    def around(points: Floats, radii: Floats | float) -> Floats:
        centres = (points.min(axis=2) + points.max(axis=2)) / 2
        spokes = points - centres[..., None]
        return np.vstack([centres, (np.sqrt(dot(spokes, spokes)) + radii).max(axis=1) + 1e-6])

    own = around(clusters, 0.0)
    index = np.arange(own.shape[1])
    group = np.minimum(index[:, None] // GROUP_SIZE * GROUP_SIZE + np.arange(GROUP_SIZE), index[-1])
    return np.vstack([own, around(own[:3, group], own[3, group])])
