"""Collect what is wrong with a table, to say it all at once."""

from collections.abc import Sequence

from ...errors import InputError

LISTED_FAULTS = 10


class Faults:
    def __init__(self, source: str) -> None:
        self.source = source
        self.total = 0
        self._found: list[tuple[int, str]] = []

    def add(self, line: int, cause: str, column: str = "") -> None:
        self.total += 1
        self._found.append((line, f"line {line}{f', column {column}' if column else ''}: {cause}"))

    def clear(self) -> None:
        self.total = 0
        self._found.clear()

    def raise_any(self, *, stopped_early: bool = False) -> None:
        if self.total:
            first = [text for _, text in sorted(self._found, key=lambda fault: fault[0])[:LISTED_FAULTS]]
            raise InputError(listing(f"Cannot read {self.source}", first, self.total, at_least=stopped_early))


def listing(heading: str, faults: Sequence[str], total: int, *, at_least: bool = False) -> str:
    if total == 1:
        return f"{heading}: {faults[0]}."
    more = [f"and {'at least ' * at_least}{total - len(faults):,} more"] if total > len(faults) else []
    return "\n  ".join([f"{heading}:", *faults, *more])


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 30 else cell[:27] + "...")
