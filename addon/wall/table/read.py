"""Read a brick table, as people and their programs save it."""

import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ...errors import InputError, unknown_name
from ...geometry.arrays import Bools, Floats
from ..bricks import ANGLE_COLUMNS, COLUMNS, SIZE_COLUMNS, Bricks
from ..cuboids import float32_step
from ..mesh import as_attribute
from .cells import split_line
from .columns import ANGLE_UNITS, COLOR, LENGTH_UNITS, Column
from .faults import LISTED_FAULTS, Faults, quoted
from .layout import MAX_LEAD_LINES, STANDARD_HEADER, Layout, find_layout
from .rows import Rows, read_rows
from .stated_units import mentioned_units
from .text import Lines, read_lines

AUTO = "auto"
# From 16,384 m on, float32 steps by more than a millimetre.
MAX_REACH = 16_000
MIN_SIZE = 1e-6
MIN_SIZE_IN_STEPS = 16

_LOOKS_LIKE_ROTATION = re.compile(
    r"rot|angle|euler|yaw|pitch|roll|heading|orient|quat|theta|^q[wxyz]$|^r[xyz]", re.IGNORECASE
)


def read_table(path: Path, length_unit: str = AUTO, angle_unit: str = AUTO) -> Bricks:
    """Read a brick table. The given units apply only to columns for which the table names none."""
    for kind, unit, known in (("length unit", length_unit, LENGTH_UNITS), ("angle unit", angle_unit, ANGLE_UNITS)):
        if unit != AUTO and unit not in known:
            raise unknown_name(kind, unit, known)
    lines = read_lines(path)
    faults = Faults(str(path))
    layout = find_layout(lines, faults)
    rows = read_rows(lines, layout, faults)
    if not len(rows.lines):
        faults.raise_any(stopped_early=rows.stopped_early)
        raise InputError(" ".join([f"Cannot read {path}: it has a header but no bricks.", *rows.notes]))
    return _Interpreter(lines, layout, rows, faults).bricks(length_unit, angle_unit)


class _Interpreter:
    """Gives the numbers their units, and refuses those that make no brick."""

    def __init__(self, lines: Lines, layout: Layout, rows: Rows, faults: Faults) -> None:
        self.lines, self.layout, self.rows, self.faults = lines, layout, rows, faults
        self.places = {column.role: place for place, column in enumerate(layout.columns) if column.role}
        self.columns = {role: layout.columns[place] for role, place in self.places.items() if role in COLUMNS}
        self.notes = [*layout.notes, *rows.notes]
        self.warnings = [*layout.warnings, *rows.warnings]

    def bricks(self, length_unit: str, angle_unit: str) -> Bricks:
        lengths = {role: column for role, column in self.columns.items() if role not in ANGLE_COLUMNS}
        angles = {role: column for role, column in self.columns.items() if role in ANGLE_COLUMNS}
        units = self._units(lengths, length_unit, "m") | self._units(angles, angle_unit, "rad")
        values = np.zeros((len(COLUMNS), len(self.rows.lines)))
        for role, column in self.columns.items():
            values[COLUMNS.index(role)] = self.rows.values[self.places[role]] * column.units[units[role]]
        self._refuse_impossible(values)
        self.faults.raise_any(stopped_early=self.rows.stopped_early)

        attributes = {
            column.name: self.rows.values[place]
            for place, column in enumerate(self.layout.columns)
            if not column.role and place in self.rows.values
        }
        self._note_assumptions()
        self._doubt_extra_columns(attributes, values[3:6])
        if angle_unit == AUTO and not any(column.unit for column in angles.values()):
            if values[3:6].any():
                self._doubt_mentions(ANGLE_UNITS, "angle")
            self._doubt_radians(values[3:6])
        if length_unit == AUTO and not any(column.unit for column in lengths.values()):
            self._doubt_mentions(LENGTH_UNITS, "length")
            self._doubt_metres(values[6:])
        colors = self.rows.values[self.places[COLOR]] if COLOR in self.places else None
        return Bricks(values, self.rows.lines, colors, attributes, tuple(self.notes), tuple(self.warnings))

    def _units(self, columns: dict[str, Column], option: str, default: str) -> dict[str, str]:
        named = sorted({column.unit for column in columns.values() if column.unit})
        bare = ", ".join(role for role, column in columns.items() if not column.unit)
        if option != AUTO:
            default = option
            if other := [unit for unit in named if unit != option]:
                self.warnings.append(f"Where the header says {' or '.join(other)}, that holds instead of {option}.")
        elif bare and len(named) > 1:
            cause = f"the header mixes {' and '.join(named)} but gives no unit for {bare}"
            self.faults.add(self.layout.header_line or 1, cause)
        elif bare and named:
            default = named[0]
            self.notes.append(f"The header gives no unit for {bare}: read as {default}, like the others.")
        return {role: column.unit or default for role, column in columns.items()}

    def _refuse_impossible(self, values: Floats) -> None:
        too_far = (
            f"beyond {MAX_REACH:,} m, Blender's float32 loses millimetres; "
            "move survey coordinates to a local origin, or set the length unit"
        )
        far = np.abs(values) > MAX_REACH
        reach = np.fmin(np.abs(values[:3]).max(axis=0) + np.fmin(values[6:], MAX_REACH).max(axis=0) / 2, MAX_REACH)
        smallest = np.maximum(MIN_SIZE_IN_STEPS * float32_step(reach), MIN_SIZE)
        in_reach = ~far.any(axis=0)
        for place, role in enumerate(COLUMNS):
            if role not in ANGLE_COLUMNS:
                self._refuse(role, far[place], lambda value: f"{value:.10g} is too far out: {too_far}")
            if role in SIZE_COLUMNS:
                self._refuse(role, values[place] <= 0, lambda value: f"a size must be more than zero, not {value:g}")
                lost = (values[place] > 0) & (values[place] < smallest) & in_reach
                self._refuse(role, lost, lambda value: f"{value:g} is too small for Blender's float32 at this place")

    def _refuse(self, role: str, wrong: Bools, cause: Callable[[float], str]) -> None:
        rows = np.flatnonzero(wrong)
        for row in rows[:LISTED_FAULTS]:
            as_written = self.rows.values[self.places[role]][row]
            self.faults.add(int(self.rows.lines[row]), cause(as_written), self.columns[role].name)
        self.faults.total += len(rows[LISTED_FAULTS:])

    def _note_assumptions(self) -> None:
        if self.layout.header_line is None:
            self.notes.append(f"There is no header: read from line {self.rows.lines[0]} as {STANDARD_HEADER}.")
        if self.layout.numbered:
            self.notes.append(f"Line {self.layout.header_line} only numbers the columns: read as {STANDARD_HEADER}.")
        if missing := ", ".join(role for role in ANGLE_COLUMNS if role not in self.columns):
            self.notes.append(f"There is no column for {missing}: taken as zero.")

    def _doubt_extra_columns(self, attributes: dict[str, Floats], angles: Floats) -> None:
        self.warnings += [
            f"The column {quoted(column.name)} does not turn the bricks. If it should, name it rx, ry or rz."
            for column in self.layout.columns
            if not column.role
            and _LOOKS_LIKE_ROTATION.search(column.name)
            and not (self.columns.keys() >= set(ANGLE_COLUMNS) and angles.any())
        ]
        for name, values in attributes.items():
            with np.errstate(over="ignore"):
                rounded = np.flatnonzero(np.abs(as_attribute(values) - values) >= 1)
            if len(rounded):
                self.warnings.append(
                    f"The column {quoted(name)} is rounded to about 7 digits, as Blender cannot hold numbers "
                    f"such as {values[rounded[0]]:.15g} (line {self.rows.lines[rounded[0]]})."
                )

    def _doubt_mentions(self, units: dict[str, float], kind: str) -> None:
        default, *others = units
        self.warnings += [
            f"Line {line} speaks of {unit}, but the {kind}s were read as {default}. Check the {kind} unit."
            for unit, line in mentioned_units(self._remarks()).items()
            if unit in others
        ]

    def _remarks(self) -> Iterator[tuple[int, str]]:
        """Yield the text that might mention a unit: the lines around the bricks, and a unit column's first cell."""
        first, last = int(self.rows.lines[0]), int(self.rows.lines[-1])
        for start, end in ((0, first - 1), (last, len(self.lines))):
            around = enumerate(self.lines[start:end][:MAX_LEAD_LINES], start + 1)
            yield from ((line, text) for line, text in around if line != self.layout.header_line)
        cells = split_line(self.lines[first - 1], self.layout.delimiter)
        for column, cell in zip(self.layout.columns, cells, strict=False):
            if "unit" in column.name.lower():
                yield first, f"({cell.strip()})"

    def _doubt_metres(self, sizes: Floats) -> None:
        # A common brick is 7.6 by 3.6 by 2.25 even in inches.
        if sizes.min() >= 2 and np.median(sizes.max(axis=0)) >= 7:
            first = " x ".join(f"{size:g}" for size in sizes[:, 0])
            self.warnings.append(
                f"The bricks are very large (line {self.rows.lines[0]}: {first} m). "
                "If those are millimetres, centimetres or inches, set the length unit."
            )

    def _doubt_radians(self, angles: Floats) -> None:
        axis, row = np.unravel_index(np.abs(angles).argmax(), angles.shape)
        largest = abs(angles[axis, row])
        if largest > 2 * math.pi + 0.02 or (largest >= 2 and np.all(angles == np.round(angles))):
            self.warnings.append(
                f"The angles look like degrees (line {self.rows.lines[row]}: {ANGLE_COLUMNS[axis]} is "
                f"{angles[axis, row]:g}) but were read as radians. Set the angle unit to deg if they are."
            )
