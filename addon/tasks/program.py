"""The language in which questions are answered.

Each step carries both its value and its own text, so the answer, the annotation and the trace's
`program` cannot disagree. Programs read only what a record's trace lists, so they can be run again
on a stored record.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# One entry of a trace's `objects`.
TraceObject = Mapping[str, Any]


@dataclass(frozen=True)
class Selection:
    text: str
    members: Sequence[TraceObject]

    def __len__(self) -> int:
        return len(self.members)

    def where(self, **wanted: Any) -> "Selection":
        conditions = ", ".join(f"{key}={value}" for key, value in wanted.items())
        matching = [obj for obj in self.members if all(obj.get(key) == value for key, value in wanted.items())]
        return Selection(f"filter({self.text}, {conditions})", matching)

    def along_arrows(self) -> list[TraceObject]:
        return sorted(self.members, key=lambda obj: obj["order"])

    def between(self, start_id: int, end_id: int) -> "Selection":
        """Strictly between two things of one belt, along its arrows. Empty if either is not there."""
        ring = self.along_arrows()
        ids = [obj["id"] for obj in ring]
        passed = []
        if start_id in ids and end_id in ids:
            start = ids.index(start_id)
            passed = (ring[start:] + ring[:start])[1 : (ids.index(end_id) - start) % len(ring)]
        return Selection(f"between({self.text}, start_id={start_id}, end_id={end_id})", passed)


@dataclass(frozen=True)
class Result:
    text: str
    answer: int
    annotation_type: str
    annotation: Any
    target_ids: list[int]


def everything(members: Sequence[TraceObject]) -> Selection:
    return Selection("objects", members)


def count(selection: Selection, changes: Sequence[int] = ()) -> Result:
    """How many there are, or would be after some imagined `changes`. The boxes are of those pictured."""
    text = f"count({selection.text})" + "".join(f" {'-' if change < 0 else '+'} {abs(change)}" for change in changes)
    return Result(text, len(selection) + sum(changes), "bbox_set", _boxes(selection), _ids(selection))


def count_where(objects: Selection, **wanted: Any) -> Result:
    return count(objects.where(**wanted))


def total(**groups: Selection) -> Result:
    text = " + ".join(f"count({group.text})" for group in groups.values())
    return _grouped(text, sum(map(len, groups.values())), groups)


def difference(**groups: Selection) -> Result:
    one, other = groups.values()
    return _grouped(f"abs(count({one.text}) - count({other.text}))", abs(len(one) - len(other)), groups)


def count_pairs(belt: Selection, key: str, first: str, second: str) -> Result:
    """How often a thing whose `key` is `first` is directly followed by one whose `key` is `second`."""
    pairs = [pair for pair in _neighbours(belt.along_arrows()) if (pair[0][key], pair[1][key]) == (first, second)]
    text = f"count(adjacent_pairs({belt.text}, first_{key}={first}, second_{key}={second}))"
    segments = [[obj["center"] for obj in pair] for pair in pairs]
    return Result(text, len(pairs), "segment_set", segments, [obj["id"] for pair in pairs for obj in pair])


def _neighbours(ring: list[TraceObject]) -> Iterator[tuple[TraceObject, TraceObject]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _grouped(text: str, answer: int, groups: dict[str, Selection]) -> Result:
    boxes = {name: _boxes(group) for name, group in groups.items()}
    return Result(text, answer, "bbox_set_map", boxes, [each for group in groups.values() for each in _ids(group)])


def _boxes(selection: Selection) -> list[Any]:
    return [obj["bbox"] for obj in selection.members]


def _ids(selection: Selection) -> list[int]:
    return [obj["id"] for obj in selection.members]
