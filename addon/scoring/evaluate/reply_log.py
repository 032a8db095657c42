"""The file to which `evaluate` adds each reply as it arrives, and from which it resumes."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ...dataset.store.folder import locked, writing
from ...errors import InputError
from ...files import replacing, when_free
from ..reply_file import lines_of, parse_entry

# How each line starts, by which a line that a kill has cut short is told from a foreign file.
_START = '{"instance_id": '


class ReplyLog:
    def __init__(self, path: Path, file: IO[bytes], settings: dict[str, str], done: set[str]) -> None:
        self.path, self.done, self._file, self._settings = path, done, file, settings

    def add(self, instance_id: str, reply: dict[str, Any]) -> None:
        with writing(self.path):
            self._file.write(f"{json.dumps({'instance_id': instance_id, **reply, **self._settings})}\n".encode())
            self._file.flush()
            os.fsync(self._file.fileno())
        self.done.add(instance_id)


@contextmanager
def open_log(path: Path, settings: dict[str, str]) -> Iterator[ReplyLog]:
    """Open a new file, or one whose replies all have these settings. Only one run at a time may have it."""
    lock = path.parent / f".{path.name}.lock"
    with locked(path.parent, lock.name):
        try:
            done = _rewrite(path, settings)
            with when_free(path.open, "ab") as file:
                yield ReplyLog(path, file, settings, done)
        finally:
            with suppress(OSError):
                lock.unlink()


def _rewrite(path: Path, settings: dict[str, str]) -> set[str]:
    """Save the file again as whole lines of UTF-8, whatever an editor or a kill has left, and list its ids."""
    done = set()
    with replacing(path) as scratch, scratch.open("wb") as file:
        for number, line in enumerate(lines_of(path) if path.exists() else (), 1):
            if not (text := line.strip()):
                continue
            try:
                entry = parse_entry(text, f"{path}, line {number}")
            except InputError as error:
                is_unfinished = isinstance(error.__cause__, json.JSONDecodeError) and not line.endswith("\n")
                if is_unfinished and _START.startswith(text[: len(_START)]):
                    break
                raise InputError(f"Cannot add replies to this file. {error}") from error
            for key, value in settings.items():
                if entry.settings.get(key) != value:
                    found = f"the {key} {entry.settings[key]!r}" if key in entry.settings else f"no {key}"
                    raise InputError(f"{path}, line {number} has {found}, and this run {value!r}. Choose another file.")
            done.add(entry.instance_id)
            file.write(f"{text}\n".encode())
    return done
