"""The plain data, in the image's pixels, that `overlay.py` draws of a sample."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...geometry.arrays import Floats
from ...scenes.nouns import plural, singular
from ...tasks.snapshot import Snapshot

# With more objects than this, boxes are thin, and each number sits on its object rather than at a corner of its box.
CROWD = 40


@dataclass(frozen=True)
class Group:
    """Objects that are counted together, in the order in which they are numbered."""

    name: str
    # (n, 4), as x0, y0, x1, y1.
    boxes: Floats
    # (n, 2, 2) where pairs are counted, and otherwise empty.
    segments: Floats
    # Where each number goes: in the image, and in the world for views other than the camera's.
    anchors: Floats
    places: Floats


@dataclass(frozen=True)
class Marks:
    size: tuple[int, int]
    groups: list[Group]
    # Boxes that cover all but the counted objects; none if all are counted.
    dimmed: Floats
    is_crowded: bool
    # The opacity of the boxes' lines.
    strength: float


@lru_cache(maxsize=4)
def marks_of(stored: str) -> Marks:
    """Make the marks of a snapshot, as a scene stores it."""
    snapshot = Snapshot.loads(stored)
    size, classes = (snapshot.camera["width"], snapshot.camera["height"]), snapshot.classes
    is_crowded = sum(len(each.objects) for each in classes) > CROWD
    groups = [
        group for each in classes for group in _groups(each, plural_of(each) if snapshot.others else "", is_crowded)
    ]
    boxes = np.concatenate([group.boxes for group in groups])
    all_counted = all(len(set(each.target_ids)) == len(each.objects) for each in classes)
    dimmed = np.empty((0, 4)) if all_counted else outside(boxes, size)
    return Marks(size, groups, dimmed, is_crowded, _strength(boxes) if len(boxes) > CROWD else 1)


def plural_of(snapshot: Snapshot) -> str:
    """Name a class of a user's own scene."""
    operands = snapshot.query.operands
    return str(operands.get("plural") or plural(operands["type"]))


def class_total(snapshot: Snapshot) -> str:
    noun = singular(snapshot.query.operands["type"]) if snapshot.answer == 1 else plural_of(snapshot)
    return f"{snapshot.answer:,} {noun}"


def _groups(snapshot: Snapshot, name: str, is_crowded: bool) -> list[Group]:
    annotation = snapshot.annotation["value"]
    by_id = {obj["id"]: obj for obj in snapshot.objects}
    boxes = np.array([by_id[each]["bbox"] for each in snapshot.target_ids], float).reshape(-1, 4)
    places = np.array([by_id[each]["location"] for each in snapshot.target_ids], float).reshape(-1, 3)
    points = np.array([by_id[each]["point"] for each in snapshot.target_ids], float).reshape(-1, 2) + 0.5
    anchors = points if is_crowded else boxes[:, :2]
    if snapshot.annotation["type"] == "segment_set":
        segments = np.array(annotation, float).reshape(-1, 2, 2)
        return [Group(name, boxes, segments, segments.mean(axis=1), places.reshape(-1, 2, 3).mean(axis=1))]
    groups, start = [], 0
    for key, members in (annotation if isinstance(annotation, dict) else {name: annotation}).items():
        own = slice(start, start := start + len(members))
        groups.append(Group(key, boxes[own], np.empty((0, 2, 2)), anchors[own], places[own]))
    return groups


def _strength(boxes: Floats) -> float:
    """Draw boxes the fainter the more they overlap, or a pile would vanish under their lines."""
    around = (boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)).prod()
    return float(np.clip(0.25 * around / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum(), 0.15, 0.8))


def outside(boxes: Floats, size: tuple[int, int]) -> Floats:
    """Give boxes that cover, once each, the pixels that none of `boxes` does."""
    xs, ys = (np.unique([0, side, *boxes[:, axis::2].ravel()]) for axis, side in enumerate(size))
    free = np.pad(np.ones((len(ys) - 1, len(xs) - 1), np.int8), ((0, 0), (1, 1)))
    for (x0, x1), (y0, y1) in zip(xs.searchsorted(boxes[:, ::2]), ys.searchsorted(boxes[:, 1::2]), strict=True):
        free[y0:y1, x0 + 1 : x1 + 1] = 0
    steps = np.diff(free, axis=1)
    (row, start), (_, end) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    return np.stack([xs[start], ys[row], xs[end], ys[row + 1]], axis=1).astype(float)
