"""Lay the natural finishes' patterns on a band's shaded pixels, and their stains, which are soft, on the grid."""

import numpy as np

from ....compiled import formula, kernel
from ....geometry.arrays import Floats
from ....scenes.look.noise import SIZE
from ...formulas import F, Triple, Value, choose, clamp, larger, mix, smaller, whole
from ...visibility.screen import SAMPLES, first_pixel
from ...workspace import work_array
from ..faces import on_plane, three_of
from ..grid import SHADE_WEIGHT, SUN_WEIGHT, TRIANGLE, Grid
from ..light import GAMMA
from ..segments import Band
from ..shading import LANES, WIDEST, Shaded, lender_of
from .surfaces import (
    CONTRAST,
    DENSITY,
    FIRST,
    FIRST_STAIN,
    LEVELS,
    STAIN_LEVEL,
    STAIN_SCALE,
    STAINS,
    WARMTH,
    Surfaces,
    U,
    V,
    W,
)

_FLOATS = "x", "u", "v", "w", "density", "contrast", "warmth"
ROW = np.dtype([(name, F if name in _FLOATS else np.int32, WIDEST + 1104) for name in (*_FLOATS, "quad")])


def lay_patterns(band: Band, shaded: Shaded, surfaces: Surfaces, *, compiled: bool) -> None:
    """Change the colour of each pixel, and of each outer sample as that of the pixel that lent it its light."""
    if compiled:
        _lay_each(band, shaded, surfaces, work_array("pattern row", (1,), ROW))
        return
    segments, outer = band.segments, slice(band.inner, None)
    x, y = np.arange(band.width, dtype=F) + F(0.5), np.arange(band.top, band.bottom, dtype=F)[:, None] + F(0.5)
    (table, quads), triangle = surfaces, shaded.triangle.reshape(-1, band.width)
    u, v, w = _planes_at(table, triangle, x, y)
    quad, across, down = _place_in_tile(u, v, w, table[triangle, DENSITY], np.int32(table[triangle, FIRST]))
    change = (_grey(quads[quad], across, down) * table[triangle, CONTRAST]).ravel()
    warmth = table[shaded.triangle, WARMTH]
    shaded.color[:] = _patterned(shaded.color, change, warmth)
    lender = lender_of(shaded.triangle, segments.pixel[outer], segments.x[outer], segments.triangle[outer], band.width)
    segments.color[outer] = _patterned(segments.color[outer], change[lender], warmth[lender])


def lay_stains(grid: Grid, surfaces: Surfaces, *, compiled: bool) -> None:
    """Multiply the weights of each cell by its stain."""
    if compiled:
        _stain_each(grid, surfaces)
        return
    x, y = (np.arange(count, dtype=F) * F(grid.step) for count in (grid.columns, grid.rows))
    grid.inner[SUN_WEIGHT : SHADE_WEIGHT + 1] *= _stain(surfaces, whole(grid.inner[TRIANGLE]), x, y[:, None])


@kernel
def _lay_each(band: Band, shaded: Shaded, surfaces: Surfaces, row: Value) -> None:
    top, bottom, width, runs, segments, sample = band
    own, (table, quads), index, run = row[0], surfaces, np.uint64, 0
    for x in range(width + LANES):
        own.x[x] = x + 0.5
    for y in range(top, bottom):
        end, middle, line = 0, F(y + 0.5), shaded.color[(y - top) * width :]
        while end < width * SAMPLES:
            start, end = first_pixel(np.uint32(end)), runs.start[index(run + 1)] - y * width * SAMPLES
            triangle, last = runs.triangle[index(run)], first_pixel(np.uint32(end))
            run += 1
            u, v, w = three_of(table, triangle, U), three_of(table, triangle, V), three_of(table, triangle, W)
            density, first = table[triangle, DENSITY], np.int32(table[triangle, FIRST])
            strengths = table[triangle, CONTRAST], table[triangle, WARMTH]
            # A whole number of eights leaves none to finish one by one. The next run overwrites the excess.
            for offset in range(last - start + LANES - 1 & -LANES):
                at = index(start + offset)
                own.u[at], own.v[at] = on_plane(u, own.x[at], middle), on_plane(v, own.x[at], middle)
                own.w[at], own.density[at], own.quad[at] = on_plane(w, own.x[at], middle), density, first
                own.contrast[at], own.warmth[at] = strengths
        for x in range(width):
            own.quad[x], own.u[x], own.v[x] = _place_in_tile(own.u[x], own.v[x], own.w[x], own.density[x], own.quad[x])
        for x in range(width):
            own.quad[x] = quads[np.uint32(own.quad[x])]
        for x in range(width):
            own.contrast[x] *= _grey(own.quad[x], own.u[x], own.v[x])
            line[x] = _patterned(line[x], own.contrast[x], own.warmth[x])
        while sample < len(segments.pixel) and segments.pixel[index(sample)] < (y - top + 1) * width:
            each, sample = index(sample), sample + 1
            lender = lender_of(shaded.triangle, segments.pixel[each], segments.x[each], segments.triangle[each], width)
            at = index(lender - (y - top) * width)
            segments.color[each] = _patterned(segments.color[each], own.contrast[at], own.warmth[at])


@kernel
def _stain_each(grid: Grid, surfaces: Surfaces) -> None:
    cells = grid.cells
    for y in range(grid.rows):
        for x in range(grid.columns):
            row, column = np.uint64(grid.margin + y), np.uint64(grid.margin + x)
            factor = _stain(surfaces, whole(cells[TRIANGLE, row, column]), F(x * grid.step), F(y * grid.step))
            cells[SUN_WEIGHT, row, column] *= factor
            cells[SHADE_WEIGHT, row, column] *= factor


@formula
def _stain(surfaces: Surfaces, triangle: Value, x: Value, y: Value) -> Value:
    u, v, w = _planes_at(surfaces.table, triangle, x, y)
    scale = F(STAIN_SCALE) / (w + F(1e-30))
    quad, across, down = _place(u * scale, v * scale, F(1 / 2**STAIN_LEVEL), np.int32(FIRST_STAIN))
    return F(1) + surfaces.table[triangle, STAINS] * _grey(surfaces.quads[np.uint32(quad)], across, down)


@formula
def _planes_at(table: Floats, triangle: Value, x: Value, y: Value) -> Triple:
    u, v, w = three_of(table, triangle, U), three_of(table, triangle, V), three_of(table, triangle, W)
    return on_plane(u, x, y), on_plane(v, x, y), on_plane(w, x, y)


@formula
def _place_in_tile(u: Value, v: Value, w: Value, density: Value, first: Value) -> Triple:
    """Return a point's place in the copy of its tile whose texels are about a pixel wide."""
    scale = F(1) / (w + F(1e-30))
    density = np.abs(density * scale)
    shrink = choose(density > F(14), F(1 / 16), F(1))
    shrink = shrink * choose(density * shrink > F(3.5), F(1 / 4), F(1))
    shrink = larger(shrink * choose(density * shrink > F(1.75), F(1 / 2), F(1)), F(2 / 2**LEVELS))
    return _place(u * scale, v * scale, shrink, first)


@formula
def _place(u: Value, v: Value, shrink: Value, first: Value) -> Triple:
    """Return the index of a point's quad, and how far the point is across and down it."""
    u, v = clamp(u * shrink - F(0.5), F(-1e9), F(1e9)), clamp(v * shrink - F(0.5), F(-1e9), F(1e9))
    size = np.int32(shrink * F(SIZE))
    column, row, last = np.floor(u), np.floor(v), np.int32(size - 1)
    texel = np.int32(np.int32(np.int32(row) & last) * size) + np.int32(np.int32(column) & last)
    return np.int32(first + np.int32(2 * SIZE * np.int32(SIZE - size)) + texel), u - column, v - row


@formula
def _grey(quad: Value, across: Value, down: Value) -> Value:
    """Interpolate a quad, from -1 to 1, and divide by GAMMA, as a change of light shows in sRGB."""
    upper = mix(F(np.int32(quad & 255)), F(np.int32(quad >> 8 & 255)), across)
    lower = mix(F(np.int32(quad >> 16 & 255)), F(np.int32(quad >> 24 & 255)), across)
    return mix(upper, lower, down) * F(2 / 255 / GAMMA) - F(1 / GAMMA)


@formula
def _patterned(color: Value, change: Value, warmth: Value) -> Value:
    factor, warmth = F(1) + change, change * warmth
    red, green = _scaled(color, factor - warmth), _scaled(np.int32(color >> 8), factor)
    return np.int32(red | green << 8 | _scaled(np.int32(color >> 16), factor + warmth) << 16)


@formula
def _scaled(color: Value, factor: Value) -> Value:
    return np.int32(smaller(F(np.int32(color & 255)) * factor + F(0.5), F(255)))
