"""Put a table's bricks into a Blender scene, as one mesh."""

from typing import Any

import bpy
import numpy as np

from ...errors import InputError
from ...wall.bricks import Bricks
from ...wall.mesh import WallMesh, corner_edges, mesh_of
from .carry import carry_over, keep_edits, mark_unedited
from .columns import MAX_NAME_BYTES, store_columns
from .material import COLOR_ATTRIBUTE, brick_material
from .source import SCALE_PROPERTY, WallSource, store_source, unit_scale, wall_source

REMARKS_PROPERTY = "scenetally_wall_remarks"


def build_wall(
    scene: bpy.types.Scene, name: str, bricks: Bricks, source: WallSource
) -> tuple[bpy.types.Object, list[str]]:
    """Add a wall to the scene, or replace the mesh of the one that was built before.

    Return the wall, and warnings about anything that the new mesh could not keep.
    """
    wall: Any = _own_wall(scene, name)
    scale, colored = unit_scale(scene), bricks.colors is not None
    arrays = mesh_of(bricks.cuboids.scaled(1 / scale))
    mesh = _new_mesh(name, arrays, bricks)
    mesh[SCALE_PROPERTY] = scale
    losses = store_columns(mesh, bricks)
    mark_unedited(mesh, arrays)
    if wall is None:
        mesh.materials.append(brick_material(colored=colored))
        wall = bpy.data.objects.new(name, mesh)
    else:
        if wall.mode != "OBJECT":
            with bpy.context.temp_override(active_object=wall, object=wall):
                bpy.ops.object.mode_set(mode="OBJECT")
        old = wall.data
        losses += [*keep_edits(wall, mesh, arrays), *carry_over(wall, mesh, colored=colored)]
        wall.data = mesh
        if not old.users:
            bpy.data.meshes.remove(old)
        mesh.name = name
    if not wall.users_scene:
        scene.collection.objects.link(wall)
    store_source(wall, source)
    wall[REMARKS_PROPERTY] = "\n".join([*losses, *bricks.warnings, *bricks.notes])
    return wall, losses


def _own_wall(scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
    if not name.strip() or not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(f"The wall's name must be 1 to {MAX_NAME_BYTES} bytes of text, not {name!r}.")
    existing = next((other for other in bpy.data.objects if other.name == name and not other.library), None)
    if existing is None:
        return None
    if wall_source(existing) is None:
        raise InputError(
            f"There is already an object named {name!r}, which Scene Tally did not import. "
            "Rename it, or give the wall another name."
        )
    if existing.users_scene and scene not in existing.users_scene:
        raise InputError(f"The scene {existing.users_scene[0].name!r} has a wall named {name!r}. Choose another name.")
    return existing


def _new_mesh(name: str, arrays: WallMesh, bricks: Bricks) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    mesh.vertices.add(len(arrays.positions))
    mesh.edges.add(len(arrays.edges))
    mesh.loops.add(len(arrays.corner_vertices))
    mesh.polygons.add(len(arrays.face_starts))
    # Setting attributes copies in bulk; setting vertices and loops makes a call for each item.
    mesh.attributes["position"].data.foreach_set("vector", arrays.positions.ravel())
    mesh.attributes[".edge_verts"].data.foreach_set("value", arrays.edges.ravel())
    mesh.attributes[".corner_vert"].data.foreach_set("value", arrays.corner_vertices)
    mesh.attributes[".corner_edge"].data.foreach_set("value", corner_edges(len(bricks)))
    mesh.polygons.foreach_set("loop_start", arrays.face_starts.view(np.uint32))
    # Unlike shade_flat(), this takes no Python call for each face.
    mesh.attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", np.ones(len(mesh.polygons), bool))

    if bricks.colors is not None:
        # Colours go on vertices, since the viewport and the exporters do not show face colours.
        colors = mesh.color_attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "POINT")
        colors.data.foreach_set("color", np.repeat(bricks.colors.T.astype(np.float32), 8, axis=0).ravel())
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    mesh.update()
    return mesh
