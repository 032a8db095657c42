"""The advice on getting bpy is true for the Python and the platform at hand."""

import itertools
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from scenetally import InputError
from scenetally.addon.cli.common import bpy_advice, pythons_with_bpy, require_blender


def test_the_wheels_are_those_that_pip_is_asked_for():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    markers = [each.marker for each in map(Requirement, project["dependencies"]) if each.name == "bpy"]
    for system, machine, python in itertools.product(
        ["linux", "darwin", "win32"], ["x86_64", "arm64", "aarch64", "AMD64"], ["3.11", "3.12", "3.13", "3.14"]
    ):
        values = {"sys_platform": system, "platform_machine": machine, "python_version": python}
        assert (python in pythons_with_bpy(system, machine)) == any(marker.evaluate(values) for marker in markers)


@pytest.mark.parametrize(
    ("place", "advice"),
    [
        (("3.11", "linux", "x86_64"), 'run `pip install "bpy>=4.2"`'),
        (("3.12", "win32", "AMD64"), "only for Python 3.11 and 3.13 here"),
        (("3.13", "darwin", "x86_64"), "only for Python 3.11 here"),
        (("3.11", "linux", "aarch64"), "no wheel for linux on aarch64"),
    ],
)
def test_the_advice(place, advice):
    assert advice in bpy_advice(*place)
    assert "blender --command scenetally" in bpy_advice(*place)


def test_a_bpy_that_lacks_a_module_is_not_called_absent(monkeypatch, tmp_path):
    (tmp_path / "bpy.py").write_text("import a_missing_part")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "bpy", raising=False)
    with pytest.raises(InputError, match="bpy does not load: No module named 'a_missing_part'"):
        require_blender("wall build")
