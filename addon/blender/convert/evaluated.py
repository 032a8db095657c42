"""The geometry and camera that a render would use.

The viewport's evaluation will not do: it differs in modifiers, subdivision levels and what is
hidden. Blender hands the render's own only to a render engine, so a tiny one stands in for a moment.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...console import quiet_stdout
from ...errors import InputError
from ...geometry.arrays import Floats
from ...geometry.camera import Camera
from ...geometry.mesh import CUBE_CORNERS, Mesh
from ...geometry.transform import transform
from ..render.image import only_the_first_layer, temporarily
from .cameras import camera_of, image_size, read_camera
from .drawings import drawings_in, without_drawings
from .materials import is_volume_only, read_textured
from .meshes import read_corner_values, read_mesh
from .textures import Images

MAX_TRIANGLES = 5_000_000
MAX_PLACED_TRIANGLES = 200_000_000
MAX_PARTS = 200_000
# This fills the unused levels of an instance's persistent id.
NO_INDEX = 2**31 - 1
THROUGH_GLASS = "through_glass"
UNREAD_TYPES = {"CURVES": "hair", "POINTCLOUD": "points", "VOLUME": "volume"}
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


class Level(NamedTuple):
    """One level of instancing. Within an owner, `key` tells its instance from all others."""

    key: tuple[int, ...]
    # The object that is instanced there, if it is one.
    source: bpy.types.Object | None


@dataclass(frozen=True, eq=False)
class Part:
    """One piece of rendered geometry. `owner` is in the scene; `source` is the same, or what it instances."""

    owner: bpy.types.Object
    source: bpy.types.Object
    # The instances that it lies in, from the outermost. It is empty for the owner's own geometry.
    levels: tuple[Level, ...]
    mesh: Mesh
    matrix: Floats
    # One for each of the mesh's materials. An empty slot is None.
    materials: tuple[Any, ...]
    # A holdout or a shadow catcher hides what is behind it, but is not itself in the picture.
    holdout: bool
    shadow_catcher: bool
    # Where nodes instance bare geometry rather than an object: the name of the data that it came from.
    geometry: str
    # Those of the attributes that were asked for that the mesh has, as (triangles, 3) arrays.
    attributes: Mapping[str, Any]
    # An instance's random number, as Blender gives it to a renderer.
    random: int | None


@dataclass(frozen=True)
class Unread:
    """Something that renders but has no triangles. `kind` is hair, points, volume or grease_pencil.

    Or it is THROUGH_GLASS, for a mesh that shows to the camera but not through glass, or the other way round.
    """

    kind: str
    owner: bpy.types.Object
    source: bpy.types.Object
    # The eight corners of its bounding box, in the world.
    corners: Floats
    materials: tuple[Any, ...]


@dataclass(frozen=True)
class Evaluated:
    camera: Camera
    parts: list[Part]
    unread: list[Unread]


def as_rendered(scene: bpy.types.Scene, attributes: Sequence[str] = ()) -> Evaluated:
    camera_of(scene)
    size = image_size(scene)
    outcome: list[Evaluated | Exception] = []

    class Reader(bpy.types.RenderEngine):
        bl_idname = "SCENETALLY_READER"
        bl_label = "Scene Tally"

        def render(self, depsgraph: Any) -> None:  # type: ignore[override]
            try:
                # A marker on the timeline may just have switched the camera of the scene being rendered.
                camera = read_camera(depsgraph.scene, depsgraph, size)
                outcome.append(Evaluated(camera, *_contents(depsgraph, attributes)))
            except Exception as error:
                # Blender would only print it.
                outcome.append(error)

    bpy.utils.register_class(Reader)
    try:
        with (
            linked_copy(scene) as target,
            temporarily(target.render, {"engine": Reader.bl_idname, **READER_SETTINGS}),
            only_the_first_layer(target),
            without_drawings(),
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
    for owner, drawing in drawings_in(scene):
        matrix = drawing.matrix_world if owner == drawing else owner.matrix_world @ drawing.matrix_world
        corners = transform(np.array(matrix), np.array(drawing.bound_box))
        outcome[0].unread.append(Unread("grease_pencil", owner, drawing, corners, ()))
    return outcome[0]


@contextmanager
def linked_copy(scene: bpy.types.Scene) -> Iterator[bpy.types.Scene]:
    """A linked copy, so that the user's last render stays as it is. But a copy loses the rigid body simulation."""
    if scene.rigidbody_world:
        yield scene
        return
    copy = scene.copy()
    try:
        yield copy
    finally:
        bpy.data.scenes.remove(copy)


def _contents(depsgraph: Any, wanted: Sequence[str]) -> tuple[list[Part], list[Unread]]:
    parts: list[Part] = []
    unread: list[Unread] = []
    meshes: dict[Any, tuple[Mesh, dict[str, Any]]] = {}
    images = Images()
    read_once, volume_only = cache(lambda material: read_textured(material, images)), cache(is_volume_only)
    layer, distinct, placed = depsgraph.view_layer, 0, 0
    for number, (instance, levels) in enumerate(_with_levels(depsgraph.object_instances), 1):
        refuse_past(number, MAX_PARTS, "objects and instances")
        source = instance.object
        owner = instance.parent if instance.is_instance else source
        worn = [layer.material_override or slot.material for slot in source.material_slots]
        materials = tuple(each and each.original for each in worn or [layer.material_override])
        matrix = np.array(instance.matrix_world)
        is_volume = source.type == "MESH" and all(map(volume_only, materials))
        shows = (
            owner.visible_camera and source.visible_camera and not owner.original.indirect_only_get(view_layer=layer)
        )
        kinds = list(_unread_kinds(instance, is_volume=is_volume)) if shows else []
        if (
            source.type == "MESH"
            and instance.show_self
            and shows != (owner.visible_transmission and source.visible_transmission)
        ):
            kinds.append((THROUGH_GLASS, 0))
        for kind, reach in kinds:
            box = np.array(source.bound_box)
            corners = np.where(CUBE_CORNERS, box.max(axis=0) + reach, box.min(axis=0) - reach)
            unread.append(Unread(kind, owner.original, source.original, transform(matrix, corners), materials))
        if source.type != "MESH" or is_volume or not (shows and instance.show_self):
            continue
        key = source.data.as_pointer(), materials
        if key not in meshes:
            # In Edit Mode, the data only wraps what is being edited, and looks empty.
            data = source.data if len(source.data.polygons) else source.to_mesh()
            # A face has its corners less two in triangles: refuse before reading it all.
            distinct += len(data.loops) - 2 * len(data.polygons)
            refuse_past(distinct, MAX_TRIANGLES, "triangles, counting an instanced mesh once")
            looks, colors = zip(*map(read_once, materials), strict=True)
            mesh = read_mesh(data, looks, colors)
            values = {name: found for name in wanted if (found := read_corner_values(data, name)) is not None}
            meshes[key] = mesh, values
        mesh, values = meshes[key]
        placed += len(mesh.triangles)
        refuse_past(placed, MAX_PLACED_TRIANGLES, "triangles, counting every instance")
        if len(mesh.triangles):
            holdout = owner.original.holdout_get(view_layer=layer) or owner.is_holdout or source.is_holdout
            catcher = owner.is_shadow_catcher or source.is_shadow_catcher
            geometry = source.data.name if instance.is_instance and source.original == owner.original else ""
            random = instance.random_id & 0xFFFFFFFF if instance.is_instance else None
            whose = owner.original, source.original, levels
            parts.append(Part(*whose, mesh, matrix, materials, holdout, catcher, geometry, values, random))
    return parts, unread


def _with_levels(instances: Iterable[Any]) -> Iterator[tuple[Any, tuple[Level, ...]]]:
    """Pair each of a depsgraph's instances with its levels. Blender lists an instance before those inside it."""
    sources: dict[tuple[Any, ...], Any] = {}
    # These owners put all their instances one level down: under the number of a particle system, or beside geometry
    # of another type than their own.
    wrapped = set()
    for instance in instances:
        if not instance.is_instance:
            yield instance, ()
            continue
        owner, source = instance.parent.original, instance.object.original
        path = tuple(each for each in instance.persistent_id[:][::-1] if each != NO_INDEX)
        if instance.particle_system and len(path) == 2 and owner.particle_systems:
            wrapped.add(owner)
        if source != owner:
            sources[owner, path] = source
        elif len(path) == 1:
            wrapped.add(owner)
            yield instance, ()
            continue
        keys = [path[:end] for end in range(2 if owner in wrapped else 1, len(path) + 1)]
        yield instance, tuple(Level(key, sources.get((owner, key))) for key in keys)


def _unread_kinds(instance: Any, *, is_volume: bool) -> Iterator[tuple[str, float]]:
    """Yield each kind of thing without triangles that an instance shows, and how far it reaches past its box."""
    source = instance.object
    kind = "volume" if is_volume else UNREAD_TYPES.get(source.type)
    if kind and instance.show_self and (source.type not in ("CURVES", "POINTCLOUD") or len(source.data.points)):
        yield kind, 0
    for system in source.particle_systems if instance.show_particles else ():
        if (system.settings.type, system.settings.render_type) == ("HAIR", "PATH") and len(system.particles):
            yield "hair", system.settings.hair_length


def refuse_past(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"The scene renders more than {limit:,} {what}, which is the most that can be labelled.")
