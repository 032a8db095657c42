"""The grey tiles of the natural finishes, and how every engine lays one on.

A face takes the tile along the two axes of its mesh that it is most nearly parallel to. Each painter returns
values from about -1 (black) to 1 (white), with the grain along a row.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ...geometry.arrays import Pixels
from .noise import SIZE, above, cells, generator, noise, scratches, waves

Field: TypeAlias = Any

# In tiles, along U and V: how far the pattern moves for each metre of an item's location, and for a `shift` of 1.
PER_METRE = ((37.17, 23.71, 51.31), (19.37, 43.91, 29.53))
PER_SHIFT = (0.618, 0.383)
# The tile of the stains is this many times as large as the finish's own.
STAINS, STAIN_SIZE = "stains", 11 / 3
# The number of tiles after which a finish and its stains repeat together.
PERIOD = 11
# For each `along`: the mesh's axes, with that of the grain first.
AXES = ((0, 1, 2), (1, 0, 2), (2, 1, 0))


def _wood() -> Field:
    """Growth rings, cut at a slant so that they close into arches, with fibres, pores and a few knots."""
    rng, place = generator(1), np.arange(SIZE, dtype=np.float32)
    rings = place[:, None] * (44 / SIZE) + 2.6 * noise(1, 520, 190, 2, 5) + 0.1 * noise(2, 60, 9, 1.5, 9)
    knots = np.zeros((SIZE, SIZE), np.float32)
    for x, y, radius in rng.random_sample((3, 3)).tolist():
        across, down = ((place - each * SIZE + SIZE / 2) % SIZE - SIZE / 2 for each in (x, y))
        distance = ((across / 1.7) ** 2 + down[:, None] ** 2) / (5 + 6 * radius) ** 2
        rings += 3 / (1 + distance / 9) ** 2
        knots += 1 / (1 + distance * distance)
    year, season = np.divmod(rings, 1)
    late = np.minimum(season**2.5, (1 - season) * 7) * rng.uniform(0.35, 1, 44)[year.astype(np.intp) % 44]
    pores = above(noise(4, 4, 1.5, 0, 9), 1.2, 1.2)
    fibres = 0.085 * noise(3, 40, 1.5, 0.7, 30) + 0.11 * noise(5, 300, 30, 1.2, 7) + 0.03 * noise(6, 6, 1.5, 0, 2)
    return fibres - 0.6 * late - pores * (0.2 + 0.3 * late) - 0.7 * knots + 0.22 * scratches(1, 90, 160)


def _scuffs() -> Field:
    """Smudges, specks and scratches."""
    smudges = noise(7, 300, 3, 1.15)
    specks = above(noise(8, 9, 4, 0) + 0.35 * smudges, 3.1, 0.6)
    lines = 0.55 * scratches(2, 260, 190, 0.8) - 0.5 * scratches(3, 900, 45)
    return 0.08 * noise(9, 400, 20) - 0.2 * above(smudges, 0.3, 2) - 0.6 * specks + lines + 0.045 * noise(10, 5, 2, 0)


def _grime() -> Field:
    """Years of use: rubbed patches, ground-in dirt, dust, chips and a web of scratches."""
    dirt = noise(40, 260, 2, 1.1)
    chips, dust = above(noise(41, 14, 4, 0.8) + 0.4 * dirt, 2.9, 0.3), above(noise(42, 4, 2.5, 0) - 0.4 * dirt, 3, 0.6)
    lines = 0.75 * scratches(9, 700, 150, 1.4) + 0.5 * scratches(10, 2200, 30) - 0.6 * scratches(11, 500, 90, 1)
    return 0.07 * noise(43, 300, 4) - 0.3 * above(dirt, 0.2, 2.2) - 0.8 * chips + 0.8 * dust + lines


def _bench() -> Field:
    """Wood that has been worked on: cuts, dents, drips and dirt in the grain."""
    dirt = above(noise(44, 200, 3, 1.15, 3), 0.2, 2)
    dents, drips = above(noise(45, 12, 6, 0.3), 3, 0.5), above(noise(46, 30, 5, 1.2), 3, 0.15)
    cuts = 0.5 * scratches(12, 240, 120) - 0.9 * scratches(13, 260, 90, 0.1)
    checks = above(noise(47, 6, 2, 0, 60), 2.6, 0.6)
    return tile("wood") / 150 - 0.3 * dirt - 0.5 * dents + 0.6 * drips + cuts - 0.6 * checks


def _brushing() -> Field:
    return 0.2 * noise(11, 30, 1.5, 0.4, 70) + 0.1 * noise(12, 400, 30, 1.2, 3) + 0.5 * scratches(4, 120, 200)


def _spangle() -> Field:
    """The crystals of a zinc coat."""
    return 0.26 * cells(1, 44)[1] + 0.12 * noise(13, 300, 2)


def _render() -> Field:
    return 0.17 * noise(14, 12, 2.5, 0.6) + 0.1 * noise(15, 400, 12, 1.1)


def _clay() -> Field:
    """Scorched patches, lime, sand, pits, and the creases that a mould leaves."""
    pits, sand = above(noise(16, 12, 5, 0.3), 2.3, 0.5), above(noise(17, 5, 3, 0), 2.4, 0.5)
    creases = above(noise(18, 30, 5, 0.6, 5), 2, 0.8)
    mottling = 0.13 * noise(19, 350, 6, 1.2, 1.6) + 0.11 * noise(20, 10, 2, 0.4)
    mottling += 0.4 * above(noise(48, 90, 2, 1), 1.1, 1.2)
    return mottling - 0.65 * pits + 0.7 * sand - 0.4 * creases


def _card() -> Field:
    """Fibres, the ribs of the corrugation, scuffs and creases."""
    ribs = waves(76) * (0.07 + 0.03 * noise(21, 300, 90))
    fibres = 0.1 * noise(22, 8, 1.5, 0.3, 2) + 0.09 * noise(23, 400, 14, 1.1) - 0.6 * above(noise(24, 5, 3, 0), 3.1)
    return ribs + fibres + 0.7 * scratches(5, 50, 140) - 0.8 * scratches(6, 22, 260, jitter=0.12)


def _cement() -> Field:
    """A trowelled floor: clouds, patches with an edge, pits, scrapes and hairline cracks."""
    clouds = 0.1 * noise(25, 400, 2, 1.05) + 0.13 * above(noise(26, 260, 3, 1.35), 0.3, 0.35)
    spills = above(noise(27, 120, 4, 1.5), 2.1, 0.7)
    pits = above(noise(28, 7, 2.5, 0) + 2 * clouds, 2.6, 0.6)
    lines = (
        0.6 * scratches(7, 300, 130, 0.9) - 0.5 * scratches(14, 160, 70, 1.2) - 0.9 * scratches(8, 6, 600, jitter=0.45)
    )
    return clouds + 0.08 * noise(29, 4, 1.5, 0) - 0.3 * spills - 0.45 * pits + lines


def _aggregate() -> Field:
    grit = noise(30, 8, 2.5, 0.3)
    return 0.17 * grit + 0.08 * noise(31, 400, 10, 1.1) - 0.6 * above(noise(32, 10, 4, 0.2), 2.1, 0.6)


def _gravel() -> Field:
    """Stones of two sizes, trodden into dust."""
    (border, tone), (fine_border, fine_tone) = cells(2, 72), cells(3, 170)
    dust = noise(33, 300, 10, 1.2)
    fine = (above(fine_border, 0, 0.3) * (0.55 + 0.4 * fine_tone) - 0.45) * (1 - 0.7 * above(dust, 0, 1.3))
    stone = above(border, 0.12, 0.14) * (tone * 7 % 1 > 0.5 + 0.22 * dust)
    return fine * (1 - stone) + stone * (0.15 + 0.45 * tone) + 0.07 * noise(34, 5, 2, 0) + 0.04 * dust


def _weave() -> Field:
    threads = 0.12 * noise(35, 9, 4, 0, 12) + 0.12 * noise(36, 9, 4, 0, 12).T
    return 0.45 * waves(64) * waves(64).T + threads + 0.08 * noise(37, 300, 2, 0.8)


def _stains() -> Field:
    return 0.22 * noise(38, 400, 6, 1.4) - 0.45 * above(noise(39, 160, 3, 1.25), 0.9, 0.9)


PAINTERS: dict[str, Callable[[], Field]] = {
    painter.__name__[1:]: painter
    for painter in (
        *(_wood, _bench, _scuffs, _grime, _brushing, _spangle, _render, _clay),
        *(_card, _cement, _aggregate, _gravel, _weave, _stains),
    )
}


@cache
def tile(name: str) -> Pixels:
    """Return a (SIZE, SIZE) tile, with V running along the first axis. Its mean is grey, which keeps a colour true."""
    values = PAINTERS[name]()
    return np.asarray(np.rint(127.5 * (1 + values - values.mean(dtype=np.float64))).clip(0, 255), np.uint8)
