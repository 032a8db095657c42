"""Find which of many axis-aligned boxes meet, however much their sizes differ."""

from collections.abc import Iterator

import numpy as np

from .arrays import Bools, Floats, Ints, pick

PAIR_BATCH = 32768
# Up to this many boxes, comparing every pair is quicker than building the tree.
FEW_BOXES = 64
_CURVE_BITS = 21
_SPREAD_STEPS = (
    (32, 0x1F00000000FFFF),
    (16, 0x1F0000FF0000FF),
    (8, 0x100F00F00F00F00F),
    (4, 0x10C30C30C30C30C3),
    (2, 0x1249249249249249),
)


def meeting_boxes(low: Floats, high: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yield the pairs of (xyz, N) boxes that overlap or touch, batch by batch.

    The boxes are the leaves of a binary tree, which is searched depth first: memory stays small, and the caller can
    stop at any time.
    """
    if low.shape[1] < 2:
        return
    if low.shape[1] <= FEW_BOXES:
        meet = (high[:, :, None] >= low[:, None]).all(axis=0)
        first, second = np.nonzero(np.triu(meet & meet.T, 1))
        yield first, second
        return
    order = _along_z_curve(low, high)
    # Rounding keeps order, so with >= below, float32 loses no pair.
    bounds = pick(np.concatenate([low, high]).astype(np.float32), order)
    levels = []  # (parent, bound, child), from the leaves up
    overlapping_siblings = []
    while bounds.shape[1] > 1:
        if bounds.shape[1] % 2:
            bounds = np.concatenate([bounds, np.repeat(np.array([np.inf, -np.inf], np.float32), 3)[:, None]], axis=1)
        left, right = bounds[:, 0::2], bounds[:, 1::2]
        levels.append(bounds.reshape(6, -1, 2).transpose(1, 0, 2).copy())
        overlapping_siblings.append(np.flatnonzero(_meet(left, right)))
        bounds = np.concatenate([np.minimum(left[:3], right[:3]), np.maximum(left[3:], right[3:])])

    # Any two leaves descend from exactly one pair of siblings, so all searches start from siblings.
    for start, parents in enumerate(overlapping_siblings):
        waiting = [(start, 2 * parents, 2 * parents + 1)]
        while waiting:
            level, first, second = waiting.pop()
            if len(first) > PAIR_BATCH:
                half = len(first) // 2
                waiting += [(level, first[half:], second[half:]), (level, first[:half], second[:half])]
            elif level == 0:
                yield order[first], order[second]
            elif len(first):
                one, other = (
                    levels[level - 1].take(nodes, axis=0).transpose(1, 2, 0).copy() for nodes in (first, second)
                )
                meet = _meet(one[:, :, None], other[:, None])
                found = [(a, b, np.flatnonzero(meet[a, b])) for a in (0, 1) for b in (0, 1)]
                first = np.concatenate([2 * first[pairs] + a for a, _, pairs in found])
                second = np.concatenate([2 * second[pairs] + b for _, b, pairs in found])
                waiting.append((level - 1, first, second))


def _meet(first: Floats, second: Floats) -> Bools:
    return np.asarray(((first[3:] >= second[:3]) & (second[3:] >= first[:3])).all(axis=0))


def _along_z_curve(low: Floats, high: Floats) -> Ints:
    """Order the boxes so that neighbours in the order are mostly neighbours in space."""
    sample = slice(None, None, low.shape[1] // 1000 + 1)
    typical_size = np.maximum(np.median((high - low)[:, sample], axis=1, keepdims=True), 1e-4)
    places = (low + high) / typical_size
    places -= places.min(axis=1, keepdims=True)
    cells = (places * ((2**_CURVE_BITS - 1) / max(places.max(), 1.0))).astype(np.int64)
    for shift, mask in _SPREAD_STEPS:
        cells = (cells | cells << shift) & mask
    return np.argsort(cells[0] | cells[1] << 1 | cells[2] << 2)
