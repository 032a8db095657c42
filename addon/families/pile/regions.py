"""The largest connected region of an object's visible pixels."""

import numpy as np

from ...compiled import kernel, use_numba
from ...geometry.arrays import Bools, expand
from ...geometry.islands import find_islands

# An object's largest region holds at least this share of `min_visible`, or of one half if that is less.
REGION_SHARE = 0.8


def least_region(min_visible: float) -> float:
    """The share of its unhidden area that an object must show in one region."""
    return REGION_SHARE * min(min_visible, 0.5)


def largest_region(mask: Bools) -> int:
    """The most pixels of a 2D mask that are joined by sides or corners."""
    if use_numba():
        return _largest_compiled(mask)
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = mask
    flat, width = padded.ravel(), padded.shape[1]
    bounds = np.flatnonzero(flat[1:] != flat[:-1])
    start, end = bounds[0::2], bounds[1::2]
    first = np.searchsorted(end, start + width)
    upper, lower = expand(first, np.searchsorted(start, end + width, side="right") - first)
    return int(np.bincount(find_islands(len(start), np.stack([upper, lower], axis=1))[0], end - start, 1).max())


@kernel
def _largest_compiled(mask: Bools) -> int:
    """Join each run of pixels to those that it meets in the row above."""
    height, width = mask.shape
    starts, ends, parents, sizes = np.empty((4, height * (width + 1) // 2 + 1), np.int64)
    count = above = largest = 0
    for row in range(height):
        first, column = count, 0
        while column < width:
            start = column
            while column < width and mask[row, column]:
                column += 1
            if column > start:
                starts[count], ends[count], parents[count], sizes[count] = start, column, count, column - start
                for other in range(above, first):
                    if starts[other] <= column and ends[other] >= start:
                        root = other
                        while parents[root] != root:
                            root = parents[root]
                        if root != count:
                            parents[root] = count
                            sizes[count] += sizes[root]
                largest, count = max(largest, sizes[count]), count + 1
            column += 1
        above = first
    return largest
