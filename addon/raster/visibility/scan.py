"""Find the visible runs, and the hidden pixels of objects, with numpy."""

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, expand
from .cutouts import Cutouts
from .screen import NOTHING, SAMPLES, Hidden, Lens, Runs, Screen, first_pixel
from .zbuffer import Band, Spans, bands, nearest


def scan(screen: Screen, cutouts: Cutouts, lens: Lens, labelled: Bools, support_of: Ints) -> tuple[Runs, Hidden]:
    """Rasterize the screen. `labelled` and `support_of` have an entry for each item."""
    item_of = np.append(screen.item, NOTHING)
    parts = []
    for band in bands(screen, cutouts, lens, SAMPLES):
        parts.append((band.start, band.triangle, *_hidden(band, item_of, labelled, support_of, lens.width)))
    start, triangle, *hidden = (np.concatenate(part) for part in zip(*parts, strict=True))
    return Runs(np.append(start, lens.width * lens.height * SAMPLES), triangle), Hidden(*hidden)


def item_runs(start: Ints, item: Ints, width: int) -> tuple[Ints, Ints]:
    """Turn runs of samples into the longest runs of pixels of one item within a row. `start` has one more entry."""
    start = first_pixel(start)
    holds_a_centre = np.flatnonzero(start[1:] > start[:-1])
    start, item = start[holds_a_centre], item[holds_a_centre]
    is_first = np.append(True, item[1:] != item[:-1])
    is_first[np.searchsorted(start, np.arange(start[0], start[-1] + 1, width))] = True
    merged = np.flatnonzero(is_first)
    return start[merged], item[merged]


def _hidden(band: Band, item_of: Ints, labelled: Bools, support_of: Ints, width: int) -> Hidden:
    """Return the pixels that objects would show with only their own support present, but do not."""
    spans, span_item = band.spans, item_of[band.spans.triangle]
    run_start, run_item = item_runs(np.append(band.start, band.last), item_of[band.triangle], width)
    span = np.flatnonzero(labelled[span_item])
    start, end = first_pixel(spans.start[span]), first_pixel(spans.end[span])
    first_run = np.asarray(np.searchsorted(run_start, start, side="right") - 1)
    owner, run = expand(first_run, np.searchsorted(run_start, end) - first_run)
    item, winner = span_item[span[owner]], run_item[run]
    lost = np.flatnonzero((winner != item) & (winner != support_of[item]))
    if not len(lost):
        return Hidden(lost, lost, lost, lost)
    owner, run = owner[lost], run[lost]
    low = np.maximum(start[owner], run_start[run])
    high = np.minimum(end[owner], np.append(run_start[1:], end.max())[run])
    stretch, pixel = expand(low, high - low)
    span, hider = span[owner[stretch]], run_item[run[stretch]]
    item = span_item[span]

    support = support_of[item]
    in_front = spans.nearness(span, _centre(pixel)) > _nearness_of(spans, span_item, support, pixel)
    shown = np.flatnonzero(in_front | (support == item))
    shown = shown[np.unique(_key(item, pixel)[shown], return_index=True)[1]]
    pixel, item, hider = pixel[shown], item[shown], hider[shown]
    continues = (np.diff(pixel, prepend=-2) == 1) & (np.diff(_key(item, hider), prepend=-1) == 0) & (pixel % width > 0)
    first = np.flatnonzero(~continues)
    return Hidden(pixel[first], np.diff(first, append=len(pixel)), item[first], hider[first])


def _nearness_of(spans: Spans, span_item: Ints, item: Ints, pixel: Ints) -> Floats:
    """Return how near each `item` is at its `pixel`, or 0 where it does not cover that pixel."""
    asked, question = np.unique(_key(item, pixel), return_inverse=True)
    low, high = (np.searchsorted(asked, _key(span_item, first_pixel(side))) for side in (spans.start, spans.end))
    span, place = expand(low, high - low)
    return nearest(len(asked), place, spans.nearness(span, _centre(asked[place] & 0xFFFFFFFF)))[1][question]


def _key(major: Ints, minor: Ints) -> Ints:
    return (major.astype(np.int64) << 32) + minor


def _centre(pixel: Ints) -> Ints:
    return pixel * SAMPLES + SAMPLES // 2
