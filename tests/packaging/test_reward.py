"""The install for trainers, by the command in docs/training.md, with real dependencies."""

import json
import os
import re
import sys
import tomllib

import pytest

NUMPY = "import numpy; print(numpy.__version__)"


def pyproject(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())


# verl needs numpy 2, which bpy would lower. The newest scipy would raise the other one.
@pytest.mark.parametrize("numpy", ["2.1.3", *["1.25.2"] * (sys.version_info < (3, 12))])
def test_the_reward_installs_beside_a_trainers_numpy_and_leaves_it_alone(run, source, tmp_path, numpy):
    run(sys.executable, "-m", "venv", tmp_path)
    python = tmp_path / "bin/python"
    # pip reads this as --no-compile.
    settings = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}", "PIP_COMPILE": "0"}
    run(python, "-m", "pip", "install", f"numpy=={numpy}", **settings)

    (documented,) = re.findall(r'(?m)^pip install \./tools/reward .*"$', (source / "docs/training.md").read_text())
    run("sh", "-c", documented, cwd=source, **settings)
    assert run(python, "-c", NUMPY).stdout.strip() == numpy
    installed = {each["name"] for each in json.loads(run(python, "-m", "pip", "list", "--format=json").stdout)}
    assert installed - {"pip", "setuptools"} == {"numpy", "scipy", "scenetally-reward"}
    run(python, "-m", "pip", "check")

    scores = run(python, source / "examples/verl_reward.py").stdout
    assert re.findall(r"'score': ([\d.]+)", scores) == ["1.0", "0.75", "0.0"]


def test_it_is_the_same_package_but_for_its_dependencies(source):
    whole, reward = pyproject(source), pyproject(source / "tools/reward")
    assert set(reward["project"]["dependencies"]) < set(whole["project"]["dependencies"])
    for key in ("requires-python", "license", "scripts"):
        assert reward["project"][key] == whole["project"][key]
    ours, theirs = (each["tool"]["setuptools"]["package-data"]["scenetally"] for each in (reward, whole))
    assert ours == [*theirs, "LICENSE"]
