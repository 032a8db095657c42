"""From a question, a seed and options to a scene that has the wanted answer and passes every check."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..scenes.random_stream import RandomStream
from .fairness import first_failure
from .labelled import Labelled, Query
from .options import DEFAULT_MIN_VISIBLE, DEFAULT_SIZES, Options, spell_range
from .prompts import wordings
from .question import Case, Plan, Question, SceneRequest

# Raise this whenever any seed would give another record.
GENERATOR_VERSION = 1
ATTEMPTS = 40
# The attempt by which the samplers have eased off as far as they can.
EASED = 16

ADVICE = {
    "visible": "Lower min_visible or count",
    "size": "Raise the size or lower count",
}


@dataclass(frozen=True)
class Origin:
    """What rebuilds a sample, with its task: unless it was `edited`, in which case only its .blend can."""

    seed: int
    params: dict[str, Any]
    generator_version: int = GENERATOR_VERSION
    edited: bool = False


def sample(question: Question, seed: int, options: Options) -> Labelled:
    """`options` are the question's own, as `share_options` gives them."""
    plan, query, answer = plan_sample(question, seed, options)
    rng = RandomStream(question.name, seed)
    size = options.size or rng.stream("size").choice(DEFAULT_SIZES)
    failures: Counter[str] = Counter()
    examples = {}
    for attempt in range(ATTEMPTS):
        labelled = Labelled(plan.build(size, rng.stream("attempt", attempt), min(attempt / EASED, 1)), query)
        failure = first_failure(labelled)
        if failure:
            failures[failure[0]] += 1
            examples[failure[0]] = failure[1].message
        elif labelled.result.answer != answer:
            raise RuntimeError(f"{question.name}, seed {seed}: planned {answer}, built {labelled.result.answer}")
        else:
            return labelled
    commonest = failures.most_common(1)[0][0]
    raise InputError(
        f"{question.name} found no fair scene at {size[0]}x{size[1]} in {ATTEMPTS} tries for seed {seed} "
        f"({examples[commonest]}). {ADVICE.get(commonest, 'Lower count or other_count')}."
    )


def plan_sample(question: Question, seed: int, options: Options) -> tuple[Plan, Query, int]:
    """Everything that retries leave alone, the answer above all: rejection would skew it."""
    rng = RandomStream(question.name, seed)
    case = rng.stream("case").choice(possible_cases(question, options))
    answers = options.count or case.answers
    request = SceneRequest(case, rng.stream("answer").choice(answers), answers, options, rng.stream("content"))
    plan, operands = question.populate(request)
    wording = rng.stream("wording").choice(range(len(wordings(question, case.query_id))))
    query = Query(question.name, case.query_id, case.operands | operands, wording)
    min_visible = DEFAULT_MIN_VISIBLE if options.min_visible is None else options.min_visible
    crowded = answers[-1] > case.answers[-1] or any(
        options.other_count and options.other_count[-1] > other.answers[-1]
        for other in question.cases
        if other is not case
    )
    return plan, replace(query, min_visible=min_visible, crowded=crowded), request.answer


def possible_cases(question: Question, options: Options) -> list[Case]:
    if not question.cases:
        raise InputError(f"{question.name} is asked of your own scenes, with Label My Scene; it cannot be generated.")
    cases = [case for case in question.cases if not case.belt or options.narrow("belt", [case.belt])]
    for key, wanted in (("count", options.count), ("other_count", options.other_count)):
        fitting = [case for case in cases if not wanted or {wanted[0], wanted[-1]} <= set(case.limits_of(key))]
        if wanted and not fitting:
            limits = " or ".join(dict.fromkeys(_limits_text(question, case, key) for case in cases))
            raise InputError(f"{key}={spell_range(wanted)} is out of range for {question.name}, which takes {limits}.")
        cases = fitting
    return cases


def _limits_text(question: Question, case: Case, key: str) -> str:
    if all(other.limits_of(key) == case.limits_of(key) for other in question.cases):
        return spell_range(case.limits_of(key))
    which = f" with belt={case.belt}" if case.belt else "" if case.query_id == "single" else f" for {case.query_id}"
    return spell_range(case.limits_of(key)) + which
