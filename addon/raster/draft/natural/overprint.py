"""Multiply a band's shaded pixels by their textures and vertex colours.

Natural scenery is textured from edge to edge. This is several times as fast as `paint`, which has each pixel lit by
itself, but a dark texture then dims a highlight too.
"""

from typing import NamedTuple

import numpy as np

from ....compiled import formula, kernel
from ....geometry.arrays import Floats, Ints, fill_runs
from ...film import OFFSET
from ...formulas import F, Triple, Value, choose, clamp, larger, smaller, whole
from ...textures import LEVELS, NO_TEXTURE, Atlas
from ...visibility.instances import Geometry
from ...visibility.screen import SAMPLES, Lens, Screen, first_pixel
from ...visibility.view import View
from ...workspace import work_array
from ..edges import blend_pixels
from ..faces import Looks, blend, on_plane, store, three_of
from ..paint import mapping_of
from ..segments import Band
from ..shading import LANES, WIDEST, Shaded

# The columns of the table of faces. Each of the first six is a plane over the screen, and is to be divided by W.
# LEVEL is the texture's first row in the atlas. SPREAD over the cube of W is the number of its texels in a pixel.
U, V, W, RED, GREEN, BLUE, LEVEL, SPREAD, COLORED, COLUMNS = 0, 3, 6, 9, 12, 15, 18, 19, 20, 21
# The least factor. It leaves a black surface its sheen, which is about 2 % of the light.
DARKEST = 0.18
_INTS = "a", "b", "c", "d", "across", "down"
ROW = np.dtype([("x", F, WIDEST + 1104), *((name, np.int32, WIDEST + 1104) for name in _INTS)])


class Overprint(NamedTuple):
    # A row for each screen triangle, and a last one for the sky.
    table: Floats
    atlas: Atlas


def overprint_of(view: View, looks: Looks, seen: Ints) -> Overprint:
    instances, table = view.instances, work_array("overprint", (len(view.screen.item) + 1, COLUMNS), F)
    table[-1, LEVEL:] = NO_TEXTURE, 0, 0
    scene = instances.geometry, view.matrices, view.lens, view.screen, looks, instances.atlas, table
    (_prepare_each if view.compiled else _prepare)(seen, *scene)
    return Overprint(table, instances.atlas)


def overprint(band: Band, shaded: Shaded, prints: Overprint, *, compiled: bool) -> None:
    """Change the colour of each pixel, and of each outer sample. One level of a texture serves a whole run."""
    if compiled:
        _print_each(band, shaded.color, prints, work_array("overprint row", (1,), ROW))
        return
    start = first_pixel(band.runs.start - band.runs.start[0])
    run = np.flatnonzero(np.diff(start) > 0)
    middle = fill_runs(start[run], 2 * (start[run] % band.width) + np.diff(start)[run], len(shaded.color)) / 2
    y, x = np.divmod(np.arange(len(shaded.color)), band.width)
    segments, outer = band.segments, slice(band.inner, None)
    for triangle, color, *places in (
        (shaded.triangle, shaded.color, x + 0.5, y + band.top + 0.5, middle),
        (segments.triangle[outer], segments.color[outer], segments.x[outer], segments.y[outer], segments.x[outer]),
    ):
        some = np.flatnonzero(prints.table[triangle, LEVEL] != NO_TEXTURE)
        color[some] = _textured(prints, triangle[some], color[some], *(F(each[some]) for each in places))
        some = np.flatnonzero(prints.table[triangle, COLORED])
        color[some] = _colored(
            _planes(prints.table, triangle[some]), color[some], *(F(each[some]) for each in places[:2])
        )


@kernel
def _prepare_each(
    seen: Ints,
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    screen: Screen,
    looks: Looks,
    atlas: Atlas,
    table: Floats,
) -> None:
    for triangle in seen:
        is_colored = looks.first_color[geometry.mesh_of[screen.item[triangle]]] >= 0
        if is_colored or looks.level[looks.material_of[screen.face[triangle]]] != NO_TEXTURE:
            _prepare(triangle, geometry, matrices, lens, screen, looks, atlas, table)
        else:
            table[triangle, LEVEL], table[triangle, COLORED] = NO_TEXTURE, 0


@formula
def _prepare(
    triangle: Value,
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    screen: Screen,
    looks: Looks,
    atlas: Atlas,
    table: Floats,
) -> None:
    mapping = mapping_of(triangle, geometry, matrices, lens, screen, looks, atlas)
    weights, uv, color = (mapping[0:3], mapping[3:6], mapping[6:9]), mapping[9], mapping[10]
    total = blend((1.0, 1.0, 1.0), weights)
    # The planes share any factor. This one keeps them within the range of float32.
    scale = 1 / (np.abs(total[0]) + np.abs(total[1]) + np.abs(total[2]) + 1e-300)
    store(table, triangle, W, total, scale)
    store(table, triangle, U, blend(_corners(looks.uvs, uv, 0), weights), scale)
    store(table, triangle, V, blend(_corners(looks.uvs, uv, 1), weights), -scale)
    for channel in range(3):
        store(table, triangle, RED + 3 * channel, blend(_corners(looks.colors, color, channel), weights), scale)
    table[triangle, LEVEL], table[triangle, SPREAD] = mapping[11], np.abs(mapping[12] * scale * scale * scale)
    least = smaller(
        smaller(_least(looks.colors, color), _least(looks.colors, color + 1)), _least(looks.colors, color + 2)
    )
    table[triangle, COLORED] = least < 1


@formula
def _corners(rows: Floats, first: Value, column: Value) -> Triple:
    return rows[first, column], rows[first + 1, column], rows[first + 2, column]


@formula
def _least(colors: Floats, row: Value) -> Value:
    """Return 1 for white, which a joined mesh has on all its parts without colours, and less for any other."""
    return 1 - np.abs(colors[row, 0] - 1) - np.abs(colors[row, 1] - 1) - np.abs(colors[row, 2] - 1)


@kernel
def _print_each(band: Band, colors: Ints, prints: Overprint, row: Value) -> None:
    top, bottom, width, runs, segments, inner = band
    own, table, texels, index, run = row[0], prints.table, prints.atlas.texels, np.uint64, 0
    for x in range(width + LANES):
        own.x[x] = x + 0.5
    for y in range(top, bottom):
        end, middle = 0, F(y + 0.5)
        while end < width * SAMPLES:
            start, end = first_pixel(np.uint32(end)), runs.start[index(run + 1)] - y * width * SAMPLES
            triangle, count = runs.triangle[index(run)], first_pixel(np.uint32(end)) - start
            run, first = run + 1, index((y - top) * width + start)
            if count > 0 and table[triangle, LEVEL] != NO_TEXTURE:
                level = _level(prints, triangle, F(2 * start + count) * F(0.5), middle)
                planes = three_of(table, triangle, U), three_of(table, triangle, V), three_of(table, triangle, W)
                # A whole number of eights leaves none to finish one by one.
                padded = count + LANES - 1 & -LANES
                for at in range(padded):
                    place = _place(planes, level, own.x[index(start + at)], middle)
                    own.a[at], own.b[at], own.c[at], own.d[at], own.across[at], own.down[at] = place
                for at in range(count):
                    own.a[at], own.b[at] = texels[np.uint32(own.a[at])], texels[np.uint32(own.b[at])]
                    own.c[at], own.d[at] = texels[np.uint32(own.c[at])], texels[np.uint32(own.d[at])]
                for at in range(padded):
                    own.a[at] = _between(own.a[at], own.b[at], own.c[at], own.d[at], own.across[at], own.down[at])
                for at in range(count):
                    colors[first + index(at)] = _times_texel(colors[first + index(at)], own.a[at])
            if table[triangle, COLORED]:
                tints = _planes(table, triangle)
                for at in range(count):
                    pixel = first + index(at)
                    colors[pixel] = _colored(tints, colors[pixel], own.x[index(start + at)], middle)
    for each in range(inner, len(segments.pixel)):
        triangle, across, down = segments.triangle[each], segments.x[each], segments.y[each]
        if table[triangle, LEVEL] != NO_TEXTURE:
            segments.color[each] = _textured(prints, triangle, segments.color[each], across, down, across)
        if table[triangle, COLORED]:
            segments.color[each] = _colored(_planes(table, triangle), segments.color[each], across, down)


@formula
def _textured(prints: Overprint, triangle: Value, color: Value, x: Value, y: Value, middle: Value) -> Value:
    table, texels = prints.table, prints.atlas.texels
    planes = three_of(table, triangle, U), three_of(table, triangle, V), three_of(table, triangle, W)
    a, b, c, d, across, down = _place(planes, _level(prints, triangle, middle, y), x, y)
    return _times_texel(color, _between(texels[a], texels[b], texels[c], texels[d], across, down))


@formula
def _level(prints: Overprint, triangle: Value, x: Value, y: Value) -> Triple:
    """Return the first texel, the width and the height of the level whose texels are about a pixel wide at a point."""
    w = np.abs(on_plane(three_of(prints.table, triangle, W), x, y)) + F(1e-10)
    coarseness = np.log2(larger(prints.table[triangle, SPREAD] / (w * w * w), F(1))) * F(0.5) + F(0.25)
    row, levels = whole(prints.table[triangle, LEVEL] + smaller(coarseness, F(LEVELS - 1))), prints.atlas.levels
    return np.int32(levels[row, 0]), np.int32(levels[row, 1]), np.int32(levels[row, 2])


@formula
def _place(planes: tuple[Triple, Triple, Triple], level: Triple, x: Value, y: Value) -> tuple[Value, ...]:
    """Return the four texels round a point, and how far the point is across and down them, out of 256."""
    scale = F(1) / (on_plane(planes[2], x, y) + F(1e-30))
    left, right, across = _neighbours(on_plane(planes[0], x, y) * scale, level[1])
    above, below, down = _neighbours(on_plane(planes[1], x, y) * scale, level[2])
    above, below = np.int32(level[0] + above * level[1]), np.int32(level[0] + below * level[1])
    return above + left, above + right, below + left, below + right, across, down


@formula
def _neighbours(position: Value, size: Value) -> Triple:
    # `smaller` also turns the coordinate of a degenerate face, which is not a number, into one.
    place = smaller(position - np.floor(position), F(1)) * F(size) + F(0.5)
    after = np.int32(place)
    before = np.int32(choose(after > 0, after, size) - 1)
    return before, np.int32(choose(after < size, after, np.int32(0))), np.int32((place - F(after)) * F(256))


@formula
def _between(a: Value, b: Value, c: Value, d: Value, across: Value, down: Value) -> Value:
    return blend_pixels(blend_pixels(a, b, across), blend_pixels(c, d, across), down)


@formula
def _times_texel(color: Value, texel: Value) -> Value:
    red, green, blue = F(np.int32(texel & 255)), F(np.int32(texel >> 8 & 255)), F(np.int32(texel >> 16 & 255))
    lift, scale = F(255 * OFFSET), F(1 / 255 / (1 + OFFSET))
    return _times(color, ((red + lift) * scale, (green + lift) * scale, (blue + lift) * scale))


@formula
def _planes(table: Floats, triangle: Value) -> tuple[Triple, ...]:
    red, green, blue = three_of(table, triangle, RED), three_of(table, triangle, GREEN), three_of(table, triangle, BLUE)
    return red, green, blue, three_of(table, triangle, W)


@formula
def _colored(planes: tuple[Triple, ...], color: Value, x: Value, y: Value) -> Value:
    scale = F(1) / (on_plane(planes[3], x, y) + F(1e-30))
    red, green = _root(on_plane(planes[0], x, y) * scale), _root(on_plane(planes[1], x, y) * scale)
    return _times(color, (red, green, _root(on_plane(planes[2], x, y) * scale)))


@formula
def _root(linear: Value) -> Value:
    """Return about the power 1 / 2.4, which is how a factor of light shows in sRGB."""
    root = np.sqrt(clamp(linear, F(0), F(4)))
    return root * (F(1.25) - F(0.25) * root)


@formula
def _times(color: Value, factors: Triple) -> Value:
    red, green = _channel(color, factors[0]), _channel(np.int32(color >> 8), factors[1])
    return np.int32(red | green << 8 | _channel(np.int32(color >> 16), factors[2]) << 16)


@formula
def _channel(color: Value, factor: Value) -> Value:
    level, factor = F(np.int32(color & 255)), np.sqrt(factor * factor * F(1 - DARKEST**2) + F(DARKEST**2))
    # Near black, sRGB is linear and has no offset.
    raised = larger((level + F(255 * OFFSET)) * factor - F(255 * OFFSET), level * factor * factor * factor)
    return np.int32(smaller(raised + F(0.5), F(255)))
