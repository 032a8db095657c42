"""Start this very copy of Scene Tally in another process.

The new process runs this file as a script, and loads the package from the folder above. So it does not matter
what that folder is called, whether pip installed it, or whether Blender has the extension switched on.
"""

import importlib
import importlib.util
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, NoReturn

WORKER = "worker"
PACKAGE = "scenetally"
# Each process has a core to itself, and numpy's own threads would only fight over the others.
THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")


def own_command(*arguments: str) -> list[str]:
    """Make the command that runs `scenetally ARGUMENTS` under the same Blender or Python as this process."""
    script = os.path.abspath(__file__)
    blender = getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")
    if blender:
        flags = ["--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]
        return [blender, *flags, "--python", script, "--", *arguments]
    # -P keeps this file's neighbours from hiding modules of the same name.
    return [sys.executable, "-P", script, "--", *arguments]


def start(
    command: list[str], stdout: int | IO[bytes], stderr: int | IO[bytes], **environment: str
) -> "subprocess.Popen[bytes]":
    """Start a child process that the terminal's Ctrl-C does not reach. It should end when its standard input closes."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=stderr,
        env={**os.environ, **dict.fromkeys(THREAD_LIMITS, "1"), **environment},
        start_new_session=True,
        creationflags=flags,
    )


def take_over(descriptor: int) -> int:
    """Return a private copy of a standard stream, and redirect the original to the null device.

    This is needed because Blender prints on standard output, and because on Windows, loading a library hangs while
    standard input is being read.
    """
    private = os.dup(descriptor)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
    return private


def survive_broken_pipes() -> None:
    """Make a write to a dead process raise an error, as in plain Python. Inside Blender it would kill this process."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)


def _run(arguments: list[str]) -> NoReturn:
    spec = importlib.util.spec_from_file_location(PACKAGE, Path(__file__).parent.parent / "__init__.py")
    assert spec
    assert spec.loader
    sys.modules[PACKAGE] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    if arguments == [WORKER]:
        importlib.import_module(f"{PACKAGE}.addon.cli.worker").serve()
    sys.exit(importlib.import_module(f"{PACKAGE}.addon.cli.main").main(arguments))


if __name__ == "__main__":
    _run(sys.argv[sys.argv.index("--") + 1 :])
