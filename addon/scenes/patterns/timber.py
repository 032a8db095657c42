"""Patterns of wood. They are warm greys that multiply the timber's colour, with the grain running across."""

from functools import cache

import numpy as np

from ...geometry.arrays import Floats
from .drawing import Pattern, blend, courses, dice, noise, pattern, ramp, rgb, scratches

FINE = 1024
LATE_WOOD, GRIME = rgb("#B89C80"), rgb("#6E6256")


@cache
def _figure() -> Floats:
    """Return the share of late wood in a sawn face: rings that wander, and pores along them."""
    rings = (np.arange(FINE)[:, None] * 56 / FINE + 2.6 * noise(30, 260, 90, 7, FINE)) % 1
    pores = noise(31, 5, 1, 30, FINE)
    bands = noise(32, 120, 4, 14, FINE)
    return np.asarray((0.26 + 0.42 * rings**3 * ramp(rings, 1, 0.86) + 0.1 * pores + 0.12 * bands).clip(0, 1))


@cache
def planks(metres: float, *, upright: bool = False, worn: bool = False) -> Pattern:
    """Six boards side by side. A `worn` top has cuts, stains and dirt."""
    down = (np.arange(FINE) + 0.5) * 6 / FINE
    board, gap = down.astype(np.intp), np.minimum(down % 1, -down % 1)[:, None] * FINE / 6
    figure = _figure()[(np.arange(FINE) + 290 * board)[:, None] % FINE, (np.arange(FINE) + 377 * board[:, None]) % FINE]
    wood = blend(
        np.ones(3, np.float32), LATE_WOOD, figure + dice(33).normal(0, 0.13, 6).astype(np.float32)[board, None]
    )
    dirt = 0.95 * ramp(gap, 2.2, 0.6) + 0.15 * ramp(gap, 9, 0)
    if worn:
        stains = ramp(noise(34, 200, 2, 1.6, FINE), 0.2, 3.2)
        dirt = dirt + 0.55 * stains + 0.6 * scratches(35, 500, 190, size=FINE)
    wood = blend(wood, GRIME * 0.8, dirt.clip(0, 1))
    return pattern(wood.transpose(1, 0, 2) if upright else wood, metres)


@cache
def plies() -> Pattern:
    """The edge of plywood."""
    layers = ramp(np.sin(np.arange(128)[:, None] * np.pi / 8) + 0.25 * noise(36, 8, 1, 6, 128), -0.5, 0.5)
    return pattern(blend(np.ones(3, np.float32), LATE_WOOD * 0.85, layers), 0.03)


@cache
def floorboards() -> Pattern:
    joint, board = courses(2, 16, 0.31, FINE)
    figure = _figure() + dice(37).normal(0, 0.2, 32).astype(np.float32)[board]
    wood = blend(blend(np.ones(3, np.float32), LATE_WOOD, figure), GRIME, ramp(joint, 1.6, 0.3))
    return pattern(wood[::2, ::2], 1.8)
