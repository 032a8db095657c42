"""Write files whole or not at all, and never through a link into another file."""

import io
import json
import os
import shutil
import stat
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import ParamSpec, TypeVar

from .errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_LARGEST_REPORT = 50_000_000
# /dev/stdout is a link, which leads to a plain file when output is redirected.
_DEVICES = Path("/dev")
# Seconds between tries, about five in all.
_PAUSES = [0.01, 0.02, 0.05, 0.1, *[0.2] * 24]


def when_free(action: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
    """Call a function that opens, renames or deletes a file, and try again while another program is in the way.

    Windows refuses these while the file is open elsewhere, and virus scanners and indexers open every new file.
    """
    pauses = iter(_PAUSES)
    while True:
        try:
            return action(*arguments, **keywords)
        except PermissionError as error:
            if os.name != "nt":
                raise
            if (pause := next(pauses, None)) is None:
                cause = (error.strerror or "Access denied").rstrip(".")
                error.strerror = f"{cause}. Another program may have it open, or it may be read-only"
                raise
        sleep(pause)


@contextmanager
def replacing(path: Path, *, durable: bool = True, backup: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which replaces `path` if the block succeeds. A link is itself replaced.

    `durable` waits for the disk first, so that a power cut cannot leave an empty file instead. Once the new file is
    complete, any earlier file is copied to `backup`; if that copy fails, the earlier file is not replaced.
    """
    target = Path(os.path.realpath(path.parent), path.name)
    scratch = target.parent / f".partial-{uuid.uuid4().hex[:12]}{path.suffix}"
    try:
        if target.parent == _DEVICES or (target.exists() and not target.is_file()):
            raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if durable:
            with when_free(scratch.open, "rb+") as file:
                os.fsync(file.fileno())
        if target.exists():
            if backup:
                with replacing(backup) as copy:
                    shutil.copyfile(target, copy)
                shutil.copymode(target, backup)
            # On Windows the mode is only the read-only flag, which would keep the scratch file from being deleted.
            if os.name != "nt":
                # A link may lead into a read-only cache.
                scratch.chmod(target.stat().st_mode | stat.S_IWUSR * target.is_symlink())
        when_free(scratch.replace, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            when_free(scratch.unlink)


def write_whole(path: Path, content: bytes | str, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as scratch:
        scratch.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


def open_in_place(path: Path, *, append: bool = False) -> io.FileIO:
    """Open a file to read and change, or start one. A symbolic or hard link is first replaced by a copy of its file."""
    if path.is_symlink() or (path.exists() and path.stat().st_nlink > 1):
        with replacing(path) as scratch:
            if path.exists():
                shutil.copyfile(path, scratch)
            else:
                scratch.touch()
    return when_free(io.FileIO, path, "a+" if append else "r+" if path.exists() else "x+")


def refuse_linked_folders(folders: Iterable[Path]) -> None:
    """Refuse to write in a folder that is a symbolic link or a junction, as its files belong somewhere else."""
    for folder in folders:
        try:
            target = folder.readlink()
        except (OSError, ValueError):
            continue
        if folder.is_dir():
            raise InputError(
                f"{folder} is a link to another folder, {target}, whose files would change. "
                "Put a copy in its place. One made of links, as by `cp -rs`, will do."
            )


def write_report(path: Path, report: str) -> None:
    """Write a report. It replaces only an earlier report, so a mistyped path cannot destroy a table or a project."""
    try:
        if path.is_file() and not _is_report_or_empty(path):
            raise InputError(f"Cannot write the report to {path}: that file is not a report. Choose another name.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    write_whole(path, report + "\n")


def _is_report_or_empty(path: Path) -> bool:
    if path.stat().st_size > _LARGEST_REPORT:
        return False
    content = path.read_bytes()
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError):
        return not content.strip()
    return isinstance(parsed, dict) and parsed.keys() >= {"passed", "checks"}
