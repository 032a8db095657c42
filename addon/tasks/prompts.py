"""From a question's wordings to the prompts of a record.

Fields that a wording may use:

- `element`, `elements`: a fixture's element type.
- `object`, `objects`: what a carousel question filters by, such as "red (#E63232) cups".
- `color` (name and hex), `color_name`.
- `belt`, `source`, `destination`: INNER or OUTER.
- `line` ("row 2"), `steps` ("add 2 red tiles, then …"), `first` and `second` ("a cup").
"""

import json
from collections.abc import Mapping
from typing import Any

from ..scenes.nouns import counted, plural, singular
from ..scenes.palette import COLORS
from .program import Result
from .question import Operands, Question

MODES = ("answer_only", "answer_and_annotation")

_BOXES = "a box [x0, y0, x1, y1] tight around the visible part of each {marks}"
_ANNOTATIONS = {
    "bbox_set": f"a list with {_BOXES}",
    "bbox_set_map": f"an object of two lists, with {_BOXES}",
    "segment_set": "a list with a segment [[x, y], [x, y]] for each {marks}",
}
_EXAMPLE_BOXES = [[10, 20, 50, 70], [90, 30, 140, 80]]


def wordings(question: Question, query_id: str) -> list[str]:
    return list(question.wordings[query_id] if isinstance(question.wordings, Mapping) else question.wordings)


def question_text(question: Question, query_id: str, wording: int, operands: Operands, element: str) -> str:
    choices = wordings(question, query_id)
    return choices[wording % len(choices)].format_map(_fields(operands, element))


def prompt_variants(
    text: str, question: Question, operands: Operands, element: str, result: Result, size: tuple[int, int]
) -> dict[str, str]:
    asked = f"{text} {question.conventions}".strip()
    marks = question.marks.format_map(_fields(operands, element))
    example = json.dumps({"annotation": _example(result), "answer": 2})
    return {
        "answer_only": f'{asked}\nEnd your reply with a JSON object whose "answer" is an integer.\n'
        'Example of the format: {"answer": 2}',
        "answer_and_annotation": f'{asked}\nEnd your reply with a JSON object whose "answer" is an integer and whose '
        f'"annotation" is {_ANNOTATIONS[result.annotation_type].format(marks=marks)}. A list may be empty. '
        f"Coordinates are pixels of the {size[0]}x{size[1]} image, from its top left corner, with x to the right and "
        f"y down.\nExample of the format: {example}",
    }


def _example(result: Result) -> Any:
    if result.annotation_type == "bbox_set_map":
        return {key: [box] for key, box in zip(result.annotation, _EXAMPLE_BOXES, strict=True)}
    if result.annotation_type == "segment_set":
        return [[box[:2], box[2:]] for box in _EXAMPLE_BOXES]
    return _EXAMPLE_BOXES


def _fields(operands: Operands, element: str) -> dict[str, str]:
    fields = {"element": singular(element), "elements": operands.get("plural") or plural(element)}
    fields |= {key: operands[key].upper() for key in ("belt", "source", "destination") if key in operands}
    fields["line"] = "".join(f"{key} {operands[key]}" for key in ("row", "column") if key in operands)
    fields |= {key: _one(operands[key]) for key in ("first", "second") if key in operands}
    noun, color = operands.get("type", "object"), operands.get("color")
    fields["object"] = f"{color} {singular(noun)}" if color else singular(noun)
    fields["objects"] = f"{_with_hex(color)} {plural(noun)}" if color else plural(noun)
    if color:
        fields |= {"color": _with_hex(color), "color_name": color}
    steps = (
        f"{'add' if step['change'] > 0 else 'remove'} {abs(step['change'])} {step['color']} "
        + counted(abs(step["change"]), element)
        for step in operands.get("steps", ())
    )
    return fields | {"steps": ", then ".join(steps)}


def _with_hex(color: str) -> str:
    return f"{color} ({COLORS[color]})"


def _one(color_or_type: str) -> str:
    phrase = f"{_with_hex(color_or_type)} object" if color_or_type in COLORS else singular(color_or_type)
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"
