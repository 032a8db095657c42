"""Draw the mask, and measure what shows and what is hidden of each object and sign, on either back end."""

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Bools, Ints, fill_runs, firsts
from ..formulas import Value, larger, smaller
from ..workspace import work_array
from .screen import NOTHING, Hidden, Runs, first_pixel
from .view import View

# The columns of the table of measures. A box takes four, and a point two.
PIXELS, HIDDEN, HIDER, BOX, WHOLE_BOX, POINT, COLUMNS = 0, 1, 2, 3, 7, 11, 13
FAR = 1 << 30
UNSEEN = np.array([0, 0, NOTHING, FAR, FAR, 0, 0, FAR, FAR, 0, 0, 0, 0], np.int64)

# A point's clearance is probed in eight directions, at these distances in pixels: (distances, directions, x and y).
_DIRECTIONS = np.array([(0, 1), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7), (1, 0), (-1, 0)])
PROBES = np.rint(np.multiply.outer((1, 2, 3, 4, 6, 8, 11, 16, 23, 32), _DIRECTIONS)).astype(np.int64)


def measure(view: View) -> tuple[Ints, Ints]:
    """Return the mask of ids, and a row of measures for each item.

    Of the middles of an item's runs, its point is the middle one among those with the most room round them.
    Its hider is the item that hides the most of it, or the later of two that hide as much.
    """
    ids = np.array([item.id for item in view.scene.items] + [0], np.int32)
    table = np.tile(UNSEEN, (len(view.labelled), 1))
    if not view.compiled:
        return _measure_with_numpy(view, ids, table), table
    mask = np.zeros((view.lens.height, view.lens.width), np.uint16)
    middles = work_array("middles", (len(view.runs.triangle), 5), np.int32)
    scratch = middles, np.empty(len(view.hidden.item), np.int32), np.zeros((len(table), 5), np.int64)
    _measure(view.runs, view.whole_item, view.hidden, view.labelled, ids, *scratch, mask, table)
    return mask, table


def _measure_with_numpy(view: View, ids: Ints, table: Ints) -> Ints:
    width, height, hidden = view.lens.width, view.lens.height, view.hidden
    start, length, item = view.item_runs()
    mask = fill_runs(start, ids.astype(np.uint16)[item], width * height).reshape(height, width)
    run = np.flatnonzero(np.append(view.labelled, False)[item])
    run = run[np.argsort(item[run], kind="stable")]
    start, length, item = start[run], length[run], item[run]
    table[:, PIXELS] = np.bincount(item, length, len(table))
    table[:, HIDDEN] = np.bincount(hidden.item, hidden.length, len(table))
    if len(item):
        for box in (BOX, WHOLE_BOX):
            _grow_boxes(table[:, box : box + 4], item, start, length, width)
        table[item[firsts(item)], POINT:] = _inner_points(item, start + length // 2, mask)
    if len(hidden.item):
        order = np.argsort(hidden.item, kind="stable")
        start, length, item = hidden.start[order], hidden.length[order], hidden.item[order]
        _grow_boxes(table[:, WHOLE_BOX : WHOLE_BOX + 4], item, start, length, width)
        pairs, pair = np.unique(hidden.item.astype(np.int64) * len(table) + hidden.hider, return_inverse=True)
        item, hider = np.divmod(pairs[np.argsort(np.bincount(pair, hidden.length), kind="stable")], len(table))
        table[item, HIDER] = hider
    return mask


def _grow_boxes(boxes: Ints, item: Ints, start: Ints, length: Ints, width: int) -> None:
    """Widen each item's box to hold its runs, which are sorted by item."""
    groups = firsts(item)
    y, x = np.divmod(start, width)
    sides = (np.minimum, x), (np.minimum, y), (np.maximum, x + length), (np.maximum, y + 1)
    for side, (extreme, values) in enumerate(sides):
        boxes[item[groups], side] = extreme(boxes[item[groups], side], extreme.reduceat(values, groups))


def _inner_points(item: Ints, candidate: Ints, mask: Ints) -> Ints:
    height, width = mask.shape
    y, x = np.divmod(candidate, width)
    flat = mask.ravel()
    own = flat[candidate]
    room = np.zeros(len(candidate), np.intp)
    clear = np.arange(len(candidate))
    for ring in PROBES:
        probe_x, probe_y = x[clear] + ring[:, :1], y[clear] + ring[:, 1:]
        on_image = (probe_x >= 0) & (probe_x < width) & (probe_y >= 0) & (probe_y < height)
        on_item = on_image & (flat[(probe_y * width + probe_x) * on_image] == own[clear])
        room[clear] += on_item.sum(axis=0)
        clear = clear[on_item.all(axis=0)]
    groups = firsts(item)
    best = np.flatnonzero(room == np.repeat(np.maximum.reduceat(room, groups), np.diff(groups, append=len(item))))
    groups = firsts(item[best])
    chosen = best[groups + np.diff(groups, append=len(best)) // 2]
    return np.stack([x[chosen], y[chosen]], axis=1)


# The columns of the kernel's notes on each item. Its hidden runs are chained, and numbered from 1.
MOST_ROOM, TIED, PASSED, LAST_HIDDEN, HIDES = range(5)


@kernel
def _measure(
    runs: Runs,
    item_of: Ints,
    hidden: Hidden,
    labelled: Bools,
    ids: Ints,
    middles: Ints,
    earlier: Ints,
    notes: Ints,
    mask: Ints,
    table: Ints,
) -> None:
    height, width = mask.shape
    count = y = 0
    for run in range(len(runs.triangle)):
        if runs.triangle[run] == NOTHING or not labelled[item_of[runs.triangle[run]]]:
            continue
        item, start, end = item_of[runs.triangle[run]], first_pixel(runs.start[run]), first_pixel(runs.start[run + 1])
        if start == end:
            continue
        while start >= (y + 1) * width:
            y += 1
        start, end, last = start - y * width, end - y * width, count - 1
        for x in range(start, end):
            mask[y, x] = ids[item]
        if count and middles[last, 0] == item and middles[last, 1] == y and middles[last, 3] == start:
            middles[last, 3] = end
        else:
            middles[count, 0], middles[count, 1], middles[count, 2], middles[count, 3] = item, y, start, end
            count += 1

    for run in range(count):
        item, y, start, end = middles[run, 0], middles[run, 1], middles[run, 2], middles[run, 3]
        table[item, PIXELS] += end - start
        for box in range(BOX, WHOLE_BOX + 1, WHOLE_BOX - BOX):
            _grow(table, np.int64(item), box, np.int64(start), np.int64(end), y)
        x = middles[run, 2] = (start + end) // 2
        room = 0
        for ring in range(len(PROBES)):
            for direction in range(8):
                probe_x, probe_y = x + PROBES[ring, direction, 0], y + PROBES[ring, direction, 1]
                if 0 <= probe_x < width and 0 <= probe_y < height:
                    room += mask[probe_y, probe_x] == mask[y, x]
            if room < 8 * (ring + 1):
                break
        middles[run, 4] = room
        if room > notes[item, MOST_ROOM]:
            notes[item, MOST_ROOM], notes[item, TIED] = room, 0
        notes[item, TIED] += room == notes[item, MOST_ROOM]
    for run in range(count):
        item = middles[run, 0]
        if middles[run, 4] == notes[item, MOST_ROOM]:
            if notes[item, PASSED] == notes[item, TIED] // 2:
                table[item, POINT], table[item, POINT + 1] = middles[run, 2], middles[run, 1]
            notes[item, PASSED] += 1

    for run in range(len(hidden.item)):
        item, y = hidden.item[run], hidden.start[run] // width
        start = hidden.start[run] - y * width
        table[item, HIDDEN] += hidden.length[run]
        _grow(table, np.int64(item), np.int64(WHOLE_BOX), start, start + hidden.length[run], y)
        earlier[run], notes[item, LAST_HIDDEN] = notes[item, LAST_HIDDEN], run + 1
    for item in range(len(table)):
        most, run = 0, notes[item, LAST_HIDDEN] - 1
        while run >= 0:
            hider = hidden.hider[run]
            hides = notes[hider, HIDES] = notes[hider, HIDES] + hidden.length[run]
            if hides > most or (hides == most and hider > table[item, HIDER]):
                most, table[item, HIDER] = hides, hider
            run = earlier[run] - 1
        run = notes[item, LAST_HIDDEN] - 1
        while run >= 0:
            notes[hidden.hider[run], HIDES], run = 0, earlier[run] - 1


@formula
def _grow(table: Ints, item: Value, box: Value, start: Value, end: Value, y: Value) -> None:
    table[item, box], table[item, box + 1] = smaller(table[item, box], start), smaller(table[item, box + 1], y)
    table[item, box + 2], table[item, box + 3] = larger(table[item, box + 2], end), larger(table[item, box + 3], y + 1)
