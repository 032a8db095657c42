"""The key light's shadows on the grid: sharp where an object stands, and softer the farther they fall."""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats
from ..formulas import F, Triple, Value, choose, clamp, dot, larger, smaller, whole
from ..visibility.view import View
from .grid import CELL_SIZE, NORMAL, POINT, SUNLIGHT, Grid, vector_at
from .occlusion import GOLDEN_ANGLE, TURNED_AWAY
from .shadow_map import draw_shadow_map

# How many texels a cell reads to find what shades it, and then to find how much.
SEARCH_TAPS, FILTER_TAPS = 5, 8
# A shadow stops growing softer at this distance from its caster, as a share of the picture's mean side.
SOFTEST_AT = 0.2
# Penumbras are narrower than true ones, which keeps the shadow of a small object in sight, and its noise low.
NARROWING = 0.7
# How many texels a point is lifted off its surface, and how many of its least penumbras it must then lie behind another
# to be shaded. The shadow of a ridge lower than that would be thinner than a cell, and show as a row of blots.
LIFT, BIAS = 0.9, 1.2
STEEPEST = 5.0

# The kernel takes this many cells at a time, eight at once, with each quantity at a fixed offset in one record.
CHUNK = 256
_FLOATS = "x", "y", "z", "slope_x", "slope_y", "least", "radius", "level", "found", "blockers", "distance", "reached"
SCRATCH = np.dtype([(name, F, CHUNK) for name in _FLOATS] + [("texel", np.uint32, CHUNK)])


class Sunlight(NamedTuple):
    """What a cell needs to look itself up in the shadow map. Lengths are in texels."""

    # (4, 3): the map's x, y and nearness axes, and last their origin, in the camera's axes.
    frame: Floats
    texels_a_metre: Value
    # The radius of a penumbra for each unit of distance, and the largest radius.
    spread: Value
    widest: Value


def _spiral(taps: int) -> Floats:
    """Return points in the unit disc for each cell of a 2×2 block, as (2 rows, taps, x and y, 2 columns).

    Together they fill it evenly."""
    index = np.arange(4 * taps)
    points = np.sqrt((index + 0.5) / (4 * taps)) * np.array(
        [np.cos(index * GOLDEN_ANGLE), np.sin(index * GOLDEN_ANGLE)]
    )
    return np.ascontiguousarray(points.reshape(2, taps, 2, 2).transpose(2, 1, 0, 3), F)


FILTER = _spiral(FILTER_TAPS)
# The search is denser in the middle, and always reads the cell's own texel.
SEARCH = _spiral(SEARCH_TAPS) * np.linspace(0, 1, SEARCH_TAPS, dtype=F)[:, None, None] ** F(0.5)


def cast_shadows(view: View, grid: Grid) -> None:
    """Fill in the grid's sunlight."""
    drawn = draw_shadow_map(view, grid)
    if drawn is None:
        grid.inner[SUNLIGHT] = 0
        return
    nearness, frame, texels_a_metre, cell_size = drawn
    spread = math.tan(math.radians(min(view.scene.lighting.suns[0].softness, 90) / 2)) * NARROWING
    side = math.sqrt(grid.rows * grid.columns) * cell_size * texels_a_metre
    sun = Sunlight(frame.astype(F), F(texels_a_metre), F(spread), F(spread * SOFTEST_AT * side))
    taps = np.tile(np.concatenate([SEARCH, FILTER], axis=1), CHUNK // 2)
    if view.compiled:
        _shade_each(grid, nearness, nearness.ravel(), sun, taps, np.empty(1, SCRATCH))
        return
    row, column = np.divmod(np.arange(grid.rows * grid.columns), grid.columns)
    for first in range(0, len(row), 1 << 14):
        cell = row[first : first + (1 << 14)] + grid.margin, column[first : first + (1 << 14)] + grid.margin
        place, facing, least = _receiver(grid.cells, *cell, sun)
        pattern = (cell[0] & 1) * 2 + (cell[1] - grid.margin & 1)
        gaps = _gaps(nearness, place, SEARCH, pattern, larger(sun.widest, least))
        blockers = (gaps > 0).sum(axis=0, dtype=F)
        shaded = np.flatnonzero((blockers > 0) & facing)
        radius = _penumbra(sun, blockers, larger(gaps, F(0)).sum(axis=0), least)[shaded]
        gaps = _gaps(nearness, tuple(part[shaded] for part in place), FILTER, pattern[shaded], radius)
        sunlight = np.where(facing, F(1), F(TURNED_AWAY))
        sunlight[shaded] = _reached(gaps).mean(axis=0)
        grid.cells[SUNLIGHT][cell] = sunlight


def _gaps(nearness: Floats, place: tuple[Floats, ...], taps: Floats, pattern: Value, radius: Floats) -> Floats:
    """Return how far the map's surface is in front of each cell's own plane, at each tap: (taps, cells)."""
    across, down = taps.transpose(2, 1, 0, 3).reshape(2, -1, 4).take(pattern, axis=2) * radius
    texel, level = _tap(nearness.shape, place, across, down)
    return np.asarray(nearness.ravel()[texel] - level)


@kernel
def _shade_each(grid: Grid, nearness: Floats, flat: Floats, sun: Sunlight, taps: Floats, scratch: Value) -> None:
    own = scratch[0]
    for row in range(np.uint32(grid.margin), np.uint32(grid.margin + grid.rows)):
        for first in range(grid.margin, grid.margin + grid.columns, CHUNK):
            count = smaller(CHUNK, grid.margin + grid.columns - first)
            for each in range(count):
                place, facing, own.least[each] = _receiver(grid.cells, row, np.uint64(first + each), sun)
                own.x[each], own.y[each], own.z[each], own.slope_x[each], own.slope_y[each] = place
                own.radius[each], own.blockers[each], own.distance[each] = larger(sun.widest, own.least[each]), 0, 0
                own.reached[each] = choose(facing, F(0), F(TURNED_AWAY * 2 * FILTER_TAPS))
            for tap in range(SEARCH_TAPS + FILTER_TAPS):
                for each in range(count if tap == SEARCH_TAPS else 0):
                    own.radius[each] = _penumbra(sun, own.blockers[each], own.distance[each], own.least[each])
                for each in range(count):
                    place = own.x[each], own.y[each], own.z[each], own.slope_x[each], own.slope_y[each]
                    across, down = taps[row & 1, tap, 0, each], taps[row & 1, tap, 1, each]
                    radius = own.radius[each]
                    own.texel[each], own.level[each] = _tap(nearness.shape, place, across * radius, down * radius)
                for each in range(count):
                    own.found[each] = flat[own.texel[each]]
                for each in range(count if tap < SEARCH_TAPS else 0):
                    gap = own.found[each] - own.level[each]
                    own.blockers[each] += choose(gap > F(0), F(1), F(0))
                    own.distance[each] += larger(gap, F(0))
                for each in range(0 if tap < SEARCH_TAPS else count):
                    gap = own.found[each] - own.level[each]
                    own.reached[each] += choose(own.blockers[each] > F(0), _reached(gap), F(1))
            for each in range(count):
                grid.cells[SUNLIGHT, row, np.uint64(first + each)] = own.reached[each] * F(1 / FILTER_TAPS)


@formula
def _receiver(cells: Floats, row: Value, column: Value, sun: Sunlight) -> tuple[tuple[Value, ...], Value, Value]:
    """Return a cell's place and slopes in the map, whether it faces the light, and its least penumbra."""
    point, normal = vector_at(cells, POINT, row, column), vector_at(cells, NORMAL, row, column)
    x, normal_x = _along(sun, 0, point, normal)
    y, normal_y = _along(sun, 1, point, normal)
    z, normal_z = _along(sun, 2, point, normal)
    steepness = F(-1) / larger(normal_z, F(1 / STEEPEST))
    least = larger(cells[CELL_SIZE, row, column] * sun.texels_a_metre * F(0.6), F(1))
    return (x, y, z + F(BIAS) * least, normal_x * steepness, normal_y * steepness), normal_z > F(0.02), least


@formula
def _along(sun: Sunlight, index: Value, point: Triple, normal: Triple) -> tuple[Value, Value]:
    axis = sun.frame[index, 0], sun.frame[index, 1], sun.frame[index, 2]
    turned = dot(axis, normal)
    return dot(axis, point) * sun.texels_a_metre + sun.frame[3, index] + F(LIFT) * turned, turned


@formula
def _tap(shape: tuple[int, ...], place: tuple[Value, ...], across: Value, down: Value) -> tuple[Value, Value]:
    """Return the texel at an offset from a cell, and the nearness of the cell's own plane there."""
    x, y, z, slope_x, slope_y = place
    column, row = whole(clamp(x + across, F(0), F(shape[1] - 1))), whole(clamp(y + down, F(0), F(shape[0] - 1)))
    return row * np.int32(shape[1]) + column, z + slope_x * across + slope_y * down


@formula
def _penumbra(sun: Sunlight, blockers: Value, distance: Value, least: Value) -> Value:
    return larger(smaller(distance / larger(blockers, F(1)) * sun.spread, sun.widest), least)


@formula
def _reached(gap: Value) -> Value:
    return clamp(F(1) - gap * F(2), F(0), F(1))
