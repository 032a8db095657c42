"""What a request allows, and what a seed draws from it before any scene is laid out."""

from collections.abc import Sequence

from ..errors import InputError
from ..scenes.look.look import NaturalLook
from ..scenes.random_stream import RandomStream
from .assets import populated
from .experiments.levels import at_level, naming_level
from .experiments.vocabulary import with_vocabulary
from .labelled import Query
from .options import (
    ANSWER,
    COUNT,
    DEFAULT_SIZES,
    LEVEL,
    LOOK,
    MIN_VISIBLE,
    OCCLUSION,
    SIZE,
    Options,
    rising,
    spell_range,
)
from .prompts import wordings
from .question import Case, Plan, Question, SceneRequest

# Where much is to be hidden, the default of `min_visible` falls, but not below this.
LEAST_MIN_VISIBLE = 0.4


def level_of(question: Question, seed: int, options: Options) -> int | None:
    levels = options.get(LEVEL)
    return RandomStream(question.name, seed).stream("level").choice(levels) if levels else None


def resolved(question: Question, options: Options, level: int | None) -> Options:
    """Give the options as a plan reads them: with the level's preset and the vocabulary worked out."""
    return with_vocabulary(question, at_level(question, options, level) if level else options)


def check_request(question: Question, options: Options) -> None:
    """Refuse options that allow no case of the question, at any of their levels."""
    levels = options.get(LEVEL)
    for level in [*levels] if levels else [None]:
        with naming_level(question, options, level):
            possible_cases(question, resolved(question, options, level))


def check_plan(question: Question, seed: int, options: Options) -> None:
    """Refuse options for which no scene can be planned. This lays nothing out, so it is quick."""
    level = level_of(question, seed, options)
    if not question.scenes_of:
        with naming_level(question, options, level):
            plan_sample(question, seed, resolved(question, options, level))


def draw_answer(question: Question, seed: int, options: Options) -> tuple[Case, Sequence[int], int]:
    """Draw a case, and give it with the answers that it allows and the one that is wanted."""
    rng, cases, chosen = RandomStream(question.name, seed), possible_cases(question, options), options.get(ANSWER)
    answer = rng.stream("answer").choice(chosen) if chosen else None
    case = rng.stream("case").choice([each for each in cases if not chosen or answer in _answers(each, options)])
    answers = _answers(case, options)
    return case, answers, rng.stream("answer").choice(answers) if answer is None else answer


def for_larger_half(question: Question, seed: int, options: Options) -> Options:
    """Fix the answer of a pair's larger half. The other's is one less, and is among the possible ones if it can be."""
    case, answers, answer = draw_answer(question, seed, options)
    may_be_larger = ANSWER.name in options.values or RandomStream(question.name, seed).stream("larger").chance(0.5)
    if (answer + 1 in answers and not (may_be_larger and answer - 1 in answers)) or answer == case.counts[
        COUNT.name
    ].limits[0]:
        answer += 1
    options = options if answer in answers else options.changed(COUNT, rising([*answers, answer]))
    return options.changed(ANSWER, range(answer, answer + 1))


def plan_sample(question: Question, seed: int, options: Options) -> tuple[Plan, Query, int]:
    """Draw all that retries must leave alone. That includes the answer, which rejection would otherwise skew."""
    rng, size = RandomStream(question.name, seed), size_of(question, seed, options)
    case, answers, answer = draw_answer(question, seed, options)
    look = look_of(question, seed, options)
    plan, operands = populated(
        question, SceneRequest(case, answer, answers, options, size, rng.stream("content"), look)
    )
    query = Query(
        question.name,
        case.query_id,
        case.operands | operands,
        rng.stream("wording").choice(range(len(wordings(question, case.query_id)))),
        _min_visible(question, options),
        any(options.values.get(key, each.usual)[-1] > each.usual[-1] for key, each in case.counts.items()),
        level_of(question, seed, options),
    )
    return plan, query, answer


def possible_cases(question: Question, options: Options) -> list[Case]:
    """List the cases that the options allow, and refuse options that allow none."""
    if not question.cases:
        raise InputError(f"{question.name} is asked of your own scenes, with Label My Scene; it cannot be generated.")
    named = options.named
    cases = [
        case
        for case in question.cases
        if all(value in named.get(key, (value,)) for key, value in case.selected_by.items())
    ]
    for key in question.count_options:
        if wanted := options.values.get(key):
            ends = wanted[0], wanted[-1]
            within = [case for case in cases if all(end in case.counts[key].limits for end in ends)]
            widened = [case for case in cases if all(end in case.counts[key].widest for end in ends)]
            fitting = widened if LEVEL.name in options.values else within or widened
            if not fitting:
                limits = " or ".join(dict.fromkeys(_limits_text(question, case, key) for case in cases))
                given = f"{key}={spell_range(wanted)}"
                raise InputError(f"{given} is out of range for {question.name}, which takes {limits}.")
            cases = fitting
    if question.scenes_of:
        # Its `count` is its own answer, so only the other options describe the borrowed scenes.
        check_request(question.scenes_of, options.changed(COUNT, None).changed(ANSWER, None))
        return cases
    cases = [question.fit_case(case, options) for case in cases]
    for answer in options.get(ANSWER) or ():
        if not any(answer in _answers(case, options) for case in cases):
            possible = " or ".join(dict.fromkeys(spell_range(_answers(case, options)) for case in cases))
            raise InputError(f"answer={answer} is none of the answers of this request, {possible}. Change count.")
    return cases


def _answers(case: Case, options: Options) -> Sequence[int]:
    return options.get(COUNT) or case.answers


def _min_visible(question: Question, options: Options) -> float:
    if (asked := options.get(MIN_VISIBLE)) is not None:
        return asked
    room = max(round(0.85 - 1.5 * (options.get(OCCLUSION) or 0), 2), LEAST_MIN_VISIBLE)
    return min(question.family.min_visible, room)


def _limits_text(question: Question, case: Case, key: str) -> str:
    limits = case.counts[key].widest
    if all(other.counts[key].widest == limits for other in question.cases):
        return spell_range(limits)
    selection = "".join(f" with {option}={value}" for option, value in case.selected_by.items())
    return spell_range(limits) + (selection or ("" if case.query_id == "single" else f" for {case.query_id}"))


def size_of(question: Question, seed: int, options: Options) -> tuple[int, int]:
    return options.get(SIZE) or RandomStream(question.name, seed).stream("size").choice(DEFAULT_SIZES)


def look_of(question: Question, seed: int, options: Options) -> NaturalLook | None:
    looks = options.get(LOOK)
    if not looks or drawn_look(question.name, seed, looks) == LOOK.default:
        return None
    return NaturalLook(options.assets.maps)


def drawn_look(task: str, seed: int, looks: Sequence[str]) -> str:
    return RandomStream(task, seed).stream("look").choice(looks)
