"""The grain of wood, masonry and concrete: one tile of noise that every engine lays on in the same way.

A face takes the tile along the two world axes that it is most nearly parallel to.
"""

import random
from functools import cache

import numpy as np

from ..arrays import Pixels

SIZE = 256
# How many of the largest blotches lie along a side of the tile.
BLOTCHES = 16
OCTAVES = 4
# The tile's standard deviation, where black is 0 and white is 1.
SPREAD = 0.15
# Black and white change the brightness by this many times a finish's `grain`.
CONTRAST = 2.0
# A normal's Z and Y count this much more than its X, so that a face at 45° is no tie.
FAVOUR_Z, FAVOUR_Y = 1.1, 1.05


@cache
def grain_tile() -> Pixels:
    """Return the (SIZE, SIZE) grey tile, with V running along the first axis."""
    rng, total = random.Random(0), np.zeros((SIZE, SIZE))
    for octave in range(OCTAVES):
        cells = BLOTCHES << octave
        noise = np.array([rng.random() for _ in range(cells * cells)]).reshape(cells, cells)
        # Each octave is shifted, so that their lattices do not line up.
        cell, within = np.divmod(np.arange(SIZE) * cells / SIZE + 0.37 * octave, 1)
        cell, share = cell.astype(np.intp), within * within * (3 - 2 * within)
        for _ in range(2):
            noise = (noise[:, cell % cells] * (1 - share) + noise[:, (cell + 1) % cells] * share).T
        total += noise * 0.7**octave
    return np.asarray(np.rint(255 * (0.5 + SPREAD * (total - total.mean()) / total.std()).clip(0, 1)), np.uint8)
