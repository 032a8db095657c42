"""The motion nearest to a straight fall that meets linear constraints, by Lawson and Hanson's active-set method.

A library's solver would be neither at hand inside Blender nor the same to the last bit on every machine.
"""

import math
from typing import Any

import numpy as np

from ....compiled import formula
from ....geometry.arrays import Floats, Ints

# Constraints give a little under load, so that there is always a solution.
COMPLIANCE = 1e-5
MOST_ACTIVE = 10
MOST_ROUNDS = 24


@formula
def nearest_allowed(constraints: Floats, fall: float, tolerance: float, most_broken: Any) -> Floats:
    """The six numbers nearest to (0, 0, −`fall`, 0, 0, 0) for which each column (a, gap) has a · motion + gap ≥ 0.

    `most_broken` is one of the two functions below.
    """
    motion = np.zeros(6)
    motion[2] = -fall
    active, loads, trial = np.zeros(MOST_ACTIVE, np.int64), np.zeros(MOST_ACTIVE), np.zeros(MOST_ACTIVE)
    factor = np.zeros((MOST_ACTIVE, MOST_ACTIVE + 1))
    count = 0
    for _ in range(MOST_ROUNDS if constraints.shape[1] else 0):
        worst, slack = most_broken(constraints, motion)
        for place in range(count):
            slack = 0.0 if active[place] == worst else slack
        if slack > -tolerance or count == MOST_ACTIVE:
            break
        active[count], loads[count] = worst, 0
        factored, count = count, count + 1
        while True:
            _solve(constraints, active, factored, count, fall, factor, trial)
            # Go toward the trial's loads only until one of them would have to pull.
            share, blocking = 1.0, -1
            for place in range(count):
                if trial[place] < 0 and loads[place] < share * (loads[place] - trial[place]):
                    share, blocking = loads[place] / (loads[place] - trial[place]), place
            for place in range(count):
                loads[place] += share * (trial[place] - loads[place])
            if blocking < 0:
                break
            factored, count = blocking, count - 1
            for place in range(blocking, count):
                active[place], loads[place] = active[place + 1], loads[place + 1]
        for axis in range(6):
            total = -fall if axis == 2 else 0.0
            for place in range(count):
                total += loads[place] * constraints[axis, active[place]]
            motion[axis] = total
    return motion


@formula
def _slack(constraints: Floats, which: Any, motion: Any) -> Any:
    moving = constraints[0, which] * motion[0] + constraints[1, which] * motion[1] + constraints[2, which] * motion[2]
    turning = constraints[3, which] * motion[3] + constraints[4, which] * motion[4] + constraints[5, which] * motion[5]
    return moving + turning + constraints[6, which]


def most_broken_by_arrays(constraints: Floats, motion: Floats) -> tuple[int, float]:
    """The constraint with the least slack, and that slack."""
    slacks = _slack(constraints, slice(None), motion)
    worst = int(slacks.argmin())
    return worst, slacks[worst]


@formula
def most_broken_by_loops(constraints: Floats, motion: Floats) -> tuple[int, float]:
    worst, least = 0, np.inf
    for index in range(constraints.shape[1]):
        slack = _slack(constraints, index, motion)
        if slack < least:
            worst, least = index, slack
    return worst, least


@formula
def _solve(
    constraints: Floats, active: Ints, factored: int, count: int, fall: float, factor: Floats, loads: Floats
) -> None:
    """Write the loads under which all active constraints just hold, by Cholesky's method.

    The first `factored` rows of `factor` are still good. Its last column keeps the forward substitution.
    """
    for row in range(factored, count):
        one = active[row]
        for column in range(row + 1):
            value = COMPLIANCE if column == row else 0.0
            for axis in range(6):
                value += constraints[axis, one] * constraints[axis, active[column]]
            for earlier in range(column):
                value -= factor[row, earlier] * factor[column, earlier]
            factor[row, column] = math.sqrt(max(value, 1e-12)) if column == row else value / factor[column, column]
        value = constraints[2, one] * fall - constraints[6, one]
        for earlier in range(row):
            value -= factor[row, earlier] * factor[earlier, MOST_ACTIVE]
        factor[row, MOST_ACTIVE] = value / factor[row, row]
    for row in range(count - 1, -1, -1):
        value = factor[row, MOST_ACTIVE]
        for later in range(row + 1, count):
            value -= factor[later, row] * loads[later]
        loads[row] = value / factor[row, row]
