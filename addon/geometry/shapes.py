"""Shape builders. Solids stand on z = 0, centred on the Z axis, unless they say otherwise."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, unit
from .mesh import Mesh
from .outlines import anticlockwise, arc, circle, inset, rectangle, triangulate


def loft(rings: ArrayLike, *, caps: Ints | None = None, closed: bool = False) -> Mesh:
    """Join rings, given as (rings, points, 3), into a surface. Each ring runs anticlockwise as seen from the next.

    `caps` is a triangulation of one ring, which closes both ends. `closed` joins the last ring to the first.
    """
    points = np.asarray(rings, float)
    count, size = points.shape[:2]
    triangles = _skin(count, size, closed)
    if caps is not None:
        triangles = np.concatenate([triangles, caps[:, ::-1], caps + (count - 1) * size])
    return Mesh.plain(points.reshape(-1, 3), triangles)


@cache
def _skin(rings: int, size: int, closed: bool) -> Ints:
    here = np.arange(rings * size).reshape(rings, size)
    above = np.roll(here, -1, axis=0)
    ahead, above_ahead = np.roll(here, -1, axis=1), np.roll(above, -1, axis=1)
    quads = np.stack([here, ahead, above_ahead, here, above_ahead, above], axis=-1)
    return (quads if closed else quads[:-1]).reshape(-1, 3)


def at_height(outline: Floats, z: float) -> Floats:
    return np.column_stack([outline, np.full(len(outline), z)])


def quad(width: float, depth: float) -> Mesh:
    """A flat rectangle facing +Z: the cheapest way to draw a floor, a wall or a painted mark."""
    return Mesh.plain(at_height(rectangle(width, depth), 0), np.array([(0, 1, 2), (0, 2, 3)]), smooth=False)


def sheet(outline: ArrayLike) -> Mesh:
    """A flat outline facing +Z, with no thickness."""
    points = anticlockwise(outline)
    return Mesh.plain(at_height(points, 0), triangulate(points), smooth=False)


def disc(radius: float, points: int = 12) -> Mesh:
    """A flat circle facing +Z."""
    return sheet(circle(radius, points))


def stroke(points: ArrayLike, width: float) -> Mesh:
    """A flat line through (x, y) points, facing +Z."""
    path = np.asarray(points, float)
    steps = unit(np.diff(path, axis=0))
    left = unit(np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))[:, ::-1] * (-width / 2, width / 2)
    corners = 2 * np.arange(len(steps))[:, None] + (0, 2, 3, 0, 3, 1)
    edges = np.stack([path - left, path + left], axis=1).reshape(-1, 2)
    return Mesh.plain(at_height(edges, 0), corners.reshape(-1, 3), smooth=False)


def extrude(outline: ArrayLike, height: float, bevel: float = 0) -> Mesh:
    """Extrude any simple outline along Z, with its top edge bevelled."""
    points = anticlockwise(outline)
    rings = [at_height(points, 0), at_height(points, height - bevel)]
    if bevel:
        rings.append(at_height(inset(points, bevel), height))
    return loft(rings, caps=triangulate(rings[-1][:, :2]))


_BOX_SIDES = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)], float)
_BOX_CAPS = np.array([(0, 1, 2), (0, 2, 3)])


def box(width: float, depth: float, height: float, bevel: float = 0) -> Mesh:
    """Make a box with these sizes along X, Y and Z, and bevelled top edges. It is quick enough to build per scene."""
    levels = [(0.0, 0.0), (0.0, height - bevel), (bevel, height)][: 3 if bevel else 2]
    rings = [_BOX_SIDES * (width / 2 - step, depth / 2 - step, 0) + (0, 0, z) for step, z in levels]
    solid = loft(rings, caps=_BOX_CAPS)
    return Mesh.plain(solid.vertices, solid.triangles, smooth=False)


def rounded_box(width: float, depth: float, height: float, radius: float, steps: int = 3) -> Mesh:
    """A box with every edge rounded, in `steps` facets."""
    lower = arc(radius, -90, 0, steps + 1, (0, radius))
    upper = arc(radius, 0, 90, steps + 1, (0, height - radius))
    rings = []
    for reach, z in np.concatenate([lower, upper]):
        corner = max(reach, radius / 20)
        outline = rectangle(width + 2 * (corner - radius), depth + 2 * (corner - radius), corner, steps + 1)
        rings.append(at_height(outline, z))
    return loft(rings, caps=triangulate(rings[-1][:, :2]))


def lathe(profile: ArrayLike, segments: int = 24, *, closed: bool = False) -> Mesh:
    """Spin (radius, z) points about Z. The surface faces to the right of the profile's direction.

    So a solid's profile runs outward along its bottom, up its side and inward over its top.
    """
    radius, z = np.asarray(profile, float).T
    rings = np.empty((len(radius), segments, 3))
    rings[..., :2] = radius[:, None, None] * circle(1, segments)
    rings[..., 2] = z[:, None]
    # A ring on the axis is one vertex, and half of its triangles vanish.
    index = np.arange(rings.size // 3).reshape(-1, segments)
    welded = np.where(np.abs(radius[:, None]) < 1e-9, index[:, :1], index).ravel()
    triangles = welded[_skin(len(radius), segments, closed)]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    used, renumbered = np.unique(triangles, return_inverse=True)
    return Mesh.plain(rings.reshape(-1, 3)[used], renumbered.reshape(-1, 3))


def cylinder(radius: float, height: float, bevel: float = 0, segments: int = 24) -> Mesh:
    top = [(radius, height - bevel), (radius - bevel, height)] if bevel else [(radius, height)]
    return lathe([(0, 0), (radius, 0), *top, (0, height)], segments)


def sphere(radius: float, segments: int = 24) -> Mesh:
    """Make a sphere centred on the origin."""
    return lathe(arc(radius, -90, 90, segments // 2 + 1), segments)


def torus(radius: float, thickness: float, segments: int = 24, sides: int = 12) -> Mesh:
    """Make a torus centred on the origin. `thickness` is the tube's radius."""
    return lathe(circle(thickness, sides) + np.array((radius, 0)), segments, closed=True)


def sweep(path: ArrayLike, radius: float | Sequence[float], sides: int = 10) -> Mesh:
    """A capped round tube along (x, y, z) points, of one radius or of one for each point."""
    points = np.asarray(path, float)
    steps = unit(np.diff(points, axis=0))
    tangents = unit(np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))
    across = np.eye(3)[np.argmin(np.abs(tangents[0]).round(6))]
    section = circle(1, sides)
    rings = []
    for point, tangent, size in zip(points, tangents, np.broadcast_to(radius, len(points)), strict=True):
        # Carrying the last frame forward keeps the tube from twisting.
        across = unit(across - tangent * (across @ tangent))
        rings.append(point + size * section @ np.array([across, np.cross(tangent, across)]))
    return loft(rings, caps=np.array([(0, side, side + 1) for side in range(1, sides - 1)]))


def curve(points: ArrayLike, rounds: int = 2) -> Floats:
    """Round off the corners of an open path or profile (Chaikin). Its ends stay where they are."""
    path = np.asarray(points, float)
    for _ in range(rounds):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
        path = np.concatenate([path[:1], cuts.reshape(-1, path.shape[1])[1:-1], path[-1:]])
    return path
