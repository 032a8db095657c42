"""Small pictures of variants, object types and assets, drawn by the draft engine one at a time when first asked for."""

import time
from collections.abc import Callable
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

from ...errors import InputError
from ...geometry.arrays import Pixels
from ...raster.draft.image import draft_image
from ...raster.visibility.labels import label
from ...raster.visibility.view import look_at
from ...scenes.assets.asset import Asset
from ...scenes.objects.preview import SIDE, scene_of
from ...scenes.random_stream import derive_seed
from ...scenes.scene import Item, Scene
from ...tasks.options import AUTO, MIN_VISIBLE, OPTIONS, SIZE, NameOption, Options
from ...tasks.question import Question
from ...tasks.registry import FAMILIES, questions_of
from ...tasks.sampling import sample
from .viewport import redraw_sidebars

ICON_SIDE = 32
TRIES = 3
# Blender gets this share of the time for itself while pictures are being drawn.
REST_SHARE = 0.5

_previews: Any = None
_waiting: list[tuple[tuple[str, ...], Callable[[], Pixels]]] = []
_icons: dict[tuple[str, ...], int] = {}


def icon(family: str, option: str, value: str) -> int:
    """Return a thumbnail's icon id. The first call queues it for drawing, and the id is 0 until it has been drawn."""
    return _icon((family, option, value), lambda: picture(family, option, value))


def asset_icon(asset: Asset) -> int:
    """Return the icon id of an asset's thumbnail, as `icon` does."""
    return _icon((asset.entry.model, asset.entry.up, str(asset.entry.turn)), lambda: asset_picture(asset))


def asset_picture(asset: Asset) -> Pixels:
    try:
        return _cut_out(scene_of(Item(asset.name, asset.standing.mesh, id=1)))
    except InputError:
        return np.zeros((SIDE, SIDE, 4), np.uint8)


def _icon(key: tuple[str, ...], draw: Callable[[], Pixels]) -> int:
    if key not in _icons and not bpy.app.background:
        _icons[key] = 0
        _waiting.append((key, draw))
        if not bpy.app.timers.is_registered(_paint_next):
            bpy.app.timers.register(_paint_next, persistent=True)
    return _icons.get(key, 0)


def picture(family: str, option: str, value: str) -> Pixels:
    """Draw the (SIDE, SIDE, 4) thumbnail of an option's value. That of `auto` shows four of the values."""
    declared = OPTIONS[option]
    assert isinstance(declared, NameOption)
    questions = [each for each in questions_of(FAMILIES[family]) if option in each.choices]
    if value != AUTO:
        question = next(each for each in questions if value in each.choices[option])
        return _cut_out(declared.preview(value)) if declared.preview else _sample_picture(question, declared, value)
    values = questions[0].choices[option]
    tiles = [picture(family, option, values[step * len(values) // 4]) for step in range(4)]
    return _shrunk(np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])]), SIDE)


def _shrunk(pixels: Pixels, side: int) -> Pixels:
    step = len(pixels) // side
    return np.asarray(pixels.reshape(side, step, side, step, 4).mean(axis=(1, 3)), np.uint8)


def _sample_picture(question: Question, option: NameOption, name: str) -> Pixels:
    options = Options({SIZE.name: (SIDE, SIDE), MIN_VISIBLE.name: 0, option.name: (name,)})
    for attempt in range(TRIES):
        try:
            image = draft_image(sample(question, derive_seed(name, attempt), options).view)
        except InputError:
            continue
        return _opaque(image)
    return np.zeros((SIDE, SIDE, 4), np.uint8)


def _cut_out(scene: Scene) -> Pixels:
    view = look_at(scene)
    pixels = _opaque(draft_image(view))
    pixels[label(view).mask == 0] = 0
    return pixels


def _opaque(image: Pixels) -> Pixels:
    return np.dstack([image, np.full((SIDE, SIDE), 255, np.uint8)])


def _paint_next() -> float | None:
    start, (key, draw) = time.perf_counter(), _waiting.pop(0)
    pixels = np.ascontiguousarray(draw()[::-1])
    preview = _previews.new(".".join(key))
    preview.image_size = SIDE, SIDE
    preview.image_pixels.foreach_set(pixels.view(np.int32).ravel())
    preview.icon_size = ICON_SIDE, ICON_SIDE
    preview.icon_pixels.foreach_set(_shrunk(pixels, ICON_SIDE).view(np.int32).ravel())
    _icons[key] = preview.icon_id
    redraw_sidebars()
    return (time.perf_counter() - start) * REST_SHARE / (1 - REST_SHARE) if _waiting else None


def register() -> None:
    global _previews
    _previews = bpy.utils.previews.new()


def unregister() -> None:
    if bpy.app.timers.is_registered(_paint_next):
        bpy.app.timers.unregister(_paint_next)
    _waiting.clear()
    _icons.clear()
    bpy.utils.previews.remove(_previews)
