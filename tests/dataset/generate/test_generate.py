import json
from collections import Counter

import numpy as np
import pytest
import scenetally
from dataset_runs import LONG, SHORT, SMALL, edit_info, files_of, image, lines_of, set_lines, statuses
from PIL import Image
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.scenes.random_stream import derive_seed
from scenetally.addon.tasks.registry import QUESTIONS


def test_a_dataset_follows_its_recipe(reference):
    dataset = Dataset.open(reference)
    records = list(dataset.records())
    assert dataset.info == {
        "format_version": 1,
        "generator_version": 1,
        "samples": LONG,
        "recipe": {
            "tasks": ["fixture.count", "carousel.count"],
            "seed": 0,
            "engine": "draft",
            "quality": "fast",
            "options": {"size": [256, 256]},
            "blend": False,
        },
    }
    assert [record["instance_seed"] for record in records] == [derive_seed(0, index) for index in range(LONG)]
    assert Counter(record["scene_id"] for record in records) == {"surface_fixture": LONG / 2, "carousel": LONG / 2}
    assert str(reference.parent).encode() not in b"".join(lines_of(reference))
    assert (reference / "index.html").is_file()
    assert statuses(reference) == {}


def test_a_stored_record_comes_back_from_make_sample(reference):
    dataset = Dataset.open(reference)
    stored = dataset.record(3)
    made = scenetally.make_sample(stored["task"], stored["instance_seed"], **stored["params"])
    assert all(made.record[key] == stored[key] for key in ("instance_id", "prompt", "annotation_gt", "trace"))
    assert np.array_equal(Image.open(dataset.path(stored["images"][0]["path"])), made.image)
    assert np.array_equal(Image.open(dataset.path(stored["mask"])), made.mask)


def test_two_workers_and_an_extension_give_the_same_files(cli, reference, tmp_path):
    assert cli("generate", "-o", tmp_path, *SMALL, "--samples", 5, "--workers", 2)[0] == 0
    status, out, _ = cli("generate", "-o", tmp_path, *SMALL, "--samples", LONG, "--workers", 2, "--device", "cpu")
    assert (status, f"{LONG - 5} made now, 5 already there" in out) == (0, True)
    assert files_of(tmp_path) == files_of(reference)


def test_every_question_generates_and_verifies(cli, tmp_path):
    flags = [word for task in QUESTIONS for word in ("--task", task)]
    assert cli("generate", "-o", tmp_path, *SMALL, *flags, "--samples", len(QUESTIONS), "--seed", -7)[0] == 0
    assert [record["task"] for record in Dataset.open(tmp_path).records()] == [q.task_id for q in QUESTIONS.values()]
    assert statuses(tmp_path) == {}
    set_lines(tmp_path, [json.dumps(json.loads(line), sort_keys=True).encode() + b"\n" for line in lines_of(tmp_path)])
    assert statuses(tmp_path) == {}


@pytest.mark.parametrize("flags", [(), ("--samples", 2), ("--samples", SHORT, "--quality", "best")])
def test_a_complete_dataset_is_left_as_it_is(again, dataset, pristine, flags):
    status, out, _ = again(*flags)
    assert (status, "0 made now" in out) == (0, True)
    assert files_of(dataset) == files_of(pristine)


def test_a_smaller_total_ends_an_unfinished_dataset(again, dataset):
    edit_info(dataset, samples=1000)
    assert statuses(dataset) == {"complete": "fail"}
    assert again("--samples", SHORT)[0] == 0
    assert statuses(dataset) == {}


@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (("--seed", 1), "the seed is 0 there and 1 here"),
        (("--engine", "cycles"), "the engine is draft there and cycles here"),
        (("--size", "300x256"), "size is 256x256 there and 300x256 here"),
        (("--task", "fixture.count"), "the task list is fixture.count,carousel.count there and fixture.count here"),
        (("--set", "min_visible=0.9"), "min_visible is auto there and 0.9 here"),
        (("--blend",), "--blend is off there and on here"),
    ],
)
def test_another_recipe_is_refused_with_the_difference(again, dataset, pristine, flags, difference):
    status, _, error = again(*flags)
    assert status == 2
    assert difference in error
    assert error.endswith("--seed 0 --engine draft --set count=2..5 --size 256x256\n")
    assert files_of(dataset) == files_of(pristine)


def test_equal_requests_are_one_recipe():
    task_id = QUESTIONS["fixture.count"].task_id
    one = Recipe.of(["fixture.count"], 0, Engine(), {"count": "3..3", "size": "256X256", "variant": "auto"})
    assert one == Recipe.of([task_id, " fixture.count"], 0, Engine(device="cpu"), {"size": (256, 256), "count": 3})


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"generator_version": 2}, "made by generator version"), ({"format_version": 2}, "format 2")],
)
def test_another_version_is_refused(again, dataset, values, cause):
    edit_info(dataset, **values)
    before = files_of(dataset)
    status, _, error = again()
    assert (status, cause in error) == (2, True)
    assert files_of(dataset) == before


@pytest.mark.parametrize("name", ["thesis.tex", "records.jsonl", "dataset.json", "index.html"])
def test_a_folder_that_holds_something_else_is_refused(cli, tmp_path, name):
    (tmp_path / name).write_text('{"index": 0}\n')
    status, _, error = cli("generate", "-o", tmp_path, *SMALL)
    assert (status, str(tmp_path) in error) == (2, True)
    assert files_of(tmp_path) == {name: b'{"index": 0}\n'}
    assert "it is a file" in cli("generate", "-o", tmp_path / name, *SMALL)[2]


def test_a_folder_with_only_litter_counts_as_empty(cli, tmp_path):
    folder = tmp_path / "dätä set {1} [a]"
    folder.mkdir()
    for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
        (folder / name).touch()
    assert cli("generate", "-o", folder, *SMALL, "--samples", 1)[0] == 0
    assert statuses(folder) == {}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--samples", 0), "number of samples"),
        (("--samples", 10**9), "number of samples"),
        (("--workers", 0), "number of workers"),
        (("--task", "fixture.cuont"), "Did you mean 'fixture.count'"),
        (("--task", "custom.count"), "cannot be generated"),
        (("--engine", "cycle"), "Did you mean 'cycles'"),
        (("--set", "cuont=3"), "Did you mean 'count'"),
        (("--task", "fixture.count,fixture.color_count", "--set", "variant=hook_board"), "with fixture.color_count"),
        (("--task", "carousel.color_count,carousel.count", "--set", "object_type=apple"), "with carousel.color_count"),
        (("--task", "fixture.count,fixture.line_color_count", "--set", "layout_style=brick_grid"), "any layout_style"),
        (("--set", "count"), "KEY=VALUE"),
        (("--set", "count=99999"), "out of range"),
        (("--set", "size=300x300"), "given twice"),
        (("--size", "10x10"), "out of range"),
    ],
)
def test_a_bad_request_creates_nothing(cli, tmp_path, flags, cause):
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, *flags)
    assert (status, cause in error) == (2, True)
    assert not (tmp_path / "set").exists()


def test_a_value_need_not_suit_another_family_or_every_task():
    tasks = ["fixture.count", "fixture.color_count", "carousel.count", "carousel.type_arithmetic"]
    recipe = Recipe.of(tasks, 0, Engine(), {"variant": "hook_board,door_bank", "belt": "inner"})
    assert [recipe.request_at(index)[1].params() for index in range(4)] == [
        {"variant": "door_bank,hook_board"},
        {"variant": "door_bank"},
        {"belt": "inner"},
        {},
    ]


def test_a_stored_recipe_is_read_even_if_it_would_be_refused():
    stored = Recipe(["fixture.count", "fixture.color_count"], 0, "draft", "fast", {"variant": "hook_board"}, False)
    assert stored.request_at(1)[1].params() == {}


def test_a_request_that_no_scene_can_meet_creates_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("scenetally.addon.tasks.sampling.ATTEMPTS", 1)
    monkeypatch.setattr("scenetally.addon.tasks.labelled.MIN_LENGTH_SHARE", 2)
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--set", "count=3")
    assert (status, "found no fair scene" in error) == (2, True)
    assert not (tmp_path / "set").exists()


def test_only_cycles_and_blend_need_blender(cli, tmp_path, faulty):
    flags = faulty("no bpy")
    status, _, error = cli("generate", "-o", tmp_path / "set", "--size", "256x256", *flags)
    assert (status, "`generate --engine cycles` needs Blender" in error) == (2, True)
    assert "`--engine draft`" in error
    assert not (tmp_path / "set").exists()
    assert cli("generate", "-o", tmp_path / "set", *SMALL, "--samples", 1, *flags)[0] == 0


def test_cycles_with_blend_files(bpy, cli, reference, tmp_path):
    folder = tmp_path / "set"
    command = ("generate", "-o", folder, "--size", "256x256", "--samples", 2, "--blend", "--device", "cpu")
    assert cli(*command)[0] == 0
    assert statuses(folder) == {}
    for line, draft in zip(lines_of(folder), lines_of(reference), strict=False):
        record, expected = json.loads(line), json.loads(draft)
        expected["images"][0]["sha256"] = record["images"][0]["sha256"]
        assert record == {**expected, "engine": "cycles", "quality": "fast", "blend": record["blend"]}
    bpy.ops.wm.open_mainfile(filepath=str(folder / record["blend"]))
    assert sum("scenetally_id" in each for each in bpy.context.scene.objects) == len(record["trace"]["objects"])

    blend = image(folder, 1, "blends")
    for content in (image(folder, 0, "blends").read_bytes(), blend.read_bytes()[:-100], b""):
        blend.write_bytes(content)
        assert statuses(folder) == {"files": "fail"}
    assert "1 made now" in cli(*command)[1]
    assert statuses(folder) == {}
