"""Word a record's question for a mode and a dialect."""

from collections.abc import Mapping
from typing import Any

from ...schema import ShapeError
from ...tasks.prompts import asked_in, marked_in, pixel_coordinates
from ..truth import Truth, reading_record
from .table import ANSWER_ONLY, DEFAULT_DIALECT, DEFAULT_MODE, POINTS, TRACE, Dialect, chosen_for


def prompt_for(record: Mapping[str, Any], mode: str = DEFAULT_MODE, dialect: str = DEFAULT_DIALECT) -> str:
    """Give the text to send with a record's image. With no mode, it is the dialect's first."""
    with reading_record(record):
        truth = Truth.of(record)
        return prompt_of(truth, *chosen_for(truth.exported, mode, dialect))


def prompt_of(truth: Truth, mode: str, dialect: Dialect) -> str:
    if not truth.prompts:
        raise ShapeError(missing=True).inside("prompt_variants")
    asked, noun = asked_in(truth.prompts), marked_in(truth.prompts)
    if dialect is TRACE:
        return truth.prompts.get(mode) or (
            f'{asked}\nEnd your reply with a JSON object whose "points" is a list with a point [x, y] on the visible '
            f'part of each {noun}, and whose "answer" is an integer. The list may be empty. '
            f"{pixel_coordinates(*map(round, truth.size))}\n"
            'Example of the format: {"points": [[30, 45], [115, 55]], "answer": 2}'
        )
    if mode == ANSWER_ONLY:
        return f"{asked}\n{dialect.ask_answer}".rstrip()
    corner = "y{0}, x{0}" if dialect.y_first else "x{0}, y{0}"
    corners = corner.format("") if mode == POINTS else f"{corner.format('min')}, {corner.format('max')}"
    scale = " Coordinates run from 0 to 1000." if dialect.extent(truth.size) == (1000, 1000) else ""
    request = dialect.request.format(noun=noun, key=dialect.key(mode), corners=f"[{corners}]", scale=scale)
    return f"{asked}\n{request} {dialect.ask_answer}"
