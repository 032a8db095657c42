"""The difficulty that a scene has reached."""

import math
from statistics import median
from typing import TypedDict

from ..labelled import Labelled
from ..options import OCCLUSION, Options
from ..program import TraceObject

OCCLUSION_TOLERANCE = 0.05


class Difficulty(TypedDict):
    """A trace's `difficulty`. The last three are of the counted objects, or of all if none counts."""

    level: int | None
    objects: int
    distractors: int
    occlusion: float
    least_visible: float
    median_size_px: float


def counted_objects(labelled: Labelled) -> list[TraceObject]:
    """List the objects that count, or all if none does."""
    objects, ids = labelled.facts["objects"], set(labelled.result.target_ids)
    return [obj for obj in objects if obj["id"] in ids] or objects


def occlusion_of(labelled: Labelled) -> float:
    counted = counted_objects(labelled)
    return round(math.fsum(1 - obj["visible_fraction"] for obj in counted) / max(len(counted), 1), 4)


def difficulty_of(labelled: Labelled, level: int | None) -> Difficulty:
    counted, question = counted_objects(labelled), labelled.query.question
    sizes = [max(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (obj["bbox"] for obj in counted)]
    targets = set(labelled.result.target_ids)
    others = [obj for obj in labelled.facts["objects"] if obj["id"] not in targets]
    return {
        "level": level,
        "objects": len(labelled.facts["objects"]),
        "distractors": sum(question.family.is_distractor(obj, labelled.query.operands) for obj in others),
        "occlusion": occlusion_of(labelled),
        "least_visible": min((obj["visible_fraction"] for obj in counted), default=1.0),
        "median_size_px": float(median(sizes or [0])),
    }


def misses_occlusion(labelled: Labelled, options: Options) -> bool:
    """Tell whether a scene that has objects is too far from the occlusion that was asked for."""
    asked = options.get(OCCLUSION)
    if asked is None or not labelled.facts["objects"]:
        return False
    return round(abs(occlusion_of(labelled) - asked), 6) > OCCLUSION_TOLERANCE
