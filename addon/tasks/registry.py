"""The registry of families and questions, and the sharing of a request's options among its questions."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, unknown_name
from ..scenes.assets.asset import Asset
from ..scenes.assets.library import Library
from .assets import in_vocabulary, narrowed, subjects_of
from .family import Family
from .options import OBJECT_TYPE, OPTIONS, UNLISTED, Options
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
    library = options.assets
    for key in sorted(options.values):
        if key not in UNLISTED and not any(key in option_names(question, library) for question in questions):
            raise InputError(f"The option {key} does not apply to {tasks}.")
    for key, values in options.named.items():
        valid = dict.fromkeys(value for question in questions for value in question.choices.get(key, ()))
        for value in values:
            if key == OBJECT_TYPE.name and value in library.names:
                if not any(value in options_of(question, options).named.get(key, ()) for question in questions):
                    raise _unsuitable(value, next((each for each in questions if each.assets), questions[0]), options)
                continue
            if value in valid:
                continue
            if any(value in question.choices.get(key, ()) for question in QUESTIONS.values()):
                raise InputError(f"{key}={value} does not go with {tasks}. Choose from: {', '.join(valid)}.")
            if key == OBJECT_TYPE.name and "." in value:
                advice = "To count a model, put it in a library with `scenetally assets add`, and give that as --assets"
                raise InputError(f"{unknown_name(key, value, [*sorted(library.names), *valid])} {advice}.")
            raise unknown_name(key, value, [*sorted(library.names), *valid] if key == OBJECT_TYPE.name else valid)
    return [options_of(question, options) for question in questions]


def refuse_ignored_values(questions: Sequence[Question], options: Options) -> None:
    """Refuse a request that leaves a question with none of the values given for its family.

    That question would draw any value, and so leak held-out values into the dataset.
    """
    assets = [value for value in options.get(OBJECT_TYPE) or () if value in options.assets.names]
    for question in questions:
        if assets and question.assets and not options_of(question, options).get(OBJECT_TYPE):
            raise _unsuitable(assets[0], question, options)
        siblings = questions_of(question.family)
        for key, valid in question.choices.items():
            given = options.named.get(key, ())
            meant = [value for value in given if any(value in other.choices.get(key, ()) for other in siblings)]
            if meant and not options_of(question, options).named.get(key):
                raise InputError(
                    f"{key}={','.join(meant)} does not go with {question.name}, which would be left to draw any {key}. "
                    f"Leave that task out, or add one that it takes: {', '.join(valid)}."
                )


def options_of(question: Question, options: Options) -> Options:
    """Keep the options, values and assets that the question takes. A name that an asset has means the asset."""
    own = _own_values(question, options)
    if not options.assets:
        return own
    suitable = {name for asset in subjects_of(question, own) for name in asset.names}
    names = tuple(name for name in own.get(OBJECT_TYPE) or () if name in suitable or name not in options.assets.names)
    return narrowed(question, own.changed(OBJECT_TYPE, names or None))


def option_names(question: Question, library: Library) -> list[str]:
    """List the options that a question takes. With a library, `object_type` is one wherever assets can be used."""
    return list(
        dict.fromkeys([*question.option_names, *([OBJECT_TYPE.name] if library.assets and question.assets else [])])
    )


def choices_of(question: Question, key: str, library: Library) -> list[str]:
    """List the names that an option takes, with the suitable assets' before the built-in ones."""
    if key != OBJECT_TYPE.name or not library:
        return list(question.choices.get(key, ()))
    assets = (name for asset in subjects_of(question, Options({}, library)) for name in asset.names)
    return [*dict.fromkeys(assets), *(name for name in question.choices.get(key, ()) if name not in library.names)]


def why_no_assets(question: Question, options: Options) -> str | None:
    """Say why a question that could use assets uses none of the library's, unless built-in types were asked for."""
    if not (question.assets and options.assets.assets):
        return None
    own = options_of(question, options)
    if own.assets.assets or OBJECT_TYPE.name in own.values:
        return None
    asset = options.assets.assets[0]
    return (
        f"No asset of the library suits {question.name}: {asset.name}, for one, {_obstacle(asset, question, options)}."
    )


def used_assets(questions: Sequence[Question], options: Options) -> Library:
    """Give the part of a request's library that its questions draw on, and refuse a library of which none is used."""
    shares = [options_of(question, options).assets for question in questions]
    assets = (asset for own in shares for asset in own.assets)
    names = (name for own in shares for name in own.left_out)
    used = options.assets.only(assets, environments=any(own.environments for own in shares), names=names)
    if options.assets and not (used.assets or used.environments) and OBJECT_TYPE.name not in options.values:
        tasks = ", ".join(question.name for question in questions)
        uses = "Assets serve carousels, piles and stacks, and environment maps serve look=natural."
        reasons = filter(None, (why_no_assets(question, options) for question in questions))
        raise InputError(next(reasons, f"The library has nothing that {tasks} can use. {uses}"))
    return used


def _own_values(question: Question, options: Options) -> Options:
    library = options.assets
    own = {key: value for key, value in options.values.items() if key in (*UNLISTED, *option_names(question, library))}
    for key, values in options.named.items():
        assets = library.names if key == OBJECT_TYPE.name else ()
        own[key] = tuple(value for value in values if value in assets or value in question.choices.get(key, ()))
    return Options({key: value for key, value in own.items() if value != ()}, library)


def _unsuitable(name: str, question: Question, options: Options) -> InputError:
    asset = next((each for each in options.assets.assets if name in each.names), None)
    cause = f"{asset.name} {_obstacle(asset, question, options)}" if asset else "is not in the dataset's copy"
    return InputError(f"object_type={name} does not go with {question.name}: the asset {cause}.")


def _obstacle(asset: Asset, question: Question, options: Options) -> str | None:
    own = _own_values(question, options)
    if asset not in (allowed := in_vocabulary(question, own)):
        return f"is left out by {own.vocabulary_words}"
    return question.assets.obstacle(asset, replace(own, assets=own.assets.only(allowed))) if question.assets else None
