"""Decide whether upward forces at given points can hold bricks still.

This is a linear program: each brick may borrow a moment, and the least total is sought. Blender has no solver, so it
is solved here by Mehrotra's interior-point method. Bricks touch only their neighbours, so each step is banded.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...geometry.arrays import Floats, Ints

# In the weight of an average brick times its lever.
TOLERANCE = 1e-6
MAX_STEPS = 60
MIN_BLOCK, MAX_BLOCK = 12, 100
# A push from outside costs a little, or it could grow without end.
_COST_OF_PUSH = 1e-7


def missing_moments(centers: Floats, weights: Floats, points: Floats, upper: Ints, lower: Ints) -> Floats | None:
    """Return the moment that each brick lacks, which is zero for all if they stand, or None if that is not found.

    A force at one of the (xy, K) `points` pushes its `upper` brick up and its `lower` brick down. There, -1 stands for
    the ground or for any other brick.
    """
    rank, block = _banded_order(centers, upper, lower)
    if block > MAX_BLOCK:
        return None
    levers = [points - centers[:2, bricks] for bricks in (upper, lower)]
    span = float(np.hypot(*levers[0][:, upper >= 0]).mean())
    effects = np.stack([np.vstack([np.ones(len(upper)), lever / span]) for lever in levers])
    effects *= np.stack([1.0 * (upper >= 0), -1.0 * (lower >= 0)])[:, None]
    ends = rank[np.stack([np.where(upper < 0, lower, upper), np.where(lower < 0, upper, lower)])]
    system = _System(
        effects.reshape(6, -1), (3 * ends[:, None] + np.arange(3)[:, None]).reshape(6, -1), len(rank), block
    )
    needed = np.zeros(3 * len(rank))
    needed[3 * rank] = weights / weights.mean()
    borrowed = _least_borrowed(system, needed, np.concatenate([_COST_OF_PUSH * (upper < 0), np.ones(4 * len(rank))]))
    if borrowed is None:
        return None
    moments: Floats = borrowed.reshape(2, -1, 2).sum(axis=(0, 2))[rank]
    return np.where((moments.sum() > TOLERANCE) & (moments > moments.max() / 1000), moments, 0.0)


def _banded_order(centers: Floats, upper: Ints, lower: Ints) -> tuple[Ints, int]:
    """Rank the bricks along the axis that keeps touching bricks closest. Also return how far apart they then are."""
    both = (upper >= 0) & (lower >= 0)
    ranks = [np.argsort(np.lexsort(np.round(np.roll(centers, axis, axis=0), 2))) for axis in range(3)]
    widths = [int(np.abs(rank[upper[both]] - rank[lower[both]]).max(initial=0)) for rank in ranks]
    return ranks[widths.index(min(widths))], max(min(widths), min(MIN_BLOCK, centers.shape[1]))


class _System:
    """The matrix A: three equations for each brick, and a column for each force and then each borrowed moment."""

    def __init__(self, effects: Floats, rows: Ints, count: int, block: int) -> None:
        self.effects, self.rows, self.size, self.side = effects, rows, 3 * count, 3 * block
        self.moment_rows, self.blocks = np.flatnonzero(np.arange(self.size) % 3), -(-count // block)
        # Only the blocks on the diagonal, and those just below it, are stored.
        down, across = np.broadcast_arrays(rows[:, None], rows[None])
        below = down // self.side - across // self.side
        self.kept = np.flatnonzero(below >= 0)
        self.cells = ((2 * (down // self.side) + below) * self.side + down % self.side) * self.side + across % self.side
        self.cells, self.products = self.cells.ravel()[self.kept], (effects[:, None] * effects[None]).ravel()[self.kept]
        self.forces = self.kept % effects.shape[1]

    def times(self, values: Floats) -> Floats:
        forces, moments = np.split(values, [self.effects.shape[1]])
        result = np.asarray(np.bincount(self.rows.ravel(), (self.effects * forces).ravel(), self.size), np.float64)
        result[self.moment_rows] += np.subtract(*moments.reshape(2, -1))
        return result

    def transposed_times(self, values: Floats) -> Floats:
        moments = values[self.moment_rows]
        return np.concatenate([(self.effects * values[self.rows]).sum(axis=0), moments, -moments])

    def solver(self, scales: Floats) -> Callable[[Floats], Floats]:
        """Factor A diag(scales) Aᵀ, and return the function that solves with it."""
        side, each = self.side, np.arange(self.side)
        stored = np.bincount(self.cells, self.products * scales[self.forces], 2 * self.blocks * side * side)
        own, left = stored.reshape(-1, 2, side, side).swapaxes(0, 1)
        diagonal = np.where(np.arange(self.blocks * side) < self.size, 0.0, 1.0)
        diagonal[self.moment_rows] = np.add(*scales[self.effects.shape[1] :].reshape(2, -1))
        own[:, each, each] = own[:, each, each] * (1 + 1e-12) + diagonal.reshape(-1, side)
        for block in range(self.blocks):
            left[block] = left[block] @ own[block - 1].T
            own[block] = np.linalg.inv(np.linalg.cholesky(own[block] - left[block] @ left[block].T))

        def solve(values: Floats) -> Floats:
            parts = np.pad(values, (0, self.blocks * side - self.size)).reshape(-1, side)
            for block in range(self.blocks):
                parts[block] = own[block] @ (parts[block] - left[block] @ parts[block - 1])
            for block in reversed(range(self.blocks)):
                parts[block] = parts[block] @ own[block]
                parts[block - 1] -= parts[block] @ left[block]
            return parts.ravel()[: self.size]

        return solve


def _least_borrowed(system: _System, needed: Floats, costs: Floats) -> Floats | None:
    """Minimise costs·x where A x = needed and x >= 0. Return the part of x that is borrowed moments."""
    primal, slack, dual = np.ones(len(costs)), np.ones(len(costs)), np.zeros(len(needed))
    for _ in range(MAX_STEPS):
        misses = needed - system.times(primal), costs - system.transposed_times(dual) - slack
        borrowed, gap = primal[system.effects.shape[1] :], float(np.sum(primal * slack))
        total, (primal_miss, dual_miss) = borrowed.sum(), (np.abs(miss).max() for miss in misses)
        stands = total < TOLERANCE and primal_miss < TOLERANCE
        if stands or (gap < 1e-4 * total and primal_miss < 1e-4 * total and dual_miss < 1e-8):
            return borrowed
        try:
            solve = system.solver(primal / slack)
        except np.linalg.LinAlgError:
            return None
        direction = partial(_direction, system, solve, primal, slack, misses)
        move, _, slack_move = direction(-primal * slack)
        predicted = np.sum((primal + _reach(primal, move) * move) * (slack + _reach(slack, slack_move) * slack_move))
        move, dual_move, slack_move = direction(
            (predicted / gap) ** 3 * gap / len(costs) - primal * slack - move * slack_move
        )
        step = 0.99 * _reach(slack, slack_move)
        primal, dual, slack = (
            primal + 0.99 * _reach(primal, move) * move,
            dual + step * dual_move,
            slack + step * slack_move,
        )
    return None


def _direction(
    system: _System,
    solve: Callable[[Floats], Floats],
    primal: Floats,
    slack: Floats,
    misses: tuple[Floats, Floats],
    wanted: Floats,
) -> tuple[Floats, Floats, Floats]:
    """Take Newton's step toward no misses, and toward this change in the products of `primal` and `slack`."""
    dual_move = solve(misses[0] + system.times((primal * misses[1] - wanted) / slack))
    slack_move = misses[1] - system.transposed_times(dual_move)
    return (wanted - primal * slack_move) / slack, dual_move, slack_move


def _reach(values: Floats, move: Floats) -> float:
    """How much of the move leaves the values positive, up to all of it."""
    return 1 / max(float((-move / values).max()), 1.0)
