"""Ambient occlusion on the grid, and the blur that takes the noise out of it and out of the shadows."""

import math
from functools import cache

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints
from ..formulas import F, Value, choose, dot, larger, minus
from .faces import on_plane
from .grid import CELL_SIZE, NORMAL, OPENNESS, POINT, SHADE_WEIGHT, SUN_WEIGHT, SUNLIGHT, Grid, vector_at
from .light import Light

# Each cell looks at this many others. Odd and even rows look at different ones, which the blur then mixes.
TAPS = 12
# What rises less than this above a surface, as a sine, does not occlude it: a curved surface's own facets do that.
LEAST_RISE = 0.12
# Nor does a ridge lower than this many cells, which the grid would sample as a row of blots.
LEAST_HEIGHT = 0.3
STRENGTH = 7.0
# The share of the sky's light that even the deepest corner gets, from the surfaces round it.
BOUNCE = 0.08
# In cells: how far off a cell's plane a neighbour may lie and still be blurred with it.
BLUR_TOLERANCE = 4.0
# What `SUNLIGHT` holds for a face that is turned away from the key light, and so says nothing about shadows.
TURNED_AWAY = -1.0
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def occlude(grid: Grid, light: Light, *, compiled: bool) -> None:
    """Fill in the grid's openness, and then from that and its sunlight its weights."""
    cells, margin, taps = grid.cells, grid.margin, _taps(grid.margin)
    if compiled:
        _occlude_each(grid, light, taps, np.empty((2, grid.columns), F))
        return
    columns = slice(margin, margin + grid.columns)

    def shifted(first: int, step: int, down: int, across: int) -> tuple[slice, slice]:
        return slice(margin + first + down, margin + grid.rows + down, step), _moved(columns, across)

    for parity in range(2):
        own = shifted(parity, 2, 0, 0)
        total = sum(_occlusion(cells, *own, *shifted(parity, 2, *tap), margin) for tap in taps[parity].tolist())
        cells[OPENNESS][own] = _openness(total)
    rows, across = (tuple(shifted(0, 1, step, step)[axis] for step in (-1, 0, 1)) for axis in (0, 1))
    x, y = (np.arange(count, dtype=F) * F(grid.step) for count in (grid.columns, grid.rows))
    weights = _weights(cells, rows, across, on_plane(light.exposure, x, y[:, None]))
    cells[SUN_WEIGHT, rows[1], columns], cells[SHADE_WEIGHT, rows[1], columns] = weights


def _moved(columns: slice, across: int) -> slice:
    return slice(columns.start + across, columns.stop + across)


@cache
def _taps(reach: int) -> Ints:
    """Return (2, TAPS, down and across) offsets on a spiral that is densest in the middle."""
    index = np.arange(2 * TAPS)
    radius, angle = 1 + (reach - 1) * (index / (2 * TAPS - 1)) ** 2, index * GOLDEN_ANGLE
    offsets = np.rint(radius * np.array([np.sin(angle), np.cos(angle)])).astype(np.int64)
    # Dealt out two at a time, so that each half goes all the way round.
    return np.ascontiguousarray(offsets.T.reshape(-1, 2, 2, 2).swapaxes(0, 1).reshape(2, TAPS, 2))


@kernel
def _occlude_each(grid: Grid, light: Light, taps: Ints, sums: Floats) -> None:
    cells, margin, index = grid.cells, grid.margin, np.uint64
    for row in range(margin, margin + grid.rows):
        for x in range(grid.columns):
            sums[0, x] = 0
        for tap in range(TAPS):
            down, across = taps[(row - margin) & 1, tap, 0], taps[(row - margin) & 1, tap, 1]
            for x in range(grid.columns):
                column = margin + x
                sums[0, x] += _occlusion(
                    cells, index(row), index(column), index(row + down), index(column + across), margin
                )
        for x in range(grid.columns):
            cells[OPENNESS, index(row), index(margin + x)] = _openness(sums[0, x])
    for row in range(margin, margin + grid.rows):
        rows, y = (index(row - 1), index(row), index(row + 1)), F((row - margin) * grid.step)
        for x in range(grid.columns):
            columns = index(margin + x - 1), index(margin + x), index(margin + x + 1)
            exposure = on_plane(light.exposure, F(np.int32(x)) * F(grid.step), y)
            sums[0, x], sums[1, x] = _weights(cells, rows, columns, exposure)
        for x in range(grid.columns):
            cells[SUN_WEIGHT, rows[1], index(margin + x)] = sums[0, x]
            cells[SHADE_WEIGHT, rows[1], index(margin + x)] = sums[1, x]


@formula
def _occlusion(cells: Floats, row: Value, column: Value, other_row: Value, other_column: Value, reach: int) -> Value:
    """Return how much one cell hides of another's sky: more the higher it rises, and less the farther it is."""
    offset = minus(vector_at(cells, POINT, other_row, other_column), vector_at(cells, POINT, row, column))
    limit = cells[CELL_SIZE, row, column] * F(1.5 * reach)
    distance = np.sqrt(dot(offset, offset)) + F(1e-12)
    rise = (
        dot(offset, vector_at(cells, NORMAL, row, column))
        - F(LEAST_RISE) * distance
        - limit * F(LEAST_HEIGHT / (1.5 * reach))
    )
    return larger(rise, F(0)) * larger(limit - distance, F(0)) / (distance * limit)


@formula
def _openness(total: Value) -> Value:
    hidden = total * F(STRENGTH / TAPS)
    return F(1) / (F(1) + hidden + hidden * hidden)


@formula
def _weights(cells: Floats, rows: Value, columns: Value, exposure: Value) -> tuple[Value, Value]:
    """Blur the middle one of 3×3 cells with those on its plane, and return its weights for sun and for shade."""
    point, normal = vector_at(cells, POINT, rows[1], columns[1]), vector_at(cells, NORMAL, rows[1], columns[1])
    plane = normal, dot(point, normal), cells[CELL_SIZE, rows[1], columns[1]] * F(BLUR_TOLERANCE)
    sums = _tent(
        _row_sums(cells, rows[0], columns, plane),
        _row_sums(cells, rows[1], columns, plane),
        _row_sums(cells, rows[2], columns, plane),
    )
    openness, sunlight = sums[1] / (sums[0] + F(1e-20)), sums[3] / (sums[2] + F(1e-20))
    # Pixels are sRGB, in which a loss of light looks smaller. The key light makes up for some of a hidden sky.
    in_shade = np.sqrt(F(BOUNCE) + F(1 - BOUNCE) * openness)
    sunlight = sunlight * (F(1.2) - F(0.2) * sunlight)
    return exposure * sunlight * (F(0.4) + F(0.6) * in_shade), exposure * (F(1) - sunlight) * in_shade


@formula
def _row_sums(cells: Floats, row: Value, columns: Value, plane: Value) -> tuple[Value, Value, Value, Value]:
    return _tent(
        _terms(cells, row, columns[0], plane),
        _terms(cells, row, columns[1], plane),
        _terms(cells, row, columns[2], plane),
    )


@formula
def _terms(cells: Floats, row: Value, column: Value, plane: Value) -> tuple[Value, Value, Value, Value]:
    """Return a neighbour's weight and weighted value: for openness, then for sunlight."""
    normal, level, tolerance = plane
    weight = larger(tolerance - np.abs(dot(vector_at(cells, POINT, row, column), normal) - level), F(0))
    sunlight = cells[SUNLIGHT, row, column]
    sun_weight = choose(sunlight < F(0), F(0), weight)
    return weight, weight * cells[OPENNESS, row, column], sun_weight, sun_weight * sunlight


@formula
def _tent(a: Value, b: Value, c: Value) -> tuple[Value, Value, Value, Value]:
    return a[0] + b[0] + b[0] + c[0], a[1] + b[1] + b[1] + c[1], a[2] + b[2] + b[2] + c[2], a[3] + b[3] + b[3] + c[3]
