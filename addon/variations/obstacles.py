"""Tell whether a camera or a lamp can move in a straight line without passing through anything."""

from collections.abc import Iterable

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.transform import transform
from ..scenes.scene import Item


def world_box(items: Iterable[Item]) -> Floats:
    """Give the lowest and the highest corner of a box in the world that holds the items and their parts."""
    corners = np.concatenate([corners_of(item) for item in items])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def corners_of(item: Item) -> Floats:
    return np.concatenate([transform(each.matrix, each.mesh.corners) for each in (item, *item.parts)])


class Obstacles:
    def __init__(self, items: Iterable[Item]) -> None:
        self._pieces = [piece for item in items for piece in (item, *item.parts)]
        corners = np.array([transform(each.matrix, each.mesh.corners) for each in self._pieces]).reshape(-1, 8, 3)
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)

    def block(self, start: Floats, end: Floats, clearance: float = 0) -> bool:
        """Whether a face lies between two points, or within `clearance` of the end along an axis."""
        probes = [(end - step, end + step) for step in clearance * np.eye(3)] if clearance else []
        return any(self._cross(*segment) for segment in [(start, end), *probes])

    def _cross(self, start: Floats, end: Floats) -> bool:
        near = ((self._low <= np.maximum(start, end)) & (self._high >= np.minimum(start, end))).all(axis=1)
        pieces = (self._pieces[index] for index in np.flatnonzero(near))
        return any(
            _pierces(start, end, transform(each.matrix, each.mesh.vertices)[each.mesh.triangles]) for each in pieces
        )


def _pierces(start: Floats, end: Floats, triangles: Floats) -> bool:
    """Whether a segment passes through any of the (n, 3, 3) triangles, from either side."""
    corners, way = triangles - start, end - start
    turns = np.cross(corners, np.roll(corners, -1, axis=1))
    sides = turns @ way
    inside = (sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)
    # The share of the way at which it meets a triangle's plane is volume / pace.
    volume, pace = (turns[:, 0] * corners[:, 2]).sum(axis=1), sides.sum(axis=1)
    return bool((inside & (volume * pace > 0) & (np.abs(volume) <= np.abs(pace))).any())
