"""Pair table rows with mesh islands, one to one, in whatever order either comes.

Taking the nearest island would go wrong for doubled rows and for bricks closer together than the
tolerance. So the easy pairs are made in bulk, by grid cell, and augmenting paths settle the rest.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, pick
from ..cuboids import length

Fits: TypeAlias = Callable[[Ints, Ints], Bools]

UNPAIRED = -1
_HALF_SHIFTS = np.array(list(itertools.product((0.0, 0.5), repeat=3)))[:, :, None]
# Keeps round coordinates off the cells' borders.
_GRID_ORIGIN = 0.2371
# Candidates looked at before the search gives up on a heap of misplaced bricks.
SEARCH_BUDGET = 10_000_000
_STEP_COST = 500
_CANDIDATE_BATCH = 200_000


def pair_off(row_centers: Floats, island_centers: Floats, tolerance: float, same_shape: Fits) -> tuple[Ints, bool]:
    """Pair as many rows and islands as possible within `tolerance`, preferring those of the same shape.

    Return each row's island or UNPAIRED, and whether the search ran to its end.
    """
    if row_centers.shape == island_centers.shape:
        # Among close bricks that all moved a little, neighbours take each other's rows. Undoing that is slow.
        drift = (island_centers - row_centers).mean(axis=1, keepdims=True)
        if tolerance / 256 < length(drift)[0] <= tolerance:
            pairing = _Pairing(row_centers, island_centers, tolerance)
            for shift in _HALF_SHIFTS:
                pairing.pair_within_cells(tolerance / 16, shift, same_shape, drift)
            if UNPAIRED not in pairing.island_of_row:
                return pairing.island_of_row, True

    pairing = _Pairing(row_centers, island_centers, tolerance)
    complete = True
    for fits in (same_shape, lambda rows, _: np.ones(len(rows), bool)):
        # Exact places go first, so that a missing brick is not blamed on its neighbour.
        for cell in (tolerance / 256, tolerance / 16, 2 * tolerance):
            for shift in _HALF_SHIFTS if cell > tolerance else _HALF_SHIFTS[[0, -1]]:
                pairing.pair_within_cells(cell, shift, fits)
        pairing.budget = SEARCH_BUDGET + 4 * row_centers.shape[1]
        while pairing.augment(fits):
            pass
        complete &= pairing.budget > 0
    return pairing.island_of_row, complete


def _cell_keys(points: Floats, cell: float, shift: Floats | float) -> Ints:
    """Hash each point's grid cell to one number. If two cells share a number, that only adds candidates."""
    cells = np.floor(np.clip(np.nan_to_num(points / cell + shift + _GRID_ORIGIN), -1e18, 1e18)).astype(np.int64)
    keys: Ints = (cells[0] * 2_654_435_761 + cells[1]) * 1_099_511_628_211 + cells[2]
    return keys


class _Pairing:
    def __init__(self, row_centers: Floats, island_centers: Floats, tolerance: float) -> None:
        self.row_centers, self.island_centers, self.tolerance = row_centers, island_centers, tolerance
        self.island_of_row = np.full(row_centers.shape[1], UNPAIRED)
        self.row_of_island = np.full(island_centers.shape[1], UNPAIRED)
        self.budget = 0

    def _free(self) -> tuple[Ints, Ints]:
        return np.flatnonzero(self.island_of_row == UNPAIRED), np.flatnonzero(self.row_of_island == UNPAIRED)

    def _suitable(self, rows: Ints, islands: Ints, fits: Fits) -> tuple[Ints, Ints]:
        near = length(pick(self.row_centers, rows) - pick(self.island_centers, islands)) <= self.tolerance
        rows, islands = rows[near], islands[near]
        fitting = fits(rows, islands)
        return rows[fitting], islands[fitting]

    def pair_within_cells(self, cell: float, shift: Floats, fits: Fits, drift: Floats | float = 0.0) -> None:
        """Pair the nth free row of each grid cell with the nth free island there, if they fit."""
        rows, islands = self._free()
        if not len(rows) or not len(islands):
            return
        rows, row_keys = _by_key(rows, _cell_keys(pick(self.row_centers, rows) + drift, cell, shift))
        islands, island_keys = _by_key(islands, _cell_keys(pick(self.island_centers, islands), cell, shift))
        offers = np.searchsorted(island_keys, row_keys) + np.arange(len(rows)) - np.searchsorted(row_keys, row_keys)
        offered = (offers < len(islands)) & (island_keys.take(offers, mode="clip") == row_keys)
        rows, islands = self._suitable(rows[offered], islands[offers[offered]], fits)
        self.island_of_row[rows], self.row_of_island[islands] = islands, rows

    def augment(self, fits: Fits) -> bool:
        """Search outwards from all free rows for free islands, and shift the pairs along each path found."""
        frontier, free_islands = self._free()
        if not len(frontier) or not len(free_islands):
            return False
        grid = _by_key(np.arange(len(self.row_of_island)), _cell_keys(self.island_centers, 2 * self.tolerance, 0.0))
        reached_from = np.full(len(self.row_of_island), UNPAIRED)
        origin = np.arange(len(self.island_of_row))
        served = np.zeros(len(self.island_of_row), bool)
        while len(frontier) and self.budget > 0:
            onward = [frontier[:0]]
            for rows, islands in self._candidates(frontier, *grid):
                fresh = (reached_from[islands] == UNPAIRED) & ~served[origin[rows]]
                rows, islands = self._suitable(rows[fresh], islands[fresh], fits)
                islands, firsts = np.unique(islands, return_index=True)
                reached_from[islands] = rows = rows[firsts]
                holders = self.row_of_island[islands]
                held = holders != UNPAIRED
                origin[holders[held]] = origin[rows[held]]
                onward.append(holders[held])
                origins, firsts = np.unique(origin[rows[~held]], return_index=True)
                served[origins] = True
                self._shift_along(islands[~held][firsts], reached_from)
            frontier = np.concatenate(onward)
            frontier = frontier[~served[origin[frontier]]]
        return bool(served.any())

    def _candidates(self, rows: Ints, islands: Ints, keys: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield each row with every island in the eight cells around it, a batch at a time."""
        centers = pick(self.row_centers, rows)[:, None]
        around = _cell_keys(centers, 2 * self.tolerance, _HALF_SHIFTS.swapaxes(0, 1) * 2 - 0.5).ravel()
        starts = np.searchsorted(keys, around)
        counts = np.searchsorted(keys, around, side="right") - starts
        ends = np.cumsum(counts)
        for first in range(0, int(ends[-1]), _CANDIDATE_BATCH):
            if self.budget <= 0:
                return
            numbers = np.arange(first, min(first + _CANDIDATE_BATCH, ends[-1]))
            self.budget -= len(numbers) + _STEP_COST
            cells = np.searchsorted(ends, numbers, side="right")
            yield rows[cells % len(rows)], islands[starts[cells] + numbers - ends[cells] + counts[cells]]

    def _shift_along(self, islands: Ints, reached_from: Ints) -> None:
        while len(islands):
            rows = reached_from[islands]
            given_up = self.island_of_row[rows]
            self.island_of_row[rows], self.row_of_island[islands] = islands, rows
            islands = given_up[given_up != UNPAIRED]


def _by_key(items: Ints, keys: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(keys, kind="stable")
    return items[order], keys[order]
