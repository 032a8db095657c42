"""Lay the natural finishes' patterns and stains on a band's shaded pixels."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints
from ...geometry.finishes import FINISHES
from ...geometry.grain import FAVOUR_Y, FAVOUR_Z
from ...geometry.material import Lay
from ...scenes.look import patterns
from ...scenes.look.noise import SIZE
from ..formulas import F, Triple, Value, choose, clamp, cross, dot, larger, minus, mix, row_of, smaller, whole
from ..visibility.instances import Geometry, face_corners
from ..visibility.screen import SAMPLES, Lens, Screen, corner_weights, first_pixel
from ..visibility.view import View
from ..workspace import work_array
from .faces import blend, on_plane, store, three_of
from .light import GAMMA
from .segments import Band
from .shading import LANES, WIDEST, Shaded

# The columns of the table of faces. U and V over W are a point's place in texels, and each is a plane over the screen.
# DENSITY over W is the number of texels along a pixel.
U, V, W, DENSITY, FIRST, CONTRAST, WARMTH, STAINS, COLUMNS = 0, 3, 6, 9, 10, 11, 12, 13, 14
# The table of materials has the last four of those, and before them these. The mesh's axes take three.
AXES, TEXELS, SHIFT = 0, 3, 4
# A tile and its smaller copies take this many words. The copy of side n starts 2 · SIZE · (SIZE − n) words in.
ROOM, LEVELS = 2 * SIZE * SIZE, 7
TILES = tuple(patterns.PAINTERS)
# Stains are soft, so a small copy serves at any distance.
STAIN_LEVEL = 3
FIRST_STAIN, STAIN_SCALE = TILES.index(patterns.STAINS) * ROOM, 1 / patterns.STAIN_SIZE

_FLOATS = "x", "u", "v", "w", "density", "contrast", "warmth", "stains", "stain_u", "stain_v"
ROW = np.dtype([(name, F if name in _FLOATS else np.int32, WIDEST + 1104) for name in (*_FLOATS, "quad", "stain")])


class Surfaces(NamedTuple):
    # A row for each screen triangle, and a last one for the sky.
    table: Floats
    # Every tile, as one word a texel, which holds that texel and its three next neighbours.
    quads: Ints


def surfaces_of(view: View, seen: Ints) -> Surfaces | None:
    """Work out how the patterns lie on the triangles that show. Return None if no finish has one."""
    instances = view.instances
    if not any(FINISHES[each.finish].pattern for each in instances.materials):
        return None
    materials = np.array([_material_row(each.finish, each.lay) for each in instances.materials])
    starts = instances.to_world[:, :3, 3] @ np.transpose(patterns.PER_METRE)
    table = work_array("surfaces", (len(view.screen.item) + 1, COLUMNS), F)
    table[-1], table[-1, W + 2] = 0, 1
    scene = instances.geometry, view.matrices, view.lens, view.screen, instances.material_of, materials, starts, table
    (_prepare_each if view.compiled else _prepare)(seen, *scene)
    return Surfaces(table, _quads())


def lay_patterns(band: Band, shaded: Shaded, surfaces: Surfaces, *, compiled: bool) -> None:
    """Change the colour of each pixel, and of each outer sample."""
    if compiled:
        _lay_each(band, shaded.color, surfaces, work_array("pattern row", (1,), ROW))
        return
    segments, outer = band.segments, slice(band.inner, None)
    x, y = np.arange(band.width, dtype=F) + F(0.5), np.arange(band.top, band.bottom, dtype=F)[:, None] + F(0.5)
    triangle, color = shaded.triangle.reshape(-1, band.width), shaded.color.reshape(-1, band.width)
    color[:] = _at(surfaces, triangle, x, y, color)
    x, y = segments.x[outer], segments.y[outer]
    segments.color[outer] = _at(surfaces, segments.triangle[outer].astype(np.intp), x, y, segments.color[outer])


@cache
def _quads() -> Ints:
    """Return room for all tiles. It takes memory only where one has been loaded."""
    return np.zeros(len(TILES) * ROOM, np.int32)


@cache
def _loaded(name: str) -> int:
    """Load a tile, and return the index of its first word."""
    tile, first = patterns.tile(name), TILES.index(name) * ROOM
    for size in (SIZE >> level for level in range(LEVELS)):
        around = np.stack([np.roll(tile, (-down, -across), (0, 1)) for down in (0, 1) for across in (0, 1)], axis=2)
        _quads()[first + 2 * SIZE * (SIZE - size) :][: size * size] = around.view("<i4").ravel()
        tile = ((around[::2, ::2].sum(axis=2) + 2) // 4).astype(np.uint8)
    return first


@lru_cache(maxsize=4096)
def _material_row(finish: str, lay: Lay) -> list[float]:
    row = [*patterns.AXES[lay.along], *[0.0] * (COLUMNS - 3)]
    if pattern := FINISHES[finish].pattern:
        _loaded(patterns.STAINS)
        row[TEXELS], row[SHIFT] = SIZE / (pattern.size * lay.zoom), lay.shift
        row[FIRST:] = _loaded(pattern.tile), pattern.contrast, pattern.warmth, pattern.stains
    return row


@kernel
def _prepare_each(
    seen: Ints,
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    screen: Screen,
    material_of: Ints,
    materials: Floats,
    starts: Floats,
    table: Floats,
) -> None:
    for index in range(len(seen)):
        _prepare(seen[index], geometry, matrices, lens, screen, material_of, materials, starts, table)


@formula
def _prepare(
    triangle: Value,
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    screen: Screen,
    material_of: Ints,
    materials: Floats,
    starts: Floats,
    table: Floats,
) -> None:
    item, face = screen.item[triangle], screen.face[triangle]
    material, first = material_of[face], geometry.first_vertex[geometry.mesh_of[item]]
    axes = whole(materials[material, AXES]), whole(materials[material, AXES + 1]), whole(materials[material, AXES + 2])
    one, two, three = row_of(geometry.triangles, face)
    a = _along(geometry.vertices, first + one, axes)
    b, c = _along(geometry.vertices, first + two, axes), _along(geometry.vertices, first + three, axes)
    normal = cross(minus(b, a), minus(c, a))
    x, y, z = np.abs(normal[0]), FAVOUR_Y * np.abs(normal[1]), FAVOUR_Z * np.abs(normal[2])
    upright = z < larger(x, y)
    is_end, texels, shift = upright & (x > y), materials[material, TEXELS], materials[material, SHIFT]
    u = choose(is_end, a[1], a[0]), choose(is_end, b[1], b[0]), choose(is_end, c[1], c[0])
    v = choose(upright, a[2], a[1]), choose(upright, b[2], b[1]), choose(upright, c[2], c[1])

    corners = face_corners(geometry, matrices, item, face)
    weights = corner_weights(lens, corners)
    total = blend((1.0, 1.0, 1.0), weights)
    # The planes share any factor. This one keeps them within the range of float32.
    scale = 1 / (np.abs(total[0]) + np.abs(total[1]) + np.abs(total[2]) + 1e-300)
    plane_u = blend(_placed(u, texels, starts[item, 0] + shift * patterns.PER_SHIFT[0]), weights)
    plane_v = blend(_placed(v, texels, starts[item, 1] + shift * patterns.PER_SHIFT[1]), weights)
    store(table, triangle, U, plane_u, scale)
    store(table, triangle, V, plane_v, scale)
    store(table, triangle, W, total, scale)
    # The texels in a pixel are the planes' determinant over the cube of W. One W is taken at the picture's middle.
    middle = larger(np.abs(on_plane(total, lens.principal_x, lens.principal_y)), 1e-3 / scale)
    table[triangle, DENSITY] = np.sqrt(np.abs(dot(plane_u, cross(plane_v, total))) / middle) * scale
    for column in range(FIRST, COLUMNS):
        table[triangle, column] = materials[material, column]


@formula
def _along(vertices: Floats, vertex: Value, axes: Triple) -> Triple:
    return vertices[vertex, axes[0]], vertices[vertex, axes[1]], vertices[vertex, axes[2]]


@formula
def _placed(metres: Triple, texels: Value, start: Value) -> Triple:
    """Return three corners' places in texels. Tile and stains both repeat after PERIOD tiles."""
    start = start % patterns.PERIOD * SIZE
    return metres[0] * texels + start, metres[1] * texels + start, metres[2] * texels + start


@kernel
def _lay_each(band: Band, colors: Ints, surfaces: Surfaces, row: Value) -> None:
    top, bottom, width, runs, segments, inner = band
    own, (table, quads), index, run = row[0], surfaces, np.uint64, 0
    for x in range(width + LANES):
        own.x[x] = x + 0.5
    for y in range(top, bottom):
        end, middle, line = 0, F(y + 0.5), colors[(y - top) * width :]
        while end < width * SAMPLES:
            start, end = first_pixel(np.uint32(end)), runs.start[index(run + 1)] - y * width * SAMPLES
            triangle, last = runs.triangle[index(run)], first_pixel(np.uint32(end))
            run += 1
            u, v, w = three_of(table, triangle, U), three_of(table, triangle, V), three_of(table, triangle, W)
            density, first = table[triangle, DENSITY], np.int32(table[triangle, FIRST])
            strengths = three_of(table, triangle, CONTRAST)
            # A whole number of eights leaves none to finish one by one. The next run overwrites the excess.
            for offset in range(last - start + LANES - 1 & -LANES):
                at = index(start + offset)
                own.u[at], own.v[at] = on_plane(u, own.x[at], middle), on_plane(v, own.x[at], middle)
                own.w[at], own.density[at], own.quad[at] = on_plane(w, own.x[at], middle), density, first
                own.contrast[at], own.warmth[at], own.stains[at] = strengths
        for x in range(width):
            places = _places(own.u[x], own.v[x], own.w[x], own.density[x], own.quad[x])
            (own.quad[x], own.u[x], own.v[x]), (own.stain[x], own.stain_u[x], own.stain_v[x]) = places
        for x in range(width):
            own.quad[x], own.stain[x] = quads[np.uint32(own.quad[x])], quads[np.uint32(own.stain[x])]
        for x in range(width):
            grey, stain = _grey(own.quad[x], own.u[x], own.v[x]), _grey(own.stain[x], own.stain_u[x], own.stain_v[x])
            line[x] = _patterned(line[x], grey, stain, (own.contrast[x], own.warmth[x], own.stains[x]))
    for each in range(inner, len(segments.pixel)):
        at = index(each)
        segments.color[at] = _at(surfaces, segments.triangle[at], segments.x[at], segments.y[at], segments.color[at])


@formula
def _at(surfaces: Surfaces, triangle: Value, x: Value, y: Value, color: Value) -> Value:
    """Return a packed pixel with the pattern that a triangle has at a point of the screen."""
    table, quads = surfaces
    u, v = on_plane(three_of(table, triangle, U), x, y), on_plane(three_of(table, triangle, V), x, y)
    w = on_plane(three_of(table, triangle, W), x, y)
    own, stain = _places(u, v, w, table[triangle, DENSITY], np.int32(table[triangle, FIRST]))
    grey = _grey(quads[own[0]], own[1], own[2])
    return _patterned(color, grey, _grey(quads[stain[0]], stain[1], stain[2]), three_of(table, triangle, CONTRAST))


@formula
def _places(u: Value, v: Value, w: Value, density: Value, first: Value) -> tuple[Triple, Triple]:
    """Return a point's place in the copy of its tile whose texels are about a pixel wide, and in the stains."""
    scale = F(1) / (w + F(1e-30))
    u, v, density = clamp(u * scale, F(-1e9), F(1e9)), clamp(v * scale, F(-1e9), F(1e9)), np.abs(density * scale)
    shrink = choose(density > F(14), F(1 / 16), F(1))
    shrink = shrink * choose(density * shrink > F(3.5), F(1 / 4), F(1))
    shrink = larger(shrink * choose(density * shrink > F(1.75), F(1 / 2), F(1)), F(2 / 2**LEVELS))
    stain = _place(u * F(STAIN_SCALE), v * F(STAIN_SCALE), F(1 / 2**STAIN_LEVEL), np.int32(FIRST_STAIN))
    return _place(u, v, shrink, first), stain


@formula
def _place(u: Value, v: Value, shrink: Value, first: Value) -> Triple:
    """Return the index of a point's quad, and how far the point is across and down it."""
    u, v, size = u * shrink - F(0.5), v * shrink - F(0.5), np.int32(shrink * F(SIZE))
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
def _patterned(color: Value, grey: Value, stain: Value, strengths: Triple) -> Value:
    change, stain = grey * strengths[0], stain * strengths[2]
    factor, warmth = F(1) + change + stain, change * strengths[1] + stain * F(patterns.STAIN_WARMTH)
    red, green = _scaled(color, factor - warmth), _scaled(np.int32(color >> 8), factor)
    return np.int32(red | green << 8 | _scaled(np.int32(color >> 16), factor + warmth) << 16)


@formula
def _scaled(color: Value, factor: Value) -> Value:
    return np.int32(smaller(F(np.int32(color & 255)) * larger(factor, F(0)) + F(0.5), F(255)))
