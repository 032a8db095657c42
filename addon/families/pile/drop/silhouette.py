"""Draw one object by itself, and set it against the picture of the others."""

from typing import Any, NamedTuple

import numpy as np

from ....compiled import formula, kernel, use_numba
from ....geometry.arrays import Floats, Ints, firsts
from .exact import moved
from .fragments import doubled_area, fragments, interpolated
from .lens import Lens, clearance, on_screen
from .solid import Solid

BEHIND = -1


class Silhouette(NamedTuple):
    """An object's own picture. One that crosses the lens's borders covers no pixels."""

    pixels: int
    # The corner of its box, which the arrays fill.
    left: int
    top: int
    nearness: Floats
    # The number of its deciding part, or BEHIND where it is not in front.
    parts: Ints


def silhouette(lens: Lens, solid: Solid, pose: Floats, depths: Floats) -> Silhouette:
    """Draw the object in a 3×4 pose. `depths` is the nearness of the others at each pixel."""
    draw = _draw_compiled if use_numba() else _draw
    mesh = solid.vertices, solid.triangles, solid.part_numbers
    return Silhouette(*draw(lens.projection, lens.borders, mesh, pose, depths))


def _draw(projection: Floats, borders: Floats, mesh: Any, pose: Floats, depths: Floats) -> Any:
    vertices, triangles, part_numbers = mesh
    screen = np.array(on_screen(moved(projection, moved(pose, vertices))))
    if clearance(borders.T[..., None], screen).min() < 0:
        return 0, 0, 0, None, None
    left, top = screen[:2].min(axis=1).astype(np.int64)
    right, bottom = screen[:2].max(axis=1).astype(np.int64) + 1
    corners = screen[:, triangles.T]
    front = np.flatnonzero(doubled_area(corners[0], corners[1]) < 0)
    triangle, column, row, value = fragments(*corners[..., front])
    place = (row - top) * (right - left) + column - left
    order = np.lexsort((-value, place))
    nearest = order[firsts(place[order])]
    nearness, parts = np.zeros((bottom - top, right - left)), np.zeros((bottom - top, right - left), np.int16)
    nearness.flat[place[nearest]], parts.flat[place[nearest]] = value[nearest], part_numbers[front[triangle[nearest]]]
    parts[nearness <= depths[top:bottom, left:right]] = BEHIND
    return len(nearest), left, top, nearness, parts


@kernel
def _draw_compiled(projection: Floats, borders: Floats, mesh: Any, pose: Floats, depths: Floats) -> Any:
    vertices, triangles, part_numbers = mesh
    screen = np.empty((vertices.shape[1], 3))
    least, left, top, right, bottom = np.inf, 1 << 30, 1 << 30, 0, 0
    for vertex in range(len(screen)):
        seen = on_screen(
            moved(projection, moved(pose, (vertices[0, vertex], vertices[1, vertex], vertices[2, vertex])))
        )
        screen[vertex, 0], screen[vertex, 1], screen[vertex, 2] = seen
        left, right = min(left, int(seen[0])), max(right, int(seen[0]) + 1)
        top, bottom = min(top, int(seen[1])), max(bottom, int(seen[1]) + 1)
        for border in range(len(borders)):
            least = min(least, clearance((borders[border, 0], borders[border, 1], borders[border, 2]), seen))
    if least < 0:
        return 0, 0, 0, np.zeros((0, 0)), np.zeros((0, 0), np.int16)

    nearness, parts = np.zeros((bottom - top, right - left)), np.zeros((bottom - top, right - left), np.int16)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        x, y = (screen[a, 0], screen[b, 0], screen[c, 0]), (screen[a, 1], screen[b, 1], screen[c, 1])
        if doubled_area(x, y) >= 0:
            continue
        values = screen[a, 2], screen[b, 2], screen[c, 2]
        first, last = int(np.ceil(min(x))), int(max(x))
        for row in range(int(np.ceil(min(y))), int(max(y)) + 1):
            low, high = _span(x, y, row) if last - first > 3 else (first, last)
            for column in range(max(low, first), min(high, last) + 1):
                covered, value = interpolated(x, y, values, column, row)
                if covered and value > nearness[row - top, column - left]:
                    nearness[row - top, column - left], parts[row - top, column - left] = value, part_numbers[index]
    whole = 0
    for row in range(bottom - top):
        for column in range(right - left):
            whole += nearness[row, column] > 0
            if nearness[row, column] <= depths[top + row, left + column]:
                parts[row, column] = BEHIND
    return whole, left, top, nearness, parts


@formula
def _span(x: Any, y: Any, row: int) -> tuple[int, int]:
    """Columns between which lies all that a triangle covers of a row."""
    low, high = max(x), min(x)
    for one, other in ((0, 1), (1, 2), (2, 0)):
        if (y[one] - row) * (y[other] - row) <= 0 and y[one] != y[other]:
            crossing = x[one] + (x[other] - x[one]) * (row - y[one]) / (y[other] - y[one])
            low, high = min(low, crossing), max(high, crossing)
    return int(low + 0.999), int(high + 0.001)
