"""What samples are grouped by in reports, splits and the gallery. Records of release 0.1 have it worked out."""

import statistics
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, TypedDict

from .types import RawRecord

# A group's place in the order, and its name. None leaves the sample out.
Group = tuple[Any, str] | None


@dataclass(frozen=True)
class Ranges:
    # The most that each range holds, after the value is multiplied by `factor` and rounded.
    ends: tuple[int, ...]
    unit: str = ""
    factor: int = 1

    def group(self, value: float | None) -> Group:
        if value is None:
            return None
        place = bisect_left(self.ends, round(value * self.factor))
        least = self.ends[place - 1] + 1 if place else 0
        if place == len(self.ends):
            return place, f"{least}{self.unit}+"
        return place, f"{least}-{self.ends[place]}{self.unit}" if least < self.ends[place] else f"{least}{self.unit}"


# These are the counts of a pile's levels.
COUNTS = Ranges((0, 5, 15, 40, 100, 220, 450))
OCCLUSIONS = Ranges((0, 5, 10, 15, 20, 30), "%", 100)
SIZES = Ranges((16, 24, 32, 48, 64, 96), " px")


class KnownDifficulty(TypedDict):
    """A trace's `difficulty`, in which a figure is None where the record does not tell it."""

    level: int | None
    objects: int | None
    distractors: int | None
    occlusion: float | None
    least_visible: float | None
    median_size_px: float | None


def difficulty_of(record: RawRecord) -> KnownDifficulty:
    """Give `trace.difficulty`, or work it out from the objects."""
    trace = record["trace"]
    if not isinstance(stated := trace.get("difficulty"), dict):
        target_ids = set(trace["target_ids"])
        stated = {"objects": len(trace["objects"])}
        if counted := [obj for obj in trace["objects"] if obj["id"] in target_ids] or trace["objects"]:
            visible = [obj["visible_fraction"] for obj in counted]
            sizes = [max(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (obj["bbox"] for obj in counted)]
            stated |= {"occlusion": round(1 - statistics.fmean(visible), 4), "least_visible": min(visible)}
            stated["median_size_px"] = statistics.median(sizes)
    return KnownDifficulty(
        level=_number(stated.get("level"), int),
        objects=_number(stated.get("objects"), int),
        distractors=_number(stated.get("distractors"), int),
        occlusion=_number(stated.get("occlusion"), float),
        least_visible=_number(stated.get("least_visible"), float),
        median_size_px=_number(stated.get("median_size_px"), float),
    )


def pair_id(record: RawRecord) -> str | None:
    pair = record.get("pair")
    return str(pair["id"]) if isinstance(pair, dict) and "id" in pair else None


def picture_id(record: RawRecord) -> str | None:
    """Give the id that records share if they ask about one picture."""
    found = record.get("trace", {}).get("picture_id")
    return None if found is None else str(found)


def image_hash(record: RawRecord) -> str | None:
    """Give the hash of the image's file, by which records of one picture are known even without a `picture_id`."""
    return next((image["sha256"] for image in record.get("images", ())), None)


def _number(value: Any, kind: type) -> Any:
    return kind(value) if type(value) in (int, float) and abs(value) < 1e9 else None
