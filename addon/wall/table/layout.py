"""Find a table's separator, its header and its first row, below whatever stands above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..bricks import ANGLE_COLUMNS, COLUMNS
from .cells import DELIMITERS, MAX_COLUMNS, ROW_NUMBERS, count_numbers, split_line, split_record, without_empty_end
from .columns import Column, parse_column, parse_unit
from .faults import Faults, quoted
from .numbers import SPREADSHEET_ERROR, is_number
from .stated_units import unit_row, units_above

MAX_LEAD_LINES = 1000
COMMENT_MARKS = ("#", "//")
STANDARD_HEADER = ",".join(COLUMNS)

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_SPACE_BEFORE_UNIT = re.compile(r"(?<!\s)\s++(?=[(\[])")
_LEAD_MARKS = re.compile(r"^[#/% ]+(?:(?:columns|fields):)?", re.IGNORECASE)
_PROSE = re.compile(r"(?<!\S)(?:the|of|for|is|are|by|and|with|from|this|to|on|at|\d\S*)(?!\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    columns: tuple[Column, ...]
    header_line: int | None  # from 1
    body_start: int  # an index into the lines
    numbered: bool = False  # the columns are headed 0, 1, 2, …, which names none of them
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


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
        # On a tie take the last, since a remark about the columns stands above the header.
        layout = max(reversed(headers), key=lambda header: _known_columns(header.columns))
        if row_delimiter:
            layout = _aligned(layout, lines[layout.body_start - 1], lines[first_row : first_row + 3], row_delimiter)
        layout = _with_unit_row(layout, lines)
    else:
        layout = _without_header(lines, first_row, row_delimiter, faults)
    _require_columns(layout, faults)
    lead = lines[: layout.header_line - 1 if layout.header_line else layout.body_start]
    columns, notes = units_above(layout.columns, lead, layout.delimiter)
    return replace(layout, columns=columns, notes=tuple(notes))


def is_comment(cells: Sequence[str]) -> bool:
    """Whether a row is a comment. One that begins with a spreadsheet error such as `#REF!` is a broken row instead."""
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
        numbers = 0 if _column_numbers(cells) else count_numbers(cells)
        # A title can hold numbers too, but among more words.
        if numbers >= ROW_NUMBERS and (delimiter != " " or 2 * numbers > len(cells)) and not is_comment(cells):
            return index, delimiter
    return len(lines), None


def _column_numbers(cells: Sequence[str]) -> int:
    """Count the cells that read 0, 1, 2, …, which is how pandas heads unnamed columns. Its index may come first."""
    texts = [cell.strip() for cell in without_empty_end(cells)]
    start = next((place for place, text in enumerate(texts[:3]) if is_number(text)), 0)
    count = len(texts) - start
    return count if count >= ROW_NUMBERS and texts[start:] == list(map(str, range(count))) else 0


def _known_columns(columns: Sequence[Column]) -> int:
    return len({column.role for column in columns if column.is_geometry})


def _header_at(lines: Sequence[str], index: int, delimiter: str) -> Layout | None:
    line = lines[index].strip(" ")
    commented = line.startswith((*COMMENT_MARKS, "%"))
    line = _LEAD_MARKS.sub("", line)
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
        # The empty first column is only the tab after a comment mark, unless the rows begin with an index.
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
    below = range(layout.body_start, min(layout.body_start + 3, len(lines)))
    index = next((index for index in below if lines[index].strip(" \t,;")), None)
    if index is None:
        return layout
    cells = split_line(lines[index].lstrip("# "), layout.delimiter)
    cells += [""] * (len(layout.columns) - len(cells))
    units = [parse_unit(cell) for cell in cells]
    under = [
        (cell, unit) for column, cell, unit in zip(layout.columns, cells, units, strict=False) if column.is_geometry
    ]
    if not any(cell.strip() for cell, _ in under) or any(cell.strip(" -[]()") and not unit for cell, unit in under):
        return layout
    columns = (replace(column, unit=column.unit or unit) for column, unit in zip(layout.columns, units, strict=False))
    return replace(layout, columns=tuple(columns), body_start=index + 1)


def _without_header(lines: Sequence[str], first_row: int, delimiter: str | None, faults: Faults) -> Layout:
    if delimiter is None:
        faults.add(1, f"there is no header such as {STANDARD_HEADER}, and no row of nine numbers")
        faults.raise_any()
    assert delimiter is not None
    width = len(without_empty_end(split_line(lines[first_row], delimiter)))
    plain = tuple(map(parse_column, COLUMNS))
    start, adjacent, warnings = first_row, True, []
    for index in reversed(range(first_row)):
        cells = without_empty_end(split_line(lines[index], delimiter))
        if (count := _column_numbers(cells)) and not is_comment(cells):
            # In a space-separated table, the index column has no header cell.
            indexed = delimiter == " " and lines[index].startswith(" ") and width == count + 1
            if count != len(COLUMNS):
                cause = f"numbered columns must be the nine of {STANDARD_HEADER}, but there are {count}: name them"
                faults.add(index + 1, cause)
            columns = (Column(""),) * max(len(cells) - count, indexed) + plain
            return Layout(delimiter, columns, index + 1, index + 1, numbered=True)
        if cells and not is_comment(cells) and count_numbers(cells) and 2 * count_numbers(cells) >= len(cells):
            start = index  # a broken first row, which must not pass for a title
            continue
        names, separator = _names(lines[index], delimiter, width)
        if names and not any(unit_row(names, plain)):
            columns = tuple(map(parse_column, names))
            commented = lines[index].lstrip().startswith((*COMMENT_MARKS, "%"))
            likely = (adjacent and not _PROSE.search(lines[index])) if commented else separator == delimiter
            if separator == delimiter != " " or likely or _known_columns(columns):
                # This is a header with unknown names, so the columns' order cannot be assumed.
                return Layout(delimiter, columns, index + 1, index + 1)
            warnings.append(f"Line {index + 1} has a word for each column, but was not read as a header.")
        adjacent = adjacent and (bool(names) or not any(map(str.isalpha, lines[index])))
    if width != len(COLUMNS):
        cause = f"with no header a row must be the nine numbers {STANDARD_HEADER}, but this one has {width} cells"
        faults.add(first_row + 1, cause)
    return Layout(delimiter, plain, None, start, warnings=tuple(warnings))


def _names(line: str, delimiter: str, width: int) -> tuple[list[str], str]:
    """Return the line's column names and their separator, or no names if it does not have one for each column.

    numpy can write the header with a different separator from the rows.
    """
    text = _SPACE_BEFORE_UNIT.sub("", _LEAD_MARKS.sub("", line.strip(" ")))
    for separator in (delimiter, *DELIMITERS):
        names = without_empty_end(split_line(text, separator))
        if len(names) == width and all(name.strip() for name in names) and any(map(str.isalpha, text)):
            return names, separator
    return [], delimiter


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
