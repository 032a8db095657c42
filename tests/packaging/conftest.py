"""Build the zip and the wheel from a copy of the checkout, and run programs as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Run a program outside the checkout, and require its exit status."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command, status=0, cwd=elsewhere, **variables):
        result = subprocess.run(
            command, cwd=cwd, env=inherited | variables, capture_output=True, text=True, timeout=600
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def source(run, tmp_path_factory):
    """The working tree as a git repository of its own, with some files that no list could know of."""
    copy = tmp_path_factory.mktemp("source") / "scene-tally copy"
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout.split("\0")
    for name in names:
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for name in ("addon/new/deep/__init__.py", "addon/new/page.html", "addon/__pycache__/old.pyc", "notes/draft.py"):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).touch()
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "Copy"]):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="session")
def archive(run, source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip")
    # -S hides every installed library.
    run(sys.executable, "-S", source / "tools/build_extension.py", folder)
    return next(folder.glob("*.zip"))


@pytest.fixture(scope="session")
def wheel(run, source, tmp_path_factory):
    """`build` makes the wheel from the sdist, so this proves both."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def table(source):
    return source / "examples/bricks.csv"


@pytest.fixture
def longer_table(table, tmp_path):
    """The example with its last row twice, which the example's wall does not match."""
    lines = table.read_text().splitlines()
    path = tmp_path / "longer.csv"
    path.write_text("\n".join([*lines, lines[-1]]) + "\n")
    return path
