"""Copy the user's work from a wall's old mesh to its new one, and warn of what cannot be copied."""

from typing import Any

import numpy as np

from .material import COLOR_ATTRIBUTE, brick_material, is_stock, shows_colors

_SLOTS = "material_index"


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
        if name not in mesh.attributes and name != _SLOTS and not name.startswith(".")
    ]
    lost += [f"the vertex group {group.name!r}" for group in wall.vertex_groups]
    if old.shape_keys:
        lost.append("the shape keys")
    return [f"The new mesh does not have {', '.join(lost)}."] if lost else []
