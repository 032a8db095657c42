"""Decode a file into lines, whichever program saved it."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import overload

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ..cuboids import batches

MAX_ROWS = 2_000_000
MAX_LINES = 2 * MAX_ROWS + 1000
MAX_LINE_LENGTH = 10_000
MAX_BYTES = 1_000_000_000

_HEAD_BYTES = 1 << 16
_SCAN_BYTES = 1 << 18
# UTF-32's little-endian byte-order mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"BLENDER-": "a .blend file",
    b"BLENDER17": "a .blend file",
    b"\x28\xb5\x2f\xfd": "a compressed file",
    b"\x1f\x8b": "a compressed file",
    b"%PDF": "a PDF document",
    b"{\\rtf": "a rich-text document",
    b"<?xml": "an XML document",
}
_CONTROL_CHARACTERS = re.compile("[\x01-\x08\x0e-\x19]")
_SAVE_AS_CSV = "not a text table. Save the sheet as CSV"


class Lines(Sequence[str]):
    """A file's lines. They stay one block of UTF-8 until asked for, since the fast reader needs them that way."""

    def __init__(self, content: bytes, starts: Ints) -> None:
        self.content = content
        self.starts = starts  # of each line, and of the one that would follow the last

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, which: int) -> str: ...
    @overload
    def __getitem__(self, which: slice) -> "Lines": ...
    def __getitem__(self, which: int | slice) -> "str | Lines":
        if isinstance(which, slice):
            first, last, _ = which.indices(len(self))
            return Lines(self.content, self.starts[first : max(first, last) + 1])
        return self.content[self.starts[which] : self.starts[which + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        for batch in batches(len(self)):
            yield from self[batch].block()[:-1].decode().split("\n")

    def block(self) -> bytes:
        """All the lines, each with its line feed."""
        return self.content[self.starts[0] : self.starts[-1]]


def read_lines(path: Path) -> Lines:
    """The file's lines, less any empty ones at its end."""
    try:
        return _split(_read(path))
    except OSError as error:
        cause = "it is a folder, not a table" if path.is_dir() else error.strerror or error
        raise InputError(f"Cannot read {path}: {cause}.") from error
    except ValueError as error:
        raise InputError(f"Cannot read {path}: {error}.") from error


def _read(path: Path) -> str:
    too_large = ValueError(f"it is larger than the limit of {MAX_BYTES // 10**6:,} MB")
    with io.BufferedReader(io.FileIO(path), _HEAD_BYTES) as file:
        encoding, size = _encoding(file.peek(_HEAD_BYTES)[:_HEAD_BYTES]), path.stat().st_size
        if size > MAX_BYTES:
            raise too_large
        # A pipe has no size to ask for.
        chunks = []
        while chunk := file.read(size or 1 << 24):
            chunks.append(chunk)
            if sum(map(len, chunks)) > MAX_BYTES:
                raise too_large
    content = b"".join(chunks)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise ValueError(f"its {encoding.upper()} text is damaged or cut short at byte {error.start:,}") from error
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _encoding(head: bytes) -> str:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise ValueError(f"it is {kind}, {_SAVE_AS_CSV}")
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), "utf-8")
    if encoding == "utf-8":
        # In UTF-16, every other byte of a run of digits is zero, with or without a byte-order mark.
        for name, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[0::2])):
            if 2 * high_bytes.count(0) > len(high_bytes):
                encoding = name
    text = head.decode(encoding, errors="replace")
    # Fixed-width exports leave a few NULs in good text.
    if _CONTROL_CHARACTERS.search(text) or 2 * text.count("\0") > len(text):
        raise ValueError(f"it is a binary file, {_SAVE_AS_CSV}")
    return encoding


def _split(text: str) -> Lines:
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if "\r" in text:
        # Python's csv module writes \r\r\n on Windows, when the file is opened the usual way.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for ending in "\x85\u2028\u2029":
        text = text.replace(ending, "\n")
    content = (text if text.endswith("\n") else text + "\n").encode()
    characters = np.frombuffer(content, np.uint8)
    starts, count = [np.zeros(1, np.intp)], 0
    for first in range(0, len(content), _SCAN_BYTES):
        starts.append(np.flatnonzero(characters[first : first + _SCAN_BYTES] == ord("\n")) + (first + 1))
        if (count := count + len(starts[-1])) > MAX_LINES:
            raise ValueError(f"it has more than {MAX_LINES:,} lines, and the limit is {MAX_ROWS:,} rows")
    lines = Lines(content, np.concatenate(starts))
    for index in np.flatnonzero(np.diff(lines.starts) > MAX_LINE_LENGTH).tolist():
        if len(lines[index]) > MAX_LINE_LENGTH:
            raise ValueError(f"line {index + 1} is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    while count and not lines[count - 1].strip():
        count -= 1
    if not count:
        raise ValueError("it is empty")
    return lines[:count]
