"""Run a command in a second process, so that it can still answer when a damaged .blend file crashes Blender."""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from ..errors import InputError
from ..launch import own_command
from .common import BAD_INPUT

# In the second process: the file for its exit status and what it printed.
_OUTCOME_VARIABLE = "SCENETALLY_OUTCOME"


def run_guarded(command: Callable[[argparse.Namespace], int], arguments: argparse.Namespace) -> int | None:
    """Return the command's exit status, or None if it crashed."""
    if outcome := os.environ.get(_OUTCOME_VARIABLE):
        return _run_and_record(command, arguments, Path(outcome))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "outcome.json")
        # Blender's crash log goes into the temporary folder too. A table may be a pipe, so descriptors stay open.
        environment = {**os.environ, _OUTCOME_VARIABLE: str(path), "TMPDIR": folder, "TEMP": folder}
        again = own_command(*arguments.argv)
        child = subprocess.run(again, env=environment, close_fds=False, capture_output=True, check=False)
        if not path.exists():
            if b"Traceback" in child.stderr:
                print(child.stderr.decode(errors="replace"), end="", file=sys.stderr)
            return None
        status, output, errors = json.loads(path.read_text(encoding="utf-8"))
    print(errors, end="", file=sys.stderr)
    print(output, end="")
    return int(status)


def _run_and_record(command: Callable[[argparse.Namespace], int], arguments: argparse.Namespace, path: Path) -> int:
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            status = command(arguments)
        except (InputError, OSError) as error:
            print(f"scenetally: {error}", file=sys.stderr)
            status = BAD_INPUT
    path.write_text(json.dumps([status, output.getvalue(), errors.getvalue()]), encoding="utf-8")
    return status
