"""Read a Blender scene back as a Scene: what a render would show, whoever made it."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...geometry.mesh import join
from ...scenes.scene import Item, Scene, Stage
from .build_scene import ID_KEY, MADE_KEY, ROLE_KEY, SHAPE_KEY, SIGN_KEY, TYPE_KEY, shape_of
from .evaluated import MAX_TRIANGLES, Part, as_rendered, refuse_past
from .lights import read_lighting
from .stored_assets import ASSET_KEY, as_asset, stored_library

# This separates an object's name from the number of one of its islands or instances.
PIECE_MARK = " #"
# How much a remodelled object's size may differ from what was built, as a share of its longest side.
RESHAPED = 0.15


def read_scene(scene: bpy.types.Scene, stage: Stage | None) -> Scene:
    """Read a generated scene. Its countable objects are those that have an id.

    A duplicate carries its original's id, so it is given the next free one.
    """
    rendered = as_rendered(scene)
    parts: dict[Any, list[Part]] = {}
    for part in rendered.parts:
        parts.setdefault(part.owner, []).append(part)
    owners = sorted(parts, key=lambda owner: owner.name)
    ids = _distinct_ids([owner for owner in owners if ID_KEY in owner], scene)
    items: dict[str, Item] = {}
    library = stored_library(scene)
    for owner in owners:
        role = str(owner.get(ROLE_KEY, owner.name))
        name = owner.name if role in items or (role != owner.name and role in scene.objects) else role
        sign = str(owner.get(SIGN_KEY, ""))
        marks = ids.get(owner.parent, 0) if sign and owner.parent else 0
        item = _joined(name, parts[owner]) if owner in ids or ROLE_KEY in owner else as_item(name, parts[owner])
        # The mesh's type takes priority, as the mesh may have been linked from an object of another type.
        data = owner.data or {}
        kind = str(data.get(TYPE_KEY) or owner.get(TYPE_KEY, "object"))
        reshaped = owner in ids and _is_reshaped(item, data.get(SHAPE_KEY), owner)
        items[name] = replace(item, id=ids.get(owner, 0), type=kind, sign=sign, marks=marks, reshaped=reshaped)
        if owner in ids and ASSET_KEY in data:
            items[name] = as_asset(items[name], str(data[ASSET_KEY]), library)
    return Scene(tuple(items.values()), rendered.camera, read_lighting(scene), stage, library)


def find_object(scene: Any, item_name: str) -> Any:
    """Find the Blender object that an item was read from, or None."""
    by_role = (each for each in scene.objects if each.get(ROLE_KEY) == item_name)
    return scene.objects.get(item_name) or next(by_role, None) or scene.objects.get(item_name.rpartition(PIECE_MARK)[0])


def evaluated(scene: bpy.types.Scene) -> bpy.types.Depsgraph:
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        return bpy.context.evaluated_depsgraph_get()


def as_item(name: str, parts: list[Part]) -> Item:
    """Make one item of parts. Its tint, and so its named colour, comes from the first material that a face uses."""
    first, *others = parts
    tint = first.mesh.materials[first.mesh.slots.min()].color or "#FFFFFF"
    return Item(name, first.mesh, first.matrix, tint, parts=tuple(Item(name, p.mesh, p.matrix, tint) for p in others))


def _joined(name: str, parts: list[Part]) -> Item:
    """Make an item of a single mesh, which is what the families' checks read."""
    item = as_item(name, parts)
    if not item.parts:
        return item
    refuse_past(sum(len(part.mesh.triangles) for part in parts), MAX_TRIANGLES, f"triangles in {name}")
    to_first = np.linalg.pinv(item.matrix)
    return replace(item, mesh=join(*(part.mesh.placed([to_first @ part.matrix]) for part in parts)), parts=())


def _is_reshaped(item: Item, built: Any, owner: Any) -> bool:
    """Whether an object has been remodelled since it was built, changing both its triangle count and its size.

    Applying a scale keeps the triangles, and smoothing keeps the size. Joining or arraying keeps neither.
    """
    if built is None:
        return MADE_KEY in owner and MADE_KEY not in (owner.data or {})
    triangles, *size = shape_of(item)
    return triangles != built[0] and not np.allclose(size, built[1:], atol=RESHAPED * max(built[1:]))


def _distinct_ids(countable: list[Any], scene: Any) -> dict[Any, int]:
    ids: dict[bpy.types.Object, int] = {}
    taken = set()
    free = 1 + max((each[ID_KEY] for each in scene.objects if isinstance(each.get(ID_KEY), int)), default=0)
    for obj in countable:
        wanted = obj[ID_KEY]
        if not isinstance(wanted, int) or wanted < 1 or wanted in taken:
            wanted, free = free, free + 1
        ids[obj] = wanted
        taken.add(wanted)
    return ids
