"""Spell boxes and points as each family of models does."""

import html
import json
from collections.abc import Callable

Marks = list[list[float]]
# Takes the marks in the dialect's coordinates, a name for the objects, and the dialect's key for such a mark.
MarkWriter = Callable[[Marks, str, str], str]

GLM_OPEN, GLM_CLOSE = "<|begin_of_box|>", "<|end_of_box|>"
NO_POINTS = "There are none."


def json_list(marks: Marks, label: str, key: str) -> str:
    entries = ",\n".join(f"  {json.dumps({key: mark, 'label': label})}" for mark in marks)
    return f"```json\n[\n{entries}\n]\n```" if marks else "```json\n[]\n```"


def molmo_points(marks: Marks, label: str, key: str) -> str:
    tag, numbers = ("point", [""]) if len(marks) == 1 else ("points", list(map(str, range(1, len(marks) + 1))))
    places = " ".join(f'x{number}="{x}" y{number}="{y}"' for number, (x, y) in zip(numbers, marks, strict=True))
    name = html.escape(label)
    return _counting(f'<{tag} {places} alt="{name}">{name}</{tag}>', len(marks))


def molmo2_points(marks: Marks, label: str, key: str) -> str:
    places = " ".join(f"{number} {x:03} {y:03}" for number, (x, y) in enumerate(marks, 1))
    return _counting(f'<points coords="1 {places}">{html.escape(label)}</points>', len(marks))


def internvl_boxes(marks: Marks, label: str, key: str) -> str:
    return f"<ref>{html.escape(label)}</ref><box>{json.dumps(marks)}</box>"


def glm_boxes(marks: Marks, label: str, key: str) -> str:
    return f"{GLM_OPEN}{json.dumps(marks, separators=(',', ':'))}{GLM_CLOSE}"


def _counting(points: str, count: int) -> str:
    return f"Counting the {points} shows a total of {count}." if count else NO_POINTS
