"""Samples in Blender: show one in a scene of its own, render it, check it."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ...dataset.format.engine import Engine
from ...errors import InputError
from ...png import encode_image
from ...raster.draft.image import draft_image
from ...report import Report
from ...tasks.checks import without_camera
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin
from ...tasks.snapshot import Snapshot
from ..blendfile import save_blend
from ..convert.build_scene import MADE_KEY, build_scene
from ..convert.cameras import read_camera
from ..convert.read_scene import evaluated
from ..convert.stored_assets import FOLDER_KEY
from ..own.classes import check_classes
from ..own.reading import read_classes
from ..render.engines import engine_settings
from ..render.image import apply_settings, render_png
from ..ui.reports import SCENE_REPORT_KEY
from .fingerprint import UNSEEN_TYPES, scene_fingerprint
from .mask_ids import ids_as_in_the_mask, restore_ids

SCENE_NAME = "Scene Tally"
SNAPSHOT_KEY = "scenetally_sample"
# Like MADE_KEY, but for the scene that was appended from a record's .blend.
OPENED_KEY = "scenetally_opened"
# The scene's fingerprint when it was labelled.
LABELLED_KEY = "scenetally_labelled"

_parsed = lru_cache(maxsize=4)(Snapshot.loads)


def show_sample(
    labelled: Labelled, origin: Origin, engine: Engine | None = None, library: Path | None = None
) -> bpy.types.Scene:
    """Build a sample in Scene Tally's own scene, set that up so that F12 renders it, and make it active.

    `library` is the folder in which a later check finds the assets that the seed draws on.
    """
    scene = _own_scene()
    build_scene(labelled.scene, scene)
    if library and origin.library:
        scene[FOLDER_KEY] = str(library.absolute())
    apply_settings(scene, engine_settings(engine if engine and engine.name != "draft" else Engine(device="cpu")))
    activate(scene)
    store_snapshot(scene, Snapshot.of(labelled, origin))
    if user_objects(scene):
        # The labels do not cover the user's objects, so they are out of date from the start.
        scene[LABELLED_KEY] = ""
    return scene


def user_objects(scene: Any) -> list[bpy.types.Object]:
    """The user's objects in a generated scene that could show in its picture."""
    theirs = (each for each in scene.objects if MADE_KEY not in each and not each.hide_render)
    return [each for each in theirs if each.type not in UNSEEN_TYPES or each.instance_collection]


def is_sample_scene(scene: Any) -> bool:
    """Whether the next sample may replace this scene. A scene that the user has copied or renamed is theirs."""
    return not scene.library and scene.name in (scene.get(MADE_KEY), scene.get(OPENED_KEY))


def activate(scene: Any) -> None:
    context: Any = bpy.context
    for window in [context.window] if context.window else context.window_manager.windows:
        window.scene = scene


def render_sample(labelled: Labelled, origin: Origin, engine: Engine, blend: Path | None = None) -> bytes:
    """Show a sample and return its image as a PNG.

    With `blend`, the whole open file is saved there, so use it only in a process that has nothing else open.
    """
    scene = show_sample(labelled, origin, engine)
    if blend:
        with ids_as_in_the_mask(scene, labelled):
            save_blend(blend)
    return encode_image(draft_image(labelled.view)) if engine.name == "draft" else render_png(scene, engine)


def store_snapshot(scene: Any, snapshot: Snapshot) -> None:
    """Store labels for the scene as it now stands, and delete any report on the earlier labels."""
    scene[SNAPSHOT_KEY] = snapshot.dumps()
    scene[LABELLED_KEY] = scene_fingerprint(scene)
    if SCENE_REPORT_KEY in scene:
        del scene[SCENE_REPORT_KEY]


def keep_classes(scene: Any, classes: list[Snapshot]) -> None:
    """Keep only these of the scene's classes, as they were labelled."""
    scene.pop(SCENE_REPORT_KEY, None)
    if classes:
        scene[SNAPSHOT_KEY] = Snapshot.of_classes(classes).dumps()
    else:
        scene.pop(SNAPSHOT_KEY)
        scene.pop(LABELLED_KEY, None)


def stored_snapshot(scene: Any) -> Snapshot:
    if SNAPSHOT_KEY not in scene:
        raise InputError(f"The scene {scene.name} has no labels. Generate a scene, or use Label My Scene.")
    return _parsed(scene[SNAPSHOT_KEY])


def snapshot_or_none(scene: Any) -> Snapshot | None:
    """Return the scene's stored labels, or None if they cannot be read. Panels use this, as they must not raise."""
    try:
        return stored_snapshot(scene)
    except InputError:
        return None


def check_sample(scene: Any) -> Report:
    stored = stored_snapshot(scene)
    restore_ids(scene)
    try:
        read_camera(scene, evaluated(scene))
    except InputError as error:
        return without_camera(stored.query.question.family, str(error))
    return check_classes(read_classes(scene, stored), stored)


def _own_scene() -> bpy.types.Scene:
    """Find or create the scene in which samples are built.

    That is the active scene if a generator made it, or else the one that was last made. A user's copy is never used.
    """
    candidates: Any = (bpy.context.scene, *bpy.data.scenes)
    scene = next((each for each in candidates if each and not each.library and each.get(MADE_KEY) == each.name), None)
    if scene is None:
        scene = bpy.data.scenes.new(SCENE_NAME)
        scene[MADE_KEY] = scene.name
    return scene
