"""The layer check passes on the product, and fails on each kind of wrong import."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def check(root):
    return subprocess.run([sys.executable, ROOT / "tools/check_layers.py", root], capture_output=True, text=True)


@pytest.fixture
def check_file(tmp_path):
    def run(name, source):
        for package in ("blender", "cli", "dataset", "families", "geometry", "raster", "scenes", "tasks", "wall"):
            (tmp_path / "addon" / package).mkdir(parents=True)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
        return check(tmp_path)

    return run


def test_the_product_keeps_its_layers():
    result = check(ROOT)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("name", "source", "fault"),
    [
        ("addon/geometry/a.py", "from ..scenes.scene import Scene", ":1: addon.geometry must not import addon.scenes"),
        ("addon/dataset/a.py", "def f():\n    from .. import blender", "dataset must not import addon.blender"),
        ("addon/scenes/fixture/__init__.py", "from ...raster import x", "addon.scenes must not import addon.raster"),
        ("addon/tasks/a.py", "from ..families.fixture import surface", "addon.tasks must not import addon.families"),
        (
            "addon/dataset/a.py",
            "from ..families.fixture import surface",
            "only the registry may know the fixture family",
        ),
        ("addon/families/pile/a.py", "from ..carousel import belt", "only the registry may know the carousel family"),
        ("addon/files.py", "from .geometry import mesh", "addon must not import addon.geometry"),
        ("addon/blender/a.py", "from ...operators import base", "addon.blender must not import operators"),
        ("addon/tasks/a.py", "from ... import make_sample", "addon.tasks must not import __init__"),
        ("addon/cli/a.py", "def f():\n    import bpy", "bpy may be imported only in"),
        ("addon/wall/a.py", "from mathutils import Vector", "mathutils may be imported only in"),
        ("operators/a.py", "from scenetally.addon import errors", "import scenetally relatively"),
        ("panels/a.py", "import addon.errors", "import addon relatively"),
        ("addon/dataset/a.py", "try:\n    import scipy.optimize\nfinally:\n    pass", "import scipy inside"),
        ("addon/novel/a.py", "", "addon.novel has no layer"),
    ],
)
def test_a_wrong_import_is_named(check_file, name, source, fault):
    result = check_file(name, source)
    assert result.returncode == 1
    assert result.stdout.startswith(name)
    assert fault in result.stdout


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("addon/blender/a.py", "import bpy, json, numpy.typing\nfrom ..dataset import store\nfrom .. import errors"),
        ("addon/dataset/a.py", "from ... import __version__\ndef f():\n    from scipy import optimize"),
        ("addon/dataset/a.py", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import pyarrow"),
        ("registration.py", "import bpy\nfrom .addon.cli.main import main\nfrom . import panels"),
    ],
)
def test_a_right_import_passes(check_file, name, source):
    result = check_file(name, source)
    assert result.returncode == 0, result.stdout + result.stderr
