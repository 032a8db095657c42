"""What every command shares: exit statuses, loading plug-ins, printing a report, and finding Blender."""

import argparse
import importlib
import io
import platform
import sys
from pathlib import Path
from typing import TypeAlias

from ..console import quiet_stdout
from ..errors import InputError
from ..plugins.loading import PluginFile, load_file, load_installed
from ..report import Report

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

DONE = 0
CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

DEBIAN_LIBRARIES = "libx11-6 libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libgomp1"
_USE_EXTENSION = "Install the extension in Blender, and run `blender --command scenetally`."
_OR_USE_EXTENSION = "Or install the extension in Blender, and run `blender --command scenetally`."


def add_plugin_flag(parser: argparse.ArgumentParser) -> None:
    help_text = "repeatable; run this Python file first, for the questions that it adds"
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE.py", help=help_text)


def load_plugins(arguments: argparse.Namespace) -> list[PluginFile]:
    """Load the installed plug-ins and those of `--plugin`, and list the latter."""
    plugins = [PluginFile.read(path) for path in arguments.plugin]
    load_installed()
    for plugin in plugins:
        load_file(plugin)
    return plugins


def print_report(report: Report, *, as_json: bool) -> int:
    print(report.dumps() if as_json else report.to_text())
    return DONE if report.passed else CHECK_FAILED


def print_csv(text: str) -> None:
    """Print a table as its file would hold it, whatever encoding and line ends a pipe would get."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        sys.stdout.write(text)


def require_blender(command: str, alternative: str = "") -> None:
    """Load bpy, or say how to get it. Call this before importing from `addon.blender`."""
    try:
        with quiet_stdout():
            importlib.import_module("bpy")
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "bpy":
            python = f"{sys.version_info.major}.{sys.version_info.minor}"
            cause, advice = f"this Python ({python}) has no bpy", bpy_advice(python, sys.platform, platform.machine())
        else:
            cause = f"bpy does not load: {error}"
            on_linux = sys.platform == "linux"
            advice = f"On Debian or Ubuntu, run: apt-get install {DEBIAN_LIBRARIES}" if on_linux else _USE_EXTENSION
        sentences = f"`{command}` needs Blender, and {cause}.", alternative, advice
        raise InputError(" ".join(filter(None, sentences))) from error


def bpy_advice(python: str, system: str, machine: str) -> str:
    pythons = pythons_with_bpy(system, machine)
    if python in pythons:
        return f'To get bpy, run `pip install "bpy>=4.2"` in this environment. {_OR_USE_EXTENSION}'
    if pythons:
        return (
            f"bpy has wheels only for Python {' and '.join(pythons)} here: with such a Python, run `pip install .` "
            f"in the source folder of Scene Tally. {_OR_USE_EXTENSION}"
        )
    return f"bpy has no wheel for {system} on {machine}. {_USE_EXTENSION}"


def pythons_with_bpy(system: str, machine: str) -> tuple[str, ...]:
    """List the Python versions that have a bpy wheel. This repeats pyproject.toml, which an installed copy lacks."""
    if system == "win32" or (system, machine) in (("linux", "x86_64"), ("darwin", "arm64")):
        return "3.11", "3.13"
    return ("3.11",) if system == "darwin" else ()
