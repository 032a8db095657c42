"""The z-buffer. It works on stretches of a row, never on single pixels, so large faces cost little.

Each triangle becomes one span a row. Rows are cut wherever a span starts or ends, and the spans
that cover a piece compete for it. The winners, in order, are the image as runs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Floats, Ints, expand, firsts
from .triangles import ScreenTriangles

# Rows are handled in bands of about this many spans and samples, which keeps the work in the CPU's cache.
BAND_SPANS = 24_000
BAND_SAMPLES = 400_000
# Surfaces whose nearness differs by less than this share count as one.
TIE = 1e-9


@dataclass(frozen=True)
class Grid:
    """Where the screen is sampled: `per_pixel` times across each pixel, on its centre line.

    Samples are numbered along each row, then down.
    """

    columns: int
    rows: int
    per_pixel: int = 1

    @property
    def size(self) -> int:
        return self.columns * self.rows


@dataclass(frozen=True)
class Spans:
    """Each covers the samples [start, end) of one row, with nearness `offset` + `slope` · sample."""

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
class Runs:
    """The nearest triangle from each `start` to the next, or -1. A run never crosses the end of a row."""

    grid: Grid
    start: Ints
    triangle: Ints

    @property
    def lengths(self) -> Ints:
        return np.diff(self.start, append=self.grid.size)


@dataclass(frozen=True)
class Band:
    """Some whole rows: the samples [first, last), every span on them, and the winners as runs."""

    first: int
    last: int
    spans: Spans
    start: Ints
    triangle: Ints


class Rasterizer:
    def __init__(self, screen: ScreenTriangles) -> None:
        self.screen = screen
        self.depth_plane = screen.plane(screen.nearness)
        self._heights, self._edges = _trapezoids(screen)

    def runs(self, grid: Grid) -> Runs:
        starts, triangles = zip(*((band.start, band.triangle) for band in self.bands(grid)), strict=True)
        return Runs(grid, np.concatenate(starts), np.concatenate(triangles))

    def bands(self, grid: Grid) -> Iterator[Band]:
        tops, bottoms = np.ceil(self._heights - 0.5).clip(0, grid.rows).astype(np.intp)
        edges = self._edges * grid.per_pixel
        edges[1::2] -= 0.5
        for top, bottom in _band_limits(tops, bottoms, grid):
            present = np.flatnonzero((tops < bottom) & (bottoms > top))
            first_row = np.maximum(tops[present], top)
            owner, row = expand(first_row, np.minimum(bottoms[present], bottom) - first_row)
            spans = self._spans(grid, edges, present[owner], row)
            first, last = top * grid.columns, bottom * grid.columns
            start, winner = _resolve(spans, first, last, grid.columns)
            yield Band(first, last, spans, start, np.append(spans.triangle, -1)[winner])

    def _spans(self, grid: Grid, edges: Floats, trapezoid: Ints, row: Ints) -> Spans:
        y = row + 0.5
        left, right = (np.ceil(edges[side][trapezoid] * y + edges[side + 1][trapezoid]) for side in (0, 2))
        np.maximum(left, 0, out=left)
        np.minimum(right, grid.columns, out=right)
        kept = np.flatnonzero(left < right)
        triangle, row_start = trapezoid[kept] >> 1, row[kept] * grid.columns
        along_x, along_y, constant = (part[triangle] for part in self.depth_plane)
        slope = along_x / grid.per_pixel
        offset = along_y * y[kept] + constant + slope * (0.5 - row_start)
        start, end = (side[kept].astype(np.intp) + row_start for side in (left, right))
        return Spans(start, end, triangle, offset, slope)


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


def _trapezoids(screen: ScreenTriangles) -> tuple[Floats, Floats]:
    """Cut each triangle at its middle corner: (top, bottom), and x = slope · y + offset on the left and right."""
    count = screen.y.shape[1]
    y0, y1, y2 = screen.y
    highest = np.where(y0 <= np.minimum(y1, y2), 0, np.where(y1 <= y2, 1, 2))
    lowest = np.where(y2 >= np.maximum(y0, y1), 2, np.where(y1 >= y0, 1, 0))
    corners = np.array([highest, 3 - highest - lowest, lowest]) * count + np.arange(count)
    x, y = screen.x.ravel()[corners], screen.y.ravel()[corners]

    def edge(upper: int, lower: int) -> Floats:
        # Both triangles on an edge get the very same numbers, so no sample falls between them.
        slope = (x[lower] - x[upper]) / np.maximum(y[lower] - y[upper], 1e-9)
        return np.array([slope, x[upper] - slope * y[upper]])

    long = edge(0, 2)
    long_is_left = long[0] * y[1] + long[1] < x[1]
    heights, edges = np.empty((2, count, 2)), np.empty((4, count, 2))
    for half in (0, 1):
        short = edge(half, half + 1)
        heights[..., half] = y[half : half + 2]
        edges[:2, :, half] = np.where(long_is_left, long, short)
        edges[2:, :, half] = np.where(long_is_left, short, long)
    return heights.reshape(2, -1), edges.reshape(4, -1)


def _band_limits(tops: Ints, bottoms: Ints, grid: Grid) -> Iterator[tuple[int, int]]:
    changes = np.bincount(tops, minlength=grid.rows + 1) - np.bincount(bottoms, minlength=grid.rows + 1)
    cost = np.maximum(np.cumsum(changes[:-1]) / BAND_SPANS, grid.columns / BAND_SAMPLES)
    limits = [*firsts(np.cumsum(cost).astype(int)).tolist(), grid.rows]
    return pairwise(limits)


def _resolve(spans: Spans, first: int, last: int, columns: int) -> tuple[Ints, Ints]:
    """The visible runs among the samples [first, last): where each starts, and its span or -1."""
    start, end = spans.start - first, spans.end - first
    is_cut = np.zeros(last - first + 1, bool)
    is_cut[start] = is_cut[end] = is_cut[::columns] = True
    cuts = np.flatnonzero(is_cut)
    rank = np.empty(len(is_cut), np.int32)
    rank[cuts] = np.arange(len(cuts))
    first_piece = rank[start]
    span, piece = expand(first_piece, rank[end] - first_piece)
    left, right = cuts[:-1] + float(first), cuts[1:] + (first - 1.0)

    starts, winners = [], []
    while True:
        at_left = spans.nearness(span, left[piece])
        entry, best = nearest(len(left), piece, at_left)
        winner = np.append(span, -1)[entry]
        starts.append(left)
        winners.append(winner)
        if not len(span):
            break
        # Where surfaces cut through each other, a span overtakes the winner within the piece.
        to_beat = spans.nearness(winner, right) * (1 + TIE)
        at_right = spans.nearness(span, right[piece])
        ahead = np.flatnonzero(at_right > to_beat[piece])
        if not len(ahead):
            break
        span, piece = span[ahead], piece[ahead]
        behind, lead = best[piece] - at_left[ahead], at_right[ahead] - to_beat[piece]
        length = (right - left)[piece]
        remaining = np.maximum(np.ceil(length * lead / (lead + behind)), 1)
        contested, piece = np.unique(piece, return_inverse=True)
        right = right[contested]
        left = right + 1 - nearest(len(contested), piece, remaining)[1]

    run_start, run_span = np.concatenate(starts).astype(np.intp), np.concatenate(winners)
    if len(starts) > 1:
        order = np.argsort(run_start, kind="stable")
        run_start, run_span = run_start[order], run_span[order]
    # Empty runs of different rows must not merge.
    empty = np.flatnonzero(run_span < 0)
    identity = run_span.copy()
    identity[empty] = -1 - run_start[empty] // columns
    merged = firsts(identity)
    return run_start[merged], run_span[merged]
