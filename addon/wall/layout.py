"""Find a table's separator, its header and its first row, below whatever stands above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .bricks import ANGLE_COLUMNS, COLUMNS
from .cells import DELIMITERS, MAX_COLUMNS, ROW_NUMBERS, count_numbers, split_line, split_record, without_empty_end
from .columns import Column, parse_column, parse_unit
from .faults import Faults, quoted
from .numbers import SPREADSHEET_ERROR

MAX_LEAD_LINES = 1000
COMMENT_MARKS = ("#", "//")
STANDARD_HEADER = ",".join(COLUMNS)

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SPACE_BEFORE_UNIT = re.compile(r"(?<!\s)\s++(?=[(\[])")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    columns: tuple[Column, ...]
    header_line: int | None  # from 1
    body_start: int  # an index into the lines


def find_layout(lines: Sequence[str], faults: Faults) -> Layout:
    stated = _SEPARATOR_LINE.fullmatch(lines[0].strip(" "))
    delimiters = (stated[1],) if stated and stated[1] != '"' else DELIMITERS
    first_row, row_delimiter = _first_row(lines, delimiters)

    headers = [
        header
        for index in range(min(first_row, MAX_LEAD_LINES))
        for delimiter in reversed(delimiters)
        if (header := _header_at(lines, index, delimiter))
    ]
    if headers:
        # Of equals take the last, since a remark about the columns stands above the header.
        layout = max(reversed(headers), key=lambda header: _known_columns(header.columns))
        if row_delimiter:
            layout = _aligned(layout, lines[layout.body_start - 1], lines[first_row : first_row + 3], row_delimiter)
        layout = _with_unit_row(layout, lines)
    else:
        layout = _without_header(lines, first_row, row_delimiter, faults)
    _require_columns(layout, faults)
    return layout


def is_comment(cells: Sequence[str]) -> bool:
    """A row that begins with `#REF!` is a broken row, not a comment."""
    first = cells[0].strip()
    return first.startswith(COMMENT_MARKS) and not (
        SPREADSHEET_ERROR.fullmatch(first)
        and (count_numbers(cells) >= ROW_NUMBERS - 1 or (first.strip("#") and len(cells) > ROW_NUMBERS))
    )


def _first_row(lines: Sequence[str], delimiters: Sequence[str]) -> tuple[int, str | None]:
    for index, line in enumerate(lines[:MAX_LEAD_LINES]):
        splits = {delimiter: split_line(line, delimiter) for delimiter in delimiters}
        delimiter = max(splits, key=lambda delimiter: count_numbers(splits[delimiter]))
        cells = splits[delimiter]
        numbers = count_numbers(cells)
        # A title can hold numbers too, but among more words.
        if numbers >= ROW_NUMBERS and (delimiter != " " or 2 * numbers > len(cells)) and not is_comment(cells):
            return index, delimiter
    return len(lines), None


def _known_columns(columns: Sequence[Column]) -> int:
    return len({column.role for column in columns if column.is_geometry})


def _header_at(lines: Sequence[str], index: int, delimiter: str) -> Layout | None:
    line = lines[index].strip(" ")
    commented = line.startswith((*COMMENT_MARKS, "%"))
    line = re.sub(r"^[#/% ]+(?:(?:columns|fields):)?", "", line, flags=re.IGNORECASE)
    if delimiter == " ":
        line = _SPACE_BEFORE_UNIT.sub("", line)
    cells, taken = split_record([line, *lines[index + 1 : index + 20]], 0, delimiter)
    columns = tuple(map(parse_column, without_empty_end(cells or [])[: MAX_COLUMNS + 1]))
    if _known_columns(columns) < (5 if commented or delimiter == " " else 2):
        return None
    return Layout(delimiter, columns, index + 1, index + taken)


def _aligned(layout: Layout, header: str, rows: Sequence[str], row_delimiter: str) -> Layout:
    """Allow for headers that programs write differently from the rows below."""
    if count_numbers(split_line(rows[0], layout.delimiter)) < ROW_NUMBERS:
        layout = replace(layout, delimiter=row_delimiter)
    cells = [without_empty_end(split_line(row, layout.delimiter)) for row in rows if row.strip()]
    widths = {len(row) for row in cells if row}
    if widths == {len(layout.columns) - 1} and not layout.columns[0].name and layout.delimiter == "\t":
        # The tab after a comment mark, unless the first cells are an index and a column is really missing.
        return layout if _counts_up(cells) else replace(layout, columns=layout.columns[1:])
    # An index with no name above it: R puts it in quotes, and pandas leaves blanks over it.
    marked = rows[0].startswith('"') or (layout.delimiter == " " and header.startswith(" "))
    if widths == {len(layout.columns) + 1} and _counts_up(cells) and marked:
        return replace(layout, columns=(Column(""), *layout.columns))
    return layout


def _counts_up(rows: Sequence[Sequence[str]]) -> bool:
    firsts = [row[0].strip() for row in rows if row]
    return len(firsts) > 1 and firsts in (["0", "1", "2"][: len(firsts)], ["1", "2", "3"][: len(firsts)])


def _with_unit_row(layout: Layout, lines: Sequence[str]) -> Layout:
    if layout.body_start >= len(lines):
        return layout
    cells = split_line(lines[layout.body_start].lstrip("# "), layout.delimiter)
    cells += [""] * (len(layout.columns) - len(cells))
    units = [parse_unit(cell) for cell in cells]
    under = [
        (cell, unit) for column, cell, unit in zip(layout.columns, cells, units, strict=False) if column.is_geometry
    ]
    if not any(cell.strip() for cell, _ in under) or any(cell.strip(" -[]()") and not unit for cell, unit in under):
        return layout
    columns = (replace(column, unit=column.unit or unit) for column, unit in zip(layout.columns, units, strict=False))
    return replace(layout, columns=tuple(columns), body_start=layout.body_start + 1)


def _without_header(lines: Sequence[str], first_row: int, delimiter: str | None, faults: Faults) -> Layout:
    if delimiter is None:
        faults.add(1, f"there is no header such as {STANDARD_HEADER}, and no row of nine numbers")
        faults.raise_any()
    assert delimiter is not None
    width = len(without_empty_end(split_line(lines[first_row], delimiter)))
    start = first_row
    for index in reversed(range(first_row)):
        cells = without_empty_end(split_line(lines[index], delimiter))
        if cells and not is_comment(cells) and count_numbers(cells) and 2 * count_numbers(cells) >= len(cells):
            start = index  # a broken first row, which must not pass for a title
            continue
        names = without_empty_end(split_line(lines[index].lstrip("#/% "), delimiter))
        columns = tuple(map(parse_column, names))
        may_be_prose = delimiter == " " and names != cells and not _known_columns(columns)
        if len(names) == width and all(column.name for column in columns) and not may_be_prose:
            # A header, but of names that are not known: their order may be any.
            return Layout(delimiter, columns, index + 1, index + 1)
    if width != len(COLUMNS):
        cause = f"with no header a row must be the nine numbers {STANDARD_HEADER}, but this one has {width} cells"
        faults.add(first_row + 1, cause)
    return Layout(delimiter, tuple(map(parse_column, COLUMNS)), None, start)


def _require_columns(layout: Layout, faults: Faults) -> None:
    line = layout.header_line or 1
    roles = [column.role for column in layout.columns]
    if len(roles) > MAX_COLUMNS:
        faults.add(line, f"the header has too many columns: the limit is {MAX_COLUMNS}")
        faults.raise_any()
    if missing := [name for name in COLUMNS if name not in roles and name not in ANGLE_COLUMNS]:
        unknown = [quoted(column.name) for column in layout.columns if column.name and not column.role]
        hint = f" (it has {', '.join(unknown[:9])}; the plain header is {STANDARD_HEADER})" if unknown else ""
        faults.add(line, f"the header is missing the column{'s' * (len(missing) > 1)} {', '.join(missing)}{hint}")
    keys = [column.role or column.name for column in layout.columns]
    for place, (column, key) in enumerate(zip(layout.columns, keys, strict=True)):
        if key and keys.index(key) < place:
            faults.add(line, f"it is there twice, as columns {keys.index(key) + 1} and {place + 1}", key)
        if column.is_geometry and column.unit and column.unit not in column.units:
            faults.add(line, f"the unit {quoted(column.unit)} is not one of {', '.join(column.units)}", key)
    faults.raise_any()
