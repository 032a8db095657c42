"""Grease Pencil drawings. Blender draws them with OpenGL after any engine's render, and aborts if it has none."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ..render.image import temporarily

DRAWING_TYPES = ("GPENCIL", "GREASEPENCIL")


def _drawings() -> list[Any]:
    return [each for each in bpy.data.objects if each.type in DRAWING_TYPES and not each.hide_render]


@contextmanager
def without_drawings() -> Iterator[None]:
    with ExitStack() as undo:
        for each in _drawings():
            undo.enter_context(temporarily(each, {"hide_render": True}))
        yield


def drawings_in(scene: Any) -> list[tuple[Any, Any]]:
    """Each drawing that may render in a scene, after the object that puts it there: itself, or what instances it."""
    drawings = _drawings()
    return [
        (owner, each)
        for owner in (scene.objects if drawings else ())
        for each in drawings
        if owner == each
        or (owner.instance_collection and not owner.hide_render and each.name in owner.instance_collection.all_objects)
    ]
