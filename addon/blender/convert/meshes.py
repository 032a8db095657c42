"""Triangle meshes to and from Blender, as whole arrays."""

from typing import Any

import bpy
import numpy as np

from ...geometry.material import Material
from ...geometry.mesh import Mesh


def write_mesh(name: str, mesh: Mesh) -> bpy.types.Mesh:
    """Without its materials."""
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.triangles.size)
    data.polygons.add(len(mesh.triangles))
    _write(data.attributes["position"], "vector", mesh.vertices, np.float32)
    _write(data.attributes[".corner_vert"], "value", mesh.triangles, np.int32)
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.triangles.size, 3, dtype=np.int32))
    _write(data.attributes.new("material_index", "INT", "FACE"), "value", mesh.slots, np.int32)
    data.update(calc_edges=True)
    if mesh.smooth:
        data.normals_split_custom_set(mesh.corner_normals.reshape(-1, 3).tolist())
    else:
        data.shade_flat()
    return data


def read_mesh(data: bpy.types.Mesh, materials: tuple[Material, ...]) -> Mesh:
    """Two-sided, as Cycles sees every mesh. `materials` has one entry for each slot, and at least one."""
    data.calc_loop_triangles()
    vertices = read_array(data.vertices, "co", np.float32, 3).astype(float)
    triangles = read_array(data.loop_triangles, "vertices", np.int32, 3).astype(np.intp)
    slots = read_array(data.loop_triangles, "material_index", np.int32).clip(0, len(materials) - 1).astype(np.intp)
    return Mesh(vertices, triangles, slots, materials, two_sided=True, smooth=data.normals_domain != "FACE")


def read_array(collection: Any, name: str, dtype: Any, width: int = 1) -> Any:
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def _write(attribute: Any, name: str, values: Any, dtype: Any) -> None:
    attribute.data.foreach_set(name, np.ascontiguousarray(values, dtype).ravel())
