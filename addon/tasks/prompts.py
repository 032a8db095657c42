"""Turn a question's wordings into the prompts of a record.

Every wording may use these fields, beside those of its family's `prompt_fields`:

- `object` and `objects`: what the operands `type` and `color` select, such as "red (#E63232) cups".
- `color` (its name and hex value) and `color_name`, where there is an operand `color`.
"""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import unknown_name
from ..scenes.nouns import singular
from ..scenes.palette import COLORS
from ..scenes.scene import Scene
from .program import Result
from .question import Operands, Question

FIELD = re.compile(r"\{([A-Za-z_]\w*)\}")
# The wordings of a plain count, for the families that have the field `elements`.
COUNT_WORDINGS = (
    "How many {elements} are there?",
    "Count the {elements} in the image.",
    "How many {elements} does this picture show?",
    "What is the total number of {elements}?",
    "Give the number of {elements} that you can see.",
)

_BOXES = "a box [x0, y0, x1, y1] tight around the visible part of each {marks}"
_ANNOTATIONS = {
    "bbox_set": f"a list with {_BOXES}",
    "bbox_set_map": f"an object of two lists, with {_BOXES}",
    "segment_set": "a list with a segment [[x, y], [x, y]] for each {marks}",
}
_EXAMPLE_BOXES = [[10, 20, 50, 70], [90, 30, 140, 80]]
_MARKS = re.compile(r"tight around the visible part of each (.*)\. A list may be empty\.", re.DOTALL)
_GROUP = re.compile(r',? under "\w+"(?: or "\w+" according to [^,]*)?')


def wordings(question: Question, query_id: str) -> list[str]:
    return list(question.wordings[query_id] if isinstance(question.wordings, Mapping) else question.wordings)


def prompt_fields(question: Question, scene: Scene, operands: Operands) -> dict[str, str]:
    noun, color = operands.get("type", "object"), operands.get("color")
    plural = scene.library.plural
    fields = {"object": singular(noun), "objects": plural(noun)}
    if color:
        fields = {"object": f"{color} {singular(noun)}", "objects": f"{with_hex(color)} {plural(noun)}"}
        fields |= {"color": with_hex(color), "color_name": color}
    return fields | question.family.prompt_fields(scene, operands)


def question_text(question: Question, query_id: str, wording: int, fields: Mapping[str, str]) -> str:
    choices = wordings(question, query_id)
    return fill_fields(choices[wording % len(choices)], question, fields)


def prompt_variants(
    text: str, question: Question, fields: Mapping[str, str], result: Result, size: tuple[int, int]
) -> dict[str, str]:
    asked = f"{text} {fill_fields(question.conventions, question, fields)}".strip()
    marks = fill_fields(question.marks, question, fields)
    example = json.dumps({"annotation": _example(result), "answer": 2})
    return {
        "answer_only": f'{asked}\nEnd your reply with a JSON object whose "answer" is an integer.\n'
        'Example of the format: {"answer": 2}',
        "answer_and_annotation": f'{asked}\nEnd your reply with a JSON object whose "answer" is an integer and whose '
        f'"annotation" is {_ANNOTATIONS[result.annotation_type].format(marks=marks)}. A list may be empty. '
        f"{pixel_coordinates(*size)}\nExample of the format: {example}",
    }


def pixel_coordinates(width: int, height: int) -> str:
    return (
        f"Coordinates are pixels of the {width}x{height} image, from its top left corner, with x to the right and "
        "y down."
    )


def asked_in(prompts: Mapping[str, str]) -> str:
    """Give the question and its conventions, from a record's stored prompts."""
    return prompts["answer_only"].rsplit("\nEnd your reply", 1)[0]


def marked_in(prompts: Mapping[str, str]) -> str:
    """Name a record's targets as one set, to finish "a point on each …"."""
    instruction = prompts["answer_and_annotation"].removeprefix(asked_in(prompts))
    if marks := _MARKS.search(instruction):
        return _GROUP.sub("", marks[1])
    return "object that belongs to such a pair" if "a segment" in instruction else "object that counts"


def _example(result: Result) -> Any:
    if result.annotation_type == "bbox_set_map":
        return {key: [box] for key, box in zip(result.annotation, _EXAMPLE_BOXES, strict=True)}
    if result.annotation_type == "segment_set":
        return [[box[:2], box[2:]] for box in _EXAMPLE_BOXES]
    return _EXAMPLE_BOXES


def look_alike_sentences(
    scene: Scene, operands: Mapping[str, Any], difference: Callable[[str, str], str] = lambda one, other: ""
) -> str:
    """Say what tells the counted type from its look-alike, and that the look-alike does not count, if there is one."""
    if "look_alike" not in operands:
        return ""
    own, other = operands["type"], operands["look_alike"]
    told = scene.library.difference(own, other) or difference(own, other)
    return f"{told} Do not count {scene.library.plural(other)} as {scene.library.plural(own)}.".strip()


def with_hex(color: str) -> str:
    return f"{color} ({COLORS[color]})"


def fill_fields(template: str, question: Question, fields: Mapping[str, str]) -> str:
    """Replace each `{field}`. Braces round anything but a word are ordinary text."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in fields:
            raise unknown_name(f"field in a wording of {question.name}:", match[1], fields)
        return fields[match[1]]

    return FIELD.sub(value, template)
