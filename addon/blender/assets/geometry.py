"""Gather objects of the open file into one mesh of few triangles. This changes the open file freely."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...errors import InputError
from ...geometry.mesh import Mesh, join
from ...geometry.surface.material import Material
from ..convert.materials import is_volume_only
from ..convert.meshes import read_mesh, write_mesh
from ..convert.textures import COLORS_NAME
from .surfaces import Surfaces

MAX_SOURCE_TRIANGLES = 20_000_000
# A mesh is simplified to this many triangles before its materials are baked, since unwrapping is slow.
BAKED_TRIANGLES = 20_000
# Vertices this near are merged before a mesh is simplified, as a share of its size. Files split them along seams.
WELD = 1e-6


def open_scene() -> Any:
    return bpy.context.scene


def show_as_rendered() -> None:
    """Make the viewport's evaluation, which a script can read, that of a render."""
    data: Any = bpy.data
    for block in (*data.collections, *data.objects):
        if not block.library:
            block.hide_viewport = block.hide_render
    for modifier in (each for obj in data.objects if not obj.library for each in obj.modifiers):
        modifier.show_viewport = modifier.show_render
        if modifier.type in ("SUBSURF", "MULTIRES"):
            modifier.levels = modifier.render_levels
    open_scene().render.use_simplify = False


def gather(objects: set[Any] | None, max_triangles: int, warn: Callable[[str], None]) -> tuple[Mesh, int]:
    """Join what these objects render, or all objects, in the world's axes. Also count its triangles as they came."""
    placed = list(_placed_meshes(objects))
    triangles = sum(len(data.loops) - 2 * len(data.polygons) for data, _ in placed)
    if not triangles:
        raise InputError("It holds no faces that a render would show.")
    if triangles > MAX_SOURCE_TRIANGLES:
        raise InputError(f"It has {triangles:,} triangles, and the most that are read is {MAX_SOURCE_TRIANGLES:,}.")
    surfaces, meshes, parts = Surfaces(warn), {}, []
    for data, matrix in placed:
        if data not in meshes:
            if surfaces.needs_baking(data):
                meshes[data] = surfaces.baked(_decimated(data, max(BAKED_TRIANGLES, max_triangles)), matrix)
            else:
                meshes[data] = surfaces.read(data)
        part = meshes[data].placed([matrix])
        parts.append(part.inside_out() if np.linalg.det(matrix) < 0 else part)
    mesh = join(*parts)
    if not np.isfinite(mesh.vertices).all():
        raise InputError("Some of its vertices are not at a finite place.")
    return mesh, triangles


def normalized(mesh: Mesh) -> tuple[Mesh, float]:
    """Drop faces without area and what only they used, centre the rest, and scale it to 1. Also give its length."""
    first, second, third = mesh.vertices[mesh.triangles.T]
    areas = np.linalg.norm(np.cross(second - first, third - first), axis=1)
    kept = areas > 1e-12 * areas.sum()
    if not kept.any():
        raise InputError("None of its faces has an area.")
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    worn, slots = np.unique(mesh.slots[kept], return_inverse=True)
    vertices = mesh.vertices[used]
    length = float(np.ptp(vertices, axis=0).max())
    vertices = (vertices - (vertices.min(axis=0) + vertices.max(axis=0)) / 2) / length
    return mesh.with_corners(
        lambda values: values[kept],
        vertices=vertices,
        triangles=triangles.reshape(-1, 3),
        slots=slots,
        materials=tuple(mesh.materials[slot] for slot in worn),
    ), length


def simplified(mesh: Mesh, max_triangles: int) -> Mesh:
    """Simplify a mesh, keeping its materials, UVs and vertex colours."""
    if len(mesh.triangles) <= max_triangles:
        return mesh
    data: Any = write_mesh("Model", replace(mesh, normals=None, smooth=False))
    for _ in mesh.materials:
        data.materials.append(None)
    attributes = [None if mesh.colors is None else COLORS_NAME] * len(mesh.materials)
    materials: tuple[Material, ...] = mesh.materials
    return replace(read_mesh(_decimated(data, max_triangles), materials, attributes), normals=None, smooth=True)


def _placed_meshes(objects: set[Any] | None) -> Iterator[tuple[Any, Any]]:
    """Yield a copy of each rendered mesh, in the materials that its object wears, and its matrix."""
    depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    bone_shapes = {bone.custom_shape for obj in bpy.data.objects if obj.pose for bone in obj.pose.bones}
    copies: dict[Any, Any] = {}
    found = []
    for instance in depsgraph.object_instances:
        source = instance.object
        owner = (instance.parent if instance.is_instance else source).original
        if source.type != "MESH" or not (instance.show_self and source.visible_camera) or owner in bone_shapes:
            continue
        materials = tuple(slot.material and slot.material.original for slot in source.material_slots)
        is_chosen = not owner.is_shadow_catcher if objects is None else owner in objects
        if not is_chosen or not source.data.polygons or (materials and all(map(is_volume_only, materials))):
            continue
        key = source.data.as_pointer(), materials
        if key not in copies:
            copies[key] = source.data.copy()
        found.append((copies[key], np.array(instance.matrix_world)))
    for (_, materials), data in copies.items():
        for slot, material in enumerate(materials):
            data.materials[slot] = material
    yield from found


def _decimated(data: Any, most: int) -> Any:
    """Give a Blender mesh of at most so many triangles. Scraps that collapsing cannot remove are welded together."""
    if len(data.loops) - 2 * len(data.polygons) <= most:
        return data
    obj: Any = bpy.data.objects.new("Simplified", data)
    open_scene().collection.objects.link(obj)
    distance = WELD * math.dist(obj.bound_box[0], obj.bound_box[6])
    for growth in (1, 1000, 4, 2, 2, 2, 2, 2, 2):
        distance *= growth
        for kind in ("WELD", "DECIMATE"):
            if (triangles := len(obj.data.loops) - 2 * len(obj.data.polygons)) <= most:
                break
            modifier = obj.modifiers.new(kind, kind)
            if kind == "WELD":
                modifier.merge_threshold = distance
            else:
                modifier.ratio, modifier.use_collapse_triangulate = most / triangles * 0.998, True
            evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
            obj.data = bpy.data.meshes.new_from_object(evaluated)
            obj.modifiers.clear()
    data = obj.data
    bpy.data.objects.remove(obj)
    return data
