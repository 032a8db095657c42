"""Track which samples a dataset has, and keep records.jsonl in order while they arrive out of order.

A record goes on the end of records.jsonl if it is the next one. Otherwise it waits in pending/, where a later run
finds it too. Those that belong in the middle, after damage, go in when the ledger is closed.
"""

import os
import shutil
from array import array
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum

from ...files import open_in_place, replacing, when_free, write_whole
from ..format.files import EncodedSample, encode_record
from ..format.paths import PENDING, SAVED, FileKind
from ..format.types import RawRecord, Record
from ..store.dataset import RECORDS_FILE, Dataset, Line, parse_record
from ..store.folder import append_line, finish_saving, loose_indices, loose_path, write_files, writing
from ..store.ids import Ids
from ..verify.duplicates import Duplicates
from ..verify.faults import RecordChecker, is_saved

NOWHERE = -1


class State(IntEnum):
    WANTED = 0
    WRITTEN = 1
    WAITING = 2
    # Its sample failed, or it was saved from the sidebar and is damaged.
    GIVEN_UP = 3


class Ledger:
    """The state of every index, in nine bytes each. Only the holder of the dataset's lock may use one."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._path = dataset, dataset.directory / RECORDS_FILE
        self._checker = RecordChecker(dataset)
        self._states = bytearray()
        self._offsets = array("q")
        self._saved: set[int] = set()
        # One past the highest index in the file, and whether the file must be written anew.
        self._end = 0
        self._untidy = False

    def __len__(self) -> int:
        return len(self._states)

    @property
    def finished(self) -> int:
        return self._states.count(State.WRITTEN) + self._states.count(State.WAITING)

    @property
    def lacking(self) -> int:
        return self._states.count(State.WANTED)

    @property
    def lost(self) -> list[int]:
        """List the saved samples that are damaged. They are left as they are, since nothing can make them again."""
        return sorted(index for index in self._saved if self._states[index] == State.GIVEN_UP)

    def survey(self) -> Iterator[None]:
        """Check all that is there, yielding after each record. Nothing else may be called until it has ended."""
        finish_saving(self._dataset.directory)
        duplicates, size = Duplicates(), 0
        for line in self._dataset.lines():
            record = parse_record(line.raw)
            self._untidy |= not (line.raw.startswith(b"{") and line.raw.endswith(b"}\n"))
            size += len(line.raw)
            if record is None:
                self._untidy = True
            elif sound := self._enter(record, line):
                duplicates.add(sound)
            yield
        self._untidy |= size != self._path.stat().st_size
        for _, _, in_doubt in duplicates.faults():
            for index in set(in_doubt) - self._saved:
                self._states[index] = State.WANTED
        for index in loose_indices(self._dataset.directory, PENDING):
            if self._sound_copy(PENDING, index):
                self.extend(index + 1)
                self._states[index] = State.WAITING
            yield
        self._protect_saved()
        self._advance()

    def extend(self, samples: int) -> None:
        more = max(samples - len(self), 0)
        self._states.extend(bytes(more))
        self._offsets.extend(array("q", [NOWHERE]) * more)

    def wanted(self) -> Iterator[int]:
        index = -1
        while (index := self._states.find(State.WANTED, index + 1)) >= 0:
            yield index

    def is_saved(self, index: int) -> bool:
        return index in self._saved

    def add(self, made: EncodedSample) -> None:
        """Write a sample. It replaces any that has its index."""
        write_files(self._dataset, made)
        if made.index == self._end:
            self._append(made.line)
            self._advance()
        else:
            self._hold(made.index, made.line)

    def give_up(self, index: int) -> None:
        self._states[index] = State.GIVEN_UP
        self._advance()

    def close(self) -> None:
        """Finish records.jsonl. Records after a missing sample stay in pending/, so that resuming only appends."""
        if self._untidy or self._states.find(State.WAITING, 0, self._end) >= 0:
            self._rewrite()
        with writing(self._path), open_in_place(self._path) as file:
            os.fsync(file.fileno())
        if State.WAITING not in self._states:
            shutil.rmtree(self._dataset.directory / PENDING.folder, ignore_errors=True)
        records = self._dataset.records_stat()
        Ids.scan(self._dataset).write(records)

    def _enter(self, record: RawRecord, line: Line) -> Record | None:
        """Note a line, and give its record if that is sound. A damaged one stays until another can replace it."""
        index = record["index"]
        taken = index < len(self) and self._states[index] == State.WRITTEN
        sound = None if taken else self._checker.sound(record)
        if not sound and (taken or (index >= self._dataset.samples and not is_saved(record))):
            self._untidy = True
            return None
        self._untidy |= index < self._end
        self._end = max(self._end, index + 1)
        self.extend(index + 1)
        self._offsets[index] = line.offset
        self._states[index] = State.WRITTEN if sound else State.WANTED
        if is_saved(record):
            self._saved.add(index)
            if sound and not self._sound_copy(SAVED, index):
                write_whole(loose_path(self._dataset.directory, SAVED, index), encode_record(record))
        return sound

    def _protect_saved(self) -> None:
        self._saved.update(loose_indices(self._dataset.directory, SAVED))
        for index in self._saved:
            self.extend(index + 1)
            if self._states[index] != State.WANTED:
                continue
            if record := self._sound_copy(SAVED, index):
                self._hold(index, encode_record(record))
            else:
                self._states[index] = State.GIVEN_UP

    def _sound_copy(self, kind: FileKind, index: int) -> Record | None:
        with suppress(OSError):
            record = parse_record(loose_path(self._dataset.directory, kind, index).read_bytes())
            if record and record["index"] == index:
                return self._checker.sound(record)
        return None

    def _hold(self, index: int, line: bytes) -> None:
        write_whole(loose_path(self._dataset.directory, PENDING, index), line, durable=False)
        self._states[index] = State.WAITING

    def _held(self, index: int) -> bytes:
        return _tidied(loose_path(self._dataset.directory, PENDING, index).read_bytes())

    def _append(self, line: bytes) -> None:
        self._offsets[self._end] = append_line(self._path, line)
        self._states[self._end] = State.WRITTEN
        self._end += 1

    def _advance(self) -> None:
        while self._end < len(self) and self._states[self._end] != State.WANTED:
            if self._states[self._end] == State.WAITING:
                self._append(self._held(self._end))
                when_free(loose_path(self._dataset.directory, PENDING, self._end - 1).unlink)
            else:
                self._end += 1

    def _rewrite(self) -> None:
        with replacing(self._path) as scratch, self._path.open("rb") as old, scratch.open("wb") as new:
            for index in range(self._end):
                if self._states[index] == State.WAITING:
                    new.write(self._held(index))
                elif self._offsets[index] != NOWHERE:
                    old.seek(self._offsets[index])
                    new.write(_tidied(old.readline()))
        index = -1
        while (index := self._states.find(State.WAITING, index + 1, self._end)) >= 0:
            when_free(loose_path(self._dataset.directory, PENDING, index).unlink)
            self._states[index] = State.WRITTEN


def _tidied(raw: bytes) -> bytes:
    """Give a record's line without what a Windows tool may have added."""
    if raw.startswith(b"{") and raw.endswith(b"}\n") and raw.count(b"\n") == 1:
        return raw
    record = parse_record(raw)
    return encode_record(record) if record else b""
