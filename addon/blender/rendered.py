"""The geometry and camera that a render would use.

The viewport's evaluation will not do: it differs in modifiers, subdivision levels and what is
hidden. Blender hands the render's own only to a render engine, so a tiny one stands in for a moment.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..console import quiet_stdout
from ..errors import InputError
from ..geometry.arrays import Floats
from ..geometry.camera import Camera
from ..geometry.mesh import Mesh
from .cameras import camera_of, read_camera
from .materials import UNPAINTED, read_material
from .meshes import read_mesh

MAX_TRIANGLES = 5_000_000
MAX_PARTS = 200_000


@dataclass(frozen=True)
class Part:
    """One piece of rendered geometry. `owner` is in the scene; `source` is the same, or what it instances."""

    owner: bpy.types.Object
    source: bpy.types.Object
    # Shared by the parts that one instance of a collection brings.
    nesting: tuple[int, ...]
    mesh: Mesh
    matrix: Floats


def as_rendered(scene: bpy.types.Scene) -> tuple[Camera, list[Part]]:
    camera_of(scene)
    outcome: list[tuple[Camera, list[Part]] | Exception] = []

    class Reader(bpy.types.RenderEngine):
        bl_idname = "SCENETALLY_READER"
        bl_label = "Scene Tally"

        def render(self, depsgraph: Any) -> None:  # type: ignore[override]
            try:
                outcome.append((read_camera(scene, depsgraph), list(_parts(depsgraph))))
            except Exception as error:
                # Blender would only print it.
                outcome.append(error)

    bpy.utils.register_class(Reader)
    # A linked copy, so that the user's settings and last render stay as they are.
    copy: Any = scene.copy()
    try:
        render = copy.render
        render.engine, render.resolution_x, render.resolution_y = Reader.bl_idname, 4, 4
        render.resolution_percentage = 100
        render.use_border = render.use_compositing = render.use_sequencer = False
        render.use_multiview = render.use_freestyle = render.use_persistent_data = render.use_single_layer = False
        layer = rendered_layer(scene).name
        for each in copy.view_layers:
            each.use = each.name == layer
        with quiet_stdout():
            bpy.ops.render.render(scene=copy.name)
    except RuntimeError as error:
        raise InputError(f"Blender could not evaluate the scene: {str(error).strip()}") from error
    finally:
        bpy.data.scenes.remove(copy)
        bpy.utils.unregister_class(Reader)
    if not outcome:
        raise InputError("Blender could not evaluate the scene. Is another render running?")
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


def rendered_layer(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    """The first view layer that is switched on, which is the one that a saved render shows."""
    return next((layer for layer in scene.view_layers if layer.use), scene.view_layers[0])


def _parts(depsgraph: Any) -> Iterator[Part]:
    meshes: dict[Any, Mesh] = {}
    triangles = 0
    for number, instance in enumerate(depsgraph.object_instances):
        source = instance.object
        owner = instance.parent if instance.is_instance else source
        if source.type != "MESH" or not (instance.show_self and owner.visible_camera and source.visible_camera):
            continue
        if owner.original.indirect_only_get(view_layer=depsgraph.view_layer):
            continue
        materials = tuple(slot.material for slot in source.material_slots)
        key = source.data.as_pointer(), materials
        if key not in meshes:
            # A face has at least its corners less two in triangles: refuse before reading it all.
            _refuse_past(len(source.data.loops) - 2 * len(source.data.polygons), number)
            meshes[key] = read_mesh(source.data, tuple(map(read_material, materials)) or (UNPAINTED,))
        triangles += len(meshes[key].triangles)
        _refuse_past(triangles, number)
        if len(meshes[key].triangles):
            nesting = tuple(instance.persistent_id)[1:]
            yield Part(owner.original, source.original, nesting, meshes[key], np.array(instance.matrix_world))


def _refuse_past(triangles: int, parts: int) -> None:
    for count, limit, what in ((triangles, MAX_TRIANGLES, "triangles"), (parts, MAX_PARTS, "objects and instances")):
        if count > limit:
            raise InputError(f"The scene renders more than {limit:,} {what}, which is the most that can be labelled.")
