"""The edges of the screen triangles that run more across than down, as lines for anti-aliasing."""

from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints
from ..formulas import F, Value, choose, clamp, larger, smaller
from ..visibility.screen import PLANE, Screen, X, Y
from ..visibility.view import View
from .faces import three_of

# In pixels. The samples along a row are enough for a shorter edge.
SHORTEST_EDGE = 2.0
FAR = 1e9
NO_EDGES = (0, FAR, 0, FAR, 0, -FAR, 0, -FAR)


class Outlines(NamedTuple):
    """For each triangle, two edges below it and two above, each as the slope and offset of y = slope · x + offset."""

    # For each screen triangle, and last the sky: its row of `edges`. The first row has no edge.
    row_of: Ints
    edges: Floats


def outlines_of(view: View, seen: Ints) -> Outlines:
    """Return the outlines of the `seen` triangles."""
    screen, material_of = view.screen, view.instances.material_of
    outlines = Outlines(np.zeros(len(screen.item) + 1, np.uint32), np.empty((len(seen) + 1, 8), F))
    outlines.edges[0] = NO_EDGES
    if view.compiled:
        _outline_each(screen, material_of, seen, outlines)
    else:
        outlines.row_of[seen] = np.arange(1, len(seen) + 1)
        _outline(screen, material_of, seen, outlines.edges, slice(1, None))
    return outlines


@formula
def crossing(outlines: Outlines, upper: Value, lower: Value, x: Value, y: Value) -> Value:
    """Return how far below one pixel's centre its triangle parts from that of the next, or 0.5 at a steep edge."""
    one, other, edges = outlines.row_of[upper], outlines.row_of[lower], outlines.edges
    ends = smaller(edges[one, 0] * x + edges[one, 1], edges[one, 2] * x + edges[one, 3]) - y
    begins = larger(edges[other, 4] * x + edges[other, 5], edges[other, 6] * x + edges[other, 7]) - y
    known = choose(begins > F(0), begins, choose(ends < F(1), ends, F(0.5)))
    return clamp((choose(ends < F(1), ends, known) + known) * F(0.5), F(0), F(1))


@kernel
def _outline_each(screen: Screen, material_of: Ints, seen: Ints, outlines: Outlines) -> None:
    count = 0
    for triangle in seen:
        a, b, c = three_of(screen.table, triangle, X)
        if larger(larger(a, b), c) - smaller(smaller(a, b), c) > SHORTEST_EDGE:
            count += 1
            outlines.row_of[triangle] = count
            _outline(screen, material_of, triangle, outlines.edges, count)


@formula
def _outline(screen: Screen, material_of: Ints, triangle: Value, edges: Floats, row: Value) -> None:
    """Write a triangle's edges. A quad is two triangles in a row, and each looks past the edge between them."""
    table = screen.table
    below, above = own = _sides(table, triangle)
    a, b, _ = three_of(table, triangle, PLANE)
    for step in range(-1, 2, 2):
        beside = clamp(triangle + step, 0, len(table) - 1)
        their_a, their_b, _ = three_of(table, beside, PLANE)
        alike = np.abs(a - their_a) + np.abs(b - their_b) <= 0.05 * (np.abs(a) + np.abs(b))
        alike &= material_of[screen.face[triangle]] == material_of[screen.face[beside]]
        theirs = _sides(table, beside)
        below = _either(alike & _same(own[0], theirs[1]), theirs[0], below)
        above = _either(alike & _same(own[1], theirs[0]), theirs[1], above)
    edges[row, 0], edges[row, 1], edges[row, 2], edges[row, 3] = below
    edges[row, 4], edges[row, 5], edges[row, 6], edges[row, 7] = above


@formula
def _sides(table: Floats, triangle: Value) -> tuple[Value, Value]:
    """Return the two edges below a triangle and the two above, the longer first."""
    x, y = three_of(table, triangle, X), three_of(table, triangle, Y)
    turn = (y[1] - y[0]) * (x[2] - x[1]) - (x[1] - x[0]) * (y[2] - y[1])
    zero = turn * 0.0
    below, above, below_length, above_length = (
        (zero, zero + FAR, zero, zero + FAR),
        (zero, zero - FAR, zero, zero - FAR),
        zero,
        zero,
    )
    for corner in range(3):
        run, rise = x[(corner + 1) % 3] - x[corner], y[(corner + 1) % 3] - y[corner]
        length = np.abs(run) * (np.abs(run) > larger(np.abs(rise), SHORTEST_EDGE))
        slope = rise / choose(length > 0, run, 1.0)
        offset = y[corner] - slope * x[corner]
        below, below_length = _added(below, below_length, slope, offset, length * (run * turn > 0))
        above, above_length = _added(above, above_length, slope, offset, length * (run * turn <= 0))
    return below, above


@formula
def _added(side: Value, longest: Value, slope: Value, offset: Value, length: Value) -> tuple[Value, Value]:
    placed = _either(length > longest, (slope, offset, side[0], side[1]), (side[0], side[1], slope, offset))
    return _either(length > 0, placed, side), larger(length, longest)


@formula
def _same(one: Value, other: Value) -> Value:
    return np.abs(one[0] - other[0]) + np.abs(one[1] - other[1]) < 1e-6


@formula
def _either(condition: Value, yes: Value, no: Value) -> Value:
    first, second = choose(condition, yes[0], no[0]), choose(condition, yes[1], no[1])
    return first, second, choose(condition, yes[2], no[2]), choose(condition, yes[3], no[3])
