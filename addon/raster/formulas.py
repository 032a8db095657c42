"""Small formulas that serve numpy's arrays and the kernels' scalars alike. A vector is a tuple of three."""

from typing import Any, TypeAlias

import numpy as np

from ..compiled import formula, on_scalars

# One number in a kernel, and an array of them in numpy.
Value: TypeAlias = Any
Triple: TypeAlias = tuple[Value, Value, Value]

# In a kernel, a bare 0.5 would turn float32 arithmetic into float64, at half the speed.
F: Any = np.float32


@on_scalars(lambda condition, yes, no: yes if condition else no)
def choose(condition: Value, yes: Value, no: Value) -> Value:
    return np.where(condition, yes, no)


@on_scalars(lambda one, other: one if one > other else other)
def larger(one: Value, other: Value) -> Value:
    """Return the larger value, or `other` where `one` is not a number."""
    return np.fmax(one, other)


@on_scalars(lambda one, other: one if one < other else other)
def smaller(one: Value, other: Value) -> Value:
    """Return the smaller value, or `other` where `one` is not a number."""
    return np.fmin(one, other)


@on_scalars(lambda value: np.int32(value))
def whole(value: Value) -> Value:
    """Drop the fraction, which gives an index."""
    return value.astype(np.intp)


@formula
def clamp(value: Value, low: Value, high: Value) -> Value:
    return smaller(larger(value, low), high)


@formula
def mix(one: Value, other: Value, share: Value) -> Value:
    return one + (other - one) * share


@formula
def dot(a: Triple, b: Triple) -> Value:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@formula
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@formula
def minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@formula
def times(a: Triple, factor: Value) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@formula
def normalized(a: Triple) -> Triple:
    return times(a, F(1) / np.sqrt(dot(a, a) + F(1e-36)))


@formula
def row_of(table: Any, index: Value) -> Triple:
    """Return the first three columns of a table's row."""
    return table[index, 0], table[index, 1], table[index, 2]


@formula
def transformed(matrices: Any, index: Value, point: Triple) -> Triple:
    """Apply one of the (n, 3, 4) `matrices` to a point."""
    x, y, z = point
    return (
        matrices[index, 0, 0] * x + matrices[index, 0, 1] * y + matrices[index, 0, 2] * z + matrices[index, 0, 3],
        matrices[index, 1, 0] * x + matrices[index, 1, 1] * y + matrices[index, 1, 2] * z + matrices[index, 1, 3],
        matrices[index, 2, 0] * x + matrices[index, 2, 1] * y + matrices[index, 2, 2] * z + matrices[index, 2, 3],
    )
