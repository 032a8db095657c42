"""The zip, installed into a clean profile of a real Blender."""

import json
import os
from functools import partial
from pathlib import Path

import pytest
from every_job import run_every_job

HERE = Path(__file__).parent


def blender_with(archive, run, profile):
    executable = os.environ.get("SCENETALLY_BLENDER") or pytest.fail("Run these tests with `make test-install`.")

    def blender(*arguments, status=0):
        return run(executable, *arguments, status=status, BLENDER_USER_RESOURCES=str(profile))

    blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", archive)
    # That command exits 0 even on a bad zip.
    assert (profile / "extensions/user_default/scenetally/blender_manifest.toml").is_file()
    return blender


@pytest.fixture(scope="module")
def blender(run, archive, tmp_path_factory):
    return blender_with(archive, run, tmp_path_factory.mktemp("profile"))


@pytest.fixture
def script(blender):
    def script(*lines, status=0):
        source = "\n".join(["import bpy", "ops = bpy.ops.scenetally", *lines])
        return blender("--background", "--python-exit-code", "1", "--python-expr", source, status=status)

    return script


def test_the_command_runs_every_job(blender, script, table, tmp_path):
    run_every_job(partial(blender, "--command", "scenetally"), script, table, tmp_path)


def test_a_download_of_the_whole_repository_installs_as_it_is(run, source, tmp_path):
    download = tmp_path / "scene-tally-main.zip"
    run("git", "archive", "--prefix=scene-tally-main/", "--output", download, "HEAD", cwd=source)
    blender = blender_with(download, run, tmp_path / "profile")
    assert "pile.count" in blender("--command", "scenetally", "list").stdout


def test_a_script_makes_and_checks_a_wall_and_scenes(script, table, tmp_path):
    reports = {name: tmp_path / f"{name}.json" for name in ("wall", "fixture", "carousel")}
    script(
        f"ops.import_wall(filepath='{table}')",
        f"ops.check_wall(report_path='{reports['wall']}')",
        "ops.generate_fixture(seed=1)",
        f"ops.check_scene(report_path='{reports['fixture']}')",
        "ops.generate_carousel(seed=1)",
        f"ops.check_scene(report_path='{reports['carousel']}')",
    )
    for path in reports.values():
        report = json.loads(path.read_text())
        assert report["passed"]
        assert report["checks"]


def test_a_failed_wall_check_exits_non_zero(script, table, longer_table, tmp_path):
    report = tmp_path / "report.json"
    script(
        f"ops.import_wall(filepath='{table}')",
        f"ops.check_wall(filepath='{longer_table}', report_path='{report}')",
        status=1,
    )
    assert not json.loads(report.read_text())["passed"]


def test_a_failed_scene_check_exits_non_zero(script, tmp_path):
    report = tmp_path / "report.json"
    script(
        "ops.generate_fixture(seed=1, count=6)",
        "bpy.data.objects.remove(next(each for each in bpy.context.scene.objects if 'scenetally_id' in each))",
        f"ops.check_scene(report_path='{report}')",
        status=1,
    )
    assert not json.loads(report.read_text())["passed"]


def test_the_command_builds_and_checks_a_wall(blender, table, longer_table, tmp_path):
    wall = tmp_path / "wall.blend"
    blender("--command", "scenetally", "wall", "build", table, "-o", wall)
    check = ["--command", "scenetally", "wall", "check", wall]
    assert json.loads(blender(*check, table, "--json").stdout)["passed"]
    assert not json.loads(blender(*check, longer_table, "--json", status=1).stdout)["passed"]

    message = blender(*check, tmp_path / "absent.csv", status=2).stderr
    assert "absent.csv" in message
    assert "Traceback" not in message


def test_the_command_generates_a_dataset(blender, tmp_path):
    dataset = tmp_path / "dataset"
    blender("--command", "scenetally", "generate", "-o", dataset, "--samples", "2", "--size", "256x256", "--blend")
    records = [json.loads(line) for line in (dataset / "records.jsonl").read_text().splitlines()]
    assert len({record["task"] for record in records}) == 2
    for record in records:
        assert all(
            (dataset / path).is_file() for path in (record["images"][0]["path"], record["mask"], record["blend"])
        )


def test_a_plug_in_that_imports_scenetally_finds_the_extension(blender, tmp_path):
    request = "--task", "fixture.left_half", "--samples", "2", "--size", "256x256", "--engine", "draft"
    plugin = HERE.parents[1] / "examples/left_half.py"
    blender("--command", "scenetally", "generate", "-o", tmp_path / "set", "--plugin", plugin, *request)
    assert len((tmp_path / "set/records.jsonl").read_text().splitlines()) == 2


def test_disabling_leaves_nothing_behind(blender, table, tmp_path):
    path = tmp_path / "states.json"
    arguments = ["--background", "--factory-startup", "--python-exit-code", "1"]
    result = blender(*arguments, "--python", HERE / "switch_on_and_off.py", "--", table, path)
    assert "Traceback" not in result.stdout + result.stderr

    before, enabled, disabled, enabled_again, disabled_again = json.loads(path.read_text())
    assert "class SCENETALLY_OT_import_wall" in enabled
    assert enabled_again == enabled
    assert disabled == before
    assert disabled_again == before
