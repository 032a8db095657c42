"""Put a table's bricks into a Blender scene, as one mesh."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...wall.bricks import Bricks
from ...wall.mesh import as_attribute, corner_edges, mesh_of
from ...wall.table.read import AUTO, read_table
from .carry import carry_over
from .material import BRICK_ATTRIBUTE, COLOR_ATTRIBUTE, brick_material

SOURCE_PROPERTY = "scenetally_wall_source"
REMARKS_PROPERTY = "scenetally_wall_remarks"
MAX_NAME_BYTES = 63
# Blender, or the wall itself, gives these a meaning.
_RESERVED_ATTRIBUTES = {
    *(BRICK_ATTRIBUTE, COLOR_ATTRIBUTE, "position", "id", "material_index", "sharp_face", "sharp_edge", "normal"),
    *("custom_normal", "uv_seam", "shade_smooth", "velocity", "crease_vert", "crease_edge", "freestyle_face"),
    *("freestyle_edge", "bevel_weight_vert", "bevel_weight_edge", "rest_position"),
}


@dataclass(frozen=True)
class WallSource:
    """The table that a wall came from, kept on its object."""

    path: str
    length_unit: str = AUTO
    angle_unit: str = AUTO

    def read(self) -> Bricks:
        return read_table(Path(self.path), self.length_unit, self.angle_unit)


def wall_source(wall: Any) -> WallSource | None:
    """Return the table that a wall came from, or None for an object that `build_wall` did not make."""
    if wall is None or wall.type != "MESH" or SOURCE_PROPERTY not in wall:
        return None
    stored = wall[SOURCE_PROPERTY]
    return WallSource(stored["path"], stored["length_unit"], stored["angle_unit"])


def build_wall(
    scene: bpy.types.Scene, name: str, bricks: Bricks, source: WallSource
) -> tuple[bpy.types.Object, list[str]]:
    """Add a wall to the scene, or replace the mesh of the one that was built before.

    Return the wall, and warnings about anything that the new mesh could not keep.
    """
    wall: Any = _own_wall(scene, name)
    mesh = _new_mesh(name, bricks)
    colored, losses = bricks.colors is not None, []
    if wall is None:
        mesh.materials.append(brick_material(colored=colored))
        wall = bpy.data.objects.new(name, mesh)
    else:
        if wall.mode != "OBJECT":
            with bpy.context.temp_override(active_object=wall, object=wall):
                bpy.ops.object.mode_set(mode="OBJECT")
        old = wall.data
        losses = carry_over(wall, mesh, colored=colored)
        wall.data = mesh
        if not old.users:
            bpy.data.meshes.remove(old)
            mesh.name = name
    if not wall.users_scene:
        scene.collection.objects.link(wall)
    # A path that is not valid UTF-8 cannot be stored as it is.
    wall[SOURCE_PROPERTY] = {**asdict(source), "path": source.path.encode(errors="replace").decode()}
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


def _new_mesh(name: str, bricks: Bricks) -> Any:
    arrays = mesh_of(bricks.cuboids)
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

    _add_face_attribute(mesh, BRICK_ATTRIBUTE, np.arange(len(bricks)))
    for column, values in bricks.attributes.items():
        reserved = column in _RESERVED_ATTRIBUTES or column.startswith(".")
        _add_face_attribute(mesh, f"table_{column}" if reserved else column, values)
    if bricks.colors is not None:
        # Colours go on vertices, since the viewport and the exporters do not show face colours.
        colors = mesh.color_attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "POINT")
        colors.data.foreach_set("color", np.repeat(bricks.colors.T.astype(np.float32), 8, axis=0).ravel())
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    mesh.update()
    return mesh


def _add_face_attribute(mesh: Any, name: str, values: NDArray[Any]) -> None:
    per_face = np.repeat(as_attribute(values), 6)
    whole = per_face.dtype == np.int32
    short_name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    mesh.attributes.new(short_name, "INT" if whole else "FLOAT", "FACE").data.foreach_set("value", per_face)
