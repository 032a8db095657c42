"""The language in which questions are answered.

Each step carries both its value and its own text, so the answer, the annotation and the trace's
`program` cannot disagree. Programs read only what a record's trace lists, so they can be run again
on a stored record.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# One entry of a trace's `objects`.
TraceObject = Mapping[str, Any]


@dataclass(frozen=True)
class Selection:
    """Some of a trace's objects, and the text of the steps that selected them."""

    text: str
    members: Sequence[TraceObject]

    # The trace that the objects belong to, for programs that need more than the objects.
    trace: Mapping[str, Any]

    def __len__(self) -> int:
        return len(self.members)

    def where(self, /, **wanted: Any) -> "Selection":
        conditions = ", ".join(f"{key}={value}" for key, value in wanted.items())
        matching = [obj for obj in self.members if all(obj.get(key) == value for key, value in wanted.items())]
        return Selection(f"filter({self.text}, {conditions})", matching, self.trace)


@dataclass(frozen=True)
class Result:
    text: str
    answer: int
    annotation_type: str
    annotation: Any
    target_ids: list[int]
    # Why the question does not apply to this scene, if it does not.
    refusal: str = ""


def everything(trace: Mapping[str, Any]) -> Selection:
    return Selection("objects", trace["objects"], trace)


def count(selection: Selection, changes: Sequence[int] = ()) -> Result:
    """Count a selection, and add any imagined `changes`. The annotation has the boxes of the objects as pictured."""
    text = f"count({selection.text})" + "".join(f" {'-' if change < 0 else '+'} {abs(change)}" for change in changes)
    return Result(text, len(selection) + sum(changes), "bbox_set", _boxes(selection), _ids(selection))


def count_where(objects: Selection, /, **wanted: Any) -> Result:
    return count(objects.where(**wanted))


def total(**groups: Selection) -> Result:
    text = " + ".join(f"count({group.text})" for group in groups.values())
    return _grouped(text, sum(map(len, groups.values())), groups)


def difference(**groups: Selection) -> Result:
    one, other = groups.values()
    return _grouped(f"abs(count({one.text}) - count({other.text}))", abs(len(one) - len(other)), groups)


def _grouped(text: str, answer: int, groups: dict[str, Selection]) -> Result:
    boxes = {name: _boxes(group) for name, group in groups.items()}
    return Result(text, answer, "bbox_set_map", boxes, [each for group in groups.values() for each in _ids(group)])


def _boxes(selection: Selection) -> list[Any]:
    return [obj["bbox"] for obj in selection.members]


def _ids(selection: Selection) -> list[int]:
    return [obj["id"] for obj in selection.members]
