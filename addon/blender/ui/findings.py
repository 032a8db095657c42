"""Follow a finding to its cause."""

import zlib
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.islands import find_islands
from ...geometry.transform import transform
from ...report import Finding
from ..convert.meshes import read_array
from ..convert.read_scene import evaluated, find_object
from ..samples.fingerprint import scene_fingerprint
from ..wall.read import find_wall, read_wall
from ..wall.report import REPORT_PROPERTY
from .viewport import frame_points, select_only

# How far an island's bounds may be from a finding's cuboid, as a share of its size, and still be that brick.
SAME_BRICK = 0.05


def follow(context: Any, finding: Finding, subject: str) -> None:
    """Select a finding's objects and frame them in the view. A wall's bricks are selected too, ready for Edit Mode."""
    objects = [each for name in finding.objects if (each := find_object(context.scene, name))]
    was_editing = context.mode == "EDIT_MESH"
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    select_only(context, objects)
    cuboids = np.array(finding.cuboids).reshape(-1, 8, 3)
    if subject == "wall" and len(cuboids) and objects and objects[0].type == "MESH" and not objects[0].data.library:
        _select_bricks(context.scene, objects[0], cuboids)
        if was_editing and objects[0].select_get():
            bpy.ops.object.mode_set(mode="EDIT")
    frame_points(context, cuboids.reshape(-1, 3) if len(cuboids) else _corners(objects[:1]))


def cause_fingerprint(scene: Any, subject: str) -> str:
    """Compute a checksum of what a finding is about. A wall's is the same in Edit Mode, where bricks are moved."""
    if subject != "wall":
        return scene_fingerprint(scene)
    if not (wall := find_wall(scene, scene[REPORT_PROPERTY]["name"])):
        return ""
    edited = wall.evaluated_get(evaluated(scene))
    mesh = edited.to_mesh() if wall.data.is_editmode else wall.data
    checksum = zlib.crc32(np.array(edited.matrix_world).tobytes())
    for array in (read_array(mesh.vertices, "co", np.float32, 3), read_array(mesh.loops, "vertex_index", np.int32)):
        checksum = zlib.crc32(array.tobytes(), checksum)
    edited.to_mesh_clear()
    return f"{checksum:x}"


def _corners(objects: list[Any]) -> Floats:
    boxes = [transform(np.array(each.matrix_world), np.array(each.bound_box)) for each in objects]
    return np.array(boxes).reshape(-1, 3)


def _select_bricks(scene: bpy.types.Scene, wall: Any, cuboids: Floats) -> None:
    found = read_wall(scene, wall.name).wall
    if not found or not len(found.mesh.positions):
        return
    mesh = found.mesh
    island, _ = find_islands(len(mesh.positions), mesh.edges)
    chosen = np.zeros(len(island), bool)
    for cuboid in cuboids:
        bounds = np.array([cuboid.min(axis=0), cuboid.max(axis=0)])
        slack = SAME_BRICK * np.linalg.norm(bounds[1] - bounds[0])
        inside = ((mesh.positions >= bounds[0] - slack) & (mesh.positions <= bounds[1] + slack)).all(axis=1)
        for candidate in np.unique(island[inside]):
            points = mesh.positions[island == candidate]
            if np.abs([points.min(axis=0), points.max(axis=0)] - bounds).max() <= slack:
                chosen |= island == candidate
    wall.data.vertices.foreach_set("select", chosen)
    wall.data.edges.foreach_set("select", chosen[mesh.edges[:, 0]])
    wall.data.polygons.foreach_set("select", chosen[mesh.corner_vertices[mesh.face_starts]])
