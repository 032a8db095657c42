"""The options with which a table is read, and what the reader has to say about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...errors import InputError
from ..bricks import LISTED_FAULTS, counted, listing

AUTO = "auto"
MAX_FAULTS = 10_000


@dataclass(frozen=True)
class TableOptions:
    length_unit: str = AUTO
    angle_unit: str = AUTO
    encoding: str = ""
    decimal: str = AUTO
    rotation: str = AUTO
    skip_lines: tuple[int, ...] = ()
    keep_lines: tuple[int, ...] = ()
    brick_size: str = ""


@dataclass
class Reading:
    """One reading of a table. Its faults are collected, so that they can be listed together."""

    source: str
    options: TableOptions
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    remarks: dict[int, str] = field(default_factory=dict)  # the rows that end in one, by line
    faults: list[tuple[int, str]] = field(default_factory=list)

    def skipped(self, kind: str, lines: Sequence[int], *, sure: bool = True) -> None:
        if lines:
            remark = f"Skipped {counted(len(lines), 'line')} of {kind}, from line {lines[0]}."
            self.notes += [remark] * sure
            self.warnings += [f"{remark} If that is a brick, give --keep-line {lines[0]}."] * (not sure)

    def error(self, cause: str) -> InputError:
        return InputError(f"Cannot read {self.source}: {cause}.")

    def fault(self, line: int, cause: str, column: str = "") -> None:
        self.faults.append((line, f"line {line}{f', column {column}' if column else ''}: {cause}"))
        if len(self.faults) >= MAX_FAULTS:
            self.raise_faults()

    def raise_faults(self) -> None:
        if total := len(self.faults):
            first = [text for _, text in sorted(self.faults, key=lambda fault: fault[0])[:LISTED_FAULTS]]
            raise InputError(listing(f"Cannot read {self.source}", first, total, at_least=total >= MAX_FAULTS))


def either_way(line: int) -> str:
    return f"Give --keep-line {line} if it is a brick, or --skip-line {line} if not"
