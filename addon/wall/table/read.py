"""Read a brick table, as people and their programs save it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats, Ints
from ..bricks import SIZE_COLUMNS, Bricks
from ..colors import read_colors, why_no_color
from .cells import read_lines, split_record
from .columns import COLOR
from .header import Header, find_header
from .numbers import mark_meanings, read_numbers, why_no_number
from .placing import place_bricks
from .reading import AUTO, Reading, TableOptions
from .rows import read_rows
from .totals import Totals
from .units import check_unit_column, settle_units

# The quote mark that keeps a spreadsheet from running a text as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")


@dataclass(frozen=True)
class Table:
    bricks: Bricks
    header: Header
    units: dict[str, str]  # by role, where the table or an option names one
    text: dict[int, str]  # by line: all that holds more than the header and the bricks
    settled: dict[int, str]  # the lines that were skipped or kept on request


@np.errstate(all="ignore")
def read_table(path: Path, options: TableOptions) -> Table:
    reading = Reading(str(path), options)
    lines = read_lines(path, reading)
    settled = _skip_lines(lines, reading)
    header = find_header(lines, reading)
    numbers, cells = read_rows(lines, header, reading)
    places = [place for place, column in enumerate(header.columns) if column.is_geometry]

    def written(row: int) -> list[str]:
        record = split_record(lines, numbers[row] - 1, header.delimiter)[0]
        return [record[place] for place in places]

    is_parsed = cells[places[0]].dtype != object
    digits = "\n".join(
        map("\n".join, map(written, range(len(numbers))[:50]) if is_parsed else (cells[p] for p in places))
    )
    meanings = mark_meanings(digits, header.delimiter, options.decimal)
    if grouped := next((mark for mark in meanings if not meanings[mark] and mark in digits), ""):
        reading.notes.append(f"Read {grouped!r} in numbers as a thousands separator.")
    values = np.stack(
        [cells[place] if is_parsed else read_numbers(cells[place].tolist(), meanings) for place in places]
    )

    sizes = [index for index, place in enumerate(places) if header.columns[place].role in SIZE_COLUMNS]
    texts = [column.tolist() for column in cells if column.dtype == object]
    names = [next(filter(str.strip, row), "") for row in zip(*texts[: places[0]], strict=True)]
    if totals := Totals(values, sizes, numbers, texts, written, reading).find(names):
        numbers, values, *cells = (np.delete(array, totals, axis=-1) for array in (numbers, values, *cells))
    if not len(numbers):
        reading.raise_faults()
        raise reading.error(" ".join(["it has a header but no bricks.", *reading.notes]).rstrip("."))
    for index, row in np.argwhere(~np.isfinite(values)):
        reading.fault(numbers[row], why_no_number(written(row)[index], digits), header.columns[places[index]].name)

    text = {int(index) + 1: lines[index] for index in np.delete(np.arange(len(lines)), numbers - 1) if lines[index]}
    text.pop(header.line, "")
    colors, extras, attributes = _other_columns(header, numbers, cells, meanings, reading)
    units = settle_units(header.columns, text, numbers[0], reading)
    for name in (name for name in extras if re.fullmatch(r"(?i)(length|angle)?[ _]?units?", name)):
        check_unit_column(name, extras[name], numbers, units, reading)
    placed = place_bricks(header.columns, values, units, numbers, reading)
    w = attributes.get("w", attributes.get("W", np.inf))
    if (
        options.rotation == AUTO
        and placed[3:6].any()
        and np.allclose((placed[3:6] ** 2).sum(axis=0) + w**2, 1, atol=0.02)
    ):
        raise reading.error("with the column w, its angles may be a quaternion. Name that rw, or give --rotation euler")
    bricks = Bricks(placed, numbers, colors, extras, attributes, tuple(reading.notes), tuple(reading.warnings))
    return Table(bricks, header, units, text | reading.remarks, settled)


def _skip_lines(lines: list[str], reading: Reading) -> dict[int, str]:
    skip, keep = reading.options.skip_lines, reading.options.keep_lines
    for line in (line for line in (*skip, *keep) if not 0 < line <= len(lines) or (line in skip and line in keep)):
        raise reading.error(f"line {line} is not in the file, or is both to be skipped and to be kept")
    settled = {line: lines[line - 1] for line in (*skip, *keep)}
    for line in skip:
        reading.notes.append(f"Skipped line {line}, as asked: {settled[line][:60]}")
        lines[line - 1] = ""
    return settled


def _other_columns(
    header: Header, lines: Ints, cells: list[NDArray[Any]], meanings: dict[str, bool], reading: Reading
) -> tuple[Floats | None, dict[str, list[str]], dict[str, Floats]]:
    """Return the colours, the text of every extra column, and the numbers of those that hold nothing else."""
    colors, extras, attributes = None, {}, {}
    for column, texts in zip(header.columns, cells, strict=True):
        if column.role == COLOR:
            colors = read_colors(texts.tolist())
            for row in np.flatnonzero(np.isnan(colors[0])):
                reading.fault(lines[row], why_no_color(texts[row]), column.name)
        elif column.name and not column.role:
            extras[column.name] = own = [_FORMULA_GUARD.sub("", text.strip()) for text in texts]
            values = read_numbers(own, mark_meanings("\n".join(own), "\t", reading.options.decimal) | meanings)
            if np.isfinite(values).all():
                attributes[column.name] = values
            elif np.isfinite(values).mean() >= 0.5:
                row = np.isfinite(values).argmin()
                reading.notes.append(
                    f"Kept {column.name!r} as text (line {lines[row]}: {why_no_number(own[row], '')})."
                )
    return colors, extras, attributes
