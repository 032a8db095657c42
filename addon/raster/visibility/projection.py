"""Project a scene's triangles onto the screen with numpy."""

from itertools import pairwise

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, expand, firsts
from ..formulas import transformed
from .instances import Instances
from .screen import (
    KEPT_BITS,
    Lens,
    Screen,
    Y,
    may_cover_a_sample,
    outcode,
    plane_through,
    row_at,
    signed_area,
    snapped,
    to_screen,
)

# Items are handled in batches of about this many triangles.
BATCH = 30_000


def project(instances: Instances, matrices: Floats, lens: Lens, samples: int) -> tuple[Screen, Bools]:
    """Return the screen triangles, and whether each item is wholly in frame. A pixel has `samples` across it."""
    geometry, in_frame = instances.geometry, np.ones(len(matrices), bool)
    parts: list[tuple[Floats, Ints, Ints]] = [(np.empty((9, 0)), np.empty(0, np.intp), np.empty(0, np.intp))]
    vertex_counts, face_counts = (
        np.diff(each)[geometry.mesh_of] for each in (geometry.first_vertex, geometry.first_face)
    )
    limits = [*firsts(np.cumsum(face_counts) // BATCH).tolist(), len(matrices)]
    for items in (np.arange(first, last) for first, last in pairwise(limits)):
        mesh, counts = geometry.mesh_of[items], vertex_counts[items]
        owner, vertex = expand(geometry.first_vertex[mesh], counts)
        own_matrices = matrices[items].transpose(1, 2, 0).take(owner, axis=2).transpose(2, 0, 1)
        points = np.array(transformed(own_matrices, slice(None), tuple(geometry.vertices.take(vertex, axis=0).T)))
        codes = outcode(lens, *to_screen(lens, tuple(points))[:2], points[2])
        in_frame[items[owner[codes > 0]]] = False
        # An item that lies wholly beyond one side of the view has no triangle gathered.
        first_point = np.cumsum(counts) - counts
        shown = np.flatnonzero(counts)
        shown = shown[np.bitwise_and.reduceat(codes, first_point[shown]) == 0]
        owner, face = expand(geometry.first_face[mesh[shown]], face_counts[items[shown]])
        owner = shown[owner]
        triangles: Ints = np.add(geometry.triangles.take(face, axis=0).T, first_point[owner], order="C")
        source: Ints = np.arange(len(face))
        for depth, inward in ((lens.near, 1), (lens.far, -1)):
            points, triangles, source = _clip(points, triangles, source, (points[2] - depth) * inward)
        table, kept = _on_screen(lens, samples, points, triangles, geometry.two_sided[mesh][owner[source]])
        order = np.argsort(source[kept], kind="stable")
        source = source[kept[order]]
        parts.append((table.take(order, axis=1), items[owner[source]], face[source]))
    table, item, face = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    return Screen(table.T, item, face, row_at(table[[Y, Y + 2]], lens.height).T), in_frame


def _on_screen(lens: Lens, samples: int, points: Floats, triangles: Ints, two_sided: Bools) -> tuple[Floats, Ints]:
    """Return the columns of `Screen.table` for the triangles that are kept, and which those are."""
    x, y, nearness = to_screen(lens, (points[0], points[1], points[2]))
    x, y = snapped(x)[triangles], snapped(y)[triangles]
    area = signed_area(x, y)
    kept = np.flatnonzero(((area < 0) | two_sided & (area > 0)) & may_cover_a_sample(lens, samples, x, y))
    x, y = x.take(kept, axis=1), y.take(kept, axis=1)
    plane = plane_through(x, y, (nearness.view(np.int64) & KEPT_BITS).view(np.float64)[triangles[:, kept]])
    for upper in (0, 1, 0):
        swap = y[upper + 1] < y[upper]
        for values in (x, y):
            pair = values[upper : upper + 2]
            pair[:] = np.where(swap, pair[::-1], pair)
    return np.concatenate([x, y, plane]), kept


def _clip(points: Floats, triangles: Ints, source: Ints, distance: Floats) -> tuple[Floats, Ints, Ints]:
    """Keep what lies at a `distance` of zero or more, cutting the triangles that cross."""
    if (distance >= 0).all():
        return points, triangles, source
    inside = (distance >= 0)[triangles]
    corners_inside = inside.sum(axis=0)
    whole, crossing = np.flatnonzero(corners_inside == 3), np.flatnonzero(corners_inside % 3)
    has_tip = corners_inside[crossing] == 1
    lone_corner = (inside[:, crossing] == has_tip).argmax(axis=0)
    lone, second, third = triangles[(lone_corner + np.arange(3)[:, None]) % 3, crossing]
    cuts = []
    for other in (second, third):
        # From the inside out, so that two triangles cut a shared edge at the very same point.
        start, end = np.where(has_tip, lone, other), np.where(has_tip, other, lone)
        share = distance[start] / (distance[start] - distance[end])
        cuts.append(points[:, start] + share * (points[:, end] - points[:, start]))
    on_second, on_third = points.shape[1] + np.arange(2 * len(crossing)).reshape(2, -1)
    parts = (
        triangles[:, whole],
        np.array([lone, on_second, on_third])[:, has_tip],
        np.array([on_second, second, third])[:, ~has_tip],
        np.array([on_second, third, on_third])[:, ~has_tip],
    )
    origins = np.concatenate([whole, crossing[has_tip], crossing[~has_tip], crossing[~has_tip]])
    return np.concatenate([points, *cuts], axis=1), np.concatenate(parts, axis=1), source[origins]
