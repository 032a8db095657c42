"""The dataset and the .blend file in 0.1/ were written by release 0.1, with Blender 4.2. Never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest
from dataset_runs import SMALL, files_of, lines_of, statuses
from release_capture import sidebar_values

STORED = Path(__file__).parent / "0.1"
INTERFACE = json.loads((STORED / "interface.json").read_text())


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_a_dataset_of_every_task_verifies_and_extends(cli, stored):
    dataset, tasks = stored / "dataset", ",".join(task["name"] for task in INTERFACE["list"]["tasks"])
    before = files_of(dataset)
    assert statuses(dataset) == {}
    flags = "--task", tasks, *SMALL, "--seed", 11, "--set", "variant=door_bank,airport_carousel", "--workers", 1
    status, output, _ = cli("generate", "-o", dataset, *flags, "--samples", 16)
    assert (status, "2 made now, 14 already there" in output) == (0, True)
    assert b"".join(lines_of(dataset)[:14]) == before["records.jsonl"]
    assert all(files_of(dataset)[name] == content for name, content in before.items() if name.endswith(".png"))
    assert statuses(dataset) == {}


def test_each_of_its_records_opens_in_blender(bpy, stored):
    for index in (2, 8, 13):
        bpy.ops.scenetally.open_sample(directory=str(stored / "dataset"), index=index)
        assert bpy.ops.scenetally.check_scene() == {"FINISHED"}


@pytest.fixture
def open_scene(bpy, stored):
    def run(name):
        bpy.ops.wm.open_mainfile(filepath=str(stored / "scenes.blend"), load_ui=False)
        for window in bpy.context.window_manager.windows:
            window.scene = bpy.data.scenes[name]
        assert bpy.context.scene.name == name
        return bpy.context.scene

    return run


@pytest.mark.parametrize("name", INTERFACE["sidebar"])
def test_a_scene_keeps_its_settings_passes_its_checks_and_saves(bpy, open_scene, tmp_path, name):
    scene = open_scene(name)
    labels = json.loads(scene["scenetally_sample"])
    assert sidebar_values(scene).items() >= INTERFACE["sidebar"][name].items()
    assert bpy.ops.scenetally.check_scene() == {"FINISHED"}
    bpy.ops.scenetally.save_sample(directory=str(tmp_path / "saved"), engine="draft")
    (record,) = map(json.loads, lines_of(tmp_path / "saved"))
    assert (record["answer_gt"]["value"], record["trace"]["question"]) == (labels["answer"], labels["text"])
    assert record["trace"]["edited"] == labels["origin"]["edited"]
    assert statuses(tmp_path / "saved") == {}


def test_a_scene_can_still_be_edited_and_relabelled(bpy, open_scene):
    scene = open_scene("Fixture")
    bpy.data.objects.remove(next(each for each in scene.objects if each.get("scenetally_id") == 2))
    bpy.ops.scenetally.relabel()
    assert json.loads(scene["scenetally_sample"])["answer"] == 4
    assert bpy.ops.scenetally.check_scene() == {"FINISHED"}


def test_a_wall_keeps_its_report_checks_and_exports(bpy, open_scene, stored):
    open_scene("Own wall")
    bpy.ops.scenetally.save_report(filepath=str(stored / "report.json"), subject="wall")
    assert json.loads((stored / "report.json").read_text())["passed"]
    assert bpy.ops.scenetally.check_wall(filepath=str(stored / "bricks.csv")) == {"FINISHED"}
    bpy.ops.scenetally.export_wall(filepath=str(stored / "again.csv"))
    rows = [list(map(float, line.split(","))) for line in (stored / "again.csv").read_text().splitlines()[1:]]
    assert rows == [
        pytest.approx(row, abs=1e-6) for row in ([0, 0, 0.5, 0, 0, 0, 2, 1, 1], [2.5, 0, 0.5, 0, 0, 0.4, 2, 1, 1])
    ]
