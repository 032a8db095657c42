"""Turn a file into lines, and lines into cells."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from ...text import open_text
from .numbers import count_numbers
from .reading import Reading

MAX_ROWS = 2_000_000
MAX_LINES = 2 * MAX_ROWS + 1000
MAX_LINE_LENGTH = 10_000
MAX_BYTES = 1_000_000_000
MAX_CELL_LINES = 50
DELIMITERS = ("\t", ";", "|", ",", " ")  # a space stands for any run of blanks


def read_lines(path: Path, reading: Reading) -> list[str]:
    """Return the file's lines, less any empty ones at its end."""
    text = _read_text(path, reading).replace("\ufeff", "").rstrip("\0\x1a").rstrip("\r\n ")
    if not text or re.search("[\x01-\x08\x0e-\x19]", text[:2000]):
        raise reading.error("it is not a text table. Save the sheet as CSV" if text else "it is empty")
    # Python's csv module writes \r\r\n on Windows, when the file is opened the usual way.
    for ending in ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(ending, "\n") if ending[0] in text else text
    lines = text.split("\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise reading.error(f"it has more than {MAX_LINES:,} lines, and the limit is {MAX_ROWS:,} rows")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise reading.error(f"line {lines.index(longest) + 1} is past the limit of {MAX_LINE_LENGTH:,} characters")
    return lines


def _read_text(path: Path, reading: Reading) -> str:
    try:
        with open_text(path, reading.options.encoding) as file:
            size = path.stat().st_size  # 0 for a pipe
            if size > MAX_BYTES or len(content := bytes(file.buffer.read(size or MAX_BYTES + 1))) > MAX_BYTES:
                raise reading.error(f"it is larger than the limit of {MAX_BYTES // 10**6:,} MB")
            return content.decode(file.encoding)
    except OSError as error:
        raise reading.error("it is a folder, not a table" if path.is_dir() else str(error.strerror)) from error
    except UnicodeError as error:
        if reading.options.encoding or not file.encoding.startswith("utf-8"):
            raise reading.error(f"it is cut short, or not {file.encoding} text. Check --encoding") from error
        reading.notes.append("The text is not UTF-8: read as Windows-1252. If names look wrong, give --encoding.")
        return content.removeprefix("\ufeff".encode()).decode("cp1252", errors="replace")


def split_line(line: str, delimiter: str) -> list[str]:
    """Split a line into cells. The last cell ends with a line break if, and only if, its quote is still open."""
    if '"' not in line:
        return line.split(delimiter.strip(" ") or None)
    text = line.replace("\t", " ").strip() if delimiter == " " else line
    reader = csv.reader([text[: csv.field_size_limit() - 1] + "\n", ""], delimiter=delimiter, skipinitialspace=True)
    *cells, last = next(reader)
    # The reader takes the second line only if a quote is open.
    return [*cells, last if reader.line_num > 1 else last.rstrip("\n")]


def split_record(lines: Sequence[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """Split the row that begins at `start`, whose quoted cells may run over lines. Also return the next index."""
    cells, end = split_line(lines[start], delimiter), start + 1
    while cells and cells[-1].endswith("\n") and end < min(len(lines), start + MAX_CELL_LINES):
        # A stray quote must not swallow the bricks below it.
        if count_numbers(split_line(lines[end].partition('"')[0], delimiter)) >= 3:
            break
        cells, end = split_line("\n".join(lines[start : end + 1]), delimiter), end + 1
    return cells, start + 1 if cells and cells[-1].endswith("\n") else end


def trimmed(cells: Sequence[str]) -> list[str]:
    """Strip the cells, and leave out the empty ones at the end."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept
