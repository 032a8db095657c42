"""The `scenetally` command, installed with pip outside the checkout."""

import json
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import scenetally

OUR_LIBRARIES = Path(sysconfig.get_path("platlib"))


@pytest.fixture
def install(run, tmp_path):
    """Install into a new environment. It borrows this one's libraries, as bpy takes a gigabyte."""

    def install(requirement, *, with_bpy):
        folder = tmp_path / "environment"
        venv.create(folder, symlinks=True)
        run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-deps", requirement)
        (libraries,) = folder.glob("lib/*/site-packages")
        for library in OUR_LIBRARIES.iterdir():
            leads_to_checkout = "scenetally" in library.name or library.suffix == ".pth"
            if not leads_to_checkout and (with_bpy or not library.name.startswith("bpy")):
                (libraries / library.name).symlink_to(library)
        return folder / "bin"

    return install


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_command_does_the_main_job(run, install, origin, wheel, source, table, longer_table, tmp_path):
    programs = install(wheel if origin == "wheel" else f"git+{source.as_uri()}", with_bpy=True)
    location = run(programs / "python", "-c", "import scenetally; print(scenetally.__file__)").stdout
    assert Path(location).is_relative_to(programs.parent)

    command, wall, dataset = programs / "scenetally", tmp_path / "wall.blend", tmp_path / "dataset"
    run(command, "wall", "build", table, "-o", wall)
    assert json.loads(run(command, "wall", "check", wall, table, "--json").stdout)["passed"]
    run(programs / "python", "-m", "scenetally", "wall", "check", wall, longer_table, status=1)

    run(command, "generate", "-o", dataset, "--samples", "2", "--size", "256x256")
    records = [json.loads(line) for line in (dataset / "records.jsonl").read_text().splitlines()]
    assert len({record["task"] for record in records}) == 2
    assert all((dataset / record["images"][0]["path"]).is_file() for record in records)


def test_without_bpy_each_command_that_needs_blender_says_so(run, install, wheel, table, tmp_path):
    command = install(wheel, with_bpy=False) / "scenetally"
    assert run(command, "--version").stdout == f"scenetally {scenetally.__version__}\n"
    assert "fixture.count" in run(command, "list").stdout

    output = tmp_path / "output"
    for arguments in (["wall", "build", table, "-o", f"{output}.blend"], ["generate", "-o", output, "--samples", "1"]):
        message = run(command, *arguments, status=2).stderr
        assert f"`{arguments[0]}" in message
        assert "needs Blender" in message
        assert "Traceback" not in message
    assert not list(tmp_path.glob("output*"))
