"""Plug-ins from files and entry points: in workers, in datasets and in the sidebar."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from dataset_runs import EXAMPLE_PLUGIN, SMALL, edit_record, files_of, lines_of, report_of, statuses
from scenetally import InputError, make_sample
from scenetally.addon import launch
from scenetally.addon.launch import own_command
from scenetally.addon.plugins.loading import PluginFile, load_file
from scenetally.addon.tasks.registry import QUESTIONS
from training_samples import perfect_reply

TASK = "fixture.left_half"
REQUEST = ("--task", f"{TASK},carousel.count", *SMALL, "--set", "count=2..4")
SOURCE = EXAMPLE_PLUGIN.read_text()


def run(*arguments):
    return subprocess.run(launch.own_command(*map(str, arguments)), capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Made in another process, so this one has never seen the plug-in."""
    folder = tmp_path_factory.mktemp("plugin") / "set"
    result = run("generate", "-o", folder, "--plugin", EXAMPLE_PLUGIN, *REQUEST, "--samples", 6, "--workers", 2)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture
def dataset(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "set")


@pytest.fixture
def plugin(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_bytes(source.encode() if isinstance(source, str) else source)
        return tmp_path / name

    return write


def test_the_example_is_short_and_counts_what_it_says(dataset):
    assert len(SOURCE.splitlines()) < 20
    for record in map(json.loads, lines_of(dataset)[::2]):
        left = [obj["bbox"] for obj in record["trace"]["objects"] if obj["bbox"][2] <= 128]
        assert record["annotation_gt"]["value"] == left
        assert 2 <= record["answer_gt"]["value"] == len(left) <= 4


def test_its_dataset_verifies_exports_and_scores_without_the_plug_in(cli, dataset, tmp_path):
    assert statuses(dataset) == {"programs": "skip"}
    assert cli("verify", dataset)[0] == 0
    assert cli("export", dataset, "--format", "coco", "-o", tmp_path / "coco")[0] == 0
    assert TASK not in QUESTIONS
    pytest.importorskip("scipy")
    records = map(json.loads, lines_of(dataset))
    replies = [{"instance_id": each["instance_id"], "response": perfect_reply(each)} for each in records]
    (tmp_path / "replies").write_text("\n".join(map(json.dumps, replies)))
    assert json.loads(cli("score", dataset, tmp_path / "replies", "--json")[1])["by_task"][TASK]["overall"] == 1


def test_an_edited_answer_fails_even_without_the_plug_in(dataset):
    edit_record(dataset, 2, lambda record: record["answer_gt"].update(value=9))
    assert [finding.record for finding in report_of(dataset)["answers"].findings] == [2]


def test_with_the_plug_in_its_program_is_run(cli, dataset, plugin):
    assert cli("verify", dataset, "--plugin", plugin(SOURCE))[0] == 0
    assert statuses(dataset) == {}
    assert cli("verify", dataset, "--plugin", plugin(SOURCE.replace("[0] < middle]", "[0] > middle]")))[0] == 1


def test_the_dataset_extends_only_with_the_plug_in(cli, dataset):
    status, _, error = cli("generate", "-o", dataset, *REQUEST, "--samples", 7)
    assert (status, "needs its plug-in" in error) == (2, True)
    assert "1 made now" in cli("generate", "-o", dataset, *REQUEST, "--samples", 7, "--plugin", EXAMPLE_PLUGIN)[1]


@pytest.mark.parametrize(
    "edit",
    [
        ("[0] < middle]", "[0] > middle]"),
        ("{elements}", "big {elements}"),
        ('"fixture.count"', '"fixture.color_count"'),
    ],
)
def test_a_changed_plug_in_neither_extends_nor_overwrites_the_dataset(cli, dataset, plugin, edit):
    before = files_of(dataset)
    status, _, error = cli(
        "generate", "-o", dataset, *REQUEST, "--samples", 8, "--plugin", plugin(SOURCE.replace(*edit))
    )
    assert (status, "has changed since record 0" in error) == (2, True)
    assert files_of(dataset) == before


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import json\n\njson.loads('{')", "mine.py, line 3, failed. JSONDecodeError"),
        ("x = 1\ndef f(:", "mine.py, line 2, failed. SyntaxError"),
        ("raise SystemExit(0)", "mine.py, line 1, failed. SystemExit"),
        (SOURCE.replace('"fixture.count"', '"fixture.cuont"'), "mine.py, line 13, failed. Unknown task"),
        (SOURCE.replace('"width"', '"breadth"'), "mine.py, line 7, failed. KeyError: 'breadth'"),
        (b"\xff\xfe\x00", "mine.py is not a Python file"),
        (SOURCE.replace("{elements} left", "{elemnts} left"), "Did you mean 'elements'"),
        ("#" * 2_000_000, "over 1 MB"),
    ],
    ids=range(8),
)
def test_a_plug_in_that_fails_is_named_and_creates_nothing(cli, plugin, tmp_path, source, message):
    status, _, error = cli("generate", "-o", tmp_path / "set", *REQUEST, "--plugin", plugin(source))
    assert (status, message in error, "Traceback" in error) == (2, True, False), error
    assert not (tmp_path / "set").exists()


def test_a_file_saved_on_windows_loads_and_its_prints_stay_out_of_the_json(cli, plugin):
    path = plugin(f"{SOURCE}print('é')\n".replace("\n", "\r\n").encode("utf-8-sig"))
    assert json.loads(cli("list", "--json", "--plugin", path)[1])["tasks"][-1]["name"] == TASK


def test_loading_again_replaces_the_questions_unless_it_fails(plugin):
    assert load_file(PluginFile.read(plugin(SOURCE))) == [TASK]
    with pytest.raises(InputError, match="ZeroDivisionError"):
        load_file(PluginFile.read(plugin(SOURCE.replace(TASK, "renamed") + "1 / 0")))
    assert (TASK in QUESTIONS, "renamed" in QUESTIONS) == (True, False)
    with pytest.raises(InputError, match=f"both add the question {TASK}"):
        load_file(PluginFile.read(plugin(SOURCE, "other.py")))
    assert load_file(PluginFile.read(plugin(SOURCE.replace(TASK, "renamed")))) == ["renamed"]
    assert TASK not in QUESTIONS


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Install the example as a package with an entry point, for this process and for those that it starts."""
    site = tmp_path / "site"
    (site / "left-1.0.dist-info").mkdir(parents=True)
    (site / "left-1.0.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: left\nVersion: 1.0\n")
    (site / "left-1.0.dist-info/entry_points.txt").write_text("[scenetally.plugins]\nleft = installed_left\n")
    (site / "installed_left.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")])))
    yield
    sys.modules.pop("installed_left", None)


def test_make_sample_finds_an_installed_plug_in_only_when_it_needs_one(installed):
    make_sample("fixture.count", 0, "256x256")
    assert TASK not in QUESTIONS
    assert make_sample(TASK, 0, "256x256").record["trace"]["task_name"] == TASK


@pytest.mark.skipif("--background" in own_command(), reason="Blender ignores PYTHONPATH, so its workers see no package")
def test_workers_load_an_installed_plug_in(installed, cli, generated, tmp_path):
    assert cli("generate", "-o", tmp_path / "set", *REQUEST, "--samples", 2, "--workers", 1)[0] == 0
    assert lines_of(tmp_path / "set") == lines_of(generated)[:2]


def test_in_the_sidebar(bpy, generated, tmp_path):
    from scenetally.addon.blender.samples.sample_scene import stored_snapshot

    ops = bpy.ops.scenetally
    with pytest.raises(RuntimeError, match=f"plug-in that has the question {TASK} is not loaded"):
        ops.open_sample(directory=str(generated), index=0)
    ops.load_plugin(filepath=str(EXAMPLE_PLUGIN))
    assert bpy.context.scene.scenetally.task == TASK
    ops.generate_scene(task=TASK, seed=1, size="400x300", options="count=4 variant=washer_plate")
    assert ops.check_scene() == {"FINISHED"}
    counted = stored_snapshot(bpy.context.scene).target_ids[0]
    bpy.data.objects.remove(next(each for each in bpy.context.scene.objects if each.get("scenetally_id") == counted))
    ops.relabel()
    assert stored_snapshot(bpy.context.scene).answer == 3
    ops.save_sample(directory=str(tmp_path / "set"), engine="draft")
    request = {"tasks": TASK, "engine": "draft", "size": "256x256", "samples": 2, "workers": 1}
    ops.generate_dataset(directory=str(tmp_path / "set"), **request)
    assert (len(lines_of(tmp_path / "set")), statuses(tmp_path / "set")) == (2, {})


def test_an_edit_that_select_refuses_cannot_be_saved(bpy, plugin, tmp_path):
    ops = bpy.ops.scenetally
    source = SOURCE.replace("    middle =", '    if len(trace["objects"]) % 2:\n        return None\n    middle =')
    ops.load_plugin(filepath=str(plugin(source)))
    ops.generate_scene(task=TASK, size="400x300", options="variant=washer_plate")
    bpy.data.objects.remove(bpy.data.objects["Washer 1"])
    ops.relabel()
    with pytest.raises(RuntimeError, match="refuses this scene"):
        ops.save_sample(directory=str(tmp_path / "set"), engine="draft")


def test_a_scene_shows_its_labels_while_its_plug_in_is_not_loaded(bpy):
    from scenetally.addon.blender.ui.marks import marks_of
    from scenetally.addon.tasks.registry import remove_question

    bpy.ops.scenetally.load_plugin(filepath=str(EXAMPLE_PLUGIN))
    bpy.ops.scenetally.generate_scene(task=TASK, size="400x300", options="count=3")
    remove_question(QUESTIONS[TASK])
    assert len(marks_of(bpy.context.scene["scenetally_sample"] + " ").groups[0].boxes) == 3
    with pytest.raises(RuntimeError, match="needs its plug-in"):
        bpy.ops.scenetally.check_scene()
