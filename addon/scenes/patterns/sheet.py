"""Patterns of sheet metal, mats, glaze and glass."""

from functools import cache

import numpy as np

from .drawing import (
    SIZE,
    Pattern,
    blend,
    courses,
    dice,
    embossed,
    noise,
    pattern,
    ramp,
    rgb,
    scratches,
)


@cache
def tread_plate() -> Pattern:
    row, down = np.divmod(np.arange(SIZE)[:, None] * 16 / SIZE, 1)
    column, across = np.divmod(np.arange(SIZE) * 16 / SIZE, 1)
    x, y = across - 0.5, (down - 0.5) * (1 - 2 * ((row + column) % 2))
    distance = np.hypot((x + y) / 0.85, (x - y) / 0.19)
    lug = ramp(distance, 1, 0.5)
    dirt = 0.1 * ramp(distance, 1.6, 1) * (1 - lug) + 0.09 * ramp(noise(10, 120, 3), 0, 3)
    return pattern(0.84 + 0.1 * lug + 0.22 * embossed(lug) - dirt + 0.015 * noise(1, 4), 0.5)


@cache
def perforated(pitch: float, radius: float, shift: float) -> Pattern:
    """Holes `pitch` metres apart, whose `radius` is a share of that. Each row is `shift` holes on from the last."""
    row, down = np.divmod((np.arange(SIZE)[:, None] + 0.5) * 16 / SIZE, 1)
    across = ((np.arange(SIZE) + 0.5) * 16 / SIZE + row * shift) % 1
    solid = ramp(np.hypot(across - 0.5, down - 0.5), radius - 0.03, radius + 0.03)
    return pattern((0.2 + 0.75 * solid + 0.1 * embossed(solid)) * (1 + 0.014 * noise(5, 300)), 16 * pitch)


@cache
def cutting_mat() -> Pattern:
    fine, bold = (ramp(courses(count, count)[0], width, 0.3) for count, width in ((20, 0.9), (4, 1.5)))
    return pattern(0.56 + 0.13 * fine + 0.25 * bold + 0.2 * scratches(46, 260, 170) + 0.015 * noise(5, 300), 0.2)


@cache
def glaze() -> Pattern:
    """A hand-dipped glaze, pooled here and thin there, with specks."""
    return pattern(0.93 + 0.04 * noise(48, 200, 8) - 0.16 * ramp(noise(11, 2, 2), 2.7, 3.4), 0.5)


@cache
def solar_cells() -> Pattern:
    """One module of ten by six cells, with busbars and dust."""
    joint, cell = courses(10, 6, size=256)
    busbars = ramp(np.abs((np.arange(256)[:, None] + 0.5) * 18 / 256 % 1 - 0.5), 0.07, 0.02)
    value = 0.86 + dice(49).normal(0, 0.025, 60)[cell] + 0.02 * noise(50, 60, 2, 1, 256) + 0.14 * busbars
    return pattern(value * (0.72 + 0.28 * ramp(joint, 0.5, 2)))


@cache
def reflections() -> Pattern:
    """What a window mirrors from across the street: trees and roofs under a pale sky."""
    skyline = np.linspace(1.5, -1.5, 256)[:, None] + 0.55 * noise(51, 90, 8, 1, 256)
    sky = blend(rgb("#4C565E"), rgb("#737E86"), ramp(noise(52, 120, 10, 2, 256), -1, 2))
    return pattern(blend(rgb("#1C2022"), sky, ramp(skyline, -0.3, 0.7)))


@cache
def worn_paint() -> Pattern:
    """Stencilled paint that has rubbed through in places."""
    rubbed = noise(55, 9, 1.5, 3, 128)
    return pattern(0.93 + 0.025 * noise(56, 40, 2, 1, 128) - 0.55 * ramp(rubbed, 0.9, 2.2), 0.5)
