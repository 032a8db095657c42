"""Read a brick table, as people and their programs save it."""

import math
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..errors import InputError, unknown_name
from .bricks import ANGLE_COLUMNS, COLUMNS, SIZE_COLUMNS, Bricks
from .columns import ANGLE_UNITS, COLOR, LENGTH_UNITS, Column
from .cuboids import Bools, Floats, float32_step
from .faults import LISTED_FAULTS, Faults, quoted
from .layout import STANDARD_HEADER, Layout, find_layout
from .rows import Rows, read_rows
from .text import read_lines

AUTO = "auto"
# From 16,384 m on, float32 steps by more than a millimetre.
MAX_REACH = 16_000
MIN_SIZE = 1e-6
MIN_SIZE_IN_STEPS = 16

_LOOKS_LIKE_ROTATION = re.compile(
    r"rot|angle|yaw|pitch|roll|heading|orient|quat|theta|^q[wxyz]$|^r[xyz]", re.IGNORECASE
)


def read_table(path: Path, length_unit: str = AUTO, angle_unit: str = AUTO) -> Bricks:
    """The units hold for the columns whose header names none."""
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
    return _Interpreter(layout, rows, faults).bricks(length_unit, angle_unit)


class _Interpreter:
    """Gives the numbers their units, and refuses those that make no brick."""

    def __init__(self, layout: Layout, rows: Rows, faults: Faults) -> None:
        self.layout, self.rows, self.faults = layout, rows, faults
        self.places = {column.role: place for place, column in enumerate(layout.columns) if column.role}
        self.columns = {role: layout.columns[place] for role, place in self.places.items() if role in COLUMNS}
        self.notes = list(rows.notes)
        self.warnings: list[str] = []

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
        if angle_unit == AUTO and not any(column.unit for column in angles.values()):
            self._doubt_radians(values[3:6])
        if length_unit == AUTO and not any(column.unit for column in lengths.values()) and values[6:].min() >= 20:
            self.warnings.append("Every brick is 20 m or more each way. If those are millimetres, set the length unit.")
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
        if missing := ", ".join(role for role in ANGLE_COLUMNS if role not in self.columns):
            self.notes.append(f"There is no column for {missing}: taken as zero.")
            self.warnings += [
                f"The column {quoted(column.name)} does not turn the bricks. If it should, name it rx, ry or rz."
                for column in self.layout.columns
                if not column.role and _LOOKS_LIKE_ROTATION.search(column.name)
            ]

    def _doubt_radians(self, angles: Floats) -> None:
        axis, row = np.unravel_index(np.abs(angles).argmax(), angles.shape)
        largest = abs(angles[axis, row])
        if largest > 2 * math.pi + 0.02 or (largest >= 2 and np.all(angles == np.round(angles))):
            self.warnings.append(
                f"The angles look like degrees (line {self.rows.lines[row]}: {ANGLE_COLUMNS[axis]} is "
                f"{angles[axis, row]:g}) but were read as radians. Set the angle unit to deg if they are."
            )
