"""The height of each column: a full block is unloaded one object at a time, while every top stays in view.

Here the camera looks from beyond the cell (0, 0), so only cells with lower indices can hide another.
"""

import heapq
import math

import numpy as np

from ....geometry.arrays import Floats, Ints
from ....scenes.random_stream import RandomStream
from ..reading import TOP_PROBES
from .sizes import StackSize

# A line of sight is tested at this many points in each cell that it crosses.
STEPS_A_CELL = 8
# How many layers' worth of priority a column loses each time that it may not be lowered.
PATIENCE = 0.4


def unload(size: StackSize, eye: Floats, least_shown: float, rng: RandomStream) -> Ints:
    """Give (rows, columns) heights of at least 1 that have the size's height and objects.

    `eye` is the camera in grid coordinates. Taking an object away hides nothing but the new top of its own column,
    so that is all that each step has to test.
    """
    far_corner = size.rows - 1, size.columns - 1
    relief, sight = _relief(size, rng), _Sight(size, eye)
    along_back = [
        (row, at) for row, at in np.ndindex(size.rows, size.columns) if row == far_corner[0] or at == far_corner[1]
    ]
    summit = max(along_back, key=lambda cell: relief[cell[0]][cell[1]])
    # A highest column in the far corner hides nothing. If even that fails, the scene's checks will refuse the result.
    for peak, shown in ((summit, least_shown), (far_corner, least_shown), (far_corner, -1)):
        heights = _unloaded(size, relief, peak, sight, shown)
        if heights.sum() == size.objects:
            break
    return heights


def _relief(size: StackSize, rng: RandomStream) -> list[list[float]]:
    """Draw the shape that the heights follow, in layers: a rise toward the back, a few waves, and roughness."""
    # The rise nearly reaches the full height, or the highest column would stand alone like a chimney.
    rise, share = rng.uniform(1.2, 2) * (size.height - size.objects / size.rows / size.columns), rng.uniform(0.1, 0.9)
    rise_y, rise_x = rise * share, rise * (1 - share)
    waves = [(rng.around(7), rng.around(7), rng.around(math.pi), rng.uniform(0, 0.12) * size.height) for _ in range(3)]
    roughness = rng.uniform(0.8, 1.5)

    def level(y: float, x: float) -> float:
        swell = sum(reach * math.sin(a * x + b * y + phase) for a, b, phase, reach in waves)
        return round(rise_y * y + rise_x * x + swell + rng.around(roughness), 6)

    return [[level(row / size.rows, at / size.columns) for at in range(size.columns)] for row in range(size.rows)]


class _Sight:
    """The lines of sight from the top of each column to the camera."""

    def __init__(self, size: StackSize, eye: Floats) -> None:
        self._size, self._eye = size, eye
        self._lines: dict[tuple[int, int], tuple[Ints, Floats]] = {}

    def shown(self, heights: Ints, row: int, column: int, height: int) -> float:
        """Give the share that would show of a column's top at this height, or -1 if its far corner would not."""
        if (row, column) not in self._lines:
            self._lines[row, column] = self._crossed(row, column)
        cells, along = self._lines[row, column]
        blockers = np.append(heights.ravel(), 0)[cells]
        clear = (blockers <= height + along * (self._eye[2] - height)).all(axis=1)
        return float(clear.mean()) if clear[-1] else -1

    def _crossed(self, row: int, column: int) -> tuple[Ints, Floats]:
        """Give the other cell under each step of each line (-1 for none), and each step's share of the way."""
        rows, columns = self._size.rows, self._size.columns
        starts = TOP_PROBES + np.array((column, row))
        reach = math.hypot(row + 1, column + 1)
        along = np.arange(1, STEPS_A_CELL * reach) / STEPS_A_CELL / math.dist(self._eye[:2], (column, row))
        x, y = np.floor(starts[:, None] + along[:, None] * (self._eye[:2] - starts)[:, None]).astype(np.int64).T
        other = (x >= 0) & (x < columns) & (y >= 0) & (y < rows) & ((x != column) | (y != row))
        return np.where(other, y * columns + x, -1).T, along


def _unloaded(size: StackSize, relief: list[list[float]], peak: tuple[int, int], sight: _Sight, shown: float) -> Ints:
    """Lower whichever column is furthest above the relief, until enough are gone or no column may be lowered."""
    heights = np.full((size.rows, size.columns), size.height, np.int64)
    queue = sorted((relief[row][at], row, at) for row, at in np.ndindex(heights.shape) if (row, at) != peak)
    surplus = heights.size * size.height - size.objects
    refused: set[tuple[int, int]] = set()
    while surplus and len(refused) < len(queue):
        priority, row, column = heapq.heappop(queue)
        lowered = int(heights[row, column]) - 1
        # A column that is lower than both of its neighbours in front shows no seam to read its height by.
        in_pit = row and column and lowered < min(heights[row - 1, column], heights[row, column - 1])
        if in_pit or sight.shown(heights, row, column, lowered) < shown:
            refused.add((row, column))
            heapq.heappush(queue, (priority + PATIENCE, row, column))
            continue
        heights[row, column] = lowered
        surplus -= 1
        refused.clear()
        if lowered > 1:
            heapq.heappush(queue, (priority + 1, row, column))
    return heights
