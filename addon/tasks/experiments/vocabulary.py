"""The options `only` and `without`, which close the vocabulary of types, colours and variants."""

from collections.abc import Iterable
from dataclasses import replace

from ...errors import InputError, unknown_name
from ...scenes.palette import COLORS
from ..labelled import Labelled
from ..options import COLOR, OBJECT_TYPE, ONLY, VARIANT, WITHOUT, Options
from ..question import Question
from ..registry import QUESTIONS, questions_of


def with_vocabulary(question: Question, options: Options) -> Options:
    """Work out which names of each kind the question may not use."""
    only, without = set(options.get(ONLY) or ()), set(options.get(WITHOUT) or ())
    if not only and not without:
        return options
    known, own = _names(QUESTIONS.values()), _names(questions_of(question.family))
    for table in (known, own):
        table[OBJECT_TYPE.name] |= options.assets.names
    for name in sorted(only | without):
        if not any(name in names for names in known.values()):
            raise unknown_name("type, colour or variant", name, sorted(set().union(*known.values())))

    def kinds_of(name: str) -> list[str]:
        # A tray is an object on a carousel, and a variant of a pile. The question's own family decides.
        return [kind for kind in own if name in own[kind]] or [kind for kind in known if name in known[kind]]

    narrowed = frozenset(kind for name in only for kind in kinds_of(name))
    barred = {kind: names - only | without if kind in narrowed else set(without) for kind, names in known.items()}
    # The library has only the assets that the vocabulary allows, whether by name or by noun.
    barred[OBJECT_TYPE.name].difference_update(*(asset.names for asset in options.assets.assets))
    types = question.family.variant_types
    barred[VARIANT.name] |= {variant for variant in types if types[variant] in barred[OBJECT_TYPE.name]}
    for kind, names in barred.items():
        if clash := sorted(names.intersection(options.values.get(kind, ()))):
            raise InputError(f"{kind}={clash[0]} is left out by {options.vocabulary_words}.")
    return replace(options, barred=barred, narrowed=narrowed)


def barred_name(labelled: Labelled, options: Options) -> str | None:
    """Find a name that the scene uses though it may not. Plans avoid those, and this makes sure."""
    if not options.barred:
        return None
    scene = labelled.scene
    used = {
        VARIANT.name: [scene.stage.variant] if scene.stage else [],
        OBJECT_TYPE.name: [obj.type for obj in scene.countable],
        COLOR: [obj.color or "" for obj in scene.countable],
    }
    return next((name for kind, names in used.items() for name in names if name in options.barred[kind]), None)


def _names(questions: Iterable[Question]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {VARIANT.name: set(), OBJECT_TYPE.name: set(), COLOR: set(COLORS)}
    for question in questions:
        names[VARIANT.name].update(question.choices.get(VARIANT.name, ()))
        names[OBJECT_TYPE.name].update(question.choices.get(OBJECT_TYPE.name, ()))
        names[OBJECT_TYPE.name].update(question.family.variant_types.values())
    return names
