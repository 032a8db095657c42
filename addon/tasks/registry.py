"""Every question, and which options of a request each one takes."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, unknown_name
from ..families.carousel import questions as carousel_questions
from ..families.fixture import questions as fixture_questions
from .options import Options
from .program import count_where
from .question import Question

QUESTIONS = {question.name: question for question in (*fixture_questions.QUESTIONS, *carousel_questions.QUESTIONS)}
DEFAULT_TASKS = ("fixture.count", "carousel.count")

# Asked of a scene that the user made, so it has no cases and populates nothing.
CUSTOM_COUNT = replace(
    QUESTIONS["fixture.count"],
    name="custom.count",
    id_ending="object_count",
    summary="How many objects in your own scene",
    cases=(),
    program=lambda objects, type, **_: count_where(objects, type=type),
    choices={},
    conventions="Count each one of which any part is visible.",
)
_BY_NAME_OR_ID = {key: each for each in (*QUESTIONS.values(), CUSTOM_COUNT) for key in (each.name, each.task_id)}


def find_question(task: str) -> Question:
    """By its name, or by a record's `task`."""
    if not isinstance(task, str) or task not in _BY_NAME_OR_ID:
        raise unknown_name("task", str(task), QUESTIONS)
    return _BY_NAME_OR_ID[task]


def share_options(questions: Sequence[Question], options: Options) -> list[Options]:
    """Give each question the options and values that it has. Refuse those that none of them has."""
    tasks = ", ".join(question.name for question in questions)
    for key in options.params():
        if key != "size" and not any(key in question.option_names for question in questions):
            raise InputError(f"The option {key} does not apply to {tasks}.")
    for key, values in options.named.items():
        valid = dict.fromkeys(value for question in questions for value in question.choices.get(key, ()))
        for value in values:
            if value in valid:
                continue
            if any(value in question.choices.get(key, ()) for question in QUESTIONS.values()):
                raise InputError(f"{key}={value} does not go with {tasks}. Choose from: {', '.join(valid)}.")
            raise unknown_name(key, value, valid)
    return [_options_of(question, options) for question in questions]


def refuse_ignored_values(questions: Sequence[Question], options: Options) -> None:
    """A question left with none of its family's values would draw any, and so leak into a held-out split."""
    for question in questions:
        family = [other for other in QUESTIONS.values() if other.family is question.family]
        for key, valid in question.choices.items():
            given = options.named.get(key, ())
            meant = [value for value in given if any(value in other.choices.get(key, ()) for other in family)]
            if meant and not set(meant) & set(valid):
                raise InputError(
                    f"{key}={','.join(meant)} does not go with {question.name}, which would be left to draw any {key}. "
                    f"Leave that task out, or add one that it takes: {', '.join(valid)}."
                )


def _options_of(question: Question, options: Options) -> Options:
    named = {
        key: tuple(value for value in values if value in question.choices.get(key, ()))
        for key, values in options.named.items()
    }
    return replace(
        options,
        other_count=options.other_count if question.takes_other_count else None,
        named={key: values for key, values in named.items() if values},
    )
