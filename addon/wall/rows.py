"""From the lines below the header to an array for each column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from .bricks import counted
from .cells import ROW_NUMBERS, count_numbers, split_line, split_record, without_empty_end
from .colors import HEX_COLOR, read_colors
from .columns import COLOR, Column, parse_column
from .cuboids import Floats, Ints
from .faults import LISTED_FAULTS, Faults, quoted
from .layout import COMMENT_MARKS, Layout, is_comment
from .numbers import NumberReader, why_ambiguous, why_no_number
from .plain import read_plain
from .text import MAX_ROWS, Lines

MAX_FOOTER_LINES = 100
_BLOCK_ROWS = 10_000
_REMARK_AT_END = re.compile(r"\s(#|//)\s.*")
_TOTAL = re.compile(r"(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|average|mean)\b\D*", re.IGNORECASE)
# A ruled line, or the fence around a table that was copied from Markdown.
_DECORATION = re.compile(r"[-=_*+: ]{2,}|```\w*")


@dataclass
class Rows:
    lines: Ints
    # By the column's place. NaN stands where a fault was noted; a column that is left out has no entry.
    values: dict[int, Floats]
    notes: list[str] = field(default_factory=list)
    stopped_early: bool = False


def read_rows(lines: Lines, layout: Layout, faults: Faults) -> Rows:
    if len(lines) - layout.body_start > MAX_ROWS:
        _require_row_limit(lines, layout, faults)
    columns = layout.columns
    if not any(column.role == COLOR for column in columns):
        table = read_plain(lines[layout.body_start :], layout.delimiter, len(columns))
        if table is not None:
            values = {place: table[place] for place, column in enumerate(columns) if column.name}
            return Rows(np.arange(layout.body_start, len(lines)) + 1, values)
    return _CellReader(list(lines), layout, faults).read()


def _require_row_limit(lines: Sequence[str], layout: Layout, faults: Faults) -> None:
    body = enumerate(lines[layout.body_start :], layout.body_start + 1)
    filled = (number for number, line in body if line.strip(" \t,;") and not line.startswith(("# ", "//")))
    if line := next(islice(filled, MAX_ROWS, None), None):
        faults.add(line, f"the table goes past the limit of {MAX_ROWS:,} rows")
        faults.raise_any()


class _CellReader:
    def __init__(self, lines: Sequence[str], layout: Layout, faults: Faults) -> None:
        self.lines, self.layout, self.faults = lines, layout, faults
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
        stopped_early = self.faults.total > LISTED_FAULTS and (len(row_lines) >= _BLOCK_ROWS or self._hopeless())

        values = {place: np.concatenate(blocks, axis=-1) for place, blocks in self.blocks.items() if blocks}
        if not stopped_early:
            self._settle_doubts(values, row_lines)
        for kind, lines in self.skipped.items():
            self.notes.append(f"Skipped {counted(len(lines), 'line')} {kind}, from line {lines[0]}.")
        return Rows(np.array(row_lines, np.intp), values, self.notes, stopped_early)

    def _hopeless(self) -> bool:
        return self.faults.total > _BLOCK_ROWS

    def _read_column(self, place: int, cells: Sequence[str], lines: Sequence[int], first_row: int) -> None:
        column = self.layout.columns[place]
        if column.role == COLOR:
            values = read_colors(cells)
            for index in np.flatnonzero(np.isnan(values[0])).tolist():
                cause = f"{quoted(cells[index])} is not a colour such as #A5523A or red"
                self.faults.add(lines[index], cause, column.name)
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
        """Note a fault; or, as the wall does not depend on an extra column, leave that out and give False."""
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
        """Each brick's line and cells, as many as there are columns."""
        width, delimiter = len(self.layout.columns), self.layout.delimiter
        probe = next(place for place, column in enumerate(self.layout.columns) if column.is_geometry)
        # Words between bricks may be a broken row. Words below the last brick are a footer.
        words: list[tuple[int, list[str]]] = []
        index = self.layout.body_start
        while index < len(self.lines) and not self._hopeless():
            line, text = index + 1, self.lines[index]
            cells, index = split_record(self.lines, index, delimiter)
            if cells is None:
                if not text.lstrip().startswith(COMMENT_MARKS):
                    self.faults.add(line, "a quote is opened and never closed")
                continue
            usual = len(cells) == width and cells[probe][-1:].isdigit() and not _is_remarkable(cells[0], text)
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
            return False
        # Tables that were joined repeat their header.
        return _meaning(map(parse_column, without_empty_end(cells))) == _meaning(self.layout.columns)

    def _is_footer(self, cells: list[str]) -> bool:
        filled = [cell.strip() for cell in cells if cell.strip()]
        starts_with_word = filled[0][0].isalpha() and filled[0].lower() not in ("nan", "inf")
        if count_numbers(cells) >= ROW_NUMBERS:
            return bool(_TOTAL.fullmatch(filled[0]))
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
            # Any cell may be the missing one, so that those after it would land in the wrong columns.
            self.faults.add(line, f"{sizes}: it is too short", columns[len(cells)].name)
            return False
        return True


def _is_remarkable(first_cell: str, text: str) -> bool:
    """Whether a line may be a comment or a total, or end in a remark."""
    return "//" in text or "# " in text or "#" in first_cell or bool(_TOTAL.fullmatch(first_cell.strip()))


def _meaning(columns: Iterable[Column]) -> list[tuple[str | None, str | None]]:
    return [(column.role, column.unit) for column in columns]
