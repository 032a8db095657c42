"""Score one reply."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.arrays import Ints
from ..schema import ShapeError
from .annotations import SCORERS, all_boxes, all_points, segment_ends
from .dialects.counts import read_count
from .dialects.marks import read_marks
from .dialects.prompts import prompt_of
from .dialects.table import ANSWER_ONLY, BOXES, DEFAULT_DIALECT, DEFAULT_MODE, POINTS, TRACE, Dialect, chosen_for
from .matching import Match, match_boxes, match_points
from .parsing import final_part, read_reply
from .truth import Truth, reading_record

_KEYS_ASKED_FOR = {
    ANSWER_ONLY: [{"answer"}],
    BOXES: [{"answer", "annotation"}],
    POINTS: [{"answer", "points"}, {"answer", "annotation"}],
}


@dataclass(frozen=True)
class _Parts:
    answer: float
    annotation: float
    format: float
    overall: float


class Score(_Parts):
    """A reply's score. Only four of its attributes are dataclass fields, as callers unpack `astuple` into four."""

    # The count that was read from the reply.
    count: int | float | None = None
    closeness = 0.0
    # `overall`, with `closeness` in the place of `answer`.
    graded = 0.0
    match = Match()

    @property
    def missed(self) -> list[int]:
        return list(self.match.missed)

    @property
    def doubled(self) -> list[int]:
        return list(self.match.doubled)

    @property
    def invented(self) -> int:
        return int(self.match.is_invented.sum())


def score_reply(
    reply: str | None,
    record: Mapping[str, Any],
    mode: str = DEFAULT_MODE,
    dialect: str = DEFAULT_DIALECT,
    *,
    mask: Ints | None = None,
) -> Score:
    """Score a model's text against a record. Each part is from 0 to 1, and None counts as an empty reply.

    With no mode, it is the dialect's first. Points are matched by `mask` if it is given, and else by the boxes.
    """
    if not isinstance(reply, str | None):
        raise InputError(f"A reply is the model's text, and this one is of type {type(reply).__name__}.")
    with reading_record(record):
        truth = Truth.of(record)
        mode, found = chosen_for(truth.exported, mode, dialect)
        if mask is not None and np.shape(mask) != truth.size[::-1]:
            raise InputError(f"The mask has the shape {np.shape(mask)}, which is not that of the record's image.")
        return score_against(reply or "", truth, mode, found, None if mask is None else np.asarray(mask))


def score_against(reply: str, truth: Truth, mode: str, dialect: Dialect, mask: Ints | None = None) -> Score:
    # `trace` reads no prose, so there an echoed question cannot be taken for an answer.
    prompts = (
        [prompt_of(truth, mode, dialect), *truth.prompts.values()] if truth.prompts and dialect is not TRACE else []
    )
    text = final_part(reply, dict.fromkeys(prompts))
    count, match, is_in_form = (_read_trace if dialect is TRACE else _read_dialect)(text, truth, mode, dialect, mask)
    answer, weight = float(count == truth.answer), 1.0 if mode == ANSWER_ONLY else 0.5 + 0.5 * match.score
    score = Score(answer, match.score, float(is_in_form), answer * weight)
    if count is not None:
        score.closeness = max(0.0, 1 - abs(count - truth.answer) / max(truth.answer, 1))
    score.count, score.graded, score.match = count, score.closeness * weight, match
    return score


def _read_trace(
    text: str, truth: Truth, mode: str, dialect: Dialect, mask: Ints | None
) -> tuple[int | float | None, Match, bool]:
    reply, kind, slack = read_reply(text), truth.annotation_type, dialect.slack(truth.size)
    is_in_form = reply.final_keys in _KEYS_ASKED_FOR[mode]
    if mode == POINTS:
        return reply.answer, match_points(all_points(reply.points), truth.targets, slack, mask), is_in_form
    annotation, match = SCORERS[kind](reply.annotation, truth.annotation, truth.size), Match()
    # The annotation's score needs no trace, which an old export's ground truth lacks.
    with suppress(ShapeError):
        if mode == BOXES and kind == "segment_set":
            match = match_points(segment_ends(reply.annotation), truth.targets, slack, None)
        elif mode == BOXES:
            match = match_boxes(all_boxes(reply.annotation, kind), truth.targets, slack)
    return reply.answer, replace(match, score=annotation), is_in_form


def _read_dialect(
    text: str, truth: Truth, mode: str, dialect: Dialect, mask: Ints | None
) -> tuple[int | float | None, Match, bool]:
    marks = read_marks(text)
    stated = read_count(marks.prose)
    given, other = (marks.points, marks.boxes) if mode == POINTS else (marks.boxes, marks.points)
    listed, count = other if given is None else given, stated.value
    if not stated.is_stated and listed is not None and marks.is_complete and truth.counts_targets:
        count = len(listed)
    if mode == ANSWER_ONLY:
        return count, Match(), count is not None
    # "There are none." is an empty list.
    if listed is None and (count == 0 or "there are none" in marks.prose.lower()):
        given = np.empty((0, 2 if mode == POINTS else 4))
    is_in_form = count is not None and given is not None and (not len(given) or dialect.key(mode) in text)
    pixels, slack = None if given is None else dialect.to_pixels(given, truth.size), dialect.slack(truth.size)
    if mode == POINTS:
        return count, match_points(pixels, truth.targets, slack, mask), is_in_form
    return count, match_boxes(pixels, truth.targets, slack), is_in_form
