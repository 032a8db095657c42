"""Find the visible runs, and the hidden pixels of objects, with numba.

It does the arithmetic of `zbuffer` and `scan` a row at a time, so even surfaces that nearly tie come out the same.
"""

from typing import Any, NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Bools, Floats, Ints
from ..formulas import clamp, larger, whole
from ..workspace import work_array
from .cutouts import Cutouts, is_solid
from .screen import (
    NOTHING,
    PLANE,
    SAMPLES,
    Hidden,
    Lens,
    Runs,
    Screen,
    X,
    Y,
    edge_line,
    first_pixel,
    just_nearer,
    sample_at,
    samples_won,
    span_line,
)

NO_ROOM = -1
# Multiplied by this, each power of two has other top bits, by which its exponent is looked up.
DE_BRUIJN = 0x077CB531
BIT_NUMBER = np.argsort([DE_BRUIJN << bit >> 27 & 31 for bit in range(32)]).astype(np.uint8)


class Spans(NamedTuple):
    """The spans of one row, in the order of their triangles. Samples are counted from the row's start."""

    start: Ints
    end: Ints
    triangle: Ints
    item: Ints
    offset: Floats
    slope: Floats
    # The spans that still compete, and for which of the intervals.
    rival: Ints
    low: Ints
    high: Ints


class Intervals(NamedTuple):
    """The stretches of one row between the ends of spans."""

    # For each sample: a bit for whether an interval starts there, that interval's number, and its winning span.
    is_cut: Ints
    rank: Ints
    span_at: Ints
    # For each interval: its first and last sample in the row and in the image, and the state of the contest.
    cut: Ints
    left: Floats
    right: Floats
    to_beat: Floats
    best_left: Floats
    best_right: Floats
    winner: Ints


class Pixels(NamedTuple):
    """What is known of each pixel of one row. A stamp is the number of a span, counted over all rows."""

    item: Ints
    hidden_stamp: Ints
    support_stamp: Ints
    support_nearness: Floats


def scan(screen: Screen, cutouts: Cutouts, lens: Lens, labelled: Bools, support_of: Ints) -> tuple[Runs, Hidden]:
    """Rasterize the screen. `labelled` and `support_of` have an entry for each item."""
    count, size = len(screen.item), lens.width * SAMPLES + 2
    top, bottom = screen.rows.T
    by_top = np.argsort(top.astype(np.uint16 if lens.height < 1 << 16 else np.int64), kind="stable")
    by_top, active = by_top.astype(np.uint32), np.empty((2, count), np.uint32)
    # Arrays cannot grow inside a kernel, so it starts again in the rare case that this guess is short.
    room = min(int((bottom - top).sum(dtype=np.int64)) * 3 // 2, size * lens.height) + size + lens.height
    room += size * lens.height // 4 * bool(len(cutouts.level))
    span_room = count + size * bool(len(cutouts.level))
    while True:
        ints, floats = np.empty((7, span_room), np.uint32), np.empty((2, span_room))
        spans = Spans._make((*ints[:4], *floats, *ints[4:]))
        by_sample = np.empty(size, np.uint32), np.empty(size, np.int64), np.empty(size, np.uint32)
        contest = *np.empty((5, size)), np.empty(size, np.int64)
        intervals = Intervals._make((np.zeros(size // 32 + 1, np.int64), *by_sample, *contest))
        pixels = Pixels._make((np.empty(size, np.int32), *np.full((2, size), -1, np.int64), np.empty(size)))
        span_range = np.full((len(labelled), 2), -1, np.int64)
        runs = Runs(work_array("starts", (room + 1,), np.int64), work_array("triangles", (room,), np.int32))
        hidden = Hidden(*work_array("hidden", (4, room), np.int32))
        scratch = spans, intervals, pixels, span_range
        found, lost = _scan(screen, cutouts, lens, labelled, support_of, by_top, active, *scratch, runs, hidden)
        if found != NO_ROOM:
            runs = Runs(runs.start[: found + 1].copy(), runs.triangle[:found].copy())
            return runs, Hidden(*(part[:lost].copy() for part in hidden))
        room, span_room = 2 * room, 2 * span_room


@kernel
def _scan(
    screen: Screen,
    cutouts: Cutouts,
    lens: Lens,
    labelled: Bools,
    support_of: Ints,
    by_top: Ints,
    active: Ints,
    spans: Spans,
    intervals: Intervals,
    pixels: Pixels,
    span_range: Ints,
    runs: Runs,
    hidden: Hidden,
) -> tuple[int, int]:
    """Return how many visible and hidden runs there are."""
    columns, rows = lens.width * SAMPLES, screen.rows
    found = lost = entered = active_count = stamp = 0
    for row in range(lens.height):
        # Merge the triangles that start on this row with those that go on from the last.
        before, now = active[row & 1], active[1 - (row & 1)]
        count = 0
        for index in range(active_count + 1):
            going_on = before[index] if index < active_count else len(rows)
            while entered < len(rows) and rows[by_top[entered], 0] == row and by_top[entered] < going_on:
                now[count] = by_top[entered]
                count, entered = count + 1, entered + 1
            if index < active_count and rows[before[index], 1] > row:
                now[count] = going_on
                count += 1
        active_count = count

        count = _make_spans(screen, cutouts, now, active_count, row, columns, spans)
        if count == NO_ROOM:
            return NO_ROOM, 0
        cuts = _resolve(spans, count, intervals, row * columns, columns)
        if found + cuts > len(runs.triangle):
            return NO_ROOM, 0
        last, filled, filling = -2, 0, NOTHING
        for index in range(cuts):
            sample = intervals.cut[index]
            span = intervals.span_at[sample]
            triangle = np.int64(spans.triangle[np.uint64(span)]) if span >= 0 else NOTHING
            runs.start[found], runs.triangle[found] = row * columns + sample, triangle
            found += span != last
            last, item = span, 0 + spans.item[np.uint64(span)] if span >= 0 else NOTHING
            if item != filling:
                _fill(pixels.item, filled, first_pixel(sample), filling)
                filled, filling = first_pixel(sample), item
        _fill(pixels.item, filled, lens.width, filling)
        where = row, lens.width, stamp
        lost = _hide(spans, count, labelled, support_of, span_range, pixels, where, hidden, lost)
        if lost == NO_ROOM:
            return NO_ROOM, 0
        stamp += count
    runs.start[found] = lens.height * columns
    return found, lost


@formula
def _fill(values: Ints, start: int, end: int, value: int) -> None:
    for index in range(np.uint32(start), np.uint32(end)):
        values[index] = value


@formula
def _make_spans(screen: Screen, cutouts: Cutouts, active: Ints, size: int, row: int, columns: int, spans: Spans) -> int:
    """Fill in the spans of the active triangles, and return how many there are."""
    table, y, count, index = screen.table, row + 0.5, 0, np.uint64
    # This loop has no branch, so the CPU can wait for the memory of several triangles at once.
    for each in range(size):
        triangle, place = active[each], index(count)
        x0, x1, x2 = table[triangle, X], table[triangle, X + 1], table[triangle, X + 2]
        y0, y1, y2 = table[triangle, Y], table[triangle, Y + 1], table[triangle, Y + 2]
        long_slope, long_offset = edge_line(x0, y0, x2, y2)
        upper, lower = index(y >= y1), index(1 + (y >= y1))
        slope, offset = edge_line(
            table[triangle, index(X) + upper],
            table[triangle, index(Y) + upper],
            table[triangle, index(X) + lower],
            table[triangle, index(Y) + lower],
        )
        long = whole(clamp(sample_at(long_slope, long_offset, y, SAMPLES), 0.0, columns + 0.0))
        short = whole(clamp(sample_at(slope, offset, y, SAMPLES), 0.0, columns + 0.0))
        swap = (long ^ short) * (long_slope * y1 + long_offset < x1)
        spans.start[place], spans.end[place], spans.triangle[place] = short ^ swap, long ^ swap, triangle
        count += short ^ swap < long ^ swap
    if len(cutouts.row):
        count = _cut_holes(cutouts, y, spans, count)
    for span in range(count):
        triangle = spans.triangle[span]
        plane = table[triangle, PLANE], table[triangle, PLANE + 1], table[triangle, PLANE + 2]
        spans.offset[span], spans.slope[span] = span_line(plane, row, row * columns, SAMPLES)
        spans.item[span] = screen.item[triangle]
    return count


@formula
def _cut_holes(cutouts: Cutouts, y: float, spans: Spans, size: int) -> int:
    """Replace each span of a cut-out triangle with its solid stretches, and return how many spans there are then."""
    for span in range(size):
        spans.low[span], spans.high[span], spans.rival[span] = spans.start[span], spans.end[span], spans.triangle[span]
    count = 0
    for span in range(size):
        start, last, cutout = 0 + spans.low[span], 0 + spans.high[span], cutouts.row[spans.rival[span]]
        while start < last:
            end = last if cutout == NOTHING else start
            while end < last and is_solid(cutouts, cutout, (end + 0.5) / SAMPLES, y):
                end += 1
            if end > start:
                if count == len(spans.start):
                    return NO_ROOM
                spans.start[count], spans.end[count], spans.triangle[count] = start, end, spans.rival[span]
                count += 1
            start = end + 1
    return count


@formula
def _resolve(spans: Spans, count: int, intervals: Intervals, row_start: int, columns: int) -> int:
    """Find the winner of each interval of a row, and return how many intervals there are."""
    is_cut, rank, span_at, cut, left, right, to_beat, best_left, best_right, winner = intervals
    is_cut[0] = 1
    is_cut[columns >> 5] |= 1 << (columns & 31)
    for span in range(count):
        is_cut[spans.start[span] >> 5] |= 1 << (spans.start[span] & 31)
        is_cut[spans.end[span] >> 5] |= 1 << (spans.end[span] & 31)
    cuts = 0
    for word in range(len(is_cut)):
        bits, is_cut[word] = is_cut[word], 0
        while bits:
            sample = 32 * word + BIT_NUMBER[(bits & -bits) * DE_BRUIJN >> 27 & 31]
            cut[cuts], rank[sample] = sample, cuts
            cuts, bits = cuts + 1, bits & bits - 1
    size = cuts = cuts - 1
    for index in range(size):
        left[index], right[index] = row_start + cut[index], row_start + cut[index + 1] - 1
    for span in range(count):
        spans.rival[span], spans.low[span], spans.high[span] = span, rank[spans.start[span]], rank[spans.end[span]]

    first_round = True
    while size:
        for index in range(size):
            best_left[index], best_right[index], winner[index] = -np.inf, -np.inf, NOTHING
        for rival in range(count):
            span = spans.rival[rival]
            offset, slope = spans.offset[span], spans.slope[span]
            for index in range(spans.low[rival], spans.high[rival]):
                at_left, at_right = slope * left[index] + offset, slope * right[index] + offset
                if first_round or at_right > to_beat[index]:
                    winner[index] ^= (winner[index] ^ span) & -np.int64(at_left >= best_left[index])
                    best_left[index] = larger(at_left, best_left[index])
                best_right[index] = larger(at_right, best_right[index])

        # Where surfaces cut through each other, a span overtakes the winner within the interval.
        contested = 0
        for index in range(size):
            span, start, rank[index] = winner[index], int(left[index]) - row_start, contested
            span_at[start] = span
            if not first_round:
                cuts = _insert(cut, cuts, start)
            if span == NOTHING:
                continue
            bar = just_nearer(spans.slope[span] * right[index] + spans.offset[span])
            if best_right[index] > bar:
                left[contested], right[contested], to_beat[contested] = left[index], right[index], bar
                best_left[contested], winner[contested] = best_left[index], 0
                contested += 1
        rank[size], size, first_round, rivals = contested, contested, False, 0
        for rival in range(count if contested else 0):
            span, low, high = spans.rival[rival], rank[spans.low[rival]], rank[spans.high[rival]]
            spans.rival[rivals], spans.low[rivals], spans.high[rivals] = span, low, high
            rivals += low < high
            for index in range(low, high):
                lead = spans.slope[span] * right[index] + spans.offset[span] - to_beat[index]
                if lead > 0:
                    behind = best_left[index] - (spans.slope[span] * left[index] + spans.offset[span])
                    won = int(samples_won(right[index] - left[index], behind, lead))
                    winner[index] = larger(winner[index], won)
        count = rivals
        for index in range(size):
            left[index] = right[index] + 1 - winner[index]
    return cuts


@formula
def _insert(cut: Ints, cuts: int, sample: int) -> int:
    """Add a sample to the sorted cuts unless it is there, and return how many intervals there are then."""
    place = cuts
    while cut[place] > sample:
        place -= 1
    if cut[place] == sample:
        return cuts
    for index in range(cuts, place, -1):
        cut[index + 1] = cut[index]
    cut[place + 1] = sample
    return cuts + 1


@formula
def _hide(
    spans: Spans,
    count: int,
    labelled: Bools,
    support_of: Ints,
    span_range: Ints,
    pixels: Pixels,
    where: tuple[int, int, int],
    hidden: Hidden,
    lost: int,
) -> int:
    """Add the pixels of a row that objects would show with only their own support present, but do not."""
    row, width, stamp = where
    for span in range(count):
        item = spans.item[span]
        if span_range[item, 0] < stamp:
            span_range[item, 0] = stamp + span
        span_range[item, 1] = stamp + span + 1
    drawn: Any = NOTHING
    for span in range(count):
        item = spans.item[span]
        if not labelled[item]:
            continue
        support, own = support_of[item], span_range[item, 0]
        under = span_range[support, 0] if support != item and span_range[support, 0] >= stamp else NOTHING
        for pixel in range(np.uint32(first_pixel(spans.start[span])), np.uint32(first_pixel(spans.end[span]))):
            hider = pixels.item[pixel]
            if (hider == item) | (hider == support) or pixels.hidden_stamp[pixel] == own:
                continue
            if under != NOTHING:
                if drawn != under:
                    drawn = under
                    _draw_support(spans, under - stamp, span_range[support, 1] - stamp, row * width, pixels, under)
                beneath = pixels.support_nearness[pixel] if pixels.support_stamp[pixel] == under else 0.0
                if _at_centre(spans, span, row * width + pixel) <= beneath:
                    continue
            pixels.hidden_stamp[pixel], start, last = own, row * width + pixel, lost - 1
            follows = lost > 0 and pixel > 0 and hidden.start[last] + hidden.length[last] == start
            if follows and hidden.item[last] == item and hidden.hider[last] == hider:
                hidden.length[last] += 1
            elif lost == len(hidden.start):
                return NO_ROOM
            else:
                hidden.start[lost], hidden.length[lost], hidden.item[lost], hidden.hider[lost] = start, 1, item, hider
                lost += 1
    return lost


@formula
def _draw_support(spans: Spans, first: int, last: int, row_start: int, pixels: Pixels, stamp: int) -> None:
    for span in range(first, last):
        for pixel in range(first_pixel(spans.start[span]), first_pixel(spans.end[span])):
            before = pixels.support_nearness[pixel] if pixels.support_stamp[pixel] == stamp else 0.0
            pixels.support_nearness[pixel] = larger(_at_centre(spans, span, row_start + pixel), before)
            pixels.support_stamp[pixel] = stamp


@formula
def _at_centre(spans: Spans, span: int, pixel: int) -> Any:
    return spans.slope[span] * (pixel * SAMPLES + SAMPLES // 2) + spans.offset[span]
