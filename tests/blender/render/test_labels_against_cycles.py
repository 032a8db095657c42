import io

import numpy as np
import pytest
from cycles_truth import MARK, box_of, surfaces_seen
from PIL import Image
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.geometry.surface.material import linear_rgb
from scenetally.addon.scenes.palette import COLORS, lab
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import Origin, sample

HARD_CASES = [
    ("fixture.count", {"variant": "locker_bank"}),
    ("fixture.count", {"variant": "perforated_panel"}),
    ("fixture.count", {"variant": "hook_board"}),
    ("fixture.count", {"variant": "washer_plate"}),
    ("carousel.count", {"object_type": "torus", "count": 16, "belt": "inner"}),
    ("carousel.between", {}),
]


def sampled(task, size, **options):
    options = Options.parse({"size": size, **options})
    return sample(find_question(task), 5, options), Origin(5, options.params())


@pytest.mark.parametrize(("task", "options"), HARD_CASES)
def test_masks_boxes_and_points_are_what_cycles_sees(bpy, tmp_path, task, options):
    from scenetally.addon.blender.samples.sample_scene import show_sample

    labelled, origin = sampled(task, "600x400", **options)
    scene = show_sample(labelled, origin)
    marks = {each: each["scenetally_id"] for each in scene.objects if "scenetally_id" in each}
    seen = surfaces_seen(bpy, tmp_path, marks)[..., MARK]

    assert set(np.unique(seen)) - {0} == {obj["id"] for obj in labelled.objects.members}
    for obj in labelled.objects.members:
        theirs, ours = seen == obj["id"], labelled.labels.mask == obj["id"]
        assert np.abs(np.subtract(obj["bbox"], box_of(theirs))).max() <= 1
        assert (theirs ^ ours).sum() <= max(2, 0.02 * ours.sum())
        assert theirs[obj["point"][1], obj["point"][0]]


def delivered(labelled, origin, engine):
    from scenetally.addon.blender.samples.sample_scene import render_sample

    return np.asarray(Image.open(io.BytesIO(render_sample(labelled, origin, Engine(engine))))) / 255


@pytest.mark.parametrize("engine", ["cycles", "draft"])
def test_the_image_lines_up_with_its_mask_and_shows_the_named_colours(bpy, engine):
    labelled, origin = sampled("fixture.count", "320x256", variant="washer_plate")
    encoded = delivered(labelled, origin, engine)
    colours = lab(np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4))
    chroma, mask = np.hypot(colours[..., 1], colours[..., 2]), labelled.labels.mask

    shifts = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    assert max(shifts, key=lambda shift: chroma[np.roll(mask > 0, shift, (0, 1))].mean()) == (0, 0)

    named = {name: lab(linear_rgb(value)) for name, value in COLORS.items()}
    for obj in labelled.objects.members:
        shown = np.median(colours[mask == obj["id"]], axis=0)
        assert min(named, key=lambda name: np.linalg.norm(named[name] - shown)) == obj["color"]
