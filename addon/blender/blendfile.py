"""Open and save .blend files, and say what really went wrong when that fails."""

import importlib
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import cast

import bpy

from ..console import quiet_stdout
from ..errors import InputError
from ..files import replacing

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_ZSTD_SEEK_TABLE_END = b"\xb1\xea\x92\x8f"
_LAST_BLOCK = b"ENDB"
_HEADER = re.compile(rb"BLENDER(?:[-_][vV](\d{3})|\d\d-\d\dv(\d{4}))")


def open_blend(path: Path) -> bpy.types.Scene:
    """Replace the open file with this one, and give its active scene. Its scripts never run."""
    try:
        head, tail = _ends(path)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror or error
        raise InputError(f"Cannot open {path}: {cause}.") from error
    if not head.startswith((b"BLENDER", _GZIP, _ZSTD)):
        raise InputError(f"Cannot open {path}: it is {'not a .blend file' if head else 'empty'}.")
    # Blender may crash on a file that is cut short, or load a part of it without a word.
    if head.startswith(b"BLENDER") and _LAST_BLOCK not in tail:
        raise InputError(f"Cannot open {path}: it is damaged (cut short).")
    try:
        with _silently():
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise InputError(f"Cannot open {path}: {_why_unreadable(head, tail, error)}.") from error
    return cast(bpy.types.Scene, bpy.context.scene)


def open_empty() -> bpy.types.Scene:
    """Replace the open file with an empty one. Unlike factory settings, this leaves extensions on."""
    with _silently():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return cast(bpy.types.Scene, bpy.context.scene)


def save_blend(path: Path, *, backup: Path | None = None) -> None:
    """Save a copy of the open file. What is at `path` stays until the copy is known to be whole."""
    with replacing(path, backup=backup) as scratch:
        try:
            # Uncompressed, since a compressed save can end on a full disk with no error.
            with _silently():
                bpy.ops.wm.save_as_mainfile(filepath=str(scratch), copy=True, compress=False, check_existing=False)
        except RuntimeError as error:
            raise InputError(f"Cannot write {path}: {_blender_says(error)}.") from error
        finally:
            # Blender's own scratch file.
            with suppress(OSError):
                os.unlink(f"{scratch}@")
        if _LAST_BLOCK not in _ends(scratch)[1]:
            raise InputError(f"Cannot write {path}: only a part was saved. Is the disk full?")


@contextmanager
def _silently() -> Iterator[None]:
    """Silence both Blender's progress, which it prints from C, and operators' reports, which go to `sys.stdout`."""
    with quiet_stdout(), redirect_stdout(io.StringIO()):
        yield


def _ends(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        head = file.read(1 << 18)
        file.seek(max(file.seek(0, os.SEEK_END) - 32, 0))
        return head, file.read(32)


def _why_unreadable(head: bytes, tail: bytes, error: RuntimeError) -> str:
    if head.startswith(_ZSTD) and not tail.endswith(_ZSTD_SEEK_TABLE_END):
        return "it is damaged (cut short), or not a .blend file"
    start = _uncompressed_start(head)
    this = "{}.{}".format(*bpy.app.version[:2])
    if start is None:
        return f"it is damaged, or was saved by a Blender newer than this one ({this})"
    if not (header := _HEADER.match(start)):
        return "it is not a .blend file"
    major, minor = divmod(int(header[1] or header[2]), 100)
    if (major, minor) > bpy.app.version[:2]:
        return f"it was saved by Blender {major}.{minor}, which is newer than this one ({this})"
    return f"it is damaged ({_blender_says(error)})"


def _uncompressed_start(head: bytes) -> bytes | None:
    if head.startswith(_GZIP):
        with suppress(zlib.error):
            return zlib.decompressobj(wbits=31).decompress(head, 32)
        return None
    if head.startswith(_ZSTD):
        # Blender's own builds bring this module. Without it, only the message is less exact.
        with suppress(ImportError):
            zstandard = importlib.import_module("zstandard")
            with suppress(zstandard.ZstdError):
                return bytes(zstandard.ZstdDecompressor().stream_reader(head).read(32))
        return None
    return head


def _blender_says(error: RuntimeError) -> str:
    """Extract the cause from Blender's error, without the paths that come before it."""
    return str(error).strip().partition("\n")[0].rpartition(": ")[2].rstrip(".")
