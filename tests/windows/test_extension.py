"""Build the extension with Python alone, and install and use it with Blender's own code."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import files
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INSTALL_AND_USE = """
import os, sys, bpy
archive, table = sys.argv[1:]
bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
bpy.ops.scenetally.import_wall(filepath=table)
print("Checked:", bpy.ops.scenetally.check_wall(), sys.modules["bl_ext.user_default.scenetally"].__file__, flush=True)
bpy.ops.preferences.addon_disable(module="bl_ext.user_default.scenetally")
"""


def python(*arguments, **variables):
    result = subprocess.run([sys.executable, *arguments], env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def files_in(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "сборка"
    # -S hides every installed library.
    python("-S", ROOT / "tools/build_extension.py", folder)
    (built,) = folder.iterdir()
    return built


def test_blenders_builder_makes_the_same_zip(archive, tmp_path):
    """This script is what `blender --command extension build` runs."""
    builder = next(file.locate() for file in files("bpy") if file.name == "blender_ext.py")
    python(builder, "build", "--source-dir", ROOT, "--output-dir", tmp_path)
    assert files_in(tmp_path / archive.name) == files_in(archive)


def test_the_zip_installs_and_checks_a_wall(archive, tmp_path):
    output = python("-c", INSTALL_AND_USE, archive, ROOT / "examples/bricks.csv", BLENDER_USER_RESOURCES=str(tmp_path))
    assert f"Checked: {{'FINISHED'}} {tmp_path / 'extensions/user_default/scenetally/__init__.py'}" in output
