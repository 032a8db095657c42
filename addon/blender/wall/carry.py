"""Copy the user's work from a wall's old mesh to its new one, and warn of what cannot be copied."""

import zlib
from typing import Any

import numpy as np

from ...wall.mesh import WallMesh
from .columns import SHADE_ATTRIBUTE, columns_checksum
from .material import COLOR_ATTRIBUTE, brick_material, is_stock, shows_colors
from .read import current_mesh, read_mesh

_SLOTS = "material_index"
_CHECKSUM_PROPERTY = "scenetally_checksum"


def mark_unedited(mesh: Any, arrays: WallMesh) -> None:
    mesh[_CHECKSUM_PROPERTY] = {"shape": _shape_checksum(arrays), "columns": columns_checksum(mesh)}


def is_edited(wall: Any) -> bool | None:
    """Whether the wall's mesh has changed since its import, or None for a wall of release 0.1, which cannot tell."""
    if not (stored := wall.data.get(_CHECKSUM_PROPERTY)):
        return None
    with current_mesh(wall) as mesh:
        return bool(_shape_checksum(read_mesh(mesh)) != stored["shape"] or columns_checksum(mesh) != stored["columns"])


def _shape_checksum(arrays: WallMesh) -> str:
    return f"{len(arrays.face_starts)} {zlib.crc32(arrays.positions.ravel().data):08x}"


def keep_edits(wall: Any, mesh: Any, new: WallMesh) -> list[str]:
    """If the wall's mesh holds edits that the new one lacks, keep it in the file and return a warning."""
    if (edited := is_edited(wall)) is False:
        return []
    old = read_mesh(wall.data)
    same_counts = (len(old.positions), len(old.face_starts)) == (len(new.positions), len(new.face_starts))
    same_columns = edited is None or columns_checksum(wall.data) == columns_checksum(mesh)
    if same_counts and same_columns and np.allclose(old.positions, new.positions, rtol=1e-6, atol=1e-6):
        return []
    wall.data.use_fake_user, wall.data.name = True, f"{wall.name[:40]} before reload"
    cause = "was edited by hand" if edited else "may have been edited by hand"
    return [f"The wall {cause}. Its earlier mesh is kept as {wall.data.name!r}: choose it in the Data tab to go back."]


def carry_over(wall: Any, mesh: Any, *, colored: bool) -> list[str]:
    """Copy the materials and their slots to `mesh`, and return warnings. `wall` must still have its old mesh."""
    return [*_carry_materials(wall.data, mesh, colored), *_carry_slots(wall.data, mesh), *_left_behind(wall, mesh)]


def _carry_materials(old: Any, mesh: Any, colored: bool) -> list[str]:
    if colored == (COLOR_ATTRIBUTE in old.color_attributes):
        for material in old.materials:
            mesh.materials.append(material)
        return []
    for material in old.materials:
        mesh.materials.append(brick_material(colored=colored) if is_stock(material, colored=not colored) else material)
    kept = [material for material in mesh.materials if material]
    if not colored:
        return [
            f"The material {material.name!r} is kept, but the table no longer has the colours that it shows."
            for material in kept
            if shows_colors(material)
        ]
    if kept and not any(map(shows_colors, kept)):
        return [f"The material {kept[0].name!r} is kept. To see the table's colours, add a Color Attribute node to it."]
    return []


def _carry_slots(old: Any, mesh: Any) -> list[str]:
    if _SLOTS not in old.attributes:
        return []
    slots = np.zeros(len(old.polygons), np.int32)
    old.attributes[_SLOTS].data.foreach_get("value", slots)
    if not slots.any():
        return []
    if len(slots) != len(mesh.polygons):
        return ["The number of faces has changed, so every face now has the first material slot."]
    mesh.attributes.new(_SLOTS, "INT", "FACE").data.foreach_set("value", slots)
    return []


def _left_behind(wall: Any, mesh: Any) -> list[str]:
    old = wall.data
    lost = [
        f"the {'UV map' if name in old.uv_layers else 'attribute'} {name!r}"
        for name in (attribute.name for attribute in old.attributes)
        if name not in mesh.attributes and name not in (_SLOTS, SHADE_ATTRIBUTE) and not name.startswith(".")
    ]
    lost += [f"the vertex group {group.name!r}" for group in wall.vertex_groups]
    if old.shape_keys:
        lost.append("the shape keys")
    return [f"The new mesh does not have {', '.join(lost)}."] if lost else []
