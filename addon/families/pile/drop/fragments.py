"""Find the points of an integer grid that triangles cover."""

from typing import Any

import numpy as np

from ....compiled import formula
from ....geometry.arrays import Floats, Ints, expand


@formula
def doubled_area(x: Any, y: Any) -> Any:
    """Twice the signed area of a triangle, from the coordinates of its three corners."""
    return (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])


@formula
def interpolated(x: Any, y: Any, values: Any, column: Any, row: Any) -> tuple[Any, Any]:
    """Whether a triangle covers a point, and the value there of the plane through its corners' `values`."""
    first = (x[1] - column) * (y[2] - row) - (x[2] - column) * (y[1] - row)
    second = (x[2] - column) * (y[0] - row) - (x[0] - column) * (y[2] - row)
    third = (x[0] - column) * (y[1] - row) - (x[1] - column) * (y[0] - row)
    area = doubled_area(x, y)
    covered = (first * area >= 0) & (second * area >= 0) & (third * area >= 0)
    return covered, (first * values[0] + second * values[1] + third * values[2]) / area


def fragments(x: Floats, y: Floats, values: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """The triangle, column, row and value of each covered point. The arguments are (3, triangles)."""
    left, top = (np.ceil(axis.min(axis=0)).astype(np.int64) for axis in (x, y))
    width = np.floor(x.max(axis=0)).astype(np.int64) - left + 1
    height = np.floor(y.max(axis=0)).astype(np.int64) - top + 1
    triangle, place = expand(np.zeros_like(left), width * height * (doubled_area(x, y) != 0))
    row, column = np.divmod(place, width[triangle])
    row, column = row + top[triangle], column + left[triangle]
    corners = [[corner[triangle] for corner in axis] for axis in (x, y, values)]
    covered, value = interpolated(corners[0], corners[1], corners[2], column, row)
    return triangle[covered], column[covered], row[covered], value[covered]
