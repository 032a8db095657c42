"""Square fields of noise, scratches and stones, which repeat without a seam. Lengths are in texels."""

from functools import cache
from typing import Any

import numpy as np

from ...geometry.arrays import Floats

SIZE = 1024


def generator(seed: int) -> np.random.RandomState:
    """Return numpy's legacy generator, whose values no version of numpy changes."""
    return np.random.RandomState(seed)


@cache
def _white() -> Any:
    return np.exp(2j * np.pi * generator(0).random_sample((SIZE, SIZE // 2 + 1))).astype(np.complex64)


def noise(seed: int, largest: float, smallest: float, slope: float = 1.0, stretch: float = 1.0) -> Floats:
    """Return noise of deviation 1, with waves between two lengths, which are `stretch` times longer along a row.

    At `slope` 1 every octave is as strong as the next. More favours the long waves.
    """
    down, across = np.fft.fftfreq(SIZE).astype(np.float32), np.fft.rfftfreq(SIZE).astype(np.float32)
    square = down[:, None] ** 2 + (across * stretch) ** 2
    weight = (square + largest**-2) ** (-slope / 2) * np.exp(-np.minimum(square * smallest**2, 40))
    weight[0, 0] = 0
    field = np.fft.irfft2(np.roll(_white(), (37 * seed, 101 * seed), (0, 1)) * weight).astype(np.float32)
    return np.asarray(field / field.std())


def above(field: Floats, level: float, softness: float = 0.5) -> Floats:
    """Return 0 where a field is under a level, rising to 1 over `softness`."""
    return ((field - level) / softness).clip(0, 1)


def scratches(seed: int, count: int, length: float, bend: float = 0.3, jitter: float = 0.0) -> Floats:
    """Return thin lines, from 0 to about 1, which fade toward their ends. `jitter` makes cracks of them."""
    rng, steps = generator(seed), int(2 * length)
    along = np.linspace(0, 1, steps)
    x, y, heading, turn, reach, depth = rng.random_sample((6, count, 1))
    angle = 2 * np.pi * heading + bend * (2 * turn - 1) * along
    if jitter:
        kinks = rng.standard_normal((count, steps // 8 + 1))
        angle = angle + jitter * (kinks + 0.15 * kinks.cumsum(axis=1)).repeat(8, axis=1)[:, :steps]
    step = 0.5 * (0.15 + 0.85 * reach**2)
    x, y = x * SIZE + (step * np.cos(angle)).cumsum(axis=1), y * SIZE + (step * np.sin(angle)).cumsum(axis=1)
    weight = step * (0.25 + 0.75 * depth**2) * np.sin(np.pi * along).clip(0) ** 0.6
    left, top = np.floor(x), np.floor(y)
    field = np.zeros(SIZE * SIZE)
    for across, down in np.ndindex(2, 2):
        share = (1 - np.abs(left + across - x)) * (1 - np.abs(top + down - y))
        texel = (top + down) % SIZE * SIZE + (left + across) % SIZE
        field += np.bincount(texel.astype(np.intp).ravel(), (weight * share).ravel(), SIZE * SIZE)
    return field.reshape(SIZE, SIZE).astype(np.float32)


def cells(seed: int, count: int) -> tuple[Floats, Floats]:
    """Cut the field into `count` × `count` uneven cells.

    Return each texel's distance from its cell's border, in cells, and a value from -1 to 1 for its cell.
    """
    x, y, values = generator(seed).random_sample((3, count, count)).astype(np.float32)
    place = (np.arange(SIZE, dtype=np.float32) + 0.5) * count / SIZE
    own, within = place.astype(np.intp), place % 1
    nearest, second, value = np.full((3, SIZE, SIZE), 9, np.float32)
    for down, across in np.ndindex(3, 3):
        rows, columns = (own + down - 1) % count, (own + across - 1) % count
        other_x, other_y, other = (each[rows][:, columns] for each in (x, y, values))
        distance = (other_x + (across - 1 - within)) ** 2 + (other_y + (down - 1 - within)[:, None]) ** 2
        value = np.where(distance < nearest, other, value)
        nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    return np.sqrt(second) - np.sqrt(nearest), 2 * value - 1


def waves(count: int) -> Floats:
    """Return one row of a sine with so many waves."""
    return np.asarray([np.sin(np.arange(SIZE) * 2 * np.pi * count / SIZE)], np.float32)
