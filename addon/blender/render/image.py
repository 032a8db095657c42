"""Render a Blender scene to PNG bytes, and leave its settings as they were."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...console import quiet_stderr, quiet_stdout
from ...dataset.format.engine import Engine
from ...dataset.format.outputs import Picture
from ...errors import InputError
from ...files import write_whole
from ...geometry.arrays import Pixels
from ...geometry.surface.material import hex_color
from ...png import BrokenPng, encode_image, png_size, without_metadata
from ...raster.film import HEADROOM, develop
from ..convert.cameras import read_film
from ..convert.materials import UNPAINTED, read_material
from ..convert.stored_assets import shows_assets
from .engines import check_engine, cycles_preferences, engine_settings, gpu_backend

# Whatever could move, crop or cover a pixel is off, so that the image lines up with its labels.
OUTPUT_SETTINGS = {
    **({"render.image_settings.media_type": "IMAGE"} if bpy.app.version >= (5, 0) else {}),
    "render.image_settings.file_format": "PNG",
    "render.image_settings.color_mode": "RGB",
    "render.image_settings.color_depth": "8",
    "render.image_settings.compression": 15,
    "render.use_border": False,
    "render.use_compositing": False,
    "render.use_sequencer": False,
    "render.use_stamp": False,
    "render.use_multiview": False,
    "render.use_freestyle": False,
    "render.use_motion_blur": False,
    "render.use_persistent_data": False,
    "render.film_transparent": False,
    "render.use_file_extension": True,
}


def render_png(scene: bpy.types.Scene, engine: Engine, overrides: Mapping[str, Any] | None = None) -> bytes:
    """Render the scene. `overrides` are settings that take the place of the engine's own."""
    check_engine(engine)
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        path = Path(folder, "image.png")
        film = read_film(scene)
        settings = {**engine_settings(engine, natural=bool(film)), **OUTPUT_SETTINGS, "render.filepath": str(path)}
        settings |= overrides or {}
        if engine.name == "workbench" and shows_assets(scene):
            settings["display.shading.color_type"] = "TEXTURE"
        if film:
            exposure = settings.get("view_settings.exposure", scene.view_settings.exposure)  # type: ignore[union-attr]
            settings["view_settings.exposure"] = exposure - HEADROOM
        try:
            with (
                _gpu_switched_on(settings.get("cycles.device") == "GPU"),
                temporarily(scene, settings),
                only_the_first_layer(scene) as layer,
                _without_the_unseen(layer, engine),
                _in_true_colors(engine),
                quiet_stdout(),
                quiet_stderr(),
            ):
                bpy.ops.render.render(write_still=True, scene=scene.name)
            return encode_image(develop(_pixels(path), film)) if film else without_metadata(path.read_bytes())
        except RuntimeError as error:
            raise InputError(f"Blender could not render: {str(error).strip().removeprefix('Error: ')}") from error
        except (OSError, BrokenPng) as error:
            # Blender reports success when the disk is full.
            raise InputError(
                f"Blender could not write its image in {Path(folder).parent}. Is the disk full?"
            ) from error


def pixels_of(picture: Picture) -> Pixels:
    if not isinstance(picture, bytes):
        return picture
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        path = Path(folder, "image.png")
        write_whole(path, picture)
        return _pixels(path)


def _pixels(path: Path) -> Pixels:
    """Read a PNG with Blender, which undoes its filters much faster than `decode_image` can."""
    width, height = png_size(path.read_bytes())
    image: Any = bpy.data.images.load(str(path))
    try:
        values = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(values.ravel())
    finally:
        bpy.data.images.remove(image)
    return np.asarray(np.rint(values[::-1, :, :3] * 255), np.uint8)


def apply_settings(root: Any, settings: Mapping[str, Any]) -> None:
    for path, value in settings.items():
        setattr(*_owner_and_name(root, path), value)


@contextmanager
def temporarily(root: Any, settings: Mapping[str, Any]) -> Iterator[None]:
    """Apply settings until the block ends.

    They are restored in the same order, because the file format limits the settings that follow it.
    """
    before = {path: _current(root, path) for path in settings}
    try:
        apply_settings(root, settings)
        yield
    finally:
        apply_settings(root, before)


@contextmanager
def only_the_first_layer(scene: bpy.types.Scene) -> Iterator[bpy.types.ViewLayer]:
    """Render only the first view layer that is switched on, so that the image and the labels show the same one."""
    first = next((layer for layer in scene.view_layers if layer.use), scene.view_layers[0])
    with ExitStack() as undo:
        undo.enter_context(temporarily(scene.render, {"use_single_layer": False}))
        for layer in scene.view_layers:
            undo.enter_context(temporarily(layer, {"use": layer == first}))
        yield first


@contextmanager
def _without_the_unseen(layer: bpy.types.ViewLayer, engine: Engine) -> Iterator[None]:
    """Hide from the render the objects that the labels treat as invisible to the camera.

    Blender has two ways to hide an object from the camera alone, and only Cycles obeys both.
    """
    unseen = []
    if engine.name != "cycles":
        unseen += [each for each in layer.objects if each.indirect_only_get(view_layer=layer)]
    if engine.name == "workbench":
        unseen += [each for each in bpy.data.objects if not each.visible_camera]
    with ExitStack() as undo:
        for each in unseen:
            if each.type not in ("LIGHT", "CAMERA"):
                undo.enter_context(temporarily(each, {"hide_render": True}))
        yield


@contextmanager
def _in_true_colors(engine: Engine) -> Iterator[None]:
    """Make each material's viewport colour match its nodes while Workbench renders, as it shows only that colour."""
    with ExitStack() as undo:
        for material in bpy.data.materials if engine.name == "workbench" else ():
            true = read_material(material)
            if true is not UNPAINTED and true.color != hex_color(np.array(material.diffuse_color[:3])):
                color = *true.albedo().tolist(), material.diffuse_color[3]
                undo.enter_context(temporarily(material, {"diffuse_color": color}))
        yield


def _current(root: Any, path: str) -> Any:
    """Read a setting. An array is copied, because Blender's arrays change with the property."""
    value = getattr(*_owner_and_name(root, path))
    return value[:] if isinstance(value, bpy.types.bpy_prop_array) else value


def _owner_and_name(root: Any, path: str) -> tuple[Any, str]:
    owner, _, name = path.rpartition(".")
    return root.path_resolve(owner) if owner else root, name


@contextmanager
def _gpu_switched_on(wanted: bool) -> Iterator[None]:
    with ExitStack() as undo:
        if wanted:
            preferences, backend = cycles_preferences(), gpu_backend()
            undo.enter_context(temporarily(preferences, {"compute_device_type": backend}))
            devices = [device for device in preferences.get_devices_for_type(backend) if device.type == backend]
            if not any(device.use for device in devices):
                for device in devices:
                    undo.enter_context(temporarily(device, {"use": True}))
        yield
