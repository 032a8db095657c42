"""Samples in Blender: show one in a scene of its own, render it, check it."""

from pathlib import Path

import bpy

from ..dataset.engine import Engine
from ..errors import InputError
from ..png import encode_image
from ..raster.draft import draft_image
from ..report import Report
from ..tasks.checks import check_scene, without_camera
from ..tasks.labelled import Labelled
from ..tasks.sampling import Origin
from ..tasks.snapshot import Snapshot
from .blendfile import save_blend
from .build import MADE_KEY, build_scene
from .cameras import read_camera
from .engines import engine_settings
from .read import evaluated, read_scene
from .render import apply_settings, render_png

SCENE_NAME = "Scene Tally"
SNAPSHOT_KEY = "scenetally_sample"


def show_sample(labelled: Labelled, origin: Origin, engine: Engine | None = None) -> bpy.types.Scene:
    """Build the sample in the generators' own scene, set up so that F12 renders it, and make that the active one."""
    scene = _own_scene()
    build_scene(labelled.scene, scene)
    apply_settings(scene, engine_settings(engine if engine and engine.name != "draft" else Engine(device="cpu")))
    store_snapshot(scene, Snapshot.of(labelled, origin))
    for window in [bpy.context.window] if bpy.context.window else bpy.context.window_manager.windows:
        window.scene = scene
    return scene


def render_sample(labelled: Labelled, origin: Origin, engine: Engine, blend: Path | None = None) -> bytes:
    """The image as a PNG. `blend` saves the whole open file, so this is for a process with nothing else open."""
    scene = show_sample(labelled, origin, engine)
    if blend:
        save_blend(blend)
    return encode_image(draft_image(labelled.view)) if engine.name == "draft" else render_png(scene, engine)


def store_snapshot(scene: bpy.types.Scene, snapshot: Snapshot) -> None:
    scene[SNAPSHOT_KEY] = snapshot.dumps()


def stored_snapshot(scene: bpy.types.Scene) -> Snapshot:
    if SNAPSHOT_KEY not in scene:
        raise InputError(f"The scene {scene.name} has no labels. Generate a scene, or use Label My Scene.")
    return Snapshot.loads(scene[SNAPSHOT_KEY])


def check_sample(scene: bpy.types.Scene) -> Report:
    stored = stored_snapshot(scene)
    try:
        read_camera(scene, evaluated(scene))
    except InputError as error:
        return without_camera(str(error))
    return check_scene(Labelled(read_scene(scene, stored.stage), stored.asked), stored)


def _own_scene() -> bpy.types.Scene:
    """The active scene if a generator made it, else the one that was last made. A user's copy of it is theirs."""
    candidates = (bpy.context.scene, *bpy.data.scenes)
    scene = next((each for each in candidates if each and not each.library and each.get(MADE_KEY) == each.name), None)
    if scene is None:
        scene = bpy.data.scenes.new(SCENE_NAME)
        scene[MADE_KEY] = scene.name
    return scene
