"""Keep Blender's own chatter off standard output."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

STDOUT = 1


@contextmanager
def quiet_stdout() -> Iterator[None]:
    """Silence file descriptor 1, on which Blender's C code prints past `sys.stdout`."""
    _flush()
    original = os.dup(STDOUT)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), STDOUT)
        yield
    finally:
        _flush()
        os.dup2(original, STDOUT)
        os.close(original)


def _flush() -> None:
    sys.stdout.flush()
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    c_library.fflush(None)
