"""Rules that several questions share, and a way to choose values that obey them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..scenes.nouns import singular
from ..scenes.objects import TYPE_LOOK_ALIKES
from ..scenes.palette import COLOR_LOOK_ALIKES
from ..scenes.random_stream import RandomStream
from .program import Selection
from .question import Operands, Rule, SceneRequest, Violation, program_operands

LOOK_ALIKES: dict[str, Sequence[Sequence[str]]] = {"color": COLOR_LOOK_ALIKES, "type": TYPE_LOOK_ALIKES}


def looks_like(key: str, one: str, other: str) -> bool:
    """Whether two colours, or two types, are the same or could be confused."""
    return one == other or any(one in group and other in group for group in LOOK_ALIKES[key])


def distinct(rng: RandomStream, key: str, values: Iterable[str], count: int, start: Sequence[str] = ()) -> list[str]:
    """Extend `start` with random `values` to at most `count` in all, so that no two look alike."""
    chosen = list(start)
    for value in rng.shuffled(values):
        if len(chosen) < count and not any(looks_like(key, value, other) for other in chosen):
            chosen.append(value)
    return chosen


def enough_distinct(
    request: SceneRequest, key: str, values: Sequence[str], count: int, least: int, start: Sequence[str] = ()
) -> list[str]:
    """Choose as `distinct` does, but at least `least` values. Refuse a vocabulary that holds no such choice."""
    chosen = distinct(request.rng, key, values, count, start)
    if len(chosen) < least:
        chosen = next(_distinct_choices(key, request.rng.shuffled(values), least, [*start]), [])
    if not chosen:
        raise request.options.too_little(f"{least} {'colours' if key == 'color' else 'types'} that cannot be confused")
    return chosen


def _distinct_choices(key: str, values: Sequence[str], count: int, chosen: list[str]) -> Iterator[list[str]]:
    if len(chosen) >= count:
        yield chosen
        return
    for place, value in enumerate(values):
        if not any(looks_like(key, value, other) for other in chosen):
            yield from _distinct_choices(key, values[place + 1 :], count, [*chosen, value])


def no_look_alikes(key: str, *operand_names: str) -> Rule:
    """Make the rule that no object may look like the colours or types that the question names.

    `key` is "color" or "type". The names come from the given operands, or by default from the operand `key`.
    """

    def rule(objects: Selection, operands: Operands) -> Iterator[Violation]:
        for obj in objects.members:
            if obj[key] is None:
                yield obj["id"], f"has no named {key}"
            for named in (operands[name] for name in operand_names or (key,)):
                in_library = [obj[key], named] in objects.trace.get("look_alikes", ())
                if obj[key] not in (named, operands.get("look_alike")) and (
                    in_library or looks_like(key, obj[key], named)
                ):
                    yield obj["id"], f"({singular(obj[key])}) could be taken for {singular(named)}"

    return rule


def one_type(objects: Selection, operands: Operands) -> Iterator[Violation]:
    members = [obj for obj in objects.members if obj["type"] != operands.get("look_alike")]
    types = [obj["type"] for obj in members]
    # An asset that is not repainted has one colour, so other colours need other types.
    if any("asset" in obj for obj in objects.members) and "color" in operands:
        return iter(())
    usual = max(types, key=types.count, default="")
    return ((obj["id"], f"is no {singular(usual)}") for obj in members if obj["type"] != usual)


def needs(sentence: str, test: Callable[..., object]) -> Rule:
    """Make a rule that reports `sentence` when `test` fails. `test` takes the objects, and the operands as keywords."""
    return lambda objects, operands: [] if test(objects, **program_operands(operands)) else [(None, sentence)]
