"""The colour of a point on a surface: its texture, its vertex colours and its grain."""

from functools import cache

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints
from ...geometry.surface import grain
from ...geometry.surface.material import decode_srgb
from ..formulas import F, Value, choose, clamp, cross, dot, larger, minus, mix, whole
from ..textures import BLUE, GREEN, LEVELS, NO_TEXTURE, RED, Atlas, channel, texels_around
from ..visibility.instances import Geometry, face_corners
from ..visibility.screen import Lens, Screen, corner_weights
from ..visibility.view import View
from .faces import PAINTED, Faces, Looks, pack_color, unpack_color
from .light import GAMMA
from .segments import Segments

# The linear value of each quarter of an sRGB level.
LINEAR = decode_srgb(np.arange(1021) / 1020)
# Grain is at half its strength where a pixel covers this many of its texels.
GRAIN_FADE = 10


def has_paint(looks: Looks) -> bool:
    """Whether any texture or vertex colour is in the scene."""
    return bool((looks.level != NO_TEXTURE).any() or (looks.first_color >= 0).any())


def without_paint(looks: Looks) -> Looks:
    return looks._replace(level=np.full_like(looks.level, NO_TEXTURE), first_color=np.full_like(looks.first_color, -1))


def paint(view: View, looks: Looks, faces: Faces, segments: Segments) -> None:
    """Set the colour of each segment, allowing for textures and vertex colours."""
    scene = view.instances.geometry, view.matrices, view.lens, view.screen, looks, view.instances.atlas
    if view.compiled:
        _paint_each(faces, segments, *scene)
        return
    which = np.flatnonzero(faces.words[segments.triangle, PAINTED])
    triangles, owner = np.unique(segments.triangle[which], return_inverse=True)
    mapping = tuple(part[owner] for part in mapping_of(triangles, *scene))
    x, y, color = segments.x[which], segments.y[which], segments.color[which]
    segments.color[which] = _painted(mapping, x, y, color, looks, view.instances.atlas)


@cache
def grain_quads() -> Ints:
    """Return the grain's tile as one word a texel, which holds that texel and its three next neighbours."""
    tile = grain.grain_tile()
    quads = [np.roll(tile, (-down, -across), (0, 1)) for down in (0, 1) for across in (0, 1)]
    return np.stack(quads, axis=2).view("<i4").ravel()


@formula
def grain_strength(grain: tuple[Value, ...], scale: Value) -> Value:
    """Return how strongly a face shows its grain. Grain finer than the pixels fades, as it would average out."""
    return grain[0] / (F(1) + grain[1] * scale * F(1 / GRAIN_FADE))


@formula
def grain_place(u: Value, v: Value) -> tuple[Value, Value, Value]:
    """Return the index in `grain_quads` for a point, and how far the point is across and down that quad."""
    u, v = clamp(u, F(-1e9), F(1e9)), clamp(v, F(-1e9), F(1e9))
    column, row = np.floor(u), np.floor(v)
    return (whole(row) & grain.SIZE - 1) * grain.SIZE + (whole(column) & grain.SIZE - 1), u - column, v - row


@formula
def grain_factor(quad: Value, across: Value, down: Value, strength: Value) -> Value:
    """Return the factor by which grain brightens a point's sRGB value."""
    upper = mix(F(np.int32(quad & 255)), F(np.int32(quad >> 8 & 255)), across)
    lower = mix(F(np.int32(quad >> 16 & 255)), F(np.int32(quad >> 24 & 255)), across)
    return F(1) + strength * (mix(upper, lower, down) * F(2 / 255 / GAMMA) - F(1 / GAMMA))


@kernel
def _paint_each(
    faces: Faces,
    segments: Segments,
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    screen: Screen,
    looks: Looks,
    atlas: Atlas,
) -> None:
    mapped, mapping = np.int32(0), mapping_of(np.int32(0), geometry, matrices, lens, screen, looks, atlas)
    for index in range(len(segments.triangle)):
        triangle = segments.triangle[index]
        if faces.words[triangle, PAINTED]:
            if triangle != mapped:
                mapped, mapping = triangle, mapping_of(triangle, geometry, matrices, lens, screen, looks, atlas)
            x, y = segments.x[index], segments.y[index]
            segments.color[index] = _painted(mapping, x, y, segments.color[index], looks, atlas)


@formula
def mapping_of(
    triangle: Value, geometry: Geometry, matrices: Floats, lens: Lens, screen: Screen, looks: Looks, atlas: Atlas
) -> tuple[Value, ...]:
    """Return a triangle's three planes of weights, its rows of UVs and colours, its texture, and that one's scale."""
    item, face = screen.item[triangle], screen.face[triangle]
    mesh, level = geometry.mesh_of[item], looks.level[looks.material_of[face]]
    first, second, third = corner_weights(lens, face_corners(geometry, matrices, item, face))
    color = choose(looks.first_color[mesh] >= 0, looks.first_color[mesh] + 3 * (face - geometry.first_face[mesh]), -3)
    uv, uvs = choose(level != NO_TEXTURE, 3 * face, -3), looks.uvs
    origin = uvs[uv, 0], uvs[uv, 1], F(0)
    one, other = (
        minus((uvs[uv + 1, 0], uvs[uv + 1, 1], F(0)), origin),
        minus((uvs[uv + 2, 0], uvs[uv + 2, 1], F(0)), origin),
    )
    texels = cross(one, other)[2] * atlas.levels[level, 1] * atlas.levels[level, 2]
    # Over the cube of the weights' sum, this is the number of texels in a pixel.
    spread = texels * dot(first, cross(second, third))
    return (*first, *second, *third, uv, color, level, spread)


@formula
def _painted(mapping: tuple[Value, ...], x: Value, y: Value, word: Value, looks: Looks, atlas: Atlas) -> Value:
    a = mapping[0] * x + mapping[1] * y + mapping[2]
    b = mapping[3] * x + mapping[4] * y + mapping[5]
    c = mapping[6] * x + mapping[7] * y + mapping[8]
    uv, color, level, scale = mapping[9], mapping[10], mapping[11], 1 / (a + b + c)
    weights = a * scale, b * scale, c * scale
    coarseness = np.log2(larger(np.abs(mapping[12] * scale * scale * scale), 1.0)) / 2
    row = choose(level != NO_TEXTURE, level + whole(clamp(coarseness + 0.25, 0.0, LEVELS - 1.0)), NO_TEXTURE)
    around = texels_around(atlas, row, _between(looks.uvs, uv, 0, weights), _between(looks.uvs, uv, 1, weights))
    red, green, blue = unpack_color(word)
    red = red * LINEAR[whole(channel(around, RED) * 4 + 0.5)] * _between(looks.colors, color, 0, weights)
    green = green * LINEAR[whole(channel(around, GREEN) * 4 + 0.5)] * _between(looks.colors, color, 1, weights)
    blue = blue * LINEAR[whole(channel(around, BLUE) * 4 + 0.5)] * _between(looks.colors, color, 2, weights)
    return pack_color((F(red), F(green), F(blue)))


@formula
def _between(rows: Floats, first: Value, column: Value, weights: tuple[Value, Value, Value]) -> Value:
    return (
        rows[first, column] * weights[0] + rows[first + 1, column] * weights[1] + rows[first + 2, column] * weights[2]
    )
