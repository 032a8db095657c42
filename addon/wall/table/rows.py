"""Read the lines below the header into an array for each column."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ...geometry.arrays import Floats, Ints
from ..bricks import COLUMNS, counted
from .cells import ROW_NUMBERS, count_numbers, split_line, split_record, without_empty_end
from .colors import HEX_COLOR, read_colors, why_no_color
from .columns import COLOR, Column, parse_column
from .faults import LISTED_FAULTS, Faults, quoted
from .layout import COMMENT_MARKS, Layout, is_comment
from .numbers import NumberReader, why_ambiguous, why_no_number
from .plain import read_plain
from .text import MAX_ROWS, Lines
from .totals import Totals, is_summary, is_total

MAX_FOOTER_LINES = 100
_BLOCK_ROWS = 10_000
_TOTALS = "of totals"
_REMARK_AT_END = re.compile(r"\s(#|//)\s.*")
# A ruled line, or the fence around a table that was copied from Markdown.
_DECORATION = re.compile(r"[-=_*+: ]{2,}|```\w*")


@dataclass
class Rows:
    lines: Ints
    # By the column's place. NaN stands where a fault was noted; a column that is left out has no entry.
    values: dict[int, Floats]
    notes: list[str] = field(default_factory=list)
    stopped_early: bool = False
    warnings: list[str] = field(default_factory=list)


def read_rows(lines: Lines, layout: Layout, faults: Faults) -> Rows:
    if len(lines) - layout.body_start > MAX_ROWS:
        _require_row_limit(lines, layout, faults)
    plain = _plain_rows(lines, layout)
    rows = plain or _CellReader(list(lines), layout, faults).read()
    if rows.stopped_early or not len(rows.lines):
        return rows
    geometry = {
        str(column.role): rows.values[place] for place, column in enumerate(layout.columns) if column.is_geometry
    }
    numbers = rows.lines
    totals = Totals(geometry, lambda row: map(str.strip, split_line(lines[numbers[row] - 1], layout.delimiter)))
    headers = _numbered_headers(geometry) if layout.numbered else []
    if skipped := sorted({*totals.rows, *headers}):
        if plain:
            values = {place: np.delete(column, skipped) for place, column in plain.values.items()}
            rows = Rows(np.delete(numbers, skipped), values)
        else:
            # Read again without those rows, as their labels and empty cells were taken for faults.
            faults.clear()
            rows = _CellReader(list(lines), layout, faults, set(numbers[skipped].tolist())).read()
    for kind, found in ((_TOTALS, totals.rows), ("of column numbers", headers)):
        if found:
            rows.notes.append(_skipped(kind, numbers[found].tolist()))
    rows.notes += [
        f"Read {quoted(label)} on line {numbers[row]} as a brick: its numbers do not sum up those above."
        for row, label in list(totals.namesakes.items())[-1:]
    ]
    rows.warnings += [
        f"Line {numbers[row]} looks like the {statistic} of the rows above, but was read as a brick."
        for row, statistic in totals.lookalikes.items()
        if row not in skipped
    ]
    return rows


def _plain_rows(lines: Lines, layout: Layout) -> Rows | None:
    if any(column.role == COLOR for column in layout.columns):
        return None
    table = read_plain(lines[layout.body_start :], layout.delimiter, len(layout.columns))
    if table is None:
        return None
    values = {place: table[place] for place, column in enumerate(layout.columns) if column.name}
    return Rows(np.arange(layout.body_start, len(lines)) + 1, values)


def _numbered_headers(geometry: dict[str, Floats]) -> list[int]:
    """Find the rows that read 0, 1, 2, …. They are numbered headers, repeated where tables were joined."""
    repeats = np.all([geometry[role] == number for number, role in enumerate(COLUMNS)], axis=0)
    return [int(row) for row in np.flatnonzero(repeats)]


def _skipped(kind: str, lines: Sequence[int]) -> str:
    return f"Skipped {counted(len(lines), 'line')} {kind}, from line {lines[0]}."


def _require_row_limit(lines: Sequence[str], layout: Layout, faults: Faults) -> None:
    body = enumerate(lines[layout.body_start :], layout.body_start + 1)
    filled = (number for number, line in body if line.strip(" \t,;") and not line.startswith(("# ", "//")))
    if line := next(islice(filled, MAX_ROWS, None), None):
        faults.add(line, f"the table goes past the limit of {MAX_ROWS:,} rows")
        faults.raise_any()


class _CellReader:
    def __init__(self, lines: Sequence[str], layout: Layout, faults: Faults, ignored: Collection[int] = ()) -> None:
        self.lines, self.layout, self.faults, self.ignored = lines, layout, faults, ignored
        self.numbers = NumberReader(layout.delimiter)
        self.blocks: dict[int, list[Floats]] = {place: [] for place, column in enumerate(layout.columns) if column.name}
        self.doubts: list[tuple[int, int, str]] = []  # column, row, text
        self.skipped: dict[str, list[int]] = {}
        self.notes: list[str] = []

    def read(self) -> Rows:
        row_lines: list[int] = []
        records = self._records()
        while self.faults.total <= LISTED_FAULTS and (block := list(islice(records, _BLOCK_ROWS))):
            lines = [line for line, _ in block]
            for place in list(self.blocks):
                self._read_column(place, [cells[place] for _, cells in block], lines, len(row_lines))
            row_lines += lines
        stopped_early = self.faults.total > LISTED_FAULTS and (len(row_lines) >= _BLOCK_ROWS or self._too_many_faults())

        values = {place: np.concatenate(blocks, axis=-1) for place, blocks in self.blocks.items() if blocks}
        if not stopped_early:
            self._settle_doubts(values, row_lines)
        self.notes += [_skipped(kind, lines) for kind, lines in self.skipped.items()]
        return Rows(np.array(row_lines, np.intp), values, self.notes, stopped_early)

    def _too_many_faults(self) -> bool:
        return self.faults.total > _BLOCK_ROWS

    def _read_column(self, place: int, cells: Sequence[str], lines: Sequence[int], first_row: int) -> None:
        column = self.layout.columns[place]
        if column.role == COLOR:
            values = read_colors(cells)
            for index in np.flatnonzero(np.isnan(values[0])).tolist():
                self.faults.add(lines[index], why_no_color(cells[index]), column.name)
        else:
            # What a column of remarks or versions holds says nothing about the table's decimal mark.
            numbers = self.numbers if column.role else NumberReader(self.layout.delimiter)
            values, doubts = numbers.read(cells)
            if not column.role:
                doubts = [(index, text) for index, text in doubts if text[-4] not in numbers.decimal_marks]
            self.doubts += [(place, first_row + index, text) for index, text in doubts]
            for index in np.flatnonzero(np.isnan(values)).tolist():
                if not self._refuse(place, lines[index], why_no_number(cells[index])):
                    return
        self.blocks[place].append(values)

    def _refuse(self, place: int, line: int, cause: str) -> bool:
        """Record a fault and return True.

        For an extra column, which the wall does not need, drop it and return False.
        """
        column = self.layout.columns[place]
        if column.role:
            self.faults.add(line, cause, column.name)
        else:
            self.notes.append(f"Left out the column {quoted(column.name)} (line {line}: {cause}).")
            del self.blocks[place]
        return bool(column.role)

    def _settle_doubts(self, values: dict[int, Floats], lines: Sequence[int]) -> None:
        grouped = ""
        for place, row, text in self.doubts:
            if place not in values:
                continue
            factor = self.numbers.factor(text)
            if factor == 1000:
                values[place][row] = float(text[:-4] + text[-3:])
                grouped = grouped or f"Read {text} on line {lines[row]}, and its like, with a thousands separator."
            elif factor != 1:
                values[place][row] = np.nan
                if not self._refuse(place, lines[row], why_ambiguous(text)):
                    del values[place]
        if grouped:
            self.notes.append(grouped)

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each brick's line number and its cells, one for each column."""
        width, delimiter = len(self.layout.columns), self.layout.delimiter
        probe = next(place for place, column in enumerate(self.layout.columns) if column.is_geometry)
        # Words between bricks may be a broken row. Words below the last brick are a footer.
        words: list[tuple[int, list[str]]] = []
        index = self.layout.body_start
        while index < len(self.lines) and not self._too_many_faults():
            line, text = index + 1, self.lines[index]
            cells, index = split_record(self.lines, index, delimiter)
            if cells is None:
                if not text.lstrip().startswith(COMMENT_MARKS):
                    self.faults.add(line, "a quote is opened and never closed")
                continue
            if line in self.ignored:
                continue
            usual = len(cells) == width and cells[probe][-1:].isdigit() and not _may_be_remark(cells[0], text)
            if not usual:
                cells = self._without_remark(text, cells)
                if self._is_no_row(line, cells):
                    continue
                if len(words) < MAX_FOOTER_LINES and self._is_footer(cells):
                    words.append((line, cells))
                    continue
            if words:
                yield from (record for record in words if self._has_width(*record))
                words.clear()
            if usual or self._has_width(line, cells):
                yield line, cells
        if words:
            self.skipped["of text below the table"] = [line for line, _ in words]

    def _without_remark(self, text: str, cells: list[str]) -> list[str]:
        shorter = split_line(_REMARK_AT_END.sub("", text), self.layout.delimiter) if '"' not in text else cells
        return shorter if len(shorter) >= len(self.layout.columns) else cells

    def _is_no_row(self, line: int, cells: list[str]) -> bool:
        if not "".join(cells).strip() or all(_DECORATION.fullmatch(cell.strip()) for cell in cells):
            return True
        if is_comment(cells):
            if self.layout.columns[0].role == COLOR and HEX_COLOR.fullmatch(cells[0].strip()):
                return False
            if count_numbers(cells) >= ROW_NUMBERS:
                self.skipped.setdefault("of numbers behind a comment mark", []).append(line)
            return True
        if count_numbers(cells):
            if total := is_total(next(cell for cell in cells if cell.strip())):
                self.skipped.setdefault(_TOTALS, []).append(line)
            return total
        # Tables that were joined repeat their header.
        return _meaning(map(parse_column, without_empty_end(cells))) == _meaning(self.layout.columns)

    def _is_footer(self, cells: list[str]) -> bool:
        filled = [cell.strip() for cell in cells if cell.strip()]
        starts_with_word = filled[0][0].isalpha() and filled[0].lower() not in ("nan", "inf")
        if count_numbers(cells) >= ROW_NUMBERS:
            # If it has a cell for each column, `Totals` decides from its numbers.
            return len(cells) != len(self.layout.columns) and is_summary(filled[0])
        # Where rows begin with a name, a word and a number may be a row that was cut short.
        is_prose = self.layout.columns[0].is_geometry or not count_numbers(cells)
        fills_a_row = len(filled) >= len(self.layout.columns) and self.layout.delimiter != " "
        return starts_with_word and is_prose and not fills_a_row

    def _has_width(self, line: int, cells: list[str]) -> bool:
        """Whether there is a cell for each column, and nothing beyond them. If not, note the fault."""
        columns = self.layout.columns
        filled = len(without_empty_end(cells))
        sizes = f"the row has {counted(max(filled, min(len(cells), len(columns))), 'cell')}, not {len(columns)}"
        if filled > len(columns):
            hint = "; decimal commas need quotes or another separator" if self.layout.delimiter == "," else ""
            self.faults.add(line, sizes + hint, str(len(columns) + 1))
            return False
        if len(cells) < len(columns):
            # The row is not padded: any cell may be the missing one, and those after it would be in the wrong
            # columns.
            self.faults.add(line, f"{sizes}: it is too short", columns[len(cells)].name)
            return False
        return True


def _may_be_remark(first_cell: str, text: str) -> bool:
    """Whether a line may be a comment or a total, or end in a remark."""
    return "//" in text or "# " in text or "#" in first_cell or is_total(first_cell)


def _meaning(columns: Iterable[Column]) -> list[tuple[str | None, str | None]]:
    return [(column.role, column.unit) for column in columns]
