"""The geometry and camera that a render would use.

The viewport's evaluation will not do: it differs in modifiers, subdivision levels and what is
hidden. Blender hands the render's own only to a render engine, so a tiny one stands in for a moment.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...console import quiet_stdout
from ...errors import InputError
from ...geometry.arrays import Floats
from ...geometry.camera import Camera
from ...geometry.mesh import Mesh
from ..render.image import only_the_first_layer, temporarily
from .cameras import camera_of, image_size, read_camera
from .materials import is_volume_only, read_textured
from .meshes import read_mesh
from .textures import Images

MAX_TRIANGLES = 5_000_000
MAX_PARTS = 200_000
READER_SETTINGS = {
    # With a video as the output format, Blender refuses anything smaller.
    "resolution_x": 16,
    "resolution_y": 16,
    "resolution_percentage": 100,
    "use_border": False,
    "use_compositing": False,
    "use_sequencer": False,
    "use_multiview": False,
    "use_freestyle": False,
    "use_persistent_data": False,
}


@dataclass(frozen=True)
class Part:
    """One piece of rendered geometry. `owner` is in the scene; `source` is the same, or what it instances."""

    owner: bpy.types.Object
    source: bpy.types.Object
    # Shared by the parts that one instance of a collection brings.
    nesting: tuple[int, ...]
    mesh: Mesh
    matrix: Floats
    # A holdout or a shadow catcher: it hides what is behind it, but is not itself in the picture.
    blank: bool
    # Where nodes instance bare geometry rather than an object: the name of the data that it came from.
    geometry: str


def as_rendered(scene: bpy.types.Scene) -> tuple[Camera, list[Part]]:
    camera_of(scene)
    size = image_size(scene)
    outcome: list[tuple[Camera, list[Part]] | Exception] = []

    class Reader(bpy.types.RenderEngine):
        bl_idname = "SCENETALLY_READER"
        bl_label = "Scene Tally"

        def render(self, depsgraph: Any) -> None:  # type: ignore[override]
            try:
                # A marker on the timeline may just have switched the camera of the scene being rendered.
                outcome.append((read_camera(depsgraph.scene, depsgraph, size), list(_parts(depsgraph))))
            except Exception as error:
                # Blender would only print it.
                outcome.append(error)

    bpy.utils.register_class(Reader)
    try:
        with (
            _linked_copy(scene) as target,
            temporarily(target.render, {"engine": Reader.bl_idname, **READER_SETTINGS}),
            only_the_first_layer(target),
            quiet_stdout(),
        ):
            bpy.ops.render.render(scene=target.name)
    except RuntimeError as error:
        raise InputError(f"Blender could not evaluate the scene: {str(error).strip()}") from error
    finally:
        bpy.utils.unregister_class(Reader)
    if not outcome:
        raise InputError("Blender could not evaluate the scene. Is another render running?")
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


@contextmanager
def _linked_copy(scene: bpy.types.Scene) -> Iterator[bpy.types.Scene]:
    """A linked copy, so that the user's last render stays as it is. But a copy loses the rigid body simulation."""
    if scene.rigidbody_world:
        yield scene
        return
    copy = scene.copy()
    try:
        yield copy
    finally:
        bpy.data.scenes.remove(copy)


def _parts(depsgraph: Any) -> Iterator[Part]:
    meshes: dict[Any, Mesh] = {}
    images = Images()
    read_once = cache(lambda material: read_textured(material, images))
    triangles, override = 0, depsgraph.view_layer.material_override
    for number, instance in enumerate(depsgraph.object_instances):
        source = instance.object
        owner = instance.parent if instance.is_instance else source
        if source.type != "MESH" or not (instance.show_self and owner.visible_camera and source.visible_camera):
            continue
        if owner.original.indirect_only_get(view_layer=depsgraph.view_layer):
            continue
        materials = (override,) if override else tuple(slot.material for slot in source.material_slots)
        key = source.data.as_pointer(), materials
        if key not in meshes:
            if materials and all(map(is_volume_only, materials)):
                continue
            # In Edit Mode, the data only wraps what is being edited, and looks empty.
            data = source.data if len(source.data.polygons) else source.to_mesh()
            # A face has at least its corners less two in triangles: refuse before reading it all.
            _refuse_past(len(data.loops) - 2 * len(data.polygons), number)
            looks, attributes = zip(*map(read_once, materials or (None,)), strict=True)
            meshes[key] = read_mesh(data, looks, attributes)
        triangles += len(meshes[key].triangles)
        _refuse_past(triangles, number)
        if len(meshes[key].triangles):
            nesting = tuple(instance.persistent_id)[1:]
            blank = owner.original.holdout_get(view_layer=depsgraph.view_layer) or any(
                each.is_holdout or each.is_shadow_catcher for each in (owner, source)
            )
            geometry = source.data.name if instance.is_instance and source.original == owner.original else ""
            matrix = np.array(instance.matrix_world)
            yield Part(owner.original, source.original, nesting, meshes[key], matrix, blank, geometry)


def _refuse_past(triangles: int, parts: int) -> None:
    for count, limit, what in ((triangles, MAX_TRIANGLES, "triangles"), (parts, MAX_PARTS, "objects and instances")):
        if count > limit:
            raise InputError(f"The scene renders more than {limit:,} {what}, which is the most that can be labelled.")
