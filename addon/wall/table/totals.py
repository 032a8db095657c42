"""Find the rows that are totals or other summaries of the bricks above them.

A sum or a count shows in its numbers. A mean or an extreme needs its label too, because the brick in a wall's top
corner is the maximum of all the others.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from .reading import Reading, either_way

LAST_ROWS = 8
NEAR = 0.05
SUM_WORDS = "(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|gesamt)"
TOTAL = re.compile(rf"(?i)\s*{SUM_WORDS}\W*(?:\(.*\)\W*)?")
STATISTIC_WORDS = "mean|average|avg|median|min(?:imum)?|max(?:imum)?|count|std?(?:dev)?|standard dev"


@dataclass
class Totals:
    values: Floats  # (geometry column, N), with NaN for a cell that is no number
    sizes: list[int]  # which of those columns are sizes
    lines: Ints
    texts: Sequence[Sequence[str]]  # the columns of text
    cells: Callable[[int], list[str]]  # a row's geometry, as it is written
    reading: Reading
    found: dict[int, str] = field(default_factory=dict)  # each summary row, and what showed it

    def find(self, names: Sequence[str]) -> list[int]:
        """List the summary rows. `names` holds each row's first cell, if the rows begin with text."""
        labels = {name: count == 1 for name, count in Counter(names).items() if TOTAL.fullmatch(name)}
        labelled = {row for row, name in enumerate(names) if name in labels}
        size = np.nan_to_num(self.values[self.sizes[:1]]).sum(axis=0)
        large = np.flatnonzero(size[2:] > 0.9 * (size[1:-1] + size[:-2])) + 2
        before, last = np.cumsum(size) - size, range(len(size))[-LAST_ROWS:]
        for row in sorted({*labelled, *large.tolist(), *last}):
            start = next(reversed(self.found), -1) + 1
            if self.lines[row] in self.reading.options.keep_lines:
                continue
            # A word that other rows have too is a label only once it has stood beside a sum.
            is_among_others = row in labelled and row > start and names[row - 1] != names[row]
            if row in labelled and (labels[names[row]] or (is_among_others and self._is_near(row, start).all())):
                self.found[row], labels[names[row]] = "label", True
            elif row in last or abs(size[row] / (before[row] - before[start]) - 1) <= NEAR:
                self._judge(row, start, is_last=row in last)
        self.reading.skipped("totals", [self.lines[row] for row in self.found if self.found[row] == "label"])
        self.reading.skipped(
            "totals", [self.lines[row] for row in self.found if self.found[row] != "label"], sure=False
        )
        return [*self.found]

    def _judge(self, row: int, start: int, *, is_last: bool) -> None:
        # Looking at one size first spares a pass over the whole table.
        starts = (each for each in {start, start * (not is_last)} if self._is_near(row, each, self.sizes[:1]).all())
        if any(self._is_sum(row, each) for each in sorted(starts, reverse=True)):
            self.found[row] = "sum"
        elif is_last and row - len(self.found) > 1 and self._is_statistic(row):
            self.found[row] = "statistic"

    def _is_sum(self, row: int, start: int) -> bool:
        above, near = self._above(row, start), self._is_near(row, start)
        # Without sizes, the fourth brick of a grid is often the sum of the first three.
        is_possible = len(above.T) > 1 if self.sizes else len(above.T) > 3 and row == len(self.lines) - 1
        if not (is_possible and near[self.sizes].all() and np.isfinite(self.values[self.sizes, row]).all()):
            return False
        if not near.all():
            return self._warn(row, "has the sum of the sizes above", when=bool(self.sizes) and len(above.T) > 2)
        # Two bricks can add up to a third by chance, and so can places alone.
        is_telling = self.sizes and (len(above.T) > 2 or self._has_label(row, SUM_WORDS))
        return bool(is_telling and self._equals(row, above.sum(axis=1))) or self._refuse(row, "is near the sum")

    def _is_statistic(self, row: int) -> bool:
        above, previous, is_named = self._above(row), self.found.get(row - 1), self._has_label(row, STATISTIC_WORDS)
        if len(above.T) > 2 and np.all(self.values[:, row] == len(above.T)):
            return True
        if not (previous or is_named):
            is_mean = row == len(self.lines) - 1 > 2 and self._equals(row, above.mean(axis=1))
            return self._warn(row, "is the mean of the rows above", when=is_mean and np.any(above[:, 0] != above[:, 1]))
        spreads = above.std(axis=1), above.std(axis=1, ddof=1), np.ptp(above, axis=1)
        if any(self._equals(row, exact) for exact in (above.mean(axis=1), np.median(above, axis=1), *spreads)):
            return True
        if self._equals(row, above.min(axis=1)) or self._equals(row, above.max(axis=1)):
            is_copy = np.all(above == self.values[:, [row]], axis=0).any()
            return bool(previous or is_copy) or self._refuse(row, "is named like an extreme, and is that")
        if previous == "statistic":
            return self._refuse(row, "may be one more summary")
        return self._warn(row, "is named like a summary", when=is_named)

    def _above(self, row: int, start: int = 0) -> Floats:
        above = self.values[:, start:row]
        return np.delete(above, [*self.found], axis=1) if self.found and not start else above

    def _is_near(self, row: int, start: int, columns: list[int] | slice = slice(None)) -> Bools:
        above = self._above(row, start)[columns]
        near: Bools = ~(np.abs(self.values[columns, row] - above.sum(axis=1)) > NEAR * np.abs(above).sum(axis=1))
        return near

    def _equals(self, row: int, exact: Floats) -> bool:
        """Whether the row's numbers are these, within the rounding of its digits."""
        digits = (re.search(r"(?:[.,](\d*))?(?:e([+-]?\d{1,2}))?\W*$", cell.lower()) for cell in self.cells(row))
        steps = np.array([10.0 ** (int(found[2] or 0) - len(found[1] or "")) for found in digits if found])
        own = self.values[:, row]
        allowed = np.minimum(0.51 * steps, np.where(own == 0, np.inf, np.abs(exact) / 2)) + 1e-9 * (1 + np.abs(exact))
        return bool(np.isfinite(own).any() and np.all((np.abs(own - exact) <= allowed) | np.isnan(own)))

    def _has_label(self, row: int, words: str) -> bool:
        named = [(found[1], each) for each in self.texts if (found := re.match(rf"(?i)\s*({words})\b", each[row]))]
        return any(len(re.findall(rf"(?im)^ *{word}\b", "\n".join(column))) == 1 for word, column in named)

    def _warn(self, row: int, doubt: str, *, when: object) -> bool:
        self.reading.warnings += [f"Line {self.lines[row]} {doubt}, but was read as a brick."] * bool(when)
        return False

    def _refuse(self, row: int, doubt: str) -> bool:
        self.reading.fault(self.lines[row], f"it {doubt} of the rows above. {either_way(self.lines[row])}")
        return True
