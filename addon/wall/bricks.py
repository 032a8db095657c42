"""What a brick table holds."""

from dataclasses import dataclass, field
from functools import cached_property

from ..geometry.arrays import Floats, Ints
from .cuboids import Cuboids

COLUMNS = ("x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz")
ANGLE_COLUMNS = COLUMNS[3:6]
SIZE_COLUMNS = COLUMNS[6:]
DEFAULT_NAME = "Wall"


@dataclass(frozen=True)
class Bricks:
    values: Floats  # (COLUMNS, N), in metres and radians
    lines: Ints  # each row's line in the file, from 1
    colors: Floats | None = None  # (linear RGBA, N)
    attributes: dict[str, Floats] = field(default_factory=dict)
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
