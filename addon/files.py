"""Write files whole or not at all."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError

_LARGEST_REPORT = 50_000_000


@contextmanager
def replacing(path: Path, *, durable: bool = True, backup: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which replaces `path` if the block succeeds.

    `durable` waits for the disk first, so that a power cut cannot leave an empty file instead. Once the new file is
    complete, any earlier file is copied to `backup`; if that copy fails, the earlier file is not replaced.
    """
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device, not a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if durable:
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        if target.exists():
            if backup:
                with replacing(backup) as copy:
                    shutil.copyfile(target, copy)
                shutil.copymode(target, backup)
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(path: Path, content: bytes | str, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as scratch:
        scratch.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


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
