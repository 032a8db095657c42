"""From a file's bytes to its lines, whatever saved it."""

import codecs
import re
from pathlib import Path

from ..errors import InputError

MAX_ROWS = 2_000_000
MAX_LINES = 2 * MAX_ROWS + 1000
MAX_LINE_LENGTH = 10_000
MAX_BYTES = 1_000_000_000

_HEAD_BYTES = 1 << 16
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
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
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x19]")
_SAVE_AS_CSV = "not a text table. Save the sheet as CSV"


def read_lines(path: Path) -> list[str]:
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
    with path.open("rb") as file:
        chunks = [head := file.read(_HEAD_BYTES)]
        encoding = _encoding(head)
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        # A pipe has no size to ask for.
        while chunk := file.read(1 << 24):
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
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), "utf-8")
    if encoding == "utf-8":
        # Digits in UTF-16 are every other byte zero, with or without a mark.
        for name, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[0::2])):
            if 2 * high_bytes.count(0) > len(high_bytes):
                encoding = name
    text = head.decode(encoding, errors="replace")
    if _CONTROL_CHARACTERS.search(text.rstrip("\0") or text):
        raise ValueError(f"it is a binary file, {_SAVE_AS_CSV}")
    return encoding


def _split(text: str) -> list[str]:
    text = text.replace("\ufeff", "")
    if "\r" in text:
        # Python's csv module writes \r\r\n on Windows, when the file is opened the usual way.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for ending in "\x85\u2028\u2029":
        text = text.replace(ending, "\n")
    lines = text.split("\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise ValueError(f"it has more than {MAX_LINES:,} lines, and the limit is {MAX_ROWS:,} rows")
    lines[-1] = lines[-1].rstrip("\0\x1a")
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        raise ValueError("it is empty")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH)
        raise ValueError(f"line {number} is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    return lines
