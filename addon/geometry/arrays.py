"""Array types, and the array helpers that the package shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
Vector: TypeAlias = tuple[float, float, float]


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """List every member of the ranges [start, start + count): which range it is in, and its value."""
    ends = np.cumsum(counts)
    total = int(ends[-1]) if len(ends) else 0
    # In numpy 1.24 this is several times quicker than np.repeat, and indexing is quicker than `take`.
    owner = np.cumsum(np.bincount(ends, minlength=total + 1)[:total])
    members = (starts - ends + counts)[owner]
    members += np.arange(len(owner))
    return owner, members


def fill_runs(start: Ints, values: Ints, size: int) -> Ints:
    """Make an array of `size` in which each value is repeated from its `start` to the next. The first start is 0.

    Summing the steps between values is several times quicker than `np.repeat` in numpy 1.24.
    """
    steps = np.zeros(size, values.dtype)
    steps[start] = np.diff(values, prepend=values.dtype.type(0))
    return np.cumsum(steps, dtype=values.dtype, out=steps)


def firsts(values: NDArray[Any]) -> Ints:
    """Where each run of equal values starts."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def unit(vectors: Floats) -> Floats:
    """Scale along the last axis to length 1. Zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-30)[..., None])


def rounded(values: Any, digits: int = 6) -> Any:
    """Round an array into nested lists for JSON. Rounding twice keeps a last-bit difference from deciding a tie."""
    return (np.round(np.round(np.asarray(values, float), digits + 4), digits) + 0.0).tolist()


def pick(array: NDArray[Any], which: slice | Ints) -> NDArray[Any]:
    """Select along the last axis, into a contiguous array. In numpy 1.24 this is quicker than `take`."""
    if isinstance(which, slice):
        return array[..., which]
    picked = np.empty((*array.shape[:-1], len(which)), array.dtype)
    for index in np.ndindex(array.shape[:-1]):
        picked[index] = array[index][which]
    return picked
