"""Find a table's separator, its columns and its first row, below whatever stands above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..bricks import COLUMNS, SIZE_COLUMNS, quoted
from ..rotations import NUMBERED, ROTATIONS
from .cells import DELIMITERS, split_line, split_record, trimmed
from .columns import Column, parse_column, settle_roles
from .numbers import SPREADSHEET_ERROR, count_numbers
from .reading import AUTO, Reading
from .units import stated_units

MAX_LEAD_LINES = 1000
MAX_COLUMNS = 100
_LEAD_MARKS = re.compile(r"^ *(?:[#/%][#/%\s]*)?(?:(?:columns|fields):)?", re.IGNORECASE)
_SPACE_BEFORE_UNIT = re.compile(r"(?<!\s) ++(?=[(\[])")
_PROSE = re.compile(r"(?<!\S)(?:the|of|for|is|are|by|and|with|from|this|to|on|at|\d\S*)(?!\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    delimiter: str
    columns: tuple[Column, ...]
    line: int  # from 1, or 0 if the table has no header
    start: int  # the index of the first line that may be a row


def find_header(lines: Sequence[str], reading: Reading) -> Header:
    stated = re.fullmatch(r'"?sep=([^"])"?[,;\t]*', lines[0].strip(" "), re.IGNORECASE)
    delimiters, enough = (stated[1],) if stated else DELIMITERS, 3 if reading.options.brick_size else 5
    header, row_delimiter = None, ""
    for index, line in enumerate(lines[:MAX_LEAD_LINES]):
        delimiter = max(delimiters, key=lambda delimiter: count_numbers(split_line(line, delimiter)))
        cells = split_line(line, delimiter)
        numbers = 0 if _numbered(cells) or (is_comment(cells) and not header) else count_numbers(cells)
        # A title can hold numbers too, but among more words.
        if numbers >= enough and (delimiter != " " or 2 * numbers > len(cells) or header):
            row_delimiter = delimiter
            break
        # On a tie the later one holds, since a remark about the columns stands above the header.
        if (found := header_at(lines, index, delimiters)) and (not header or _known(found) >= _known(header)):
            header = found
    if header and row_delimiter:
        keeps_delimiter = count_numbers(split_line(lines[index], header.delimiter)) >= enough
        header = _with_index(header if keeps_delimiter else replace(header, delimiter=row_delimiter), lines, index)
    elif row_delimiter:
        header = _unnamed(lines, index, row_delimiter, reading)
    elif not header:
        raise reading.error(f"there is no header such as {','.join(COLUMNS)}, and no row of nine numbers")
    header = replace(header, columns=_required(header, reading))
    while header.start < len(lines) and (
        not lines[header.start].strip(" \t,;-[]()") or stated_units(lines[header.start], header.columns)
    ):
        header = replace(header, start=header.start + 1)
    return header


def is_comment(cells: Sequence[str]) -> bool:
    """Whether a row is a comment. One that begins with a spreadsheet error such as `#REF!` is a broken row instead."""
    first = "".join(cells[:1]).strip()
    is_broken = count_numbers(cells) >= 2 or (first.strip("#") and len(cells) > 2)
    return first.startswith(("#", "//")) and not (SPREADSHEET_ERROR.fullmatch(first) and is_broken)


def header_at(lines: Sequence[str], index: int, delimiters: Sequence[str] = DELIMITERS) -> Header | None:
    """Read a line as a header, if it names enough known columns. A comment or a sentence must name more."""
    text, found = [_LEAD_MARKS.sub("", lines[index]), *lines[index + 1 : index + 20]], []
    for delimiter in delimiters:
        cells, taken = split_record([_SPACE_BEFORE_UNIT.sub("", text[0])] if delimiter == " " else text, 0, delimiter)
        header = Header(
            delimiter, tuple(map(parse_column, trimmed(cells)[: MAX_COLUMNS + 1])), index + 1, index + taken
        )
        may_be_prose = delimiter == " " or lines[index].lstrip().startswith(("#", "//", "%"))
        if _known(header) >= (min(max(len(header.columns) - 1, 3), 5) if may_be_prose else 2):
            found.append(header)
    return max(found, key=_known, default=None)


def _known(header: Header) -> int:
    return len({column.role for column in settle_roles(header.columns, AUTO) if column.is_geometry})


def _numbered(cells: Sequence[str]) -> int:
    """Count the cells that read 0, 1, 2, …, which is how pandas heads unnamed columns. Its index may come first."""
    texts = trimmed(cells)
    count = len(texts) - texts.index("0") if "0" in texts[:3] else 0
    return count if count >= 3 and texts[-count:] == list(map(str, range(count))) else 0


def _with_index(header: Header, lines: Sequence[str], first_row: int) -> Header:
    """Allow for an index with no cell above it: R puts it in quotes, and pandas leaves blanks or a `#` over it."""
    rows = [trimmed(split_line(line, header.delimiter)) for line in lines[first_row : first_row + 3]]
    firsts = [row[0] for row in rows if len(row) == len(header.columns) + 1]
    marked = lines[first_row].startswith('"') or lines[header.line - 1].startswith((" ", "#\t"))
    if marked and len(firsts) == len(rows) and firsts in (["0", "1", "2"][: len(rows)], ["1", "2", "3"][: len(rows)]):
        return replace(header, columns=(Column(""), *header.columns))
    return header


def _unnamed(lines: Sequence[str], first_row: int, delimiter: str, reading: Reading) -> Header:
    """Give a table with no known header the plain columns, unless a line above it may name others."""
    width, start = len(trimmed(split_line(lines[first_row], delimiter))), first_row
    turns = ROTATIONS.get(reading.options.rotation, COLUMNS[3:6] * (width > 3))
    names = (*COLUMNS[:3], *turns, *SIZE_COLUMNS * (not reading.options.brick_size or width > 3 + len(turns)))
    plain = tuple(map(parse_column, names))
    for index in reversed(range(first_row)):
        cells = trimmed(split_line(lines[index], delimiter))
        if not is_comment(cells) and (count := _numbered(cells)):
            if count != len(plain) or count < 5:  # 0,1,2 could be a brick
                raise reading.error(f"line {index + 1}: numbered columns must be {','.join(COLUMNS)}: name these")
            reading.notes.append(f"Line {index + 1} only numbers the columns: read as {','.join(names)}.")
            columns = (Column(""),) * (len(cells) - count) + plain
            return _with_index(Header(delimiter, columns, index + 1, index + 1), lines, first_row)
        text = _SPACE_BEFORE_UNIT.sub("", _LEAD_MARKS.sub("", lines[index]))
        fitting = [each for each in DELIMITERS if sum(map(bool, trimmed(split_line(text, each)))) == width]
        if cells and not is_comment(cells) and 2 * count_numbers(cells) >= len(cells):
            start = index  # a broken first row, which must not pass for a title
        elif fitting and any(map(str.isalpha, text)) and not stated_units(lines[index], plain):
            if fitting[0] != " " or not _PROSE.search(text):
                return Header(delimiter, tuple(map(parse_column, split_line(text, fitting[0]))), index + 1, index + 1)
            reading.warnings.append(f"Line {index + 1} has a word for each column, but was not read as a header.")
    if width != len(plain):
        cause = f"with no header a row must be {','.join(names)}, but this one has {width} cells"
        raise reading.error(f"line {first_row + 1}: {cause}. Add a header, or give --rotation or --brick-size")
    reading.notes.append(f"There is no header: read from line {start + 1} as {','.join(names)}.")
    return Header(delimiter, plain, 0, start)


def _required(header: Header, reading: Reading) -> tuple[Column, ...]:
    """Settle the columns' roles, and refuse a header that lacks or repeats one."""
    options, line = reading.options, header.line
    if len(header.columns) > MAX_COLUMNS:
        raise reading.error(f"line {line}: the header has too many columns: the limit is {MAX_COLUMNS}")
    columns = settle_roles(header.columns, options.rotation)
    keys, roles = [column.role or column.name for column in columns], {column.role for column in columns}
    sizes = SIZE_COLUMNS if not options.brick_size or roles & {*SIZE_COLUMNS} else ()
    turns = ROTATIONS.get(options.rotation, ()) if options.rotation != "euler" else ()
    if missing := [name for name in (*COLUMNS[:3], *turns, *sizes) if name not in roles]:
        others = ", ".join([quoted(column.name) for column in columns if column.name and not column.role][:9])
        cure = (
            "Add them, or give --brick-size" if missing == [*SIZE_COLUMNS] else f"Name them as in {','.join(COLUMNS)}"
        )
        cause = f"the header is missing the column{'s' * (len(missing) > 1)} {', '.join(missing)}"
        reading.fault(line, f"{cause}{f' (it has {others})' * bool(others)}. {cure}")
    if (
        options.rotation == AUTO
        and "rz" not in roles
        and any({each.role for each in header.columns} >= {*group} for group in NUMBERED)
    ):
        reading.fault(line, "a numbered quaternion may have w first or last: give --rotation wxyz, xyzw or euler")
    for place, (column, key) in enumerate(zip(columns, keys, strict=True)):
        if key and keys.index(key) < place:
            reading.fault(line, f"it is there twice, as columns {keys.index(key) + 1} and {place + 1}", key)
        if column.unit and column.units and column.unit not in column.units:
            reading.fault(line, f"the unit {quoted(column.unit)} is not one of {', '.join(column.units)}", key)
    reading.raise_faults()
    return columns
