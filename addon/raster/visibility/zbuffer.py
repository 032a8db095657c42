"""The z-buffer in numpy. It works on stretches of a row, never on single pixels, so large faces cost little.

Each triangle becomes one span a row. Rows are cut wherever a span starts or ends, and the spans that cover an
interval compete for it; of two that tie, the later wins. The winners, in order, are the image as runs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Floats, Ints, expand, firsts
from ..workspace import work_array
from .cutouts import Cutouts, is_solid
from .screen import PLANE, Lens, Screen, X, Y, edge_line, just_nearer, row_at, sample_at, samples_won, span_line

# Rows are handled in bands of about this many spans and samples, which keeps the work in the CPU's cache.
BAND_SPANS = 20_000
BAND_SAMPLES = 400_000


@dataclass(frozen=True)
class Spans:
    """Parts of triangles: the samples [start, end) of one row, with nearness `offset` + `slope` · sample."""

    start: Ints
    end: Ints
    triangle: Ints
    offset: Floats
    slope: Floats

    def nearness(self, span: Ints, sample: Ints | Floats) -> Floats:
        values = self.slope[span]
        values *= sample
        values += self.offset[span]
        return values


@dataclass(frozen=True)
class Band:
    """Some whole rows: the samples [first, last), every span on them, and the winners as runs."""

    first: int
    last: int
    spans: Spans
    start: Ints
    triangle: Ints


def bands(screen: Screen, cutouts: Cutouts, lens: Lens, samples: int) -> Iterator[Band]:
    """Rasterize the screen from the top down, with `samples` samples across each pixel."""
    columns, table = lens.width * samples, screen.table.T
    order = _far_to_near(table)
    heights, edges = _trapezoids(table.take(order, axis=1))
    tops, bottoms = row_at(heights, lens.height)
    for top, bottom in _band_limits(tops, bottoms, lens.height, columns):
        present = np.flatnonzero((tops < bottom) & (bottoms > top))
        first_row = np.maximum(tops[present], top)
        owner, row = expand(first_row, np.minimum(bottoms[present], bottom) - first_row)
        trapezoid, y = present[owner], row + 0.5
        left, right = (sample_at(edges[side][trapezoid], edges[side + 1][trapezoid], y, samples) for side in (0, 2))
        np.maximum(left, 0, out=left)
        np.minimum(right, columns, out=right)
        kept = np.flatnonzero(left < right)
        stretches = order[trapezoid[kept] >> 1], row[kept], left[kept].astype(np.intp), right[kept].astype(np.intp)
        triangle, row, left, right = _without_holes(cutouts, samples, *stretches) if len(cutouts.row) else stretches
        a, b, c = (part[triangle] for part in table[PLANE:])
        row_start = row * columns
        spans = Spans(left + row_start, right + row_start, triangle, *span_line((a, b, c), row, row_start, samples))
        first, last = top * columns, bottom * columns
        start, winner = _resolve(spans, first, last, columns)
        yield Band(first, last, spans, start, np.append(triangle, -1)[winner])


def nearest(places: int, place: Ints, nearness: Floats) -> tuple[Ints, Floats]:
    """For each place, the entry of greatest nearness (or -1); and that nearness (or 0).

    `np.maximum.at` is very slow in numpy 1.24. Instead: scatter, keep those that should have won, repeat.
    """
    winner = np.full(places, -1)
    best = np.zeros(places)
    entries: Ints = np.arange(len(place))
    where, values = place, nearness
    while len(entries):
        winner[where] = entries
        best[where] = values
        better = np.flatnonzero(values > best[where])
        entries, where, values = entries[better], where[better], values[better]
    return winner, best


def _far_to_near(table: Floats) -> Ints:
    """Order triangles roughly, which saves `nearest` most of its rounds. numpy sorts 16 bits by radix."""
    a, b, c = table[PLANE:]
    farthest = (a * table[X : X + 3] + b * table[Y : Y + 3] + c).min(axis=0, initial=np.inf).clip(0)
    return np.argsort((farthest * (65_535 / farthest.max(initial=1e-30))).astype(np.uint16), kind="stable")


def _trapezoids(table: Floats) -> tuple[Floats, Floats]:
    """Cut each triangle at its middle corner: (top, bottom), and x = slope · y + offset on the left and right."""
    x, y, count = table[X : X + 3], table[Y : Y + 3], table.shape[1]
    long = np.array(edge_line(x[0], y[0], x[2], y[2]))
    long_is_left = long[0] * y[1] + long[1] < x[1]
    heights, edges = np.empty((2, count, 2)), np.empty((4, count, 2))
    for half in (0, 1):
        short = np.array(edge_line(x[half], y[half], x[half + 1], y[half + 1]))
        heights[..., half] = y[half : half + 2]
        edges[:2, :, half] = np.where(long_is_left, long, short)
        edges[2:, :, half] = np.where(long_is_left, short, long)
    return heights.reshape(2, -1), edges.reshape(4, -1)


def _band_limits(tops: Ints, bottoms: Ints, rows: int, columns: int) -> Iterator[tuple[int, int]]:
    changes = np.bincount(tops, minlength=rows + 1) - np.bincount(bottoms, minlength=rows + 1)
    cost = np.maximum(np.cumsum(changes[:-1]) / BAND_SPANS, columns / BAND_SAMPLES)
    return pairwise([*firsts(np.cumsum(cost).astype(np.intp)).tolist(), rows])


def _without_holes(
    cutouts: Cutouts, samples: int, triangle: Ints, row: Ints, left: Ints, right: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    """Replace each span of a cut-out triangle with its solid stretches."""
    cutout = cutouts.row[triangle]
    cut, uncut = np.flatnonzero(cutout >= 0), np.flatnonzero(cutout < 0)
    owner, sample = expand(left[cut], right[cut] - left[cut])
    span = cut[owner]
    with np.errstate(divide="ignore", invalid="ignore"):
        solid = is_solid(cutouts, cutout[span], (sample + 0.5) / samples, row[span] + 0.5)
    starts = solid & (~np.roll(solid, 1) | (sample == left[span]))
    ends = solid & (~np.roll(solid, -1) | (sample + 1 == right[span]))
    span = np.append(uncut, span[starts])
    order = np.argsort(span, kind="stable")
    left, right = np.append(left[uncut], sample[starts]), np.append(right[uncut], sample[ends] + 1)
    return triangle[span[order]], row[span[order]], left[order], right[order]


def _resolve(spans: Spans, first: int, last: int, columns: int) -> tuple[Ints, Ints]:
    """Return the visible runs among the samples [first, last): where each starts, and its span or -1."""
    start, end = spans.start - first, spans.end - first
    is_cut = work_array("cuts", (last - first + 1,), bool)
    is_cut.fill(False)
    is_cut[start] = is_cut[end] = is_cut[::columns] = True
    cuts = np.flatnonzero(is_cut)
    rank = work_array("ranks", is_cut.shape, np.int32)
    rank[cuts] = np.arange(len(cuts))
    first_interval = rank[start]
    span, interval = expand(first_interval, rank[end] - first_interval)
    left, right = cuts[:-1] + float(first), cuts[1:] + (first - 1.0)

    starts, winners = [], []
    while True:
        # No index is out of range, and "wrap" spares `take` a copy.
        slope, offset, at_left, at_right = work_array("contest", (4, len(span)), np.float64)
        for values, index, out in ((spans.slope, span, slope), (spans.offset, span, offset), (left, interval, at_left)):
            values.take(index, out=out, mode="wrap")
        at_left *= slope
        at_left += offset
        entry, best = nearest(len(left), interval, at_left)
        winner = np.append(span, -1)[entry]
        starts.append(left)
        winners.append(winner)
        if not len(span):
            break
        # Where surfaces cut through each other, a span overtakes the winner within the interval.
        to_beat = just_nearer(spans.nearness(winner, right))
        right.take(interval, out=at_right, mode="wrap")
        at_right *= slope
        at_right += offset
        ahead = np.flatnonzero(at_right > to_beat[interval])
        if not len(ahead):
            break
        span, interval = span[ahead], interval[ahead]
        remaining = samples_won(
            (right - left)[interval], best[interval] - at_left[ahead], at_right[ahead] - to_beat[interval]
        )
        contested, interval = np.unique(interval, return_inverse=True)
        right = right[contested]
        left = right + 1 - nearest(len(contested), interval, remaining)[1]

    run_start, run_span = np.concatenate(starts).astype(np.intp), np.concatenate(winners)
    if len(starts) > 1:
        order = np.argsort(run_start, kind="stable")
        order = order[np.diff(run_start[order], append=last) > 0]
        run_start, run_span = run_start[order], run_span[order]
    # Empty runs of different rows must not merge.
    empty = np.flatnonzero(run_span < 0)
    identity = run_span.copy()
    identity[empty] = -1 - run_start[empty] // columns
    merged = firsts(identity)
    return run_start[merged], run_span[merged]
