"""Keep Blender's own messages off the console."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

STDOUT, STDERR = 1, 2


def quiet_stdout() -> AbstractContextManager[None]:
    """Silence file descriptor 1, to which Blender's C code prints without going through `sys.stdout`."""
    return _silenced(STDOUT)


def quiet_stderr() -> AbstractContextManager[None]:
    """Silence file descriptor 2, on which GPU drivers report harmless probing as errors."""
    return _silenced(STDERR)


@contextmanager
def _silenced(descriptor: int) -> Iterator[None]:
    _flush()
    original = os.dup(descriptor)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), descriptor)
        yield
    finally:
        _flush()
        os.dup2(original, descriptor)
        os.close(original)


def _flush() -> None:
    sys.stdout.flush()
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    c_library.fflush(None)
