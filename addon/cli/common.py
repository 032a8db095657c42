"""What every command shares: exit statuses, printing a report, and finding Blender."""

import argparse
import importlib
import sys
from typing import TypeAlias

from ..console import quiet_stdout
from ..errors import InputError
from ..report import Report

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

DONE = 0
CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

DEBIAN_LIBRARIES = "libx11-6 libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libgomp1"


def print_report(report: Report, *, as_json: bool) -> int:
    print(report.dumps() if as_json else report.to_text())
    return DONE if report.passed else CHECK_FAILED


def require_blender(command: str) -> None:
    """Load bpy, or say how to get it. Call this before importing from `addon.blender`."""
    try:
        with quiet_stdout():
            importlib.import_module("bpy")
    except ModuleNotFoundError as error:
        raise InputError(
            f"`{command}` needs Blender, and this Python ({sys.version_info.major}.{sys.version_info.minor}) has no "
            "bpy. Install scenetally on Python 3.11 or 3.13, which have a bpy wheel, or install the extension in "
            "Blender and run `blender --command scenetally`."
        ) from error
    except ImportError as error:
        raise InputError(
            f"`{command}` needs Blender, and bpy does not load: {error}. "
            f"On Debian or Ubuntu, run: apt-get install {DEBIAN_LIBRARIES}"
        ) from error
