"""Work out how the natural finishes' tiles lie on each triangle in the picture."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ....compiled import formula, kernel
from ....geometry.arrays import Floats, Ints
from ....geometry.surface.finishes import FINISHES
from ....geometry.surface.grain import FAVOUR_Y, FAVOUR_Z
from ....geometry.surface.material import Lay
from ....scenes.look import patterns
from ....scenes.look.noise import SIZE
from ...formulas import F, Triple, Value, choose, cross, dot, larger, minus, row_of, whole
from ...visibility.instances import Geometry, face_corners
from ...visibility.screen import Lens, Screen, corner_weights
from ...visibility.view import View
from ...workspace import work_array
from ..faces import blend, on_plane, store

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
