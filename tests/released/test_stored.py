"""The files in 0.1/ and 0.2/ were written by those releases, with Blender 4.2. Never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest
from dataset_runs import SMALL, files_of, lines_of, statuses
from release_capture import sidebar_values

HERE = Path(__file__).parent
INTERFACES = {path.parent.name: json.loads(path.read_text()) for path in sorted(HERE.glob("*/interface.json"))}


@pytest.fixture
def release():
    return "0.1"


@pytest.fixture
def stored(tmp_path, release):
    return shutil.copytree(HERE / release, tmp_path / "stored")


def test_a_dataset_of_every_task_verifies_and_extends(cli, stored):
    dataset, tasks = stored / "dataset", ",".join(task["name"] for task in INTERFACES["0.1"]["list"]["tasks"])
    before = files_of(dataset)
    assert statuses(dataset) == {}
    flags = "--task", tasks, *SMALL, "--seed", 11, "--set", "variant=door_bank,airport_carousel", "--workers", 1
    status, output, _ = cli("generate", "-o", dataset, *flags, "--samples", 16)
    assert (status, "2 made now, 14 already there" in output) == (0, True)
    assert b"".join(lines_of(dataset)[:14]) == before["records.jsonl"]
    assert all(files_of(dataset)[name] == content for name, content in before.items() if name.endswith(".png"))
    assert statuses(dataset) == {}


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release, each in INTERFACES.items() for name in each.get("datasets", ())]
)
def test_a_later_dataset_verifies_and_extends(cli, stored, monkeypatch, release, name):
    monkeypatch.chdir(stored)
    before = lines_of(stored / name)
    assert statuses(stored / name) == {}
    flags = *INTERFACES[release]["datasets"][name].split(), "--samples", len(before) + 2, "--workers", 1
    status, output, _ = cli("generate", "-o", name, *flags)
    assert (status, f"2 made now, {len(before)} already there" in output) == (0, True)
    assert lines_of(stored / name)[:-2] == before
    assert statuses(stored / name) == {}


def test_each_record_of_the_first_release_opens_in_blender(bpy, stored):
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


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release, each in INTERFACES.items() for name in each["sidebar"]]
)
def test_a_scene_keeps_its_settings_passes_its_checks_and_saves(bpy, open_scene, tmp_path, release, name):
    scene = open_scene(name)
    labels = json.loads(scene["scenetally_sample"])
    assert sidebar_values(scene).items() >= INTERFACES[release]["sidebar"][name].items()
    assert bpy.ops.scenetally.check_scene() == {"FINISHED"}
    bpy.ops.scenetally.save_sample(directory=str(tmp_path / "saved"), engine="draft")
    record, *others = map(json.loads, lines_of(tmp_path / "saved"))
    assert len(others) == (release != "0.1" and name == "Own wall")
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
