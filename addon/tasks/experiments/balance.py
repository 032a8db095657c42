"""Spread levels, looks, variants and answers evenly over the samples of a task."""

from collections.abc import Sequence
from typing import TypeVar

from ...scenes.random_stream import RandomStream
from ..options import ANSWER, COUNT, LEVEL, LOOK, VARIANT, Options
from ..question import Question
from ..requests import possible_cases, resolved

T = TypeVar("T")


def balanced(question: Question, options: Options, seed: int, place: int, turn: int, *, in_pairs: bool) -> Options:
    """Narrow a request to what its sample number `turn` must have. `place` is the task's place among the run's tasks.

    Each value comes once in every round of turns. So a run is as even as it can be wherever it stops, and its samples
    do not depend on its length.
    """
    rng = RandomStream("balance", seed)
    levels, level = options.get(LEVEL) or [], None
    turn_in_level = turn // max(len(levels), 1)
    if levels:
        # The tasks take the same order from different starts, so that even the first samples have every level.
        level = rng.stream("level", turn_in_level).shuffled(levels)[(turn + place) % len(levels)]
        options = options.changed(LEVEL, range(level, level + 1))
    if len(looks := options.get(LOOK) or ()) > 1:
        look = looks[
            (turn_in_level + place // max(len(levels), 1) + (levels.index(level) if level else 0)) % len(looks)
        ]
        options = options.changed(LOOK, None if look == LOOK.default else (look,))
    rng = rng.stream(question.name)
    if variants := question.family.variants_for(question, resolved(question, options, level)):
        options = options.changed(VARIANT, (_in_turn(variants, turn, rng.stream("variant")),))
    if answers := _answers(question, resolved(question, options, level)):
        answers = _larger_of_each_pair(answers) if in_pairs else answers
        answer = _in_turn(answers, turn_in_level, rng.stream("answer", level or 0))
        options = options.changed(ANSWER, range(answer, answer + 1))
    return options


def _in_turn(values: Sequence[T], turn: int, rng: RandomStream) -> T:
    round_number, place = divmod(turn, len(values))
    return rng.stream(round_number).shuffled(values)[place]


def _answers(question: Question, options: Options) -> Sequence[int]:
    """List the answers that can be asked for. A user's question has none without `count`."""
    if asked := options.get(ANSWER) or options.get(COUNT):
        return asked
    cases = () if question.scenes_of else possible_cases(question, options)
    return sorted({answer for case in cases for answer in case.answers})


def _larger_of_each_pair(answers: Sequence[int]) -> list[int]:
    """Choose answers that, each with the one below it, cover all."""
    larger: list[int] = []
    for answer in sorted(answers, reverse=True):
        if answer + 1 not in larger[-1:]:
            larger.append(answer + (answer - 1 not in answers and answer + 1 in answers))
    return larger
