"""Work out, once for each triangle in the picture, what shading its pixels needs."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints
from ...geometry.surface import grain
from ...geometry.surface.finishes import FINISHES
from ...geometry.surface.material import Material, linear_rgb
from ..formulas import F, Triple, Value, choose, clamp, cross, dot, larger, minus, mix, normalized, row_of, times, whole
from ..textures import NO_TEXTURE
from ..visibility.instances import Geometry, end_to_end, face_corners
from ..visibility.screen import Lens, Screen, corner_weights
from ..visibility.view import View
from ..workspace import work_array

# The columns of `Faces.numbers`. A plane over the screen takes three: a, b and c of a·x + b·y + c.
# DEPTH gives 1 / depth, or for an orthographic camera the depth itself. The other planes are divided by the depth.
DEPTH, NORMAL_X, NORMAL_Y, NORMAL_Z, GRAIN_U, GRAIN_V = range(0, 18, 3)
# GRAIN is the grain's strength, and then its texels in a pixel at a depth of one metre.
GRAIN, FLAT_NORMAL, NUMBERS = 18, 20, 23
# The columns of `Faces.words`.
# LENGTH is the most pixels that one segment of the face may have.
COLOR, FINISH, OBJECT, PAINTED, LENGTH, WORDS = range(6)
# The columns of the table of materials. The colour takes three, and so does the scale of the grain.
BASE, TINTED, ROUGHNESS, METALLIC, GLOW, GRAININESS, GRAIN_SCALE = 0, 3, 4, 5, 6, 7, 8

# A sharp highlight on a flat face would wash out the whole of it, and its named colour too. Bare metal has none.
FLAT_ROUGHNESS = 0.58
SKY_DEPTH = 1e9
# Along a segment, the normal turns by at most this many radians.
SEGMENT_TURN = 0.03
LONGEST_SEGMENT = 64


class Faces(NamedTuple):
    """A row for each screen triangle, and a last one for the sky. Rows of triangles that never show are not set."""

    numbers: Floats
    words: Ints


class Looks(NamedTuple):
    """A scene's materials, tints and normals as arrays."""

    materials: Floats
    material_of: Ints
    # For each material: the first level of its texture, or -1.
    level: Ints
    # For each item.
    tints: Floats
    ids: Ints
    # For each mesh: where its rows of `normals` and of `colors` start, or -1 if it has none.
    first_normal: Ints
    first_color: Ints
    # A row for each corner, and three more that stand in for the meshes that have none.
    normals: Floats
    colors: Floats
    uvs: Floats
    # (3, 4)
    camera_to_world: Floats


def looks_of(view: View) -> Looks:
    instances, items = view.instances, view.scene.items
    smooth = [mesh.corner_normals if mesh.smooth or mesh.normals is not None else None for mesh in instances.meshes]
    colored = [mesh.colors for mesh in instances.meshes]
    (first_normal, normals), (first_color, colors) = _corner_rows(smooth), _corner_rows(colored)
    return Looks(
        np.array([_material_row(each) for each in instances.materials]).reshape(-1, GRAIN_SCALE + 3),
        instances.material_of,
        np.array([instances.first_level(each.texture) for each in instances.materials], np.int64),
        np.array([linear_rgb(item.tint) for item in items]).reshape(-1, 3),
        np.array([item.id for item in items], np.int32),
        first_normal,
        first_color,
        normals,
        colors,
        end_to_end([instances.uvs.reshape(-1, 2), np.zeros((3, 2))], (2,), F),
        view.scene.camera.camera_to_world[:3],
    )


def seen_triangles(view: View) -> Ints:
    """Return the screen triangles that show at any sample."""
    shows = np.zeros(len(view.screen.item) + 1, bool)
    shows[view.runs.triangle] = True
    return np.flatnonzero(shows[:-1])


def prepare_faces(view: View, looks: Looks, seen: Ints) -> Faces:
    count = len(view.screen.item)
    # A kernel reads a row at a time, and numpy a column.
    order: Literal["C", "F"] = "C" if view.compiled else "F"
    faces = Faces(
        work_array("numbers", ((count + 1) * NUMBERS,), F).reshape(-1, NUMBERS, order=order),
        work_array("words", ((count + 1) * WORDS,), np.int32).reshape(-1, WORDS, order=order),
    )
    faces.numbers[-1], faces.words[-1] = 0, 0
    faces.words[-1, LENGTH] = LONGEST_SEGMENT
    faces.numbers[-1, DEPTH + 2] = SKY_DEPTH if view.lens.orthographic else 1 / SKY_DEPTH
    scene = view.instances.geometry, view.matrices, view.lens, view.screen, looks, faces
    if view.compiled:
        _prepare_each(seen, *scene)
    else:
        for first in range(0, len(seen), 8192):
            _prepare(seen[first : first + 8192], *scene)
    return faces


@formula
def three_of(numbers: Floats, triangle: Value, column: int) -> Triple:
    return numbers[triangle, column], numbers[triangle, column + 1], numbers[triangle, column + 2]


@formula
def on_plane(plane: Triple, x: Value, y: Value) -> Value:
    return plane[0] * x + (plane[1] * y + plane[2])


@formula
def pack_color(color: Triple) -> Value:
    """Put a linear colour into one word, as ten bits of the square root of each channel."""
    return _ten_bits(color[0]) | _ten_bits(color[1]) << 10 | _ten_bits(color[2]) << 20


@formula
def unpack_color(word: Value) -> Triple:
    red, green, blue = F(np.int32(word & 1023)), F(np.int32(word >> 10 & 1023)), F(np.int32(word >> 20))
    return times((red * red, green * green, blue * blue), F(1 / 1023**2))


@formula
def unpack_finish(word: Value) -> Triple:
    """Return the roughness, how metallic the surface is, and its glow."""
    return times((F(np.int32(word & 255)), F(np.int32(word >> 8 & 255)), F(np.int32(word >> 16))), F(1 / 255))


@formula
def blend(values: tuple[Value, Value, Value], weights: tuple[Triple, Triple, Triple]) -> Triple:
    """Return the sum of three vectors, each times its value."""
    a, b, c = weights
    return dot(values, (a[0], b[0], c[0])), dot(values, (a[1], b[1], c[1])), dot(values, (a[2], b[2], c[2]))


@lru_cache(maxsize=4096)
def _finish_row(color: str | None, finish_name: str, shade: float) -> tuple[float, ...]:
    finish, base = FINISHES[finish_name], linear_rgb(color or "#FFFFFF") * shade
    scale = (each * grain.SIZE / grain.BLOTCHES for each in finish.grain_scale)
    return *base.tolist(), not color, finish.roughness, finish.metallic, finish.glow, finish.grain, *scale


def _material_row(material: Material) -> tuple[float, ...]:
    return _finish_row(material.color, material.finish, material.shade)


def _corner_rows(values: list[Floats | None]) -> tuple[Ints, Floats]:
    """Join the meshes' values, and return where each mesh's start."""
    sizes = np.array([0 if each is None else 3 * len(each) for each in values], np.int64)
    rows = [each.reshape(-1, 3) for each in values if each is not None]
    return np.where(sizes, np.cumsum(sizes) - sizes, -1), end_to_end([*rows, np.ones((3, 3))], (3,), F)


@kernel
def _prepare_each(
    seen: Ints, geometry: Geometry, matrices: Floats, lens: Lens, screen: Screen, looks: Looks, faces: Faces
) -> None:
    for index in range(len(seen)):
        _prepare(seen[index], geometry, matrices, lens, screen, looks, faces)


@formula
def _prepare(
    triangle: Value, geometry: Geometry, matrices: Floats, lens: Lens, screen: Screen, looks: Looks, faces: Faces
) -> None:
    item, face, numbers, table = screen.item[triangle], screen.face[triangle], faces.numbers, looks.materials
    mesh, material = geometry.mesh_of[item], looks.material_of[face]
    a, b, c = corners = face_corners(geometry, matrices, item, face)
    weights = corner_weights(lens, corners)
    total = blend((1.0, 1.0, 1.0), weights)
    # The first corner's weight, at that corner, is the determinant that scales all three.
    w = a[2] * 0.0 + 1.0 if lens.orthographic else a[2]
    own = a[0] * lens.focal_x + lens.principal_x * w, a[1] * lens.focal_y + lens.principal_y * w, w
    determinant = dot(weights[0], own)
    scale = 1 / choose(np.abs(determinant) > 1e-30, determinant, 1e-30)
    store(numbers, triangle, DEPTH, blend((a[2], b[2], c[2]), weights) if lens.orthographic else total, scale)

    # A face that shows its back has a positive determinant, and its normals turn round.
    side = choose(determinant > 0, -1.0, 1.0)
    flat = normalized(cross(minus(b, a), minus(c, a)))
    store(numbers, triangle, FLAT_NORMAL, flat, side)
    smooth = looks.first_normal[mesh] >= 0
    corner = choose(smooth, looks.first_normal[mesh] + 3 * (face - geometry.first_face[mesh]), -3)
    x_axis, y_axis, z_axis = _axis(matrices, item, 0), _axis(matrices, item, 1), _axis(matrices, item, 2)
    turn = cross(y_axis, z_axis), cross(z_axis, x_axis), cross(x_axis, y_axis)
    first = _corner_normal(looks.normals, corner, turn, smooth, flat)
    second = _corner_normal(looks.normals, corner + 1, turn, smooth, flat)
    third = _corner_normal(looks.normals, corner + 2, turn, smooth, flat)
    for axis in range(3):
        plane = blend((first[axis], second[axis], third[axis]), weights)
        store(numbers, triangle, NORMAL_X + 3 * axis, plane, scale * side)

    world = looks.camera_to_world
    along_x, along_y = np.abs(dot(row_of(world, 0), flat)), grain.FAVOUR_Y * np.abs(dot(row_of(world, 1), flat))
    upright = grain.FAVOUR_Z * np.abs(dot(row_of(world, 2), flat)) < larger(along_x, along_y)
    axes, density = (choose(upright & (along_x > along_y), 1, 0), choose(upright, 2, 1)), scale * 0.0
    for index in range(2):
        direction, shift = row_of(world, axes[index]), world[axes[index], 3]
        texels = table[material, GRAIN_SCALE + axes[index]]
        # Whole numbers are the texels' centres.
        shift = shift - 0.5 / texels
        places = dot(direction, a) + shift, dot(direction, b) + shift, dot(direction, c) + shift
        store(numbers, triangle, GRAIN_U + 3 * index, blend(places, weights), scale * texels)
        density = larger(density, texels / lens.focal_x)
    numbers[triangle, GRAIN], numbers[triangle, GRAIN + 1] = grain.CONTRAST * table[material, GRAININESS], density

    base, tint, tinted = row_of(table, material), row_of(looks.tints, item), table[material, TINTED]
    red, green, blue = mix(1.0, tint[0], tinted), mix(1.0, tint[1], tinted), mix(1.0, tint[2], tinted)
    faces.words[triangle, COLOR] = pack_color((F(base[0] * red), F(base[1] * green), F(base[2] * blue)))
    is_flat = dot(first, second) + dot(first, third) > 1.9995
    metallic, glow = table[material, METALLIC], table[material, GLOW]
    roughness = larger(table[material, ROUGHNESS], FLAT_ROUGHNESS * is_flat * choose(metallic < 1, 1.0, 0.6))
    faces.words[triangle, FINISH] = whole(roughness * 255) | whole(metallic * 255) << 8 | whole(glow * 255) << 16
    faces.words[triangle, OBJECT] = looks.ids[item]
    painted = faces.words[triangle, PAINTED] = (looks.level[material] != NO_TEXTURE) | (looks.first_color[mesh] >= 0)
    change = blend((0.0 * w, weights[1][0], weights[2][0]), (first, minus(second, first), minus(third, first)))
    turn_rate = (
        np.sqrt(dot(change, change)) * np.abs(scale) * (w if lens.orthographic else larger(larger(a[2], b[2]), c[2]))
    )
    length = whole(clamp(SEGMENT_TURN / (turn_rate + 1e-9), 1.0, LONGEST_SEGMENT + 0.0))
    faces.words[triangle, LENGTH] = choose(painted, 1, np.int64(length))


@formula
def _axis(matrices: Floats, item: Value, axis: Value) -> Triple:
    return matrices[item, 0, axis], matrices[item, 1, axis], matrices[item, 2, axis]


@formula
def _corner_normal(
    normals: Floats, corner: Value, turn: tuple[Triple, Triple, Triple], smooth: Value, flat: Triple
) -> Triple:
    own = np.float64(normals[corner, 0]), np.float64(normals[corner, 1]), np.float64(normals[corner, 2])
    x, y, z = normalized(blend(own, turn))
    return choose(smooth, x, flat[0]), choose(smooth, y, flat[1]), choose(smooth, z, flat[2])


@formula
def store(numbers: Floats, triangle: Value, column: Value, values: Triple, factor: Value) -> None:
    numbers[triangle, column], numbers[triangle, column + 1], numbers[triangle, column + 2] = times(values, factor)


@formula
def _ten_bits(value: Value) -> Value:
    return whole(np.sqrt(clamp(value, F(0), F(1))) * F(1023) + F(0.5))
