"""Tell the rows below the header from comments, repeated headers and other text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Ints
from ..bricks import counted
from ..colors import HEX_COLOR
from .cells import MAX_ROWS, split_line, split_record, trimmed
from .columns import COLOR, settle_roles
from .header import Header, header_at, is_comment
from .numbers import count_numbers, mark_meanings, why_no_number
from .reading import Reading, either_way
from .totals import STATISTIC_WORDS, SUM_WORDS, TOTAL
from .units import stated_units

MAX_FOOTER_LINES = 100
# A ruled line, or the fence around a table that was copied from Markdown.
_DECORATION = re.compile(r"[-=_*+: ]{2,}|```\w*|")


def read_rows(lines: Sequence[str], header: Header, reading: Reading) -> tuple[Ints, list[NDArray[Any]]]:
    """Return each row's line number, and an array for each column: of numbers if numpy read them, or else of text."""
    body = lines[header.start :]
    if len(body) > MAX_ROWS and sum(bool(line.strip(" \t,;")) and line[:2] != "# " for line in body) > MAX_ROWS:
        raise reading.error(f"the table goes past the limit of {MAX_ROWS:,} rows")
    with suppress(ValueError):
        return np.arange(header.start, len(lines)) + 1, _regular_rows(body, header, lines[header.line - 1], reading)
    _require_units_repeated(lines, header, reading)
    records = list(_records(lines, header, reading))
    if header.delimiter == "," and not header.columns[-1].role:
        # An empty cell at the end may have been pushed there by the comma in 1,200.
        usual = min((len(cells) for _, cells in records), default=0)
        for line in (line for line, cells in records if len(cells) > usual):
            reading.fault(line, "the row has a cell too many; a number with a comma in it needs quotes")
    cells = np.array([cells[: len(header.columns)] for _, cells in records], object).reshape(-1, len(header.columns))
    return np.array([line for line, _ in records], np.intp), list(cells.T)


def _regular_rows(body: Sequence[str], header: Header, header_text: str, reading: Reading) -> list[NDArray[Any]]:
    """Read a table in which every line is a row of plain numbers, or raise ValueError. This is ten times as fast."""
    pairs = (zip(header.columns, split_line(line, header.delimiter), strict=True) for line in body[:50])
    sample = "\n".join(cell for row in pairs for column, cell in row if column.is_geometry)
    is_decimal = mark_meanings(sample, header.delimiter, reading.options.decimal)
    fields = [(f"c{place}", float if column.is_geometry else object) for place, column in enumerate(header.columns)]
    if is_decimal.get(",") and all(kind is float for _, kind in fields) and "." not in (text := "\n".join(body)):
        body = text.replace(",", ".").split("\n") if header.delimiter != "," else body
    elif not (sample and is_decimal.get(".")):
        raise ValueError
    if not body or (header.line and count_numbers(split_line(header_text, header.delimiter))):
        raise ValueError  # where tables were joined, a numbered header would pass for a brick
    table = np.loadtxt(body, fields, None, header.delimiter.strip(" ") or None, ndmin=1, quotechar='"')
    # numpy passes over empty lines, and would take a comment mark or a stray quote as text.
    text = "".join("".join(table[name]) for name, kind in fields if kind is object)
    if len(table) != len(body) or re.search(r'"|//|# ', text) or (fields[0][1] is object and "#" in text):
        raise ValueError
    return [table[name] for name, _ in fields]


def _records(lines: Sequence[str], header: Header, reading: Reading) -> Iterator[tuple[int, list[str]]]:
    width, first = len(header.columns), header.columns[0]
    probe = next(place for place, column in enumerate(header.columns) if column.is_geometry)
    lead = {line.strip() for line in lines[: header.start]}  # joined tables repeat these
    # A `#` that every row has is part of its name, and no comment mark.
    names_have_marks = not first.is_geometry and all(line.startswith("#") for line in lines[header.start :] if line)
    words: list[tuple[int, list[str]]] = []  # broken rows if a brick follows, or else a footer
    skipped: dict[str, list[int]] = {}
    index = header.start
    while index < len(lines):
        line, text = index + 1, lines[index]
        cells, index = split_record(lines, index, header.delimiter)
        if '"' not in text and ("#" in text or "//" in text):
            shorter = split_line(re.sub(r"\s(#|//)\s.*", "", text), header.delimiter)
            ends_in_text = len(cells) == width and not header.columns[-1].role and not count_numbers(shorter[-1:])
            if len(shorter) >= width and shorter != cells and not ends_in_text:
                cells, reading.remarks[line] = shorter, text
        is_whole = len(cells) == width and cells[probe][-1:].isdigit() and cells[-1][-1:] != "\n"
        if not is_whole or cells[0].lstrip().startswith(("#", "//")) or text.strip() in lead:
            is_named = len(cells) == width and (names_have_marks or line in reading.options.keep_lines)
            if text.strip() in lead or all(_DECORATION.fullmatch(cell.strip()) for cell in cells):
                continue
            if kind := "" if is_named and is_whole else _kind_of_text(lines, line, cells, header, reading):
                skipped.setdefault(kind, []).append(line)
                continue
            if len(words) < MAX_FOOTER_LINES and _may_be_footer(cells, header):
                words.append((line, cells))
                continue
        yield from (record for record in (*words, (line, cells)) if _is_row(*record, header, reading))
        words.clear()
    skipped["text below the table"] = [line for line, _ in words]
    for kind in sorted(skipped.keys() - {"comments"}):
        reading.skipped(kind, skipped[kind])


def _kind_of_text(lines: Sequence[str], line: int, cells: list[str], header: Header, reading: Reading) -> str:
    """Say what a line is if it is no row, or return an empty string."""
    numbers, first = count_numbers(cells), cells[0].strip()
    is_whole = len(cells) >= len(header.columns) and numbers >= sum(column.is_geometry for column in header.columns)
    if not numbers and "y" in lines[line - 1].lower() and (again := header_at(lines, line - 1)):
        named = [column for column in settle_roles(again.columns, reading.options.rotation) if column.name]
        if named != [column for column in header.columns if column.name]:
            cure = f"Split the file here, or give --skip-line {line} if the first header holds throughout"
            reading.fault(line, f"this header is unlike the first. {cure}")
        return "comments"
    if is_comment(cells) and not (header.columns[0].role == COLOR and HEX_COLOR.fullmatch(first)):
        is_an_id = first[1:].isdigit() and lines[header.start][0].isdigit()
        if is_whole and header.columns[0].name and not (header.columns[0].role or is_an_id) and re.match(r"#\S", first):
            reading.fault(line, f"the # may be a comment mark, or part of a name. {either_way(line)}")
        return "numbers behind a comment mark" if is_whole or numbers >= 5 else "comments"
    if numbers and not is_whole and TOTAL.fullmatch(next(filter(None, trimmed(cells)))):
        return "totals"
    return "comments" if not numbers and stated_units(lines[line - 1], header.columns) else ""


def _may_be_footer(cells: Sequence[str], header: Header) -> bool:
    filled, numbers = list(filter(None, trimmed(cells))), count_numbers(cells)
    if numbers >= min(5, sum(column.is_geometry for column in header.columns) - 1):
        return len(cells) != len(header.columns) and bool(
            re.match(rf"(?i)({SUM_WORDS}|{STATISTIC_WORDS})\b", filled[0])
        )
    # Where rows begin with a name, a word and a number may be a row that was cut short.
    is_prose = filled[0][0].isalpha() and filled[0].lower() not in ("nan", "inf")
    fills_a_row = len(filled) >= len(header.columns) and header.delimiter != " "
    return is_prose and not fills_a_row and (header.columns[0].is_geometry or not numbers)


def _is_row(line: int, cells: Sequence[str], header: Header, reading: Reading) -> bool:
    """Whether there is a cell for each column, nothing beyond them, and some number. If not, note the fault."""
    width = len(header.columns)
    if cells[-1].endswith("\n"):
        reading.fault(line, "a quote is opened and never closed")
    elif len(cells) > width and len(trimmed(cells)) > width:
        hint = "; decimal commas need quotes or another separator" * (header.delimiter == ",")
        reading.fault(line, f"the row has {len(trimmed(cells))} cells, not {width}{hint}", str(width + 1))
    elif len(cells) < width:
        cause = f"the row has {counted(len(cells), 'cell')}, not {width}. If it is no brick, give --skip-line {line}"
        reading.fault(line, cause, header.columns[len(cells)].name)
    elif not re.search(r"\d", "".join(cells)):
        place = next(place for place, column in enumerate(header.columns) if column.is_geometry)
        reading.fault(line, why_no_number(cells[place], ""), header.columns[place].name)
    else:
        return True
    return False


def _require_units_repeated(lines: Sequence[str], header: Header, reading: Reading) -> None:
    """Refuse a joined table whose later part repeats the header, but not the line that gave the first its units."""
    heading = lines[header.line - 1]
    for text in (text for text in lines[: header.start] if header.line and stated_units(text, header.columns)):
        if text != heading and lines[header.start :].count(text) < lines[header.start :].count(heading):
            line = lines.index(heading, header.start) + 1
            reading.fault(line, f"the header comes again, but not the units. If they hold, give --skip-line {line}")
