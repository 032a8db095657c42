"""Place the overlay's numbers so that none covers another. Lengths are in the screen's pixels."""

from collections import defaultdict
from itertools import product

import numpy as np

from ...geometry.arrays import Floats

# Where a number may go, in halves of its own size, nearest first.
NUDGES = sorted(product(range(-3, 4), repeat=2), key=lambda step: (1.6 * step[0]) ** 2 + step[1] ** 2)
# This runs at every redraw. Past this many numbers, only one in each number's area is tried, and only on its point.
MOST_NUDGED = 1000


def spread(points: Floats, sizes: Floats) -> Floats:
    """Give a centre (n, 2) near its point for each number of these sizes, or NaN where there is no room for it."""
    centres = np.full(points.shape, np.nan)
    if not len(points):
        return centres
    cell_width, cell_height = (sizes.max(axis=0) + 1).tolist()
    waiting, nudges = np.arange(len(points)), NUDGES
    if len(points) > MOST_NUDGED:
        areas = points // (cell_width, cell_height) @ (1, 1e6)
        waiting, nudges = np.sort(np.unique(areas, return_index=True)[1]), NUDGES[:1]
    # Each placed number is listed in its own cell and the eight around it.
    near: defaultdict[tuple[float, float], list[list[float]]] = defaultdict(list)
    # Every number gets its chance at a near place before any takes a farther one.
    for nudge in nudges:
        halves = (sizes[waiting] + 1) / 2
        for index, tag in zip(waiting, np.hstack([points[waiting] + halves * nudge, halves]).tolist(), strict=True):
            x, y, across, down = tag
            column, row = x // cell_width, y // cell_height
            for other in near[column, row]:
                if abs(other[0] - x) < other[2] + across - 0.5 and abs(other[1] - y) < other[3] + down - 0.5:
                    break
            else:
                centres[index] = x, y
                for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                    near[cell].append(tag)
        waiting = waiting[np.isnan(centres[waiting, 0])]
    return centres
