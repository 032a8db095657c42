"""Shade each pixel of a band: mix its segment's two colours by the light that reaches it, and lay on the grain."""

from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints, fill_runs
from ..formulas import F, Value, choose, larger, smaller
from ..visibility.screen import SAMPLES, first_pixel
from ..workspace import work_array
from .faces import DEPTH, GRAIN, GRAIN_U, GRAIN_V, OBJECT, Faces, on_plane, three_of
from .grid import POINT, SHADE_WEIGHT, SUN_WEIGHT, Grid
from .light import Light, scale_and_depth
from .paint import grain_factor, grain_place, grain_quads, grain_strength
from .segments import Band

# In cells: how far in depth a cell may be from a pixel, and still lend it its light.
TOLERANCE = 4.0
LAYERS = (POINT + 2, SUN_WEIGHT, SHADE_WEIGHT)

# The kernel takes a row through loops that are simple enough to run on eight pixels at once. It keeps each quantity
# at a fixed offset in one record, by which the compiler knows that they do not overlap.
WIDEST, LANES = 16_384, 8
_FLOATS = "x", "across", "value", "u", "v", "grain", "sun", "shade"
_INTS = "triangle", "id", "quad", "color", "shadowed"
_SIZE = WIDEST + 1104
ROW = np.dtype(
    [(name, F if name in _FLOATS else np.int32, _SIZE) for name in _FLOATS + _INTS] + [("wide", F, (6, _SIZE))]
)


class Shaded(NamedTuple):
    """What each pixel's centre shows, for a band: its screen triangle, its object's id, and its packed colour."""

    triangle: Ints
    id: Ints
    color: Ints


def shade(band: Band, faces: Faces, grid: Grid, light: Light, *, compiled: bool) -> Shaded:
    """Shade the pixels, and give each outer sample its final colour."""
    size, segments = (band.bottom - band.top) * band.width, band.segments
    if compiled:
        shaded = Shaded(*work_array("shaded", (3, size), np.int32))
        _shade_each(band, faces, grid, light, grain_quads(), work_array("row", (1,), ROW), shaded)
        return shaded
    outer = slice(band.inner, None)
    segment: Ints = fill_runs(segments.pixel[: band.inner], np.arange(band.inner), size).reshape(-1, band.width)
    triangle, numbers = segments.triangle.astype(np.intp)[segment], faces.numbers
    x, y = np.arange(band.width, dtype=F) + F(0.5), np.arange(band.top, band.bottom, dtype=F)[:, None] + F(0.5)
    scale, depth = scale_and_depth(light, on_plane(three_of(numbers, triangle, DEPTH), x, y))
    cell_row, down = np.divmod(np.arange(band.top, band.bottom), grid.step)
    cells = grid.cells[LAYERS, grid.margin + cell_row[0] : grid.margin + cell_row[-1] + 2]
    wide = cells.take(grid.margin + np.arange(band.width + grid.step) // grid.step, axis=2)
    rows = (wide.take(cell_row - cell_row[0] + below, axis=1) for below in (0, 1))
    around = tuple(each[..., shift : shift + band.width] for each in rows for shift in (0, grid.step))
    across, cell_size = F(np.arange(band.width) % grid.step / grid.step), scale * light.ray_x[0] * F(grid.step)
    weights = _weights(around, across, F(down / grid.step)[:, None], depth, cell_size)
    sun, in_shade = (each.ravel() for each in weights)

    triangle, segment = triangle.ravel(), segment.ravel()
    grainy = np.flatnonzero((numbers[segments.triangle, GRAIN] > 0)[segment])
    own, scale = triangle[grainy], scale.ravel()[grainy]
    x, y = np.tile(x, len(y))[grainy], np.repeat(y, band.width)[grainy]
    index, across, down = grain_place(
        *(on_plane(three_of(numbers, own, each), x, y) * scale for each in (GRAIN_U, GRAIN_V))
    )
    strength = grain_strength((numbers[own, GRAIN], numbers[own, GRAIN + 1]), scale)
    factor = grain_factor(grain_quads()[index], across, down, strength)
    sun[grainy] *= factor
    in_shade[grainy] *= factor

    color = _mixed(segments.color[segment], segments.shadowed[segment], sun, in_shade)
    color[triangle < 0] = light.background
    lender = lender_of(triangle, segments.pixel[outer], segments.x[outer], segments.triangle[outer], band.width)
    own = _mixed(segments.color[outer], segments.shadowed[outer], sun[lender], in_shade[lender])
    segments.color[outer] = np.where(segments.triangle[outer] < 0, light.background, own)
    return Shaded(triangle, faces.words[triangle, OBJECT], color)


@kernel
def _shade_each(band: Band, faces: Faces, grid: Grid, light: Light, quads: Ints, row: Value, shaded: Shaded) -> None:
    top, bottom, width, runs, segments, inner = band
    own, index, step = row[0], np.uint64, grid.step
    wide, run, segment, sample = own.wide, 0, 0, inner
    for x in range(width + LANES):
        own.x[x], own.across[x] = x + 0.5, x % step / step
    _widen(grid, top // step, wide)
    for y in range(top, bottom):
        if y == top or y % step == 0:
            _widen(grid, y // step + 1, wide)
        first, end, middle = (y - top) * width, 0, F(y + 0.5)
        grain_start, grain_end = width, 0
        while end < width * SAMPLES:
            start, end = first_pixel(np.uint32(end)), runs.start[index(run + 1)] - y * width * SAMPLES
            triangle, last = runs.triangle[index(run)], first_pixel(np.uint32(end))
            run += 1
            depth, object_id = three_of(faces.numbers, triangle, DEPTH), faces.words[triangle, OBJECT]
            u, v = three_of(faces.numbers, triangle, GRAIN_U), three_of(faces.numbers, triangle, GRAIN_V)
            strength = F(0)
            if faces.numbers[triangle, GRAIN] > 0:
                scale, _ = scale_and_depth(light, on_plane(depth, F(start + last) * F(0.5), middle))
                strength = grain_strength(three_of(faces.numbers, triangle, GRAIN), scale)
                grain_start, grain_end = smaller(grain_start, start), last
            # A whole number of eights leaves none to finish one by one. The next run overwrites the excess.
            for offset in range(last - start + LANES - 1 & -LANES):
                at = index(start + offset)
                own.value[at], own.u[at] = on_plane(depth, own.x[at], middle), on_plane(u, own.x[at], middle)
                own.v[at], own.grain[at] = on_plane(v, own.x[at], middle), strength
                own.triangle[at], own.id[at] = triangle, object_id
        while segment < inner and segments.pixel[index(segment)] < first + width:
            start, length = np.uint32(segments.pixel[index(segment)] - first), segments.length[index(segment)]
            color, shadowed = segments.color[index(segment)], segments.shadowed[index(segment)]
            for offset in range(length + LANES - 1 & -LANES):
                own.color[start + offset], own.shadowed[start + offset] = color, shadowed
            segment += 1

        down, cell_size = F(y % step / step), light.ray_x[0] * F(step)
        for x in range(width):
            scale, depth_here = scale_and_depth(light, own.value[x])
            around = (
                _cell(wide, 0, index(x)),
                _cell(wide, 0, index(x + step)),
                _cell(wide, 3, index(x)),
                _cell(wide, 3, index(x + step)),
            )
            own.sun[x], own.shade[x] = _weights(around, own.across[x], down, depth_here, scale * cell_size)
            own.value[x] = scale
        for offset in range(grain_end - grain_start):
            at = index(grain_start + offset)
            own.quad[at], own.u[at], own.v[at] = grain_place(own.u[at] * own.value[at], own.v[at] * own.value[at])
        for offset in range(grain_end - grain_start):
            at = index(grain_start + offset)
            own.quad[at] = quads[np.uint32(own.quad[at])]
        for offset in range(grain_end - grain_start):
            at = index(grain_start + offset)
            factor = grain_factor(own.quad[at], own.u[at], own.v[at], own.grain[at])
            own.sun[at], own.shade[at] = own.sun[at] * factor, own.shade[at] * factor
        for x in range(width):
            color = _mixed(own.color[x], own.shadowed[x], own.sun[x], own.shade[x])
            shaded.color[index(first + x)] = choose(own.triangle[x] < 0, light.background, color)
            shaded.triangle[index(first + x)], shaded.id[index(first + x)] = own.triangle[x], own.id[x]
        while sample < len(segments.pixel) and segments.pixel[index(sample)] < first + width:
            each, sample = index(sample), sample + 1
            triangle = segments.triangle[each]
            at = index(lender_of(shaded.triangle, segments.pixel[each], segments.x[each], triangle, width) - first)
            color = _mixed(segments.color[each], segments.shadowed[each], own.sun[at], own.shade[at])
            segments.color[each] = choose(triangle < 0, light.background, color)


@formula
def _widen(grid: Grid, row: int, wide: Floats) -> None:
    """Move the lower row of cells up, and put a row of the grid in its place, with each cell `step` pixels wide."""
    for layer in range(len(LAYERS)):
        for x in range(grid.columns * grid.step):
            wide[layer, x] = wide[layer + 3, x]
        source = grid.cells[LAYERS[layer], grid.margin + row]
        for offset in range(grid.step):
            for column in range(grid.columns):
                wide[layer + 3, np.uint64(column * grid.step + offset)] = source[np.uint64(grid.margin + column)]


@formula
def _cell(wide: Floats, first: Value, x: Value) -> tuple[Value, Value, Value]:
    return wide[first, x], wide[first + 1, x], wide[first + 2, x]


@formula
def _weights(around: tuple[Value, ...], across: Value, down: Value, depth: Value, size: Value) -> tuple[Value, Value]:
    """Interpolate the two weights from the four cells round a pixel, leaving out those at another depth."""
    limit, least = size * F(TOLERANCE), size * F(1e-4)
    left, right, up, below = F(1.01) - across, across + F(0.01), F(1.01) - down, down + F(0.01)
    a, b, c, d = around
    first = left * up * larger(limit - np.abs(a[0] - depth), least)
    second = right * up * larger(limit - np.abs(b[0] - depth), least)
    third = left * below * larger(limit - np.abs(c[0] - depth), least)
    fourth = right * below * larger(limit - np.abs(d[0] - depth), least)
    scale = F(1) / (first + second + third + fourth)
    sun = first * a[1] + second * b[1] + third * c[1] + fourth * d[1]
    return sun * scale, (first * a[2] + second * b[2] + third * c[2] + fourth * d[2]) * scale


@formula
def _mixed(sunlit: Value, shadowed: Value, sun: Value, shade: Value) -> Value:
    """Return the sum of two packed pixels, each times its weight."""
    red = _byte(sunlit, shadowed, sun, shade)
    green = _byte(np.int32(sunlit >> 8), np.int32(shadowed >> 8), sun, shade)
    blue = _byte(np.int32(sunlit >> 16), np.int32(shadowed >> 16), sun, shade)
    return np.int32(red | green << 8 | blue << 16)


@formula
def _byte(sunlit: Value, shadowed: Value, sun: Value, shade: Value) -> Value:
    return np.int32(smaller(F(np.int32(sunlit & 255)) * sun + F(np.int32(shadowed & 255)) * shade + F(0.5), F(255)))


@formula
def lender_of(triangles: Ints, pixel: Value, x: Value, triangle: Value, width: int) -> Value:
    """Return the pixel whose light an outer sample takes: the next one, if that shows its triangle, or else its own."""
    beside = pixel + choose(x - np.floor(x) > 0.5, 1, -1) * ((x > 0.5) & (x < width - 0.5))
    return choose(triangles[beside] == triangle, beside, np.int64(pixel))
