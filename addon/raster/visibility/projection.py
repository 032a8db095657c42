"""Project a scene's triangles onto the screen with numpy."""

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from ..formulas import transformed
from .instances import Instances
from .screen import (
    KEPT_BITS,
    TOO_FAR,
    TOO_NEAR,
    Lens,
    Screen,
    Y,
    crosses_a_row,
    outcode,
    plane_through,
    row_at,
    signed_area,
    snapped,
    to_screen,
)

# Copies of a mesh are handled together, up to about this many triangles.
BATCH = 100_000


def project(instances: Instances, matrices: Floats, lens: Lens) -> tuple[Screen, Bools]:
    """Return the screen triangles, and whether each item is wholly in frame."""
    in_frame = np.ones(len(matrices), bool)
    parts: list[tuple[Floats, Ints, Ints]] = [(np.empty((9, 0)), np.empty(0, np.intp), np.empty(0, np.intp))]
    for mesh, first_face, users in instances.copies():
        faces = len(mesh.triangles)
        step = BATCH // max(faces, 1) + 1
        for items in (users[first : first + step] for first in range(0, len(users), step)):
            x, y, z = np.ascontiguousarray(mesh.vertices.T, np.float64)
            points = np.array(transformed(matrices, items[:, None], (x, y, z)))
            codes = outcode(lens, *to_screen(lens, (points[0], points[1], points[2]))[:2], points[2])
            in_frame[items] = ~codes.any(axis=1)
            # An item that lies wholly beyond one side of the view has no triangle gathered.
            shown = np.flatnonzero(np.bitwise_and.reduce(codes, axis=1) == 0)
            triangles: Ints = (mesh.triangles.T[:, None] + len(x) * shown[:, None]).reshape(3, -1)
            source: Ints = np.arange(triangles.shape[1])
            points = points.reshape(3, -1)
            if (codes & (TOO_NEAR | TOO_FAR)).any():
                for depth, inward in ((lens.near, 1), (lens.far, -1)):
                    points, triangles, source = _clip(points, triangles, source, (points[2] - depth) * inward)
            table, kept = _on_screen(lens, points, triangles, mesh.two_sided)
            copy, face = np.divmod(source[kept], max(faces, 1))
            parts.append((table, items[shown][copy], first_face + face))
    table, item, face = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
    order = np.argsort(item.astype(np.int64) << 32 | face, kind="stable")
    table = table.take(order, axis=1)
    return Screen(table.T, item[order], face[order], row_at(table[[Y, Y + 2]], lens.height).T), in_frame


def _on_screen(lens: Lens, points: Floats, triangles: Ints, two_sided: bool) -> tuple[Floats, Ints]:
    """Return the columns of `Screen.table` for the triangles that are kept, and which those are."""
    x, y, nearness = to_screen(lens, (points[0], points[1], points[2]))
    x, y = snapped(x)[triangles], snapped(y)[triangles]
    area = signed_area(x, y)
    kept = np.flatnonzero((np.abs(area) > 0 if two_sided else area < 0) & crosses_a_row(lens, x, y))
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
