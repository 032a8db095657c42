"""The commands that open a .blend file do so in a second process."""

import json
import sys

import pytest
from wall_samples import EXAMPLES

TABLE = EXAMPLES / "bricks.csv"


def test_the_second_process_gives_the_report_and_the_status(bpy, cli, tmp_path):
    cli("wall", "build", TABLE, "-o", blend := tmp_path / "wall.blend")
    status, output, errors = cli("wall", "check", blend, TABLE, "--json", "--length-unit", "cm")
    assert (status, json.loads(output)["passed"]) == (1, False)
    assert errors == "Note: The wall was built with other options: none.\n"


@pytest.fixture
def crashing(monkeypatch):
    """Which damaged byte crashes Blender depends on its version, so a process that dies stands in for it."""
    command = [sys.executable, "-c", "import os; os._exit(139)"]
    monkeypatch.setattr("scenetally.addon.cli.guard.own_command", lambda *arguments: command)


def test_a_crash_fails_opens(cli, crashing):
    status, output, _ = cli("wall", "check", "damaged.blend", TABLE, "--json")
    first = json.loads(output)["checks"][0]
    assert (status, first["id"], first["status"], "crashed" in first["message"]) == (1, "opens", "fail", True)


def test_a_crash_is_bad_input_for_the_other_commands(cli, crashing, tmp_path):
    for arguments in (("export", "damaged.blend"), ("build", TABLE, "--template", "damaged.blend")):
        status, _, errors = cli("wall", *arguments, "-o", tmp_path / "out")
        assert (status, "Blender crashed" in errors) == (2, True)
