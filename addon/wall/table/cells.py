"""Split a table's lines into cells."""

import csv
import re
from collections.abc import Sequence

from .numbers import is_number

# A space stands for any run of blanks.
DELIMITERS = ("\t", ";", "|", ",", " ")
# A line with this many numbers is a brick, not a title or a part of a remark.
ROW_NUMBERS = 5
MAX_CELL_LINES = 50
MAX_COLUMNS = 100

_WORD = re.compile(r'"((?:[^"]|"")*)"|(\S+)')


def split_line(line: str, delimiter: str) -> list[str]:
    """Split one line into cells. If a quoted cell is still open at the end, that cell ends with a line break."""
    if '"' not in line:
        return line.split() if delimiter == " " else line.split(delimiter)
    if delimiter == " ":
        return [inside or bare for inside, bare in _WORD.findall(line)]
    try:
        return next(csv.reader([line + "\n"], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]


def split_record(lines: Sequence[str], start: int, delimiter: str) -> tuple[list[str] | None, int]:
    """Split the row that begins at line `start`, whose quoted cells may run over several lines.

    Return its cells, or None if a quote is never closed, and the index of the next line.
    """
    text, end = lines[start], start + 1
    while (cells := split_line(text, delimiter)) and cells[-1].endswith("\n"):
        if end < len(lines) and end - start < MAX_CELL_LINES:
            # A stray quote must not swallow the bricks below it. The line that closes a cell may hold numbers, though.
            inside, *_ = lines[end].partition('"')
            if count_numbers(split_line(inside, delimiter)) < ROW_NUMBERS:
                text, end = f"{text}\n{lines[end]}", end + 1
                continue
        return None, start + 1
    return cells, end


def count_numbers(cells: Sequence[str]) -> int:
    return sum(map(is_number, cells[:MAX_COLUMNS]))


def without_empty_end(cells: Sequence[str]) -> list[str]:
    kept = list(cells)
    while kept and not kept[-1].strip():
        kept.pop()
    return kept
