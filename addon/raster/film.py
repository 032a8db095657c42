"""Apply a camera's faults to a picture: blur, vignette, exposure, colour, tone curve and noise."""

from functools import lru_cache

import numpy as np

from ..compiled import formula, kernel, use_numba
from ..geometry.arrays import Floats, Pixels
from ..geometry.camera import Film
from .formulas import F, Value, clamp, larger, smaller

# For a film, an engine draws this many stops too dark. That keeps the highlights for the tone curve to roll off.
HEADROOM = 1.0
# An sRGB value, raised by OFFSET, is its light to the power of 1 / POWER.
OFFSET, POWER = 0.055, 2.4
# The value at which the tone curve starts to flatten, and the one that its contrast leaves alone.
SHOULDER, PIVOT = 0.74, 0.62
# Each row takes its noise from another place in a table, which is this much longer than a row.
NOISE_PLACES = 1 << 15
STRIP_ROWS = 32
# Whether the values two and one to the left, and one and two to the right, are in the pixel of a red, green or blue.
SAME_PIXEL = ((0, 0, 1), (0, 1, 1), (1, 1, 0), (1, 0, 0))


def develop(image: Pixels, film: Film, headroom: float = HEADROOM) -> Pixels:
    """Turn an engine's (height, width, 3) picture, which is `headroom` stops too dark, into the camera's."""
    height, width, _ = image.shape
    across, down = (
        1 - film.vignette / 2 * ((np.linspace(-1, 1, size) - center) / (1 + abs(center) / 2)) ** 2 + film.vignette / 6
        for size, center in zip((width, height), film.vignette_center, strict=True)
    )
    columns = (across[:, None] * film.gain * 2 ** (headroom / POWER)).astype(F).ravel()
    starts: Value = 3 * np.random.RandomState(film.seed).randint(NOISE_PLACES, size=height, dtype=np.int32).astype(
        np.int64
    )
    source, result = np.ascontiguousarray(image).reshape(height, -1), np.empty((height, 3 * width), np.uint8)
    rows, noise, settings = down.astype(F), _noise(width), (F(film.blur), F(film.contrast), F(film.noise))
    shares = F((1 - film.saturation) / 3) * np.tile(np.array(SAME_PIXEL, F), width)
    if use_numba():
        _develop_each(source, columns, rows, shares, noise, starts, settings, np.empty(3 * width + 6, F), result)
        return result.reshape(image.shape)
    windows = np.lib.stride_tricks.sliding_window_view(noise, 3 * width)
    for top in range(0, height, STRIP_ROWS):
        y = slice(top, top + STRIP_ROWS)
        strip = F(source[np.arange(top - 1, min(y.stop, height) + 1).clip(0, height - 1)])
        line = _blurred(strip[:-2], strip[1:-1], strip[2:], settings[0])
        line = np.hstack([line[:, :3], line, line[:, -3:]])
        value = _mixed(tuple(line[:, at : at + 3 * width] for at in range(7)), tuple(shares), settings[0])
        result[y] = _toned(value, columns * rows[y, None], windows[starts[y]], settings)
    return result.reshape(image.shape)


@lru_cache(maxsize=4)
def _noise(width: int) -> Floats:
    """Return noise of deviation 1 for red, green and blue in turn. Most of it is in the brightness."""
    values = np.random.RandomState(0).standard_normal((NOISE_PLACES + width, 4))
    return np.asarray((0.9 * values[:, :1] + 0.43 * values[:, 1:]).ravel(), F)


@kernel
def _develop_each(
    source: Pixels,
    columns: Floats,
    rows: Floats,
    shares: Floats,
    noise: Floats,
    starts: Value,
    settings: tuple[Value, Value, Value],
    line: Floats,
    result: Pixels,
) -> None:
    height, size = source.shape
    for y in range(height):
        upper, own, lower = source[larger(y - 1, 0)], source[y], source[smaller(y + 1, height - 1)]
        for x in range(size):
            line[x + 3] = _blurred(F(upper[x]), F(own[x]), F(lower[x]), settings[0])
        for x in range(3):
            line[x], line[size + 3 + x] = line[x + 3], line[size + x]
        grain, target, gain = noise[starts[y] :], result[y], rows[y]
        for x in range(size):
            around = line[x], line[x + 1], line[x + 2], line[x + 3], line[x + 4], line[x + 5], line[x + 6]
            value = _mixed(around, (shares[0, x], shares[1, x], shares[2, x], shares[3, x]), settings[0])
            target[x] = _toned(value, columns[x] * gain, grain[x], settings)


@formula
def _blurred(before: Value, own: Value, after: Value, share: Value) -> Value:
    return own + (before + after - own - own) * share


@formula
def _mixed(around: tuple[Value, ...], shares: tuple[Value, ...], blur: Value) -> Value:
    """Mix the middle of seven values in a row with the next pixels, and with its own pixel's other channels."""
    own = around[3]
    left = (around[1] - own) * shares[0] + (around[2] - own) * shares[1]
    right = (around[4] - own) * shares[2] + (around[5] - own) * shares[3]
    return _blurred(around[0], own, around[6], blur) + left + right


@formula
def _toned(level: Value, gain: Value, noise: Value, settings: tuple[Value, Value, Value]) -> Value:
    # Near black, sRGB is linear and the power does not hold.
    value = smaller((level * F(1 / 255) + F(OFFSET)) * gain - F(OFFSET), level * gain * F(1.5 / 255))
    value += settings[1] * value * (value - F(PIVOT)) * larger(F(1.6) - value, F(0))
    value = smaller(value, F(2 - SHOULDER))
    over = larger(value - F(SHOULDER), F(0))
    value -= over * over * F(0.25 / (1 - SHOULDER))
    return np.int32(clamp(value * F(255) + noise * settings[2] * (F(1.3) - value * F(0.7)) + F(0.5), F(0), F(255)))
