"""Patterns of print. Their marks only look like writing, since a legible number could be taken for an answer."""

from functools import cache

import numpy as np

from ...geometry.arrays import Floats
from .drawing import Pattern, blend, dice, noise, pattern, ramp, rgb

PAPER, INK = rgb("#F4F2EC"), rgb("#26272A")


def _writing(seed: int, lines: int, letters: int) -> Floats:
    """Return ragged lines of made-up letters with a margin round them, as ink from 0 to 1."""
    rng = dice(seed)
    strokes = np.zeros((6, 14, 8), np.float32)
    strokes[0, 2:11, 1:3] = strokes[1, 4:11, 5:7] = 1
    strokes[2, 4:6, 1:7] = strokes[3, 9:11, 1:7] = strokes[4, 7, 1:7] = strokes[5, 2:11, 3:5] = 1
    used = rng.random_sample((lines, letters, 6)) < (0.75, 0.55, 0.5, 0.5, 0.3, 0.08)
    written = (rng.random_sample((lines, letters)) > 0.15) & (
        np.arange(letters) < letters * rng.uniform(0.6, 1.1, (lines, 1))
    )
    ink = np.einsum("abs,syx->aybx", used * written[..., None], strokes).clip(0, 1).reshape(14 * lines, 8 * letters)
    return np.pad(ink, ((2 + lines,) * 2, (3 + letters // 2,) * 2))


@cache
def writing(lines: int, letters: int, seed: int = 0) -> Pattern:
    """Dark print on paper."""
    return pattern(blend(PAPER, INK, 0.85 * _writing(seed, lines, letters)))


@cache
def engraving(lines: int, letters: int) -> Pattern:
    """Pale letters on black, as on a legend plate or a screen."""
    return pattern(blend(INK, PAPER, 0.8 * _writing(1, lines, letters)))


@cache
def barcode() -> Pattern:
    ink = _writing(2, 5, 16)
    ink[44:72, 11:-11] = np.repeat(dice(3).random_sample(64) < 0.5, 2)
    return pattern(blend(PAPER, INK, 0.9 * ink))


@cache
def warning() -> Pattern:
    """A sticker with a triangle, and some lines of print beside it."""
    ink = _writing(4, 3, 12)
    y, x = np.mgrid[: len(ink), : len(ink)] / len(ink)
    inside = np.minimum(0.86 - y, (y - 0.1) * 0.5 - np.abs(x - 0.54) * 0.87)
    mark = (np.abs(x - 0.54) < 0.035) & (((y > 0.38) & (y < 0.62)) | ((y > 0.67) & (y < 0.74)))
    sign = blend(blend(PAPER, INK, ramp(inside, -0.01, 0.01)), rgb("#DDBE55"), ramp(inside, 0.05, 0.07) * ~mark)
    return pattern(np.concatenate([sign, blend(PAPER, INK, 0.85 * ink)], axis=1))


@cache
def hazard_stripes(pitch: float) -> Pattern:
    """Worn warning stripes, `pitch` metres apart."""
    y, x = np.mgrid[:256, :256]
    stripes = blend(INK, rgb("#CFAE4C"), ramp(np.sin((x + y) * np.pi / 32), -0.1, 0.1))
    return pattern(blend(stripes, rgb("#77756F"), ramp(noise(53, 20, 1.5, 2, 256), 0.9, 2.6)), 4 * pitch)


@cache
def graduations() -> Pattern:
    """The face of a steel rule, 150 mm long."""
    ink = np.zeros((96, 768), np.float32)
    for every, length in ((5, 14), (25, 22), (50, 30)):
        ink[:length, 9:-4:every] = ink[-length:, 9:-4:every] = 1
    ink[30:, 10:] += np.roll(ink, 1, axis=1)[30:, 10:] / 2
    words = _writing(5, 1, 30)
    ink[38:58, 60 : 60 + words.shape[1]] = 0.7 * words
    return pattern(0.95 - 0.75 * ink)


@cache
def drawing() -> Pattern:
    """A sheet with a dimensioned outline, notes and thumb marks."""
    ink = np.zeros((360, 512), np.float32)
    for top, bottom, left, right in ((10, 350, 10, 502), (50, 180, 50, 300), (80, 180, 90, 260), (215, 250, 50, 300),
                                     (50, 180, 340, 380), (34, 35, 50, 300), (270, 350, 290, 502)):  # fmt: skip
        ink[(top, bottom), left:right] = ink[top:bottom, (left, right)] = 1
    for seed, top, left in ((6, 272, 300), (7, 268, 30)):
        words = _writing(seed, 4, 20)
        ink[top : top + len(words), left : left + words.shape[1]] = 0.6 * words
    return pattern(blend(PAPER, INK, 0.8 * ink + 0.14 * ramp(noise(10, 120, 3)[:360], 0.6, 3)))
