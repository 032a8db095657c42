"""Convert cameras to and from Blender."""

import json
from dataclasses import asdict
from typing import Any, cast

import bpy
import numpy as np
from mathutils import Matrix

from ...errors import InputError
from ...geometry.camera import Camera, Film

# Blender's camera looks down −Z with Y up; OpenCV's looks down +Z with Y down.
FLIP = np.diag([1.0, -1.0, -1.0, 1.0])
SENSOR_WIDTH = 36.0
MAX_SIDE = 8192
# On a camera's data: its faults, as JSON.
FILM_KEY = "scenetally_film"


def write_camera(camera: Camera, scene: bpy.types.Scene) -> bpy.types.Object:
    """Give the scene a centred perspective camera, and set its resolution to match."""
    lens = bpy.data.cameras.new("Camera")
    lens.sensor_fit, lens.sensor_width = "HORIZONTAL", SENSOR_WIDTH
    lens.lens = camera.focal[0] * SENSOR_WIDTH / camera.width
    lens.clip_start, lens.clip_end = camera.near, camera.far
    lens.passepartout_alpha = 0.85
    if camera.film:
        lens[FILM_KEY] = json.dumps(asdict(camera.film))
    holder = bpy.data.objects.new("Camera", lens)
    holder.matrix_world = Matrix((np.linalg.inv(camera.world_to_camera) @ FLIP).tolist())
    scene.camera = holder
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = camera.width, camera.height, 100
    return holder


def camera_of(scene: bpy.types.Scene) -> bpy.types.Object:
    """Return the scene's camera, or raise an InputError if its view cannot be labelled."""
    holder: Any = scene.camera
    if holder is None or holder.type != "CAMERA":
        raise InputError("The scene has no camera.")
    if holder.data.type not in ("PERSP", "ORTHO"):
        raise InputError(f"The camera {holder.name} is neither perspective nor orthographic.")
    width, height = image_size(scene)
    if not 0 < min(width, height) <= max(width, height) <= MAX_SIDE:
        raise InputError(f"The image is {width}x{height}; each side must be 1 to {MAX_SIDE} pixels to be labelled.")
    return cast(bpy.types.Object, holder)


def read_camera(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, size: tuple[int, int] | None = None) -> Camera:
    holder: Any = camera_of(scene).evaluated_get(depsgraph)
    lens, render = holder.data, scene.render
    width, height = size or image_size(scene)
    projection = holder.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y
    )
    orthographic = lens.type == "ORTHO"
    shift = [projection[axis][3] if orthographic else -projection[axis][2] for axis in (0, 1)]
    # Renderers ignore a camera's scale.
    placement = np.array(holder.matrix_world.normalized())
    return Camera(
        width,
        height,
        (projection[0][0] * width / 2, projection[1][1] * height / 2),
        ((1 + shift[0]) * width / 2, (1 - shift[1]) * height / 2),
        FLIP @ np.linalg.pinv(placement),
        orthographic,
        lens.clip_start,
        lens.clip_end,
        holder.name,
        read_film(scene),
    )


def read_film(scene: Any) -> Film | None:
    """Return the faults of the scene's camera, if it has any."""
    stored = scene.camera and scene.camera.data and scene.camera.data.get(FILM_KEY)
    if not stored:
        return None
    fields = json.loads(stored)
    return Film(**fields | {key: tuple(each) for key, each in fields.items() if isinstance(each, list)})


def image_size(scene: bpy.types.Scene) -> tuple[int, int]:
    render = scene.render
    percent = render.resolution_percentage
    return render.resolution_x * percent // 100, render.resolution_y * percent // 100
