"""Read a dataset on disk."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ...errors import InputError
from ...schema import ShapeError, validate
from ..format.record import FORMAT_VERSION
from ..format.types import RawRecord, Record, as_record

INFO_FILE = "dataset.json"
RECORDS_FILE = "records.jsonl"
MAX_SAMPLES = 5_000_000
MAX_LINE_BYTES = 1 << 26
RESTORE_INFO = f"Run generate on the folder with its original flags, which writes {INFO_FILE} again."


class DamagedInfo(InputError):
    """dataset.json is missing or cannot be understood."""


@dataclass(frozen=True)
class Line:
    """One line of records.jsonl that is not blank."""

    number: int
    offset: int
    raw: bytes


@dataclass(frozen=True)
class Dataset:
    directory: Path
    info: dict[str, Any]

    @classmethod
    def open(cls, directory: str | os.PathLike[str]) -> "Dataset":
        folder = Path(directory)
        if not folder.is_dir():
            raise InputError(f"{folder} is not a dataset: {'it is a file' if folder.exists() else 'no such folder'}.")
        try:
            return cls(folder, _read_info(folder / INFO_FILE))
        except DamagedInfo as error:
            if not cls(folder, {})._holds_records():
                raise
            fault = error if (folder / INFO_FILE).exists() else f"{folder} has records, but no {INFO_FILE}."
            raise DamagedInfo(f"{fault} {RESTORE_INFO}") from error

    def records(self) -> Iterator[Record]:
        """Yield the validated records in order. An index is absent if its sample has not been made."""
        last = -1
        for line in self.lines():
            record = parse_record(line.raw)
            if record is None or record["index"] <= last:
                fault = "is not a whole record" if record is None else "is repeated or out of order"
                raise InputError(
                    f"{self.directory / RECORDS_FILE}, line {line.number}, {fault}. Run generate again to repair it."
                )
            last = record["index"]
            yield self._validated(record)

    def record(self, index: int) -> Record:
        """Find one record by binary search in the file, and validate it."""
        with self._records_file() as file:
            low, high = 0, file.seek(0, os.SEEK_END)
            while low < high:
                middle = (low + high) // 2
                record = _record_from(file, middle)
                if record and record["index"] == index:
                    return self._validated(record)
                low, high = (middle + 1, high) if record and record["index"] < index else (low, middle)
        # Should a damaged line be the cause, this names it.
        for each in self.records():
            if each["index"] == index:
                return each
        raise InputError(f"{self.directory} has no record {index}. Its indices run from 0 to {self.samples - 1}.")

    def path(self, relative: str) -> Path:
        """Find a file that a record names. Symbolic links are allowed, because download caches use them."""
        parts = relative.split("/") if isinstance(relative, str) else [""]
        if any(not part.strip(". ") or re.search(r"[\\:\x00]", part) for part in parts):
            raise InputError(f"A record names the path {relative!r}, which is not inside {self.directory}.")
        return self.directory.joinpath(*parts)

    @property
    def samples(self) -> int:
        """How many records it has when it is complete."""
        return int(self.info["samples"])

    def version_of(self, task: str) -> int:
        """Give the generator version with which the dataset's samples of a task were made."""
        return int(self.info.get("task_versions", {}).get(task, self.info["generator_version"]))

    def damaged(self, record: RawRecord, fault: object) -> InputError:
        """Make the error for a damaged record. `fault` finishes the sentence "the record …"."""
        return InputError(f"Record {record['index']} of {self.directory} {fault}. Run verify to list what is damaged.")

    def _validated(self, raw: RawRecord) -> Record:
        try:
            return as_record(raw)
        except ShapeError as error:
            raise self.damaged(raw, error) from error

    def lines(self) -> Iterator[Line]:
        with self._records_file() as file:
            offset = 0
            for number, raw in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
                if raw.removeprefix(codecs.BOM_UTF8).strip():
                    yield Line(number, offset, raw)
                offset += len(raw)

    def line_at(self, offset: int) -> bytes:
        with self._records_file() as file:
            file.seek(offset)
            return file.readline(MAX_LINE_BYTES)

    def records_stat(self) -> os.stat_result:
        with self._records_file():
            return (self.directory / RECORDS_FILE).stat()

    def _holds_records(self) -> bool:
        with suppress(InputError):
            return any("instance_seed" in (parse_record(line.raw) or ()) for line in self.lines())
        return False

    @contextmanager
    def _records_file(self) -> Iterator[BinaryIO]:
        path = self.directory / RECORDS_FILE
        try:
            file = path.open("rb")
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
        with file:
            yield file


def parse_record(raw: bytes) -> RawRecord | None:
    """Parse a line without validating it. Give None unless it is a JSON object with an index."""
    try:
        record = json.loads(raw.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    has_index = isinstance(record, dict) and type(record.get("index")) is int and 0 <= record["index"] < MAX_SAMPLES
    return record if has_index else None


def _record_from(file: BinaryIO, offset: int) -> RawRecord | None:
    """Give the first record that starts at or after `offset`."""
    file.seek(max(offset - 1, 0))
    if offset:
        file.readline(MAX_LINE_BYTES)
    return next(filter(None, map(parse_record, iter(lambda: file.readline(MAX_LINE_BYTES), b""))), None)


def _read_info(path: Path) -> dict[str, Any]:
    try:
        info = json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise DamagedInfo(f"{path.parent} is not a dataset: it has no {INFO_FILE}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, RecursionError) as error:
        raise DamagedInfo(f"{path} is damaged: it is not JSON ({error}).") from error
    for key in ("format_version", "generator_version", "samples"):
        if not isinstance(info, dict) or type(info.get(key)) is not int or not 0 <= info[key] <= MAX_SAMPLES:
            raise DamagedInfo(f"{path} is damaged, or is not Scene Tally's: it has no valid {key}.")
        if info["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path.parent} is in format {info['format_version']}, and this Scene Tally reads up to format "
                f"{FORMAT_VERSION}. Update Scene Tally."
            )
    if not isinstance(info.get("recipe", ""), dict | None):
        raise DamagedInfo(f"{path} is damaged: it has no valid recipe.")
    try:
        validate(info.get("task_versions", {}), dict[str, int])
    except ShapeError as error:
        raise DamagedInfo(f"{path} is damaged: it has no valid task_versions.") from error
    return dict(info)
