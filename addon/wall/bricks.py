"""What a brick table holds, and the wording that messages about it share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..geometry.arrays import Floats, Ints
from .cuboids import Cuboids

COLUMNS = ("x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz")
ANGLE_COLUMNS = COLUMNS[3:6]
SIZE_COLUMNS = COLUMNS[6:]
DEFAULT_NAME = "Wall"
LISTED_FAULTS = 10


@dataclass(frozen=True)
class Bricks:
    values: Floats  # (COLUMNS, N), in metres and radians
    lines: Ints  # each row's line in the file, from 1
    colors: Floats | None = None  # (linear RGBA, N)
    # The extra columns, in the table's order. Those that hold only numbers are in `attributes` too.
    extras: Mapping[str, Sequence[str]] = field(default_factory=dict)
    attributes: Mapping[str, Floats] = field(default_factory=dict)
    # `notes` say what the reader assumed, and `warnings` what may be a mistake in the table.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def cuboids(self) -> Cuboids:
        return Cuboids.from_euler(self.values[:3], self.values[3:6], self.values[6:])


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(heading: str, faults: Sequence[str], total: int, *, at_least: bool = False) -> str:
    if total == 1:
        return f"{heading}: {faults[0]}."
    more = [f"and {'at least ' * at_least}{total - len(faults):,} more"] if total > len(faults) else []
    return "\n  ".join([f"{heading}:", *faults, *more])


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else cell[:27] + "...")
