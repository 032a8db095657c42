"""Triangle meshes to and from Blender, as whole arrays."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Floats, Ints
from ...geometry.mesh import Mesh
from ...geometry.surface.material import Material
from .textures import COLORS_NAME

NUMBER_TYPES = {"INT": np.int32, "INT8": np.int32, "FLOAT": np.float32, "BOOLEAN": np.bool_}
# For each domain of an attribute: the property by which a triangle finds its values, and how many it finds.
DOMAIN_INDICES = {"POINT": ("vertices", 3), "CORNER": ("loops", 3), "FACE": ("polygon_index", 1)}


def write_mesh(name: str, mesh: Mesh) -> bpy.types.Mesh:
    """Convert a mesh to Blender's, leaving out its materials."""
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.triangles.size)
    data.polygons.add(len(mesh.triangles))
    _write(data.attributes["position"], "vector", mesh.vertices, np.float32)
    _write(data.attributes[".corner_vert"], "value", mesh.triangles, np.int32)
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.triangles.size, 3, dtype=np.int32))
    _write(data.attributes.new("material_index", "INT", "FACE"), "value", mesh.slots, np.int32)
    data.update(calc_edges=True)
    if mesh.uvs is not None:
        _write(data.attributes.new("UVMap", "FLOAT2", "CORNER"), "vector", mesh.uvs, np.float32)
    if mesh.colors is not None:
        opaque = np.concatenate([mesh.colors, np.ones((*mesh.triangles.shape, 1))], axis=2)
        _write(data.attributes.new(COLORS_NAME, "FLOAT_COLOR", "CORNER"), "color", opaque, np.float32)
    if mesh.smooth or mesh.normals is not None:
        data.normals_split_custom_set(mesh.corner_normals.reshape(-1, 3).tolist())
    else:
        data.shade_flat()
    return data


def read_mesh(data: Any, materials: tuple[Material, ...], attributes: Sequence[str | None] = ()) -> Mesh:
    """Convert a Blender mesh. It comes back two-sided, as Cycles sees every mesh.

    `materials` has one entry for each slot, and at least one. `attributes` names each slot's vertex colours.
    """
    data.calc_loop_triangles()
    vertices = read_array(data.vertices, "co", np.float32, 3).astype(float)
    triangles = read_array(data.loop_triangles, "vertices", np.int32, 3).astype(np.intp)
    slots = read_array(data.loop_triangles, "material_index", np.int32).clip(0, len(materials) - 1).astype(np.intp)
    loops, smooth = read_array(data.loop_triangles, "loops", np.int32, 3), data.normals_domain != "FACE"
    normals = read_array(data.corner_normals, "vector", np.float32, 3)[loops] if smooth else None
    layer = next((each for each in data.uv_layers if each.active_render), data.uv_layers.active)
    uvs = (
        read_array(layer.uv, "vector", np.float32, 2)[loops]
        if layer and any(each.texture for each in materials)
        else None
    )
    colors = None
    for slot, name in enumerate(attributes):
        attribute = _color_attribute(data, name)
        if attribute:
            colors = np.ones((*triangles.shape, 3), np.float32) if colors is None else colors
            places = (triangles if attribute.domain == "POINT" else loops)[slots == slot]
            colors[slots == slot] = read_array(attribute.data, "color", np.float32, 4)[places, :3]
    return Mesh(vertices, triangles, slots, materials, True, smooth, uvs, normals, colors)


def read_corner_values(data: Any, name: str) -> Any:
    """Read an attribute at each corner of each triangle, or return None unless it has one number for each."""
    attribute = data.attributes.get(name)
    dtype = attribute and NUMBER_TYPES.get(attribute.data_type)
    if not dtype or attribute.domain not in DOMAIN_INDICES:
        return None
    indices, width = DOMAIN_INDICES[attribute.domain]
    places = read_array(data.loop_triangles, indices, np.int32, width).reshape(-1, width)
    return np.broadcast_to(read_array(attribute.data, "value", dtype)[places], (len(places), 3))


def _color_attribute(data: Any, name: str | None) -> Any:
    return None if name is None else data.color_attributes.get(name or data.color_attributes.default_color_name)


def triangle_tree(vertices: Floats, triangles: Ints) -> Any:
    """Make Blender's search tree over some triangles."""
    return BVHTree.FromPolygons(vertices.tolist(), triangles.tolist(), all_triangles=True)


def read_array(collection: Any, name: str, dtype: Any, width: int = 1) -> Any:
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def _write(attribute: Any, name: str, values: Any, dtype: Any) -> None:
    attribute.data.foreach_set(name, np.ascontiguousarray(values, dtype).ravel())
