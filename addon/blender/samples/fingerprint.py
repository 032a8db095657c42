"""A quick checksum of how a scene looks. It shows that something was edited; the checks say what."""

import zlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..convert.cameras import read_film
from ..convert.lights import read_lighting
from ..convert.materials import read_material
from ..convert.read_scene import evaluated

DIGITS = 4
UNSEEN_TYPES = ("EMPTY", "CAMERA", "ARMATURE", "LATTICE", "SPEAKER")
LENS_SETTINGS = ("type", "lens", "ortho_scale", "sensor_fit", "sensor_width", "sensor_height", "shift_x", "shift_y")
FRAME_SETTINGS = ("resolution_x", "resolution_y", "resolution_percentage", "pixel_aspect_x", "pixel_aspect_y")


def scene_fingerprint(scene: bpy.types.Scene) -> str:
    """Compute a checksum of everything that affects the scene's image.

    Names, order and selection are left out, so it stays the same when the scene is appended to another file.
    """
    return f"{sum(zlib.crc32(repr(fact).encode()) for fact in _facts(scene)):x}"


def _facts(scene: Any) -> Iterator[object]:
    depsgraph: Any = evaluated(scene)
    lighting = read_lighting(scene)
    yield [getattr(scene.render, name) for name in FRAME_SETTINGS], lighting.sky_color
    if lighting.sky:
        yield lighting.sky.turn, lighting.sky.gain, read_film(scene)
    if scene.camera and scene.camera.type == "CAMERA":
        camera = scene.camera.evaluated_get(depsgraph)
        lens = camera.data
        yield _place(camera), lens.clip_start, lens.clip_end, [getattr(lens, name) for name in LENS_SETTINGS]

    looks: dict[Any, object] = {}
    collections = [members for members in _rendered_objects(depsgraph.view_layer.layer_collection) if members]
    # Moving an object to another collection can change what is counted.
    yield sorted(map(len, collections))
    for original in {each for members in collections for each in members}:
        each = original.evaluated_get(depsgraph)
        materials = [slot.material for slot in each.material_slots]
        for part, read in ((each.data, _shape), *((material, read_material) for material in materials)):
            if part not in looks:
                looks[part] = read(part)
        yield _place(each), each.visible_camera, [looks[part] for part in (each.data, *materials)]
    for instance in depsgraph.object_instances:
        if instance.is_instance:
            yield _place(instance)


def _rendered_objects(layer: Any) -> Iterator[list[Any]]:
    """Yield the objects that are rendered, as one list for each collection."""
    if not (layer.exclude or layer.collection.hide_render):
        yield [each for each in layer.collection.objects if not each.hide_render and each.type not in UNSEEN_TYPES]
        for child in layer.children:
            yield from _rendered_objects(child)


def _place(placed: Any) -> list[float]:
    # Adding zero turns -0.0 into 0.0.
    return [round(value, DIGITS) + 0.0 for row in placed.matrix_world[:3] for value in row]


def _shape(data: Any) -> object:
    if isinstance(data, bpy.types.Light):
        return getattr(data, "energy", 0), data.color[:]
    if not (isinstance(data, bpy.types.Mesh) and "position" in data.attributes):
        return None
    mesh: Any = data
    positions = np.empty(3 * len(mesh.attributes["position"].data), np.float32)
    mesh.attributes["position"].data.foreach_get("vector", positions)
    return zlib.crc32(positions.data), len(mesh.polygons)
