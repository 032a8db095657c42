"""Read a Blender scene back as a Scene: what a render would show, whoever made it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ..errors import InputError
from ..geometry.arrays import Floats
from ..geometry.mesh import Mesh, join
from ..scenes.scene import Item, Scene, Stage
from .build import ID_KEY, ROLE_KEY, SIGN_KEY, TYPE_KEY
from .cameras import read_camera
from .lights import read_lighting
from .materials import UNPAINTED, read_material
from .meshes import read_mesh

MAX_TRIANGLES = 5_000_000


@dataclass(frozen=True)
class Part:
    """One piece of rendered geometry, and the object in the scene that it is or that instances it."""

    owner: bpy.types.Object
    mesh: Mesh
    matrix: Floats


def read_scene(scene: bpy.types.Scene, stage: Stage | None) -> Scene:
    """Things are the objects with an id. A duplicate has its original's, so it is given the next free one."""
    depsgraph = evaluated(scene)
    camera = read_camera(scene, depsgraph)
    parts: dict[bpy.types.Object, list[Part]] = {}
    for part in rendered_parts(depsgraph):
        parts.setdefault(part.owner, []).append(part)
    owners = sorted(parts, key=lambda owner: owner.name)
    ids = _distinct_ids([owner for owner in owners if ID_KEY in owner], scene)
    items: dict[str, Item] = {}
    for owner in owners:
        role = str(owner.get(ROLE_KEY, owner.name))
        name = owner.name if role in items or (role != owner.name and role in scene.objects) else role
        sign = str(owner.get(SIGN_KEY, ""))
        marks = ids.get(owner.parent, 0) if sign and owner.parent else 0
        item = as_item(name, parts[owner])
        items[name] = replace(
            item, id=ids.get(owner, 0), type=str(owner.get(TYPE_KEY, "object")), sign=sign, marks=marks
        )
    return Scene(tuple(items.values()), camera, read_lighting(scene), stage)


def find_object(scene: bpy.types.Scene, item_name: str) -> bpy.types.Object | None:
    """The object that `read_scene` calls so."""
    return scene.objects.get(item_name) or next(
        (each for each in scene.objects if each.get(ROLE_KEY) == item_name), None
    )


def evaluated(scene: bpy.types.Scene) -> bpy.types.Depsgraph:
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    with bpy.context.temp_override(scene=scene, view_layer=layer):
        return bpy.context.evaluated_depsgraph_get()


def rendered_parts(depsgraph: bpy.types.Depsgraph) -> Iterator[Part]:
    meshes: dict[Any, Mesh] = {}
    triangles = 0
    for instance in depsgraph.object_instances:
        source: Any = instance.object
        owner: Any = (instance.parent if instance.is_instance else source).original
        if source.type != "MESH" or owner.hide_render or not owner.visible_camera or not instance.show_self:
            continue
        materials = tuple(slot.material for slot in source.material_slots)
        key = source.data.as_pointer(), materials
        if key not in meshes:
            meshes[key] = read_mesh(source.data, tuple(map(read_material, materials)) or (UNPAINTED,))
        triangles += len(meshes[key].triangles)
        if triangles > MAX_TRIANGLES:
            raise InputError(
                f"The scene has more than {MAX_TRIANGLES:,} triangles, which is the most that is labelled."
            )
        if len(meshes[key].triangles):
            yield Part(owner, meshes[key], np.array(instance.matrix_world))


def as_item(name: str, parts: list[Part]) -> Item:
    """Its tint, and so its named colour, is that of its first material."""
    first = parts[0]
    mesh = first.mesh
    if len(parts) > 1:
        to_first = np.linalg.pinv(first.matrix)
        mesh = join(*(part.mesh.placed([to_first @ part.matrix]) for part in parts))
    return Item(name, mesh, first.matrix, first.mesh.materials[0].color or "#FFFFFF")


def _distinct_ids(things: list[bpy.types.Object], scene: bpy.types.Scene) -> dict[bpy.types.Object, int]:
    ids: dict[bpy.types.Object, int] = {}
    taken = set()
    free = 1 + max((each[ID_KEY] for each in scene.objects if isinstance(each.get(ID_KEY), int)), default=0)
    for thing in things:
        wanted = thing[ID_KEY]
        if not isinstance(wanted, int) or wanted < 1 or wanted in taken:
            wanted, free = free, free + 1
        ids[thing] = wanted
        taken.add(wanted)
    return ids
