"""How well a reply's boxes or segments match the true ones, from 0 to 1."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.arrays import Floats
from ..schema import ShapeError
from .parsing import as_number, decoded

MAX_SURPLUS_MARKS = 10_000
MAX_KEYS = 1000
HALF_SCORE_SHARE = 0.035
HALF_SCORE_PIXELS = (20, 80)

# Coordinates are clipped to this: far beyond any image, yet small enough that no area or distance overflows.
FARTHEST = 1e18
_PAIRS_AT_ONCE = 1 << 18

Size = tuple[float, float]


def score_box_set(given: Any, truth: Any, size: Size) -> float:
    return _set_score(_boxes(given), _true(_boxes(truth)), minus_iou, np.negative)


def score_box_set_map(given: Any, truth: Any, size: Size) -> float:
    sets, true_sets = _box_sets(given), _true(_box_sets(truth))
    if sets is None:
        return 0.0
    shared = [_set_score(sets[key], true_sets[key], minus_iou, np.negative) for key in true_sets if key in sets]
    return sum(shared) / len(sets | true_sets) if sets or true_sets else 1.0


def score_segment_set(given: Any, truth: Any, size: Size) -> float:
    half_score_distance = np.clip(HALF_SCORE_SHARE * math.hypot(*size), *HALF_SCORE_PIXELS)

    def credit(distances: Floats) -> Floats:
        return np.asarray(np.exp2(-((distances / half_score_distance) ** 2)))

    return _set_score(_segments(given), _true(_segments(truth)), _segment_distance, credit)


SCORERS = {"bbox_set": score_box_set, "bbox_set_map": score_box_set_map, "segment_set": score_segment_set}


def all_boxes(annotation: Any, annotation_type: str) -> Floats | None:
    """Give the boxes of a set, or of all the sets of a map, as an (n, 4) array. Give None if they are malformed."""
    if annotation_type != "bbox_set_map":
        return _boxes(annotation)
    sets = _box_sets(annotation)
    return None if sets is None else np.concatenate([np.empty((0, 4)), *sets.values()])


def all_points(points: Any) -> Floats | None:
    """Give a list of points, or an object of such lists, as an (n, 2) array. Give None if they are malformed."""
    points = decoded(points)
    if isinstance(points, dict) and all(isinstance(group, list) for group in points.values()):
        points = [point for group in points.values() for point in group]
    elif _are_numbers(points, 2):
        points = [points]
    if not isinstance(points, list | tuple) or not all(_are_numbers(point, 2) for point in points):
        return None
    return np.array(points, float).reshape(-1, 2).clip(-FARTHEST, FARTHEST)


def segment_ends(annotation: Any) -> Floats | None:
    segments = _segments(annotation)
    return None if segments is None else segments.reshape(-1, 2)


def _set_score(
    given: Floats | None, truth: Floats, cost: Callable[[Floats, Floats], Floats], credit: Callable[[Floats], Floats]
) -> float:
    """Score two sets: match them one to one at the least total cost, and divide the credit by the larger size."""
    if given is None or len(given) > len(truth) + MAX_SURPLUS_MARKS:
        return 0.0
    if not len(given) or not len(truth):
        return float(len(given) == len(truth))
    with np.errstate(under="ignore"):
        rows, columns = cheapest_pairs(pairwise(cost, given, truth))
        return float(credit(cost(given[rows], truth[columns])).sum()) / max(len(given), len(truth))


def pairwise(cost: Callable[[Floats, Floats], Floats], given: Floats, truth: Floats) -> Any:
    """Make the table of costs, in single precision as in Trace, so that near ties fall the same way."""
    costs = np.empty((len(given), len(truth)), np.float32)
    step = max(1, _PAIRS_AT_ONCE // max(len(truth), 1))
    with np.errstate(under="ignore"):
        for start in range(0, len(given), step):
            costs[start : start + step] = cost(given[start : start + step, None], truth[None])
    return costs


def cheapest_pairs(costs: Any) -> Any:
    try:
        from scipy.optimize import linear_sum_assignment
    except ImportError as error:
        raise InputError(
            f"Scoring an annotation needs scipy, which does not load ({error}). Blender does not bundle it. "
            "In Scene Tally's source folder, run `pip install .`, which brings scipy, and score with that Python."
        ) from error
    return linear_sum_assignment(costs)


def minus_iou(one: Floats, other: Floats) -> Floats:
    def area(low: Floats, high: Floats) -> Floats:
        sides = np.maximum(high - low, 0)
        return sides[..., 0] * sides[..., 1]

    shared = area(np.maximum(one[..., :2], other[..., :2]), np.minimum(one[..., 2:], other[..., 2:]))
    return -shared / (area(one[..., :2], one[..., 2:]) + area(other[..., :2], other[..., 2:]) - shared)


def _segment_distance(one: Floats, other: Floats) -> Floats:
    """Measure between segments: the larger of the distances between their ends, in the direction that fits better."""
    along, against = (np.linalg.norm(one - ends, axis=-1).max(axis=-1) for ends in (other, other[..., ::-1, :]))
    return np.asarray(np.minimum(along, against))


def _boxes(value: Any) -> Floats | None:
    """Parse a list of boxes into an (n, 4) array. Return None if any box is malformed or has no area."""
    value = decoded(value)
    if isinstance(value, dict):
        value = value.get("bboxes")
    elif _are_numbers(value, 4):
        value = [value]
    if not isinstance(value, list | tuple) or not all(_are_numbers(box, 4) for box in value):
        return None
    corners = np.sort(np.array(value, float).reshape(-1, 2, 2), axis=1)
    if (corners[:, 0] == corners[:, 1]).any():
        return None
    return corners.reshape(-1, 4).clip(-FARTHEST, FARTHEST)


def _box_sets(value: Any) -> dict[str, Floats] | None:
    value = decoded(value)
    if not isinstance(value, dict) or len(value) > MAX_KEYS:
        return None
    sets: dict[str, Floats] = {}
    for key, boxes in value.items():
        name = key.strip() if isinstance(key, str) else str(as_number(key))
        if not name or name in sets or (parsed := _boxes(boxes)) is None:
            return None
        sets[name] = parsed
    return sets


def _segments(value: Any) -> Floats | None:
    def is_segment(ends: Any) -> bool:
        return isinstance(ends, list | tuple) and len(ends) == 2 and all(_are_numbers(end, 2) for end in ends)

    value = decoded(value)
    if not isinstance(value, list | tuple) or not all(map(is_segment, value)):
        return None
    return np.array(value, float).reshape(-1, 2, 2).clip(-FARTHEST, FARTHEST)


def _are_numbers(value: Any, count: int) -> bool:
    return isinstance(value, list | tuple) and len(value) == count and None not in map(as_number, value)


def _true(marks: Any) -> Any:
    if marks is None:
        raise ShapeError().inside("annotation_gt.value")
    return marks
