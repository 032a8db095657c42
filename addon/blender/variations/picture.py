"""Make one variation of a user's scene: its picture, and a record for each class."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...dataset.format.engine import Engine
from ...dataset.format.files import EncodedSample, encode_sample
from ...dataset.format.outputs import Picture
from ...dataset.format.recipe import Recipe, SceneRecipe
from ...raster.draft.image import draft_image
from ...raster.visibility.view import look_at
from ...scenes.random_stream import RandomStream
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin
from ...variations.layout import choose_layout, doubts_of
from ...variations.lights import Relighting
from ...variations.obstacles import Obstacles
from ...variations.order import frame_at, seed_offset_at, share_at
from ..own.capture import blend_writer, compared_with, picture_of
from ..own.reading import read_classes, read_own, read_things
from ..samples.sample_scene import SNAPSHOT_KEY, stored_snapshot
from .removing import remove_things
from .staging import move_camera, relight
from .time_and_seeds import frames_of, go_to_frame, shift_seeds


def make_variation(
    scene: Any, blocks: Sequence[Any], recipe: Recipe, index: int, engine: Engine
) -> list[EncodedSample]:
    """Change the scene into the variation that has this record, and give all the records of its picture."""
    source, indices = recipe.scene, recipe.indices_with(index)
    assert source
    question, options = recipe.request_at(index)
    origin = replace(Origin.of(question, recipe.seed_at(index), options), edited=True)
    stored = stored_snapshot(scene)
    scene[SNAPSHOT_KEY] = replace(stored, origin=origin).dumps()
    if size := recipe.options.get("size"):
        scene.render.resolution_x, scene.render.resolution_y = size
        scene.render.resolution_percentage = 100

    number, rng = index // len(indices), RandomStream("variation", origin.seed)
    moment = _choose_moment(scene, blocks, source, recipe.seed, number)
    facts = {"scene": source["digest"], "vary": source["vary"], **moment}
    change = Relighting(rng.stream("lights")) if "lights" in source["vary"] else None
    shares = [
        share_at(recipe.seed, number, place) if "presence" in source["vary"] and noun not in source["fixed"] else None
        for place, noun in enumerate(source["classes"])
    ]
    # The draft engine's lighting is changed once it has been read, since it has no lamps.
    absent = _arrange(scene, source, shares, None if engine.name == "draft" else change, rng, engine)

    classes = read_classes(scene, stored, engine.name)
    picture = _picture(scene, classes, engine, change)
    classes, image = compared_with(picture, classes), engine.outputs.image_file(picture)
    samples = []
    for place, labelled in enumerate(classes):
        doubts = {check: len(names) for check, names in doubts_of(labelled).items()}
        trace_keys = {"variation": facts | {"left_out": absent[place], "doubts": doubts}}
        blend = _blend(scene, classes, place) if recipe.blend else b""
        samples.append(encode_sample(labelled, origin, indices[place], engine, image, blend, trace_keys=trace_keys))
    return samples


def _choose_moment(scene: Any, blocks: Sequence[Any], source: SceneRecipe, seed: int, number: int) -> dict[str, int]:
    offset = seed_offset_at(seed, number) if "seed" in source["vary"] else 0
    frame = frame_at(seed, number, frames_of(scene)) if "frame" in source["vary"] else scene.frame_current
    if offset:
        shift_seeds(blocks, offset)
    go_to_frame(scene, blocks, frame)
    return {"frame": frame, "seed_offset": offset}


def _arrange(
    scene: Any,
    source: SceneRecipe,
    shares: Sequence[float | None],
    change: Relighting | None,
    rng: RandomStream,
    engine: Engine,
) -> list[int]:
    """Leave objects out, and move the camera and the lights. Give how many of each class were left out."""
    queries = [each.query for each in stored_snapshot(scene).classes]
    # Read as the draft engine sees it, which takes no render. The labels come later, from the real engine.
    classes = read_own(scene, [(query, ()) for query in queries], "draft")
    moves_camera, plain = "camera" in source["vary"], classes[0].scene
    layout = choose_layout(classes, shares, rng.stream("layout"), moves_camera=moves_camera)
    if any(layout.absent):
        for grouped, names in zip(read_things(scene, queries), layout.absent, strict=True):
            remove_things(grouped, names)
    if moves_camera and layout.pivot is not None:
        move_camera(scene, plain.camera, layout.camera, layout.pivot)
    if change:
        relight(scene, change, layout.pivot, Obstacles(plain.items))
    return list(map(len, layout.absent))


def _picture(scene: Any, classes: Sequence[Labelled], engine: Engine, change: Relighting | None) -> Picture:
    if engine.name == "draft" and change:
        plain = classes[0].scene
        return draft_image(look_at(replace(plain, lighting=change.applied_to(plain.lighting))))
    return picture_of(scene, classes, engine)


def _blend(scene: Any, classes: Sequence[Labelled], place: int) -> bytes:
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        path = Path(folder, "sample.blend")
        blend_writer(scene, classes, place)(path)
        return path.read_bytes()
