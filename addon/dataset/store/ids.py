"""ids.bin: where each `instance_id` is, so that a save finds a duplicate at once. It is made again when out of date."""

import os
import re
import struct
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from ..format.paths import PENDING, SAVED, FileKind
from ..format.types import RawRecord
from .dataset import Dataset, parse_record
from .derived import read_derived, write_derived
from .folder import loose_indices, loose_path

IDS_FILE = "ids.bin"
# The size of records.jsonl, `end`, the size of the rows of lines, and a CRC-32 of all rows.
_HEADER = struct.Struct(">QIII")
# The start of an id, and the offset of its line or the index of its copy in saved/.
_ROW = struct.Struct(">8sQ")
_ID = re.compile(rb'"instance_id"\s*:\s*"([0-9a-f]{16})')


@dataclass
class Ids:
    """Only the holder of the dataset's lock may use one."""

    dataset: Dataset
    # One past the highest index in records.jsonl and saved/.
    end: int = 0
    lines: bytearray = field(default_factory=bytearray)
    copies: bytearray = field(default_factory=bytearray)

    @classmethod
    def open(cls, dataset: Dataset) -> "Ids":
        records = dataset.records_stat()
        content = read_derived(dataset.directory / IDS_FILE, records)
        with suppress(struct.error):
            (size, end, split, crc), rows = _HEADER.unpack_from(content), bytearray(content[_HEADER.size :])
            ids = cls(dataset, end, rows[:split], rows[split:])
            # Release 0.1, if it was killed, may have left a copy whose line it never wrote.
            is_free = not loose_path(dataset.directory, SAVED, ids.next_index).exists()
            if (size, crc) == (records.st_size, zlib.crc32(rows)) and is_free:
                return ids
        return cls.scan(dataset)

    @classmethod
    def scan(cls, dataset: Dataset) -> "Ids":
        # The last line may be torn.
        ids, last_lines = cls(dataset), deque[bytes](maxlen=2)
        for line in dataset.lines():
            ids.lines += _row(line.raw, line.offset)
            last_lines.append(line.raw)
        saved = sorted(loose_indices(dataset.directory, SAVED))
        for index in saved:
            ids.copies += _row(_loose(dataset, SAVED, index), index)
        ids.end = 1 + max([-1, *saved, *(record["index"] for record in map(parse_record, last_lines) if record)])
        return ids

    @property
    def next_index(self) -> int:
        """The first index after all that are taken, and all that the recipe was asked for but has not yet made."""
        return max(self.dataset.samples, self.end)

    def find(self, instance_id: str) -> RawRecord | None:
        """Find a record in records.jsonl, or else in saved/ or pending/."""
        dataset = self.dataset
        candidates = chain(
            map(dataset.line_at, _places(self.lines, instance_id)),
            (_loose(dataset, SAVED, index) for index in _places(self.copies, instance_id)),
            (_loose(dataset, PENDING, index) for index in loose_indices(dataset.directory, PENDING)),
        )
        found = (parse_record(line) for line in candidates if instance_id.encode() in line)
        return next((record for record in found if record and record.get("instance_id") == instance_id), None)

    def add_saved(self, index: int, line: bytes, offset: int) -> None:
        self.lines += _row(line, offset)
        self.copies += _row(line, index)
        self.end = index + 1

    def write(self, records: os.stat_result) -> None:
        rows = self.lines + self.copies
        header = _HEADER.pack(records.st_size, self.end, len(self.lines), zlib.crc32(rows))
        write_derived(self.dataset.directory / IDS_FILE, header + rows, records)


def _row(line: bytes, place: int) -> bytes:
    match = _ID.search(line)
    return _ROW.pack(bytes.fromhex(match[1].decode()), place) if match else b""


def _places(rows: bytearray, instance_id: str) -> Iterator[int]:
    key, start = bytes.fromhex(instance_id[:16]), -1
    while (start := rows.find(key, start + 1)) >= 0:
        if start % _ROW.size == 0:
            yield _ROW.unpack_from(rows, start)[1]


def _loose(dataset: Dataset, kind: FileKind, index: int) -> bytes:
    with suppress(OSError):
        return loose_path(dataset.directory, kind, index).read_bytes()
    return b""
