"""Write a perfect reply to a record: its marks in reading order, the program's steps, then the answer."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...tasks.prompts import marked_in
from ..truth import Truth, reading_record
from .table import ANSWER_ONLY, BOXES, DEFAULT_DIALECT, DEFAULT_MODE, POINTS, TRACE, Dialect, chosen_for

_CHANGES = re.compile(r"\)((?: [+-] \d+)+)\Z")
# Where the name of the targets ends, and the words that say where they are begin.
_END_OF_NAME = re.compile(r",| (?:on|in|that|as|between|now) ")


def reply_for(
    record: Mapping[str, Any], mode: str = DEFAULT_MODE, dialect: str = DEFAULT_DIALECT, *, steps: bool = False
) -> str:
    """Give a reply that scores full marks. With `steps`, it shows how the answer follows from the marked objects."""
    with reading_record(record):
        truth = Truth.of(record)
        mode, found = chosen_for(truth.exported, mode, dialect)
        working = _steps(truth) if steps else ""
        parts = _in_trace(truth, mode, working) if found is TRACE else _in_dialect(truth, mode, found, working)
        return "\n".join(filter(None, parts))


def reading_order(points: Floats, boxes: Floats) -> list[int]:
    """Order objects by lines from the top, and from the left in each. A line is half a usual object's height deep."""
    depth = float(np.median(boxes[:, 3] - boxes[:, 1])) / 2 if len(boxes) else 0
    tops, top = {}, -np.inf
    for place in np.argsort(points[:, 1], kind="stable").tolist():
        top = tops[place] = top if points[place, 1] - top <= depth else points[place, 1]
    return sorted(tops, key=lambda place: (tops[place], points[place, 0]))


def _order(truth: Truth) -> list[int]:
    boxes = truth.targets.boxes
    return reading_order((boxes[:, :2] + boxes[:, 2:]) / 2, boxes)


def _marks(truth: Truth, mode: str, dialect: Dialect) -> list[list[float]]:
    marks = truth.targets.points if mode == POINTS else truth.targets.boxes
    return dialect.from_pixels(marks[_order(truth)], truth.size)


def _in_trace(truth: Truth, mode: str, steps: str) -> list[str]:
    final: dict[str, Any] = {}
    if mode == POINTS:
        final["points"] = _marks(truth, mode, TRACE)
    elif mode == BOXES:
        marks = truth.annotation
        is_map = isinstance(marks, Mapping)
        final["annotation"] = {key: _ordered(each) for key, each in marks.items()} if is_map else _ordered(marks)
    # The reply must end with the object, so the points are given before the steps as well.
    points = _marks(truth, POINTS, TRACE) if steps and mode != ANSWER_ONLY else []
    pointing = "Points: " + ", ".join(f"({x}, {y})" for x, y in points) if points else ""
    return [pointing, steps, json.dumps({**final, "answer": truth.answer})]


def _ordered(marks: list[Any]) -> list[Any]:
    corners = np.array(marks, float).reshape(-1, 2, 2)
    return [marks[place] for place in reading_order(corners.mean(axis=1), np.sort(corners, axis=1).reshape(-1, 4))]


def _in_dialect(truth: Truth, mode: str, dialect: Dialect, steps: str) -> list[str]:
    answer = dialect.state_answer.format(truth.answer)
    if steps and not dialect.ask_answer:
        answer = f"Answer: {truth.answer}"
    if mode == ANSWER_ONLY:
        return [steps, answer]
    label = _END_OF_NAME.split(marked_in(truth.prompts))[0] if truth.prompts else "object"
    is_one_kind = truth.annotation_type == "bbox_set"
    marks = dialect.write_marks(_marks(truth, mode, dialect), label if is_one_kind else "object", dialect.key(mode))
    return [marks, steps, answer]


def _steps(truth: Truth) -> str:
    """Say how the answer follows from the targets. There is nothing to say where it is their number."""
    program, answer = str(truth.trace.get("program", "")), truth.answer
    if truth.annotation_type == "segment_set":
        return f"Pairs of such neighbors: {answer}."
    if isinstance(truth.annotation, Mapping):
        sizes = [len(boxes) for boxes in truth.annotation.values()]
        names = [name.replace("_", " ").capitalize() for name in truth.annotation]
        counts = " ".join(f"{name}: {size}." for name, size in zip(names, sizes, strict=True))
        if program.startswith("abs("):
            return f"{counts} {max(sizes)} - {min(sizes)} = {answer}."
        return f"{counts} {' + '.join(map(str, sizes))} = {answer}." if sum(sizes) == answer else counts
    if changes := _CHANGES.search(program):
        pictured = len(truth.targets.ids)
        return f"As pictured: {pictured}. After the steps: {pictured}{changes[1]} = {answer}."
    if "heights" in program and "heights" in truth.trace:
        return _stack_steps(truth, program)
    return ""


def _stack_steps(truth: Truth, program: str) -> str:
    layers = {obj["id"]: obj["layer"] for obj in truth.trace["objects"]}
    heights = [layers[truth.targets.ids[place]] for place in _order(truth)]
    added = f"Heights of the columns, in reading order: {' + '.join(map(str, heights))} = {sum(heights)}."
    if program == "sum(heights)":
        return added
    cells, highest = sum(map(len, truth.trace["heights"])), max(heights, default=0)
    full = cells * highest
    return f"{added} Full, it holds {cells} x {highest} = {full}. {full} - {sum(heights)} = {truth.answer}."
