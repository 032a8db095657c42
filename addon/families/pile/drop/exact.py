"""Arithmetic that gives the same bits everywhere. The formulas serve both scalars and arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....compiled import formula
from ....geometry.arrays import Floats


def snapped(values: ArrayLike, bits: int = 16) -> Floats:
    """Round to multiples of 2^−bits. Rounding twice keeps a last-bit difference from tipping a tie."""
    return np.asarray(np.rint(np.rint(np.asarray(values, float) * 2.0 ** (bits + 10)) / 1024) / 2.0**bits + 0.0)


@formula
def dot(one: Any, other: Any) -> Any:
    """The dot product along the first axis, which has length 3."""
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


@formula
def cross(one: Any, other: Any) -> tuple[Any, Any, Any]:
    return (
        one[1] * other[2] - one[2] * other[1],
        one[2] * other[0] - one[0] * other[2],
        one[0] * other[1] - one[1] * other[0],
    )


@formula
def turned(matrix: Any, vector: Any) -> tuple[Any, Any, Any]:
    """A direction under a matrix whose first two axes are 3×3 or 3×4."""
    return dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)


@formula
def moved(matrix: Any, point: Any) -> tuple[Any, Any, Any]:
    """A point under a matrix whose first two axes are 3×4."""
    x, y, z = turned(matrix, point)
    return x + matrix[0][3], y + matrix[1][3], z + matrix[2][3]


@formula
def invert_rigid(matrix: Floats, inverse: Floats) -> None:
    """Write the inverse of a 3×4 rotation and translation into `inverse`."""
    for row in range(3):
        for column in range(3):
            inverse[row, column] = matrix[column, row]
        inverse[row, 3] = -(
            matrix[0, row] * matrix[0, 3] + matrix[1, row] * matrix[1, 3] + matrix[2, row] * matrix[2, 3]
        )
