"""The `scenetally` command, installed with pip outside the checkout."""

import sys
import sysconfig
import venv
from functools import partial
from pathlib import Path

import pytest
import scenetally
from every_job import run_every_job, run_the_jobs_of_pip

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


# Compiling the kernels takes a minute, so only one of the two does it.
@pytest.mark.parametrize(("origin", "backend"), [("wheel", "numba"), ("git", "numpy")])
def test_the_command_runs_every_job(run, install, origin, backend, wheel, source, table, longer_table, tmp_path):
    programs = install(wheel if origin == "wheel" else f"git+{source.as_uri()}", with_bpy=True)
    location = run(programs / "python", "-c", "import scenetally; print(scenetally.__file__)").stdout
    assert Path(location).is_relative_to(programs.parent)

    def script(*lines):
        source = "\n".join(["import bpy, scenetally", "scenetally.register()", *lines])
        run(programs / "python", "-c", source, SCENETALLY_BACKEND=backend)

    command = partial(run, programs / "scenetally", SCENETALLY_BACKEND=backend)
    run_every_job(command, script, table, tmp_path)
    run_the_jobs_of_pip(command, tmp_path)
    run(programs / "python", "-m", "scenetally", "wall", "check", tmp_path / "wall.blend", longer_table, status=1)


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
