"""Find the rows that are totals or other summaries of the bricks above them.

A sum or a count can be recognised from its numbers. A mean or an extreme needs its label too, because the brick in a
wall's top corner is the maximum of all the others.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ..bricks import SIZE_COLUMNS

_LAST_ROWS = 8
# A sheet adds up more digits than it saves.
_SUM_TOLERANCE = 0.05
_SUM_WORDS = "(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt)"
_TOTAL = re.compile(rf"{_SUM_WORDS}\W*(?:\(.*\)\W*)?", re.IGNORECASE)
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    _SUM_WORDS: np.sum,
    "mean|average|avg": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count": len,
}


def is_total(label: str) -> bool:
    """Whether a label says "total" and no more, which no brick is called."""
    return bool(_TOTAL.fullmatch(label.strip()))


def is_summary(label: str) -> bool:
    return bool(_statistics_named([label]))


def _statistics_named(labels: Iterable[str]) -> dict[Callable[[Floats], Any], str]:
    return {
        statistic: label
        for label in labels
        for words, statistic in _STATISTICS.items()
        if re.match(rf"(?:{words})\b", label, re.IGNORECASE)
    }


class Totals:
    """Finds the summary rows in a table's geometry columns, where NaN stands for a cell with no number."""

    def __init__(self, columns: Mapping[str, Floats], labels: Callable[[int], Iterable[str]]) -> None:
        self.columns, self.labels = columns, labels
        self.rows: list[int] = []
        # Rows that are still read as bricks: those whose numbers match a statistic, and those with only a summary's
        # label.
        self.lookalikes: dict[int, str] = {}
        self.namesakes: dict[int, str] = {}
        count = len(columns["sx"])
        last = max(count - _LAST_ROWS, 1)
        with np.errstate(all="ignore"):
            self._find_subtotals(last)
            for row in range(last, count):
                self._judge(row)

    def _find_subtotals(self, end: int) -> None:
        sizes = [self.columns[role][:end] for role in SIZE_COLUMNS]
        large = np.flatnonzero(sizes[0][2:] > 0.9 * (sizes[0][1:-1] + sizes[0][:-2])) + 2
        if not len(large):
            return
        before, largest = np.concatenate([[0], np.nancumsum(sizes[0])]), np.nanmax(sizes[0])
        for row in large:
            expected = before[row] - before[self._group_start()]
            if expected > 2 * largest:
                return
            if abs(sizes[0][row] - expected) <= _SUM_TOLERANCE * expected:
                self._judge_sum(int(row), self._group_start())

    def _group_start(self) -> int:
        return self.rows[-1] + 1 if self.rows else 0

    def _judge(self, row: int) -> None:
        if any(self._judge_sum(row, start) for start in {0, self._group_start()}):
            return
        named = _statistics_named(self.labels(row))
        bricks = row - len(self.rows)
        is_count = bricks > 2 and all(column[row] == bricks for column in self.columns.values())
        # A row directly below a summary can be one too, even without a known label.
        expected = _STATISTICS.values() if self._group_start() == row else named
        if is_count or any(self._matches(row, statistic) for statistic in expected):
            self.rows.append(row)
        elif named:
            self.namesakes[row] = next(iter(named.values()))
        elif bricks > 2 and self._matches(row, np.mean) and not self._matches(row, np.min):
            self.lookalikes[row] = "mean"

    def _judge_sum(self, row: int, start: int) -> bool:
        """Whether the row is set aside as the sum of the bricks from `start` on."""
        bricks = row - start - (0 if start else len(self.rows))
        if bricks < 2 or not all(self._adds_up(role, row, start) for role in SIZE_COLUMNS):
            return False
        others = (role for role, column in self.columns.items() if not np.isnan(column[row]))
        # Two bricks can add up to a third by chance.
        if all(self._adds_up(role, row, start) for role in others) and (bricks > 2 or self._is_called_sum(row)):
            self.rows.append(row)
            return True
        if bricks > 2 or all(self._adds_up(role, row, start) for role in self.columns):
            self.lookalikes[row] = "sum"
        return False

    def _is_called_sum(self, row: int) -> bool:
        return np.sum in _statistics_named(self.labels(row))

    def _adds_up(self, role: str, row: int, start: int) -> bool:
        above = self._above(role, row, start)
        miss = abs(self.columns[role][row] - above.sum())
        return bool(miss <= _SUM_TOLERANCE * (above if role in SIZE_COLUMNS else np.abs(above)).sum())

    def _matches(self, row: int, statistic: Callable[[Floats], Any]) -> bool:
        filled = [role for role, column in self.columns.items() if not np.isnan(column[row])]
        return bool(filled) and all(
            _is_rounded(self.columns[role][row], statistic(self._above(role, row))) for role in filled
        )

    def _above(self, role: str, row: int, start: int = 0) -> Floats:
        above = self.columns[role][start:row]
        return np.delete(above, self.rows) if self.rows and not start else above


def _is_rounded(written: float, exact: float) -> bool:
    decimals = next((count for count in range(9) if round(written, count) == written), 9)
    return bool(abs(written - exact) <= min(0.51 * 10.0**-decimals, 0.1 * abs(exact)) + 1e-9)
