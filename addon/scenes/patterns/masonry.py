"""Patterns of walls, floors and the ground."""

from functools import cache

import numpy as np

from .drawing import (
    SIZE,
    Pattern,
    blend,
    courses,
    dice,
    each_its_own,
    embossed,
    noise,
    pattern,
    pebbles,
    ramp,
    rgb,
    scratches,
)

CLAYS = {
    "red": ("#66504A", "#835A4C", "#916756", "#8A6250", "#9F7D68"),
    "buff": ("#A3937C", "#B5A488", "#BDAF94", "#B8A68A", "#C4B9A2"),
    "painted": ("#D0CFCB", "#DAD9D5", "#E0DFDB"),
}


@cache
def brickwork(clay: str) -> Pattern:
    joint, number = courses(8, 24, 0.5)
    fine = noise(1, 4)
    brick = ramp(joint + 0.35 * noise(2, 10, 3), 1.0, 2.0)
    face = each_its_own(3, number, *CLAYS[clay]) * (1 + 0.035 * fine + 0.03 * noise(4, 30, 3, 3))[..., None]
    mortar = rgb("#C4C3BF" if clay == "painted" else "#A9A295") * (1 + 0.04 * fine)[..., None]
    return pattern(blend(mortar, face, brick) * (1 + 0.16 * embossed(brick) + 0.02 * noise(5, 300))[..., None], 1.8)


@cache
def blockwork() -> Pattern:
    joint, number = courses(4, 8, 0.5)
    block = ramp(joint + 0.3 * noise(2, 10, 3), 0.8, 2.4)
    own = dice(6).normal(0, 0.012, 32)[number]
    return pattern(0.86 + block * (0.07 + own) + 0.14 * embossed(block) + 0.016 * noise(1, 4), 1.8)


@cache
def roughcast(metres: float) -> Pattern:
    """A rendered wall: trowel marks, sand, and faint runs of dirt."""
    relief = noise(7, 9, 2.5) * (0.6 + 0.4 * ramp(noise(5, 300), -1, 1)) + 2.2 * ramp(noise(8, 70, 6, 2), 0.2, 0.5)
    runs = ramp(noise(9, 30, 2, 0.08) + noise(5, 300), 0.5, 3.5)
    return pattern(0.92 + 0.022 * embossed(relief) + 0.018 * noise(5, 300) - 0.09 * runs, metres)


@cache
def cast_stone() -> Pattern:
    """The face of a paver, with clouds, pores, stains and scuffs."""
    stains = ramp(noise(10, 120, 3), 1.0, 2.6)
    pores = ramp(noise(11, 2, 2), 2.3, 3.2)
    marks = 0.1 * stains + 0.18 * pores + 0.07 * scratches(12, 160, 160)
    return pattern(0.93 + 0.035 * noise(5, 300) + 0.045 * noise(1, 4) - marks, 0.7)


@cache
def fired_clay() -> Pattern:
    """The face of one brick: sand, creases and pits."""
    relief = 0.5 * noise(1, 4) - 3 * ramp(noise(13, 14, 3, 3), 1.5, 2.4) - 3 * ramp(noise(11, 2, 2), 2.1, 3)
    return pattern(0.92 + 0.05 * noise(14, 160, 2, 1.6) + 0.05 * relief + 0.04 * embossed(relief), 0.55)


@cache
def terrazzo() -> Pattern:
    """Polished floor slabs with stone chips in them."""
    inside, chip = pebbles(15, 150)
    joint, slab = courses(2, 2)
    chips = dice(16).normal(0, 1, 150 * 150)[chip] ** 3 * ramp(inside, 0.1, 0.3)
    value = 0.9 + np.array((0, -0.03, 0.012, -0.015))[slab] + (0.018 * chips).clip(-0.3, 0.08)
    return pattern(value * (0.66 + 0.34 * ramp(joint, 0.4, 1.4)) - 0.06 * scratches(12, 160, 160), 1.2)


@cache
def floor_tiles(metres: float) -> Pattern:
    """Four by four tiles or flags, with dirt in the joints."""
    joint, tile = courses(4, 4)
    value = 0.9 + dice(17).normal(0, 0.022, 16)[tile] + 0.016 * noise(5, 300) + 0.016 * noise(1, 4)
    dirt = 0.06 * ramp(joint + 3 * noise(2, 10, 3), 7, 0) + 0.07 * ramp(noise(10, 120, 3), 1.0, 2.6)
    return pattern((value - dirt) * (0.6 + 0.4 * ramp(joint, 0.5, 1.6)), metres)


@cache
def combed_adhesive() -> Pattern:
    """The ridges that a notched trowel leaves, in sweeps."""
    down = np.arange(SIZE)[:, None]
    sweep = np.digitize(noise(18, 400, 150, 2.5), (-0.7, 0, 0.7))
    bend = np.choose(sweep, [noise(19 + each, 500, 420) for each in range(4)])
    ridges = np.sin((down + 13 * bend) * 2 * np.pi / 8) * ramp(noise(10, 120, 3), 2.0, 0.9)
    return pattern(0.87 + 0.05 * ridges + 0.05 * embossed(ridges) + 0.015 * noise(1, 4) + 0.012 * bend, 0.7)


@cache
def gravel(metres: float) -> Pattern:
    inside, number = pebbles(23, 56)
    dome = ramp(inside, -0.05, 0.45)
    stones = each_its_own(24, number, "#8E8B86", "#C9C2B4", "#DDD8CC", "#CDBFA6", "#EAE7E0")
    return pattern(stones * (0.5 + 0.52 * dome + 0.22 * embossed(dome) + 0.02 * noise(1, 4))[..., None], metres)


@cache
def sand() -> Pattern:
    """A screeded bed, damp in places."""
    relief = 0.7 * noise(25, 30, 6, 4) + 2.2 * noise(26, 40, 9)
    grit = 0.04 * noise(27, 1) - 0.2 * ramp(noise(11, 2, 2), 2.5, 3.2)
    return pattern(0.89 + 0.04 * embossed(relief) + grit - 0.07 * ramp(noise(10, 120, 3), 0, 2), 0.9)


@cache
def turf() -> Pattern:
    soil = blend(rgb("#3A4426"), rgb("#5E5A3C"), ramp(noise(10, 120, 3), 0, 2))
    green = blend(soil, rgb("#66793E"), (1.6 * scratches(28, 14000, 22)).clip(0, 1))
    return pattern(blend(green, rgb("#A3A56A"), scratches(29, 3500, 18)), 0.7)


@cache
def roofing() -> Pattern:
    """Rolls of roofing felt, with lapped seams and the rims of dried puddles."""
    joint, roll = courses(1, 6, 0.37)
    pools = noise(18, 400, 30, 1.5) + 0.15 * noise(2, 10, 3)
    dirt = 0.07 * ramp(pools, 0.6, 0.9) + 0.07 * ramp(np.abs(pools - 0.7), 0.12, 0) + 0.06 * ramp(joint, 7, 0)
    value = 0.92 + dice(17).normal(0, 0.02, 6)[roll] + 0.016 * noise(1, 4) - dirt
    return pattern(value * (0.72 + 0.28 * ramp(joint, 0.4, 1.3)), 6)
