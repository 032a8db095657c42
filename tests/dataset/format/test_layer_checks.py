"""`verify` fails a layer that is wrong, and passes those of awkward scenes."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from dataset_runs import edit_record, report_of, statuses
from PIL import Image
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.layers import LAYERS
from scenetally.addon.dataset.format.layers.layer import values_crc
from scenetally.addon.dataset.format.outputs import Outputs
from scenetally.addon.dataset.format.rle import compressed, decompressed
from scenetally.addon.dataset.generate.saving import NewSample, append_samples
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample


def path_of(folder, name, index=0):
    return folder / LAYERS[name].file.path(index)


def values_of(folder, name, index=0):
    return LAYERS[name].decode(path_of(folder, name, index).read_bytes())


def store(folder, name, values, **keys):
    """Replace a layer of record 0 as a faulty generator would, with a crc32 to match."""
    path_of(folder, name).write_bytes(LAYERS[name].encode(values))
    edit_record(folder, 0, lambda record: record["layers"][name].update(keys, crc32=values_crc(values)))


def finding(folder, check="layers"):
    (failed,) = report_of(folder).failed
    (found,) = failed.findings
    assert (failed.id, found.record) == (check, 0)
    return found.message


def on_objects(folder):
    return np.asarray(Image.open(folder / "masks/0000/0000000.png")) > 0


def with_first(masks, change):
    key, rle = next(iter(masks.items()))
    return masks | {key: {**rle, "counts": compressed(change(decompressed(rle["counts"])))}}


def tilted(colors):
    turned = (colors / 127.5 - 1) @ rotation(x=6)[:3, :3]
    return np.rint((turned + 1) * 127.5).clip(0, 255).astype(np.uint8)


WRONG = [
    ("depth", lambda units, on: units[::2, ::2], "is 128x128, not 256x256"),
    ("depth", lambda units, on: units * ~on, "has no depth at some pixels of object"),
    ("depth", lambda units, on: units // 2, "does not fit its scale"),
    ("depth", lambda units, on: np.where(np.indices(on.shape)[1] % 2 * on, units // 2, units), "spreads object"),
    ("depth", lambda units, on: np.where(on, units // 4 * 3, units), "from its location"),
    ("depth", lambda units, on: np.roll(units, 1, axis=0), "spreads object"),
    ("depth", lambda units, on: np.where(on, units - 9, units), "object_range"),
    ("normal", lambda colors, on: colors[1:], "is 256x255, not 256x256"),
    ("normal", lambda colors, on: colors * ~on[..., None], "has no normal at some pixels of object"),
    ("normal", lambda colors, on: colors // 2 + 64, "length is not 1"),
    ("normal", lambda colors, on: 255 - colors, "point away from the camera"),
    ("normal", lambda colors, on: np.roll(colors, 1, axis=1), "does not line up"),
    ("normal", lambda colors, on: np.roll(colors, -2, axis=0), "does not line up"),
    ("normal", lambda colors, on: colors * (on | (np.indices(on.shape)[0] > 2))[..., None], "than the depth does"),
    ("normal", lambda colors, on: np.where(on[..., None], colors, tilted(colors[-1, 0])), "not square to the surf"),
    ("amodal", lambda masks, on: dict(list(masks.items())[1:]), "do not list the same objects"),
    ("amodal", lambda masks, on: dict(zip(masks, reversed(masks.values()), strict=True)), "lacks some of its visible"),
    ("amodal", lambda masks, on: with_first(masks, lambda runs: runs[:-1]), "is not the run-length encoding"),
    ("amodal", lambda masks, on: with_first(masks, lambda runs: [0, 1, runs[0] - 1, *runs[1:]]), "unoccluded_bbox"),
    ("amodal", lambda masks, on: masks | {"1": {"size": [256], "counts": ""}}, "has a wrong value at ['1'].size"),
]


@pytest.mark.parametrize(("name", "change", "phrase"), WRONG)
def test_a_layer_that_contradicts_the_labels_fails(layered, name, change, phrase):
    store(layered, name, change(values_of(layered, name), on_objects(layered)))
    assert phrase in finding(layered)


@pytest.mark.parametrize("name", LAYERS)
def test_another_samples_layer_fails(layered, name):
    other = Dataset.open(layered).record(2)["layers"][name]
    store(layered, name, values_of(layered, name, 2), **{key: other[key] for key in other.keys() - {"path", "crc32"}})
    assert finding(layered).startswith(f"record 0: {name}/")


@pytest.mark.parametrize(
    ("change", "check", "phrase"),
    [
        (lambda record: record["layers"]["depth"].update(scale=0), "layers", "does not fit its scale"),
        (lambda record: record["layers"]["depth"].update(scale=1e300), "layers", "does not fit its scale"),
        (lambda record: record["layers"]["depth"].pop("scale"), "records", "has no layers.depth.scale"),
        (lambda record: record["layers"].pop("normal"), "recipe", "its layers is"),
        (lambda record: record["layers"]["normal"].update(path="masks/0000/0000000.png"), "files", "in place of"),
        (lambda record: record["trace"]["objects"][0].update(visible_fraction=0.123), "layers", "visible_fraction"),
        (lambda record: record["trace"]["camera"]["world_to_camera"][2].__setitem__(3, 99), "layers", "its location"),
    ],
)
def test_a_record_that_contradicts_its_layers_fails(layered, change, check, phrase):
    edit_record(layered, 0, change)
    assert phrase in finding(layered, check)


def test_a_scale_that_is_one_percent_off_fails(layered):
    scale = Dataset.open(layered).record(0)["layers"]["depth"]["scale"]
    store(layered, "depth", values_of(layered, "depth"), scale=scale * 1.01)
    assert "object_range" in finding(layered)


@pytest.mark.parametrize("name", ["depth", "normal"])
def test_one_changed_value_fails(layered, name):
    values = values_of(layered, name)
    values[0, 0] ^= 1
    path_of(layered, name).write_bytes(LAYERS[name].encode(values))
    assert "its crc32 differs" in finding(layered)


@pytest.mark.parametrize(("name", "phrase"), [("depth", "cut short"), ("normal", "cut short"), ("amodal", "not JSON")])
def test_a_torn_or_missing_file_fails(layered, name, phrase):
    path_of(layered, name).write_bytes(path_of(layered, name).read_bytes()[:-9])
    assert phrase in finding(layered)
    path_of(layered, name).unlink()
    assert "is missing" in finding(layered, "files")


def test_layers_that_another_program_saved_again_only_warn(layered):
    for name in ("depth", "normal"):
        Image.open(io.BytesIO(path_of(layered, name).read_bytes())).save(path_of(layered, name), optimize=True)
    path_of(layered, "amodal").write_text(json.dumps(values_of(layered, "amodal"), indent=2), "utf-8-sig")
    assert statuses(layered) == {"unchanged": "warn"}


def awkward_scenes():
    """Scenes as users make them: origins far away, shears, mirrors, and cameras that crop or cut the objects."""
    scene = sample(QUESTIONS["carousel.count"], 3, Options.parse({"size": "256x256", "count": 9})).scene
    camera, (focal, _) = scene.camera, scene.camera.focal
    shear = np.eye(4) + np.eye(4, k=1) * [0, 0.9, 0.4, 0]
    middle = float((camera.world_to_camera @ scene.countable[0].matrix)[2, 3])
    ortho = replace(camera, orthographic=True, focal=(focal / middle,) * 2)
    away = translation(-90, 0, 0)
    for items in (
        [replace(each, mesh=each.mesh.placed([each.matrix]).moved(90, 0, 0), matrix=away) for each in scene.items],
        [replace(each, matrix=each.matrix @ shear @ np.diag([-2, 1, 0.01, 1])) for each in scene.countable],
    ):
        yield replace(scene, items=tuple(items))
    for other in (
        ortho,
        replace(ortho, focal=(3 * focal / middle,) * 2, near=middle, far=1e5),
        replace(camera, focal=(4 * focal, 2 * focal), principal=(40.0, 200.0), width=300, height=131),
        replace(camera, focal=(9.0, 9.0)),
        replace(camera, width=1, height=2),
        replace(camera, far=0.02),
    ):
        yield replace(scene, camera=other)


def test_sound_layers_of_awkward_scenes_pass(tmp_path):
    engine, shown = Engine("draft", outputs=Outputs(layers=list(LAYERS))), []
    for scene in awkward_scenes():
        items = tuple(replace(each, type="box") for each in scene.items)
        labelled = Labelled(replace(scene, items=items, stage=None), Query("custom.count", "single", {"type": "box"}))
        image = np.zeros((*labelled.labels.mask.shape, 3), np.uint8)
        origin = Origin(0, {}, edited=True)
        new = NewSample(labelled, origin, lambda path: path.write_bytes(b"\x1f\x8b"))
        (record,) = append_samples(tmp_path, [new], engine, image)
        shown.append(len(record["trace"]["objects"]))
    assert (min(shown[:5]) > 0, shown[-1]) == (True, 0)
    assert "layers" in [check.id for check in report_of(tmp_path).checks]
    assert statuses(tmp_path) == {}
