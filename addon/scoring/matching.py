"""Match a reply's boxes or points with the targets, to find which it missed, counted twice or invented."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from .annotations import MAX_SURPLUS_MARKS, cheapest_pairs, minus_iou, pairwise
from .truth import Targets

# A box that shares less than this with a target does not mark it.
LEAST_IOU = 0.3
_TINY = 1e-6


@dataclass(frozen=True)
class Match:
    score: float = 0.0
    # Ids of targets.
    missed: list[int] = field(default_factory=list)
    doubled: list[int] = field(default_factory=list)
    # The reply's boxes or points in the image's pixels, and which of them mark no target.
    marks: Floats = field(default_factory=lambda: np.empty((0, 2)))
    is_invented: Bools = field(default_factory=lambda: np.empty(0, bool))


def match_boxes(boxes: Floats | None, targets: Targets, slack: Floats) -> Match:
    """Match by IoU. An edge within `slack` of the true one, along x or y, is exact: the dialect can get no nearer."""
    if boxes is None or not _needs_matching(boxes, targets):
        return _unmatched(boxes, targets)

    def cost(given: Floats, true: Floats) -> Floats:
        return minus_iou(np.where(np.abs(given - true) <= np.tile(slack, 2) + _TINY, true, given), true)

    costs = pairwise(cost, boxes, targets.boxes)
    credit = -float(costs[cheapest_pairs(costs)].sum(dtype=np.float64))
    fits = -costs * (costs <= -LEAST_IOU)
    return _matched(boxes, targets, fits, abs(credit))


def match_points(points: Floats | None, targets: Targets, slack: Floats, mask: Ints | None) -> Match:
    """Match points with the targets that they lie on, to within `slack`: by the mask, or else by the boxes."""
    if points is None or not _needs_matching(points, targets):
        return _unmatched(points, targets)
    low, high = points - slack - _TINY, points + slack + _TINY
    if mask is None:
        is_on = ((high[:, None] >= targets.boxes[:, :2]) & (low[:, None] <= targets.boxes[:, 2:])).all(axis=2)
    else:
        windows = np.floor(np.hstack([low, high + 1]).clip(0, max(mask.shape))).astype(np.int64).tolist()
        columns = {each: place for place, each in enumerate(targets.ids)}
        is_on = np.zeros((len(points), len(columns)), bool)
        for row, (x0, y0, x1, y1) in enumerate(windows):
            is_on[row, [columns[each] for each in set(mask[y0:y1, x0:x1].ravel().tolist()) if each in columns]] = True
    distances = pairwise(lambda one, other: np.linalg.norm(one - other, axis=-1), points, targets.points)
    # Nearness only breaks ties: all of it together is worth less than one more match.
    nearness = 1 / (1 + distances.astype(np.float64)) / (len(targets.ids) + 1)
    return _matched(points, targets, is_on * (1 + nearness), None)


def _needs_matching(marks: Floats, targets: Targets) -> bool:
    return bool(targets.ids) and 0 < len(marks) <= len(targets.ids) + MAX_SURPLUS_MARKS


def _unmatched(marks: Floats | None, targets: Targets) -> Match:
    if marks is None:
        return Match(0.0, sorted(targets.ids))
    return Match(float(not len(marks) and not targets.ids), sorted(targets.ids), [], marks, np.ones(len(marks), bool))


def _matched(marks: Floats, targets: Targets, fits: Any, credit: float | None) -> Match:
    """Pair marks with targets. `fits` is 0 where a mark is not on a target. With no `credit`, each pair earns 1."""
    rows, columns = cheapest_pairs(-fits)
    is_pair = fits[rows, columns] > 0
    is_on_any = fits.any(axis=1)
    is_spare = is_on_any.copy()
    is_spare[rows[is_pair]] = False
    ids = np.array(targets.ids, np.int64)
    missed = np.setdiff1d(ids, ids[columns[is_pair]]).tolist()
    doubled = np.unique(ids[fits[is_spare].argmax(axis=1)]).tolist()
    score = (int(is_pair.sum()) if credit is None else credit) / max(fits.shape)
    return Match(score, missed, doubled, marks, ~is_on_any)
