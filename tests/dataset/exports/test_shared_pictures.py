"""Records of one picture: a detection export shows it once, with the boxes of all of them."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from dataset_runs import edit_record
from own_classes import COUNTS, labelled, new_sample, save_classes
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.files import encode_sample
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.dataset.generate.saving import append_samples
from scenetally.addon.dataset.store.folder import append_line, describe, write_files, write_info
from scenetally.addon.png import encode_image
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.sampling import Origin

PICTURES = 4


@pytest.fixture(scope="module", params=["with picture_id", "as in release 0.1"])
def classes(request, tmp_path_factory):
    """Each picture's lamp is saved after all the other classes."""
    folder = tmp_path_factory.mktemp("classes")
    for nouns in (["chair", "table"], ["lamp"]):
        for number in range(PICTURES):
            save_classes(folder, *nouns, shift=number / 20)
    for index in range(3 * PICTURES if "0.1" in request.param else 0):
        edit_record(folder, index, lambda record: record["trace"].pop("picture_id"))
    return folder


def coco_of(cli, folder, output, *flags):
    assert cli("export", folder, "--format", "coco", "-o", output, *flags)[0] == 0
    coco = json.loads((output / "annotations.json").read_text())
    names = {each["id"]: each["name"] for each in coco["categories"]}
    found = [[each for each in coco["annotations"] if each["image_id"] == image["id"]] for image in coco["images"]]
    assert sum(map(len, found)) == len(coco["annotations"])
    return [Counter(names[each["category_id"]] for each in one) for one in found], coco["annotations"]


def test_coco_shows_each_picture_once_with_every_class(cli, classes, tmp_path):
    counts, annotations = coco_of(cli, classes, tmp_path / "out")
    assert counts == [COUNTS] * PICTURES
    assert len(list((tmp_path / "out/images").rglob("*.png"))) == PICTURES
    # Each cube is 12 pixels wide, and the rows are 28 pixels apart.
    first = [(each["record"], each["bbox"], each["area"]) for each in annotations[:6]]
    places = [(0, 10, 70), (0, 34, 70), (0, 58, 70), (1, 10, 42), (1, 34, 42), (2 * PICTURES, 10, 14)]
    assert first == [(record, [x, y, 12, 12], 144) for record, x, y in places]


def test_yolo_shows_each_picture_once_with_every_class(cli, classes, tmp_path):
    pytest.importorskip("PIL")
    flags = "--val-fraction", 0.5, "--max-pixels", 64 * 64
    assert cli("export", classes, "--format", "yolo", "-o", tmp_path / "out", *flags)[0] == 0
    labels = [path.read_text().splitlines() for path in (tmp_path / "out/labels").rglob("*.txt")]
    assert [sorted(line[0] for line in lines) for lines in labels] == [list("000122")] * PICTURES
    assert {line.split()[3] for lines in labels for line in lines} == {"0.12500000"}
    assert len(list((tmp_path / "out/images").rglob("*.png"))) == PICTURES


@pytest.mark.parametrize("split", ["hash", "stratified"])
def test_a_table_has_a_row_for_each_class_on_one_side(cli, classes, tmp_path, split):
    parquet = pytest.importorskip("pyarrow.parquet")
    assert cli("export", classes, "--format", "trl", "-o", tmp_path, "--val-fraction", 0.5, "--split", split)[0] == 0
    sides = [parquet.read_table(path).to_pylist() for path in tmp_path.glob("*.parquet")]
    rows = [count for side in sides for count in Counter(row["images"][0]["bytes"] for row in side).values()]
    assert rows == [len(COUNTS)] * PICTURES


def test_a_thing_that_is_labelled_again_is_exported_once(cli, tmp_path):
    save_classes(tmp_path / "set", "chair", "table")
    chairs = labelled("chair")
    items = (replace(item, id=item.id + 10) if item.id else item for item in chairs.scene.items)
    again = new_sample(Labelled(replace(chairs.scene, items=tuple(items)), chairs.query))
    append_samples(tmp_path / "set", [again], Engine("draft"), draft_image(chairs.view))
    counts, annotations = coco_of(cli, tmp_path / "set", tmp_path / "out")
    assert counts == [{"chair": 3, "table": 2}]
    assert [each["object_id"] for each in annotations] == [1, 2, 11, 12, 13]


def test_a_variation_that_lacks_a_class_is_left_out(cli, tmp_path):
    folder, engine, nouns = tmp_path / "set", Engine("draft"), ["chair", "table"]
    scene = {"digest": "d", "blender": "5.0", "classes": nouns, "fixed": [], "vary": []}
    recipe = replace(Recipe.for_scene(0, engine, {}), scene=scene)
    write_info(dataset := describe(folder, recipe, 3))
    variation = {"scene": "d", "vary": [], "frame": 1, "seed_offset": 0, "left_out": 0, "doubts": {}}
    for index in range(3):
        labels, origin = labelled(nouns[index % 2], index // 2 / 10), Origin(recipe.seed_at(index), {}, edited=True)
        image = encode_image(draft_image(labels.view))
        made = encode_sample(labels, origin, index, engine, image, trace_keys={"variation": variation})
        write_files(dataset, made)
        append_line(folder / "records.jsonl", made.line)
    assert coco_of(cli, folder, tmp_path / "out")[0] == [{"chair": 3, "table": 2}]
    errors = cli("export", folder, "--format", "yolo", "-o", tmp_path / "out")[2]
    assert "only 2 of its 3 samples in pictures that have every class" in errors
