"""A user's scene with several labelled classes, made without Blender."""

from dataclasses import replace

from made_up_scenes import LIGHTING, from_above
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.generate.saving import NewSample, append_samples
from scenetally.addon.geometry.shapes import box
from scenetally.addon.geometry.transform import translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.scenes.scene import Item, Scene
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.tasks.sampling import Origin

# Each class is a row of so many cubes.
COUNTS = {"chair": 3, "table": 2, "lamp": 1}


def labelled(noun, shift=0.0):
    items = []
    for row, (name, count) in enumerate(COUNTS.items()):
        for place in range(count):
            matrix = translation(0.6 * place - 0.8 + shift, 0.7 * row - 0.7, 0)
            item = Item(f"{name} {place}", box(0.3, 0.3, 0.3), matrix, "#C04020")
            items.append(replace(item, id=place + 1, type=noun) if name == noun else item)
    return Labelled(Scene(tuple(items), from_above(), LIGHTING), Query("custom.count", "single", {"type": noun}))


def new_sample(labels):
    # `verify` does not look into a compressed .blend.
    return NewSample(labels, Origin(0, {}, edited=True), lambda path: path.write_bytes(b"\x1f\x8b"))


def save_classes(folder, *nouns, shift=0.0):
    samples = [new_sample(labelled(noun, shift)) for noun in nouns]
    return append_samples(folder, samples, Engine("draft"), draft_image(labelled("chair", shift).view))
