"""Write an export's folder whole or not at all. Only an earlier export may be replaced."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from ...files import when_free

LISTING = ".scenetally-export"
# What file browsers and Ultralytics leave behind, and make again by themselves.
CACHES = {".DS_Store", "Thumbs.db", "train.cache", "val.cache"}


@contextmanager
def replacing_export(output: Path) -> Iterator[Path]:
    """Yield a scratch folder beside `output`, which takes its place if the block succeeds."""
    target = Path(os.path.realpath(output))
    if os.path.ismount(target) or Path.cwd().is_relative_to(target):
        raise InputError(
            f"Cannot export to {output}: an export replaces its folder, and this one is in use as the current folder "
            f"or a disk. Name a new folder, such as {output / 'export'}."
        )
    scratch, earlier = (target.with_name(f".{kind}-{uuid.uuid4().hex[:12]}") for kind in ("partial", "replaced"))
    try:
        _require_replaceable(output)
        scratch.mkdir(parents=True)
        yield scratch
        with (scratch / LISTING).open("wb") as listing:
            listing.writelines(line for _, line in _entries(scratch))
        # An export can take hours, in which someone may have saved a file there.
        _require_replaceable(output)
        _swap(scratch, target, earlier)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _swap(scratch: Path, target: Path, earlier: Path) -> None:
    try:
        if target.exists():
            shutil.copymode(target, scratch)
            when_free(target.rename, earlier)
        when_free(scratch.rename, target)
    finally:
        if earlier.exists() and not target.exists():
            when_free(earlier.rename, target)
    shutil.rmtree(earlier, ignore_errors=True)


def _require_replaceable(output: Path) -> None:
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"Cannot export to {output}: it is a file, not a folder.")
    is_export = (output / LISTING).is_file()
    with open(output / LISTING if is_export else os.devnull, "rb") as listing:
        listed = map(bytes.strip, listing)
        for name, line in _entries(output):
            # Both are in the same order, so each search goes on from where the last one stopped.
            if line.strip() not in listed:
                fault = "was added or changed since the last export" if is_export else "is not from an export"
                raise InputError(f"Cannot export to {output}: it holds {name}, which {fault}. Choose another folder.")


def _entries(folder: Path, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and its line of the listing, in a fixed order."""
    for name in sorted(set(os.listdir(folder)) - CACHES - {LISTING}):
        path = folder / name
        if path.is_dir() and not path.is_symlink():
            yield from _entries(path, f"{prefix}{name}/")
        else:
            yield prefix + name, f"{json.dumps([prefix + name, path.lstat().st_size])}\n".encode()
