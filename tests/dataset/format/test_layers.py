"""What the layer files hold, as outside libraries read them."""

import json
from pathlib import Path

import numpy as np
import pytest
import scenetally
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scenetally.addon.dataset.format.layers.depth import depth_scale
from scenetally.addon.dataset.format.rle import compressed, crop_run_lengths, decompressed, run_lengths
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import sample

ALL = "depth", "normal", "amodal"


def stored_and_made(folder):
    for record in Dataset.open(folder).records():
        made = scenetally.make_sample(record["task"], record["instance_seed"], layers=ALL, **record["params"])
        yield record, made.layers


def test_depth_and_normal_files_hold_the_arrays_of_make_sample(with_layers):
    for record, arrays_by_name in stored_and_made(with_layers):
        entries, (depth, normal, _) = record["layers"], arrays_by_name.values()
        assert (depth.dtype, depth.shape, normal.dtype, normal.shape) == ("f4", (256, 256), "f4", (256, 256, 3))
        units, scale = np.asarray(Image.open(with_layers / entries["depth"]["path"])), entries["depth"]["scale"]
        assert np.abs(units * scale - depth).max() <= 0.501 * scale
        assert units.max() > 59_000
        colors = np.asarray(Image.open(with_layers / entries["normal"]["path"]))
        assert np.abs(colors / 255 - (normal + 1) / 2)[depth > 0].max() <= 0.501 / 255


def test_amodal_masks_load_in_pycocotools(with_layers):
    coco, hidden = pytest.importorskip("pycocotools.mask"), 0
    for record, arrays_by_name in stored_and_made(with_layers):
        masks = json.loads((with_layers / record["layers"]["amodal"]["path"]).read_text())
        assert list(masks) == [str(obj["id"]) for obj in record["trace"]["objects"]]
        for obj, rle, made in zip(record["trace"]["objects"], masks.values(), arrays_by_name["amodal"], strict=True):
            assert made.dtype == bool
            assert np.array_equal(coco.decode(rle), made)
            assert coco.encode(np.asfortranarray(made))["counts"].decode() == rle["counts"]
            hidden += made.sum() - obj["pixels"]
    assert hidden > 0


def test_make_sample_gives_only_the_layers_that_are_asked_for():
    assert scenetally.make_sample("fixture.count", 1, "256x256").layers == {}
    empty = scenetally.make_sample("fixture.count", 1, "256x256", count=0, layers="Amodal, depth")
    assert {name: each.shape for name, each in empty.layers.items()} == {"depth": (256, 256), "amodal": (0, 256, 256)}
    with pytest.raises(scenetally.InputError, match="Did you mean 'normal'"):
        scenetally.make_sample("fixture.count", 1, layers=["normals"])


@given(st.floats(1e-4, 1e7))
def test_the_scale_reaches_the_farthest_pixel_with_little_to_spare(farthest):
    assert 65_535 / 1.1 - 1e-6 <= farthest / depth_scale(farthest) <= 65_535 + 1e-6


def test_the_scale_never_steps_at_a_round_distance():
    rounds = [digits * 10.0**power for digits in range(1, 100) for power in range(-3, 4)]
    for farthest in rounds + [2.0**power for power in range(-8, 16)]:
        assert depth_scale(farthest * (1 - 1e-6)) == depth_scale(farthest * (1 + 1e-6))


@given(arrays(bool, (4, 3)).filter(np.any), st.integers(0, 1), st.integers(0, 1), st.integers(0, 1), st.integers(0, 40))
def test_a_crop_has_the_run_lengths_of_its_whole_image(crop, left, above, right, below):
    whole = np.pad(crop, ((above, below), (left, right)))
    lengths = crop_run_lengths(left, above, crop, *whole.shape[::-1])
    assert lengths == run_lengths(whole.astype(int))[1] == decompressed(compressed(lengths))


@pytest.mark.parametrize("text", ["", "5é", "5P", "50", "O", "5 1", "o" * 40 + "1"])
def test_text_that_is_no_run_lengths_is_refused(text):
    assert decompressed(text) is None


def test_the_manuals_example_turns_depth_into_points_on_the_objects(layered, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/format.md").read_text(encoding="utf-8")
    monkeypatch.chdir(layered.rename(layered.with_name("counting")).parent)
    exec(manual.split("```python")[1].split("```")[0], names := {})
    record, points = names["record"], names["points"]
    scene = sample(find_question(record["task"]), record["instance_seed"], Options.parse(record["params"])).scene
    mask = np.asarray(Image.open(Path("counting", record["mask"])))
    assert points.shape == (256, 256, 3)
    centres = np.indices((256, 256))[::-1].reshape(2, -1).T + 0.5
    assert scene.camera.project(points.reshape(-1, 3)) == pytest.approx(centres, abs=0.01)
    for obj in scene.countable:
        own, step = points[mask == obj.id], record["layers"]["depth"]["scale"]
        assert (own >= obj.world_vertices.min(axis=0) - step).all()
        assert (own <= obj.world_vertices.max(axis=0) + step).all()
