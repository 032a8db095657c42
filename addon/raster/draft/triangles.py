"""From a scene's items to triangles on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.camera import Camera
from ...scenes.scene import Item

# Vertices snap to this many steps a pixel, so that a last-bit difference between platforms moves nothing.
SNAP = 1024


@dataclass(frozen=True)
class Soup:
    """Every triangle of a scene, in the world. The long axis comes last, where numpy is quickest."""

    vertices: Floats  # (3, vertices)
    triangles: Ints  # (3, triangles)
    item: Ints  # for each triangle, its item's index
    two_sided: Bools
    first_vertex: Ints  # for each item


@dataclass(frozen=True)
class ScreenTriangles:
    """Clipped, culled, and sorted roughly from far to near."""

    width: int
    height: int
    x: Floats  # (3, triangles)
    y: Floats
    # Grows toward the camera, and is linear across the screen.
    nearness: Floats
    source: Ints  # the triangle of the soup that each one comes from

    def plane(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """(a, b, c) such that a·x + b·y + c takes the (3, triangles) `values` at each triangle's corners."""
        (x1, x2), (y1, y2), (v1, v2) = (each[1:] - each[0] for each in (self.x, self.y, values))
        area = x1 * y2 - x2 * y1
        a, b = (v1 * y2 - v2 * y1) / area, (v2 * x1 - v1 * x2) / area
        return a, b, values[0] - a * self.x[0] - b * self.y[0]


def gather(items: Sequence[Item]) -> Soup:
    vertex_counts = np.array([len(item.mesh.vertices) for item in items], np.intp)
    triangle_counts = np.array([len(item.mesh.triangles) for item in items], np.intp)
    first_vertex = np.cumsum(vertex_counts) - vertex_counts
    vertices = np.concatenate([np.empty((0, 3)), *(item.world_vertices for item in items)])
    triangles = np.concatenate([np.empty((0, 3), np.intp), *(item.mesh.triangles for item in items)])
    item = np.repeat(np.arange(len(items)), triangle_counts)
    two_sided = np.array([item.mesh.two_sided for item in items], bool)[item]
    return Soup(vertices.T.copy(), triangles.T.copy() + first_vertex[item], item, two_sided, first_vertex)


def project(soup: Soup, camera: Camera, *, backs: bool = False) -> ScreenTriangles:
    """The triangles that face the camera or, with `backs`, those that face away from it."""
    points = transform_columns(camera.world_to_camera, soup.vertices)
    triangles = soup.triangles
    source: Ints = np.arange(triangles.shape[1])
    for depth, inward in ((camera.near, 1), (camera.far, -1)):
        points, triangles, source = _clip(points, triangles, source, (points[2] - depth) * inward)
    snapped = [np.rint(values * SNAP) / SNAP for values in camera.to_pixels(*points)]
    nearness = camera.far - points[2] if camera.orthographic else 1 / np.maximum(points[2], camera.near)
    x, y = (values[triangles] for values in snapped)
    # Y runs down the screen, so a front face has a negative area.
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    facing = (area > 0 if backs else area < 0) | (soup.two_sided[source] & (area != 0))
    outside = (x.max(axis=0) < 0) | (x.min(axis=0) > camera.width) | (y.max(axis=0) < 0)
    kept = np.flatnonzero(facing & ~outside & (y.min(axis=0) <= camera.height))
    corner_nearness = _without_last_bits(nearness)[triangles[:, kept]]
    order = _rough_order(corner_nearness.min(axis=0))
    kept = kept[order]
    x, y = x[:, kept], y[:, kept]
    return ScreenTriangles(camera.width, camera.height, x, y, corner_nearness[:, order], source[kept])


def _without_last_bits(values: Floats) -> Floats:
    return (values.view(np.int64) & ~0xFFFFF).view(np.float64)


def _rough_order(values: Floats) -> Ints:
    """Sort on 16 bits, for which numpy has a radix sort."""
    scale = 65_535 / values.max(initial=1e-30)
    return np.argsort((values * scale).astype(np.uint16), kind="stable")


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
        # From the lower index, so that two triangles cut a shared edge at the very same point.
        start, end = np.minimum(lone, other), np.maximum(lone, other)
        share = distance[start] / (distance[start] - distance[end])
        cuts.append(points[:, start] + share * (points[:, end] - points[:, start]))
    on_second, on_third = points.shape[1] + np.arange(2 * len(crossing)).reshape(2, -1)
    pieces = (
        triangles[:, whole],
        np.array([lone, on_second, on_third])[:, has_tip],
        np.array([on_second, second, third])[:, ~has_tip],
        np.array([on_second, third, on_third])[:, ~has_tip],
    )
    origins = np.concatenate([whole, crossing[has_tip], crossing[~has_tip], crossing[~has_tip]])
    return np.concatenate([points, *cuts], axis=1), np.concatenate(pieces, axis=1), source[origins]


def transform_columns(matrix: Floats, points: Floats) -> Floats:
    """For (3, n) points. On a whole scene, `@` would wake BLAS's threads, whose spinning doubles the CPU time."""
    moved: Floats = np.einsum("ij,jn->in", matrix[:3, :3], points)
    moved += matrix[:3, 3:]
    return moved
