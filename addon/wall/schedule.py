"""Count bricks, and add up their volume and weight, by size, by course or by any column."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError, unknown_name
from ..files import write_whole
from ..geometry.arrays import Floats, Ints
from .bricks import COLUMNS, Bricks
from .colors import color_codes
from .export.write import csv_line, holds_text, require_table_name

DEFAULT_GROUPING = "size"
DEFAULT_DENSITY = 1900.0  # kg/m³, for fired clay
_CSV_COLUMNS = ("count", "volume (m3)", "weight (kg)")


@dataclass(frozen=True)
class Groups:
    names: list[str]
    of_brick: Ints
    is_scale: bool = False  # whether the groups are numbers in rising order


def groupings(bricks: Bricks) -> list[str]:
    return [*dict.fromkeys(["size", "course", *["color"] * (bricks.colors is not None), *bricks.extras, *COLUMNS])]


def group_bricks(bricks: Bricks, by: str) -> Groups:
    """Group the bricks. A column of the table that is called `size` or `course` holds over the computed one."""
    alike = [name for name in groupings(bricks) if name.casefold() == by.casefold()]
    if not alike:
        raise unknown_name("column", by, groupings(bricks))
    name = next((name for name in (by, *alike) if name in bricks.extras), alike[0])
    if name in bricks.attributes and not any(map(_is_code, set(bricks.extras[name]))):
        return _by_number(bricks.attributes[name])
    if name in bricks.extras or (name == "color" and bricks.colors is not None):
        cells = bricks.extras[name] if name in bricks.extras or bricks.colors is None else color_codes(bricks.colors)
        numbers = {text: number for number, text in enumerate(sorted(set(cells), key=_natural))}
        return Groups(list(numbers), np.array([numbers[cell] for cell in cells], np.intp))
    if name == "size":
        # A brick is the same brick whichever way it is laid.
        tenths = np.round(np.sort(bricks.values[6:], axis=0)[::-1] * 10_000).astype(np.int64)
        sizes, of_brick = np.unique(-tenths.T, axis=0, return_inverse=True)
        return Groups([" x ".join(f"{-side / 10:.10g}" for side in size) + " mm" for size in sizes], of_brick.ravel())
    return _by_number(_courses(bricks) if name == "course" else np.round(bricks.values[COLUMNS.index(name)], 6))


def _is_code(text: str) -> bool:
    """Whether digits are an id, which would not survive as a number."""
    return bool(re.match(r"0\d|\d{16}", text))


def _natural(text: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text


def _by_number(values: Floats | Ints) -> Groups:
    distinct, of_brick = np.unique(values, return_inverse=True)
    return Groups([f"{value + 0:.15g}" for value in distinct.tolist()], of_brick, is_scale=True)


def _courses(bricks: Bricks) -> Ints:
    """Number the courses from 1. One holds the bricks whose undersides are within half a brick of its lowest."""
    heights = bricks.cuboids.world_sizes()[2]
    bottoms = bricks.values[2] - heights / 2
    rising, step, starts = np.sort(bottoms), np.median(heights) / 2, [0]
    while (start := int(np.searchsorted(rising, rising[starts[-1]] + step, "right"))) < len(rising):
        starts.append(start)
    return np.asarray(np.searchsorted(rising[starts], bottoms, "right"))


@dataclass(frozen=True)
class Line:
    group: str
    count: int
    volume: float  # m³
    weight: float  # kg


@dataclass(frozen=True)
class Schedule:
    by: str
    density: float
    lines: list[Line]
    total: Line

    def rows(self) -> list[tuple[str, ...]]:
        """Return the heading, each line and the total, as cells for people to read."""
        rows: list[tuple[str, ...]] = [(self.by, *_CSV_COLUMNS)]
        for line in (*self.lines, self.total):
            name = line.group if line.group.isprintable() else repr(line.group)
            rows.append((name or "(empty)", f"{line.count:,}", f"{line.volume:,.4f}", f"{line.weight:,.1f}"))
        return rows

    def to_text(self) -> str:
        rows = self.rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
        return "\n".join([*lines, f"Weights are at {self.density:g} kg/m3."])

    def to_csv(self) -> str:
        """Write a row for each group. There is no total, so that the columns can be summed."""
        rows = [(line.group, str(line.count), f"{line.volume:.10g}", f"{line.weight:.10g}") for line in self.lines]
        return "".join(csv_line(row) + "\n" for row in [(self.by, *_CSV_COLUMNS), *rows])

    def dumps(self) -> str:
        total = {key: value for key, value in vars(self.total).items() if key != "group"}
        return json.dumps(
            {"by": self.by, "density": self.density, "groups": list(map(vars, self.lines)), "total": total}
        )

    def save(self, path: Path) -> None:
        """Write the CSV. It replaces only an earlier schedule."""
        require_table_name(path)
        if holds_text(path):
            with path.open("rb") as file:
                if not file.readline(10_000).rstrip().endswith(",".join(_CSV_COLUMNS).encode()):
                    raise InputError(f"Cannot write to {path}: that file is not a schedule. Choose another name.")
        write_whole(path, self.to_csv())


def make_schedule(bricks: Bricks, by: str = DEFAULT_GROUPING, density: float = DEFAULT_DENSITY) -> Schedule:
    if not (math.isfinite(density) and 0 < density < 1e6):
        raise InputError(f"The density must be in kg/m3, more than zero and less than a million, not {density:g}.")
    groups, volumes = group_bricks(bricks, by), bricks.values[6:].prod(axis=0)

    def line(name: str, count: int, volume: float) -> Line:
        return Line(name, int(count), float(f"{volume:.12g}"), float(f"{volume * density:.12g}"))

    lines = list(map(line, groups.names, np.bincount(groups.of_brick), np.bincount(groups.of_brick, volumes)))
    return Schedule(by, density, lines, line("Total", len(bricks), volumes.sum()))
