"""Set up one of the virtual environments in .venvs/, or do nothing if it is up to date.

Usage: environment.py NAME [--tests]
"""

import argparse
import fcntl
import json
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
GROUPS = PYPROJECT["dependency-groups"]
RUNTIME = PYPROJECT["project"]["dependencies"]
RUNTIME_WITHOUT_BPY = [requirement for requirement in RUNTIME if not requirement.startswith("bpy")]
OPTIONAL = PYPROJECT["project"]["optional-dependencies"]
# Inspect AI is large and slow to load, so only the default environment has it.
EXTRAS = [requirement for name, extra in OPTIONAL.items() if name != "inspect" for requirement in extra]
ENTRY_POINTS = PYPROJECT["project"]["entry-points"]
PYTHONS_WITH_BPY = ["3.11", "3.13"]
PYTHONS = [*PYTHONS_WITH_BPY, "3.12", "3.14"]

LOAD_BPY = """
from scenetally.addon.cli.common import require_blender
try:
    require_blender("make")
except ValueError as error:
    raise SystemExit(error)
"""


@dataclass(frozen=True)
class Environment:
    pythons: list[str]
    requirements: list[str]
    test_requirements: list[str]
    has_package: bool = True
    has_bpy: bool = True


ENVIRONMENTS = {
    "default": Environment(
        PYTHONS_WITH_BPY, RUNTIME, EXTRAS + OPTIONAL["inspect"] + GROUPS["test"] + GROUPS["readers"]
    ),
    # What the oldest supported Blender bundles.
    "bpy-4.2": Environment(["3.11"], ["bpy==4.2.*", "numpy==1.24.*", *RUNTIME], EXTRAS + GROUPS["test"]),
    "numpy-2": Environment(PYTHONS, ["numpy>=2", *RUNTIME_WITHOUT_BPY], EXTRAS + GROUPS["test"], has_bpy=False),
    "models": Environment(PYTHONS, RUNTIME_WITHOUT_BPY, EXTRAS + GROUPS["test"] + GROUPS["models"], has_bpy=False),
    "fuzz": Environment(PYTHONS_WITH_BPY, RUNTIME_WITHOUT_BPY + GROUPS["fuzz"], [], has_bpy=False),
    "lint": Environment(PYTHONS, GROUPS["lint"], [], has_package=False, has_bpy=False),
}


def set_up(name: str, *, for_tests: bool) -> None:
    environment = ENVIRONMENTS[name]
    folder = ROOT / ".venvs" / name
    python = folder / "bin" / "python"
    # Written last, so that an interrupted set-up starts again.
    stamp = folder / "installed.json"
    installed = json.loads(stamp.read_text()) if stamp.exists() and python.exists() else {}
    # An environment holds absolute paths, and does not survive a move of the checkout.
    reusable = installed.get("root") == str(ROOT)
    if not reusable or os.environ.get("PYTHON"):
        base_python = os.path.realpath(output_of(ROOT / "tools" / "find_python.sh", *environment.pythons))
        reusable = reusable and base_python == installed["python"]
    else:
        base_python = installed["python"]

    requirements = environment.requirements + (environment.test_requirements if for_tests else [])
    has_entry_points = reusable and installed.get("entry_points") == ENTRY_POINTS
    if has_entry_points and set(requirements) <= set(installed["requirements"]):
        return

    print(f"Setting up {folder.relative_to(ROOT)} with {base_python} (once; a minute or two).", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    if not reusable:
        shutil.rmtree(folder, ignore_errors=True)
        output_of(base_python, "-m", "venv", folder)
    pip_install = [python, "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"]
    output_of(*pip_install, "--prefer-binary", *requirements)
    if environment.has_package and not has_entry_points:
        output_of(*pip_install, "--no-deps", "--editable", ROOT)
    installed = {"root": str(ROOT), "python": base_python, "requirements": requirements, "entry_points": ENTRY_POINTS}
    stamp.write_text(json.dumps(installed))


def check_bpy_loads(name: str) -> None:
    """Name a missing system library now, instead of failing in every test."""
    folder = ROOT / ".venvs" / name
    stamp = folder / "bpy-loads"
    if ENVIRONMENTS[name].has_bpy and not stamp.exists():
        output_of(folder / "bin" / "python", "-c", LOAD_BPY)
        stamp.touch()


def output_of(*command: str | Path) -> str:
    """Run a command quietly. If it fails, stop and show all that it said."""
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit((result.stdout + result.stderr).strip())
    return result.stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=ENVIRONMENTS)
    parser.add_argument("--tests", action="store_true", help="also install what the tests need")
    arguments = parser.parse_args()
    (ROOT / ".venvs").mkdir(exist_ok=True)
    # One lock for all environments, because editable installs share the checkout's egg-info folder.
    with open(ROOT / ".venvs" / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        set_up(arguments.name, for_tests=arguments.tests)
        check_bpy_loads(arguments.name)


if __name__ == "__main__":
    main()
