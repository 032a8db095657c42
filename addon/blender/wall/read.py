"""Read a wall back from Blender as plain data, whatever made it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Quaternion
from numpy.typing import NDArray

from ...geometry.arrays import Floats
from ...wall.checks.wall_checks import WallObject, WallScene
from ...wall.mesh import WallMesh
from .source import unit_scale


def find_wall(scene: bpy.types.Scene, name: str) -> Any:
    """The scene's mesh object of that name, or None."""
    wall = scene.objects.get(name)
    return wall if wall is not None and wall.type == "MESH" else None


def read_wall(scene: bpy.types.Scene, name: str) -> WallScene:
    object_types = {other.name: str(other.type) for other in scene.objects}
    if (wall := find_wall(scene, name)) is None:
        return WallScene(name, object_types, None)
    with current_mesh(wall) as data:
        mesh = read_mesh(data)
    matrix = world_matrix(wall)
    if not np.array_equal(matrix, np.eye(4)):
        with np.errstate(all="ignore"):
            positions = np.einsum("vx,wx->vw", mesh.positions, matrix[:3, :3]) + matrix[:3, 3]
            mesh = replace(mesh, positions=positions, mirrored=bool(np.linalg.det(matrix) < 0))
    modifiers = tuple(modifier.name for modifier in wall.modifiers)
    has_shape_keys = wall.data.shape_keys is not None
    found = WallObject(mesh, modifiers, has_shape_keys, channels(wall), matrix)
    return WallScene(name, object_types, found, unit_scale(scene, wall))


@contextmanager
def current_mesh(wall: Any) -> Iterator[Any]:
    """Yield the wall's mesh as the user sees it. In Edit Mode its arrays cannot be read, so this yields a copy."""
    if not wall.data.is_editmode:
        yield wall.data
        return
    wall.update_from_editmode()
    copy = wall.data.copy()
    try:
        yield copy
    finally:
        bpy.data.meshes.remove(copy)


def read_mesh(mesh: Any) -> WallMesh:
    face_starts = np.empty(len(mesh.polygons), np.int32)
    # Blender declares this unsigned, and copies in bulk only when the types agree.
    mesh.polygons.foreach_get("loop_start", face_starts.view(np.uint32))
    return WallMesh(
        _attribute(mesh, "position", "vector", 3 * len(mesh.vertices), np.float32).reshape(-1, 3),
        _attribute(mesh, ".edge_verts", "value", 2 * len(mesh.edges), np.int32).reshape(-1, 2),
        _attribute(mesh, ".corner_vert", "value", len(mesh.loops), np.int32),
        face_starts,
    )


def _attribute(mesh: Any, name: str, field: str, size: int, dtype: type) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(size, dtype)
    if size:
        mesh.attributes[name].data.foreach_get(field, values)
    return values


def world_matrix(item: Any) -> Floats:
    """Compute an object's world matrix.

    This avoids `matrix_world` where it can, as that is out of date for an object that is hidden or has just moved.
    """
    if item.constraints or (item.parent and item.parent_type != "OBJECT"):
        return np.array(item.matrix_world)
    own = np.array(item.matrix_basis)
    return world_matrix(item.parent) @ np.array(item.matrix_parent_inverse) @ own if item.parent else own


def channels(item: Any) -> dict[str, Floats]:
    """The transform's values as the sidebar shows them, with any kind of rotation as Euler angles."""
    if item.rotation_mode == "QUATERNION":
        turns = [turn.normalized().to_euler() for turn in (item.rotation_quaternion, item.delta_rotation_quaternion)]
    elif item.rotation_mode == "AXIS_ANGLE":
        angle, *axis = item.rotation_axis_angle
        turns = [Quaternion(axis, angle).to_euler(), (0, 0, 0)]
    else:
        turns = [item.rotation_euler, item.delta_rotation_euler]
    names = ("location", "delta location", "rotation", "delta rotation", "scale", "delta scale")
    values = (item.location, item.delta_location, *turns, item.scale, item.delta_scale)
    return {name: np.array(value, np.float64) for name, value in zip(names, values, strict=True)}
