"""Flat outlines: (n, 2) arrays that run anticlockwise."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints, unit


def arc(radius: float, start: float, stop: float, points: int, center: tuple[float, float] = (0, 0)) -> Floats:
    """Make the points of an arc from `start` to `stop` degrees, both ends included."""
    angles = np.radians(np.linspace(start, stop, points))
    return np.asarray(radius * np.stack([np.cos(angles), np.sin(angles)], axis=1) + center)


def circle(radius: float, points: int = 24) -> Floats:
    return arc(radius, 0, 360, points + 1)[:-1]


def rectangle(width: float, height: float, radius: float = 0, corner_points: int = 4) -> Floats:
    """Make a rectangle centred on the origin, with its corners rounded by `radius`."""
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (width / 2 - radius, height / 2 - radius)
    if not radius:
        return np.asarray(corners, float)
    points = np.concatenate(
        [arc(radius, 90 * turn, 90 * turn + 90, corner_points, (x, y)) for turn, (x, y) in enumerate(corners)]
    )
    # Fully rounded ends share a point.
    return np.asarray(points[np.abs(points - np.roll(points, 1, axis=0)).sum(axis=1) > 1e-9])


def star(outer: float, inner: float, tips: int = 5) -> Floats:
    radii = np.tile((outer, inner), tips)
    return np.asarray(arc(1, 90, 450, 2 * tips + 1)[:-1] * radii[:, None])


def anticlockwise(outline: ArrayLike) -> Floats:
    points = np.asarray(outline, float)
    return points if _cross(points, np.roll(points, -1, axis=0)).sum() > 0 else points[::-1]


def inset(outline: Floats, distance: float) -> Floats:
    """Move every edge inward by `distance`, which must be small beside the outline's features."""
    along = unit(np.roll(outline, -1, axis=0) - outline)
    after = along[:, ::-1] * (-1, 1)
    before = np.roll(after, 1, axis=0)
    mitre = (before + after) / np.maximum(1 + (before * after).sum(axis=1, keepdims=True), 0.3)
    return np.asarray(outline + distance * mitre)


def triangulate(outline: Floats) -> Ints:
    """Fill a simple outline by clipping ears, the shortest first so that triangles stay compact."""
    remaining = np.arange(len(outline))
    # On a grid, so that a last-bit difference between platforms cannot choose another ear.
    grid = np.rint(outline / np.abs(outline).max() * 2**20)
    triangles = []
    while len(remaining) > 3:
        tip = grid[remaining]
        before, after = np.roll(tip, 1, axis=0), np.roll(tip, -1, axis=0)
        sides = ((before, tip), (tip, after), (after, before))
        covered = np.all([_cross((end - start)[:, None], tip - start[:, None]) >= 0 for start, end in sides], axis=0)
        is_ear = (_cross(tip - before, after - tip) > 0) & (covered.sum(axis=1) <= 3)
        ear = int(np.argmin(np.where(is_ear, ((after - before) ** 2).sum(axis=1), np.inf)))
        triangles.append(remaining.take([ear - 1, ear, ear + 1], mode="wrap"))
        remaining = np.delete(remaining, ear)
    return np.array([*triangles, remaining])


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
