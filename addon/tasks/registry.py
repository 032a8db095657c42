"""The registry of families and questions, and the sharing of a request's options among its questions."""

from collections.abc import Sequence

from ..errors import InputError, unknown_name
from .family import Family
from .options import OPTIONS, SIZE, Options
from .question import Question

FAMILIES: dict[str, Family] = {}
# The questions whose scenes can be generated, by name. A family's first question is its plain count.
QUESTIONS: dict[str, Question] = {}
_BY_NAME_OR_ID: dict[str, Question] = {}


def add_family(questions: Sequence[Question]) -> None:
    """Register a family by its questions, of which the first is its plain count."""
    family = questions[0].family
    FAMILIES[family.name] = family
    OPTIONS.update({option.name: option for option in family.options})
    for question in questions:
        register_question(question)


def register_question(question: Question) -> None:
    """Add a question, in place of any that has its name."""
    if earlier := _BY_NAME_OR_ID.get(question.name):
        del _BY_NAME_OR_ID[earlier.task_id]
    _BY_NAME_OR_ID.update({question.name: question, question.task_id: question})
    OPTIONS.update({option.name: option for option in question.options})
    if question.cases:
        QUESTIONS[question.name] = question


def remove_question(question: Question) -> None:
    del _BY_NAME_OR_ID[question.name], _BY_NAME_OR_ID[question.task_id], QUESTIONS[question.name]


def known_question(task: str) -> Question | None:
    """Look a question up by its name, or by a record's `task`."""
    return _BY_NAME_OR_ID.get(task)


def find_question(task: str) -> Question:
    """Look a question up as `known_question` does, and refuse an unknown one."""
    if not isinstance(task, str) or task not in _BY_NAME_OR_ID:
        raise InputError(f"{unknown_name('task', str(task), QUESTIONS)} A plug-in's task needs its plug-in loaded.")
    return _BY_NAME_OR_ID[task]


def questions_of(family: Family) -> list[Question]:
    return [question for question in QUESTIONS.values() if question.family.name == family.name]


def generated_families() -> list[Family]:
    return [family for family in FAMILIES.values() if questions_of(family)]


def share_options(questions: Sequence[Question], options: Options) -> list[Options]:
    """Give each question the options and values that it takes. Refuse those that none of them takes."""
    tasks = ", ".join(question.name for question in questions)
    for key in sorted(options.values):
        if key != SIZE.name and not any(key in question.option_names for question in questions):
            raise InputError(f"The option {key} does not apply to {tasks}.")
    for key, values in options.named.items():
        valid = dict.fromkeys(value for question in questions for value in question.choices.get(key, ()))
        for value in values:
            if value in valid:
                continue
            if any(value in question.choices.get(key, ()) for question in QUESTIONS.values()):
                raise InputError(f"{key}={value} does not go with {tasks}. Choose from: {', '.join(valid)}.")
            raise unknown_name(key, value, valid)
    return [options_of(question, options) for question in questions]


def refuse_ignored_values(questions: Sequence[Question], options: Options) -> None:
    """Refuse a request that leaves a question with none of the values given for its family.

    That question would draw any value, and so leak held-out values into the dataset.
    """
    for question in questions:
        siblings = questions_of(question.family)
        for key, valid in question.choices.items():
            given = options.named.get(key, ())
            meant = [value for value in given if any(value in other.choices.get(key, ()) for other in siblings)]
            if meant and not set(meant) & set(valid):
                raise InputError(
                    f"{key}={','.join(meant)} does not go with {question.name}, which would be left to draw any {key}. "
                    f"Leave that task out, or add one that it takes: {', '.join(valid)}."
                )


def options_of(question: Question, options: Options) -> Options:
    """Keep the options and values that the question takes."""
    own = {key: value for key, value in options.values.items() if key in (SIZE.name, *question.option_names)}
    for key, values in options.named.items():
        own[key] = tuple(value for value in values if value in question.choices.get(key, ()))
    return Options({key: value for key, value in own.items() if value != ()})
