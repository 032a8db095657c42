"""Turn a question, a seed and options into a scene that has the wanted answer and passes every check."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..scenes.look.look import NaturalLook
from ..scenes.random_stream import RandomStream, derive_seed
from .assets import draw_subject
from .fairness import first_failure
from .labelled import Labelled, Query
from .options import COUNT, DEFAULT_SIZES, LOOK, MIN_VISIBLE, SIZE, Options, spell_range
from .prompts import fill_fields, prompt_fields, wordings
from .question import Case, Plan, Question, SceneRequest, span

ATTEMPTS = 40
# The attempt at which `ease` reaches 1.
EASIEST_ATTEMPT = 16
# For a user's question: how many scenes are drawn in all, and how many before any answer in range will do.
BORROWED_SCENES = 240
SCENES_FOR_EXACT_ANSWER = 80
# After this many misses, the borrowed scenes also vary in their number of objects.
USUAL_SCENES = 20
# How often a user's function is called again, to see that it is not random.
REPEATS = 2


class NoFairScene(InputError):
    """This seed gave no scene that passes the checks. Another seed may."""


@dataclass(frozen=True)
class Origin:
    """All that is needed to rebuild a sample of a task. Only its .blend file can rebuild an `edited` one."""

    seed: int
    params: dict[str, Any]
    generator_version: int = 1
    edited: bool = False
    # The digest of the assets that its request could draw on, if there were any.
    library: str = ""

    @classmethod
    def of(cls, question: Question, seed: int, options: Options) -> "Origin":
        return cls(seed, options.params(), question.version, library=options.assets.digest)


def sample(question: Question, seed: int, options: Options) -> Labelled:
    """Make one scene. `options` must be the question's own, as `share_options` gives them."""
    if question.scenes_of:
        return _checked(_sample_borrowed(question, question.scenes_of, seed, options))
    plan, query, answer = plan_sample(question, seed, options)
    rng, size = RandomStream(question.name, seed), _size(question, seed, options)
    failures: Counter[str] = Counter()
    examples, look = {}, _look(question, seed, options)
    for attempt in range(ATTEMPTS):
        scene = plan.build(size, rng.stream("attempt", attempt), min(attempt / EASIEST_ATTEMPT, 1))
        scene = look.applied(scene, rng) if look and not scene.camera.film else scene
        labelled = Labelled(replace(scene, library=options.assets) if options.assets else scene, query)
        if failure := first_failure(labelled):
            failures[failure[0].id] += 1
            examples[failure[0].id] = failure
        elif labelled.result.answer != answer:
            raise RuntimeError(f"{question.name}, seed {seed}: planned {answer}, built {labelled.result.answer}")
        else:
            return labelled
    check, finding = examples[failures.most_common(1)[0][0]]
    advice = check.advice or f"Lower {' or '.join(question.count_options)}"
    raise NoFairScene(
        f"{question.name} found no fair scene at {size[0]}x{size[1]} in {ATTEMPTS} tries for seed {seed} "
        f"({finding.message}). {advice}."
    )


def plan_sample(question: Question, seed: int, options: Options) -> tuple[Plan, Query, int]:
    """Draw all that retries must leave alone. That includes the answer, which rejection would otherwise skew."""
    rng = RandomStream(question.name, seed)
    case = rng.stream("case").choice(possible_cases(question, options))
    answers = options.get(COUNT) or case.answers
    answer, size = rng.stream("answer").choice(answers), _size(question, seed, options)
    assert question.populate
    assets, own = draw_subject(question.assets, options, rng.stream("subject"))
    request = SceneRequest(
        case, answer, answers, own, size, rng.stream("content"), _look(question, seed, options), assets
    )
    plan, operands = question.populate(request)
    wording = rng.stream("wording").choice(range(len(wordings(question, case.query_id))))
    min_visible = options.values.get(MIN_VISIBLE.name, question.family.min_visible)
    crowded = any(options.values.get(key, each.usual)[-1] > each.usual[-1] for key, each in case.counts.items())
    return plan, Query(question.name, case.query_id, case.operands | operands, wording, min_visible, crowded), answer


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
            fitting = [case for case in cases if all(end in case.counts[key].limits for end in (wanted[0], wanted[-1]))]
            if not fitting:
                limits = " or ".join(dict.fromkeys(_limits_text(question, case, key) for case in cases))
                given = f"{key}={spell_range(wanted)}"
                raise InputError(f"{given} is out of range for {question.name}, which takes {limits}.")
            cases = fitting
    if question.scenes_of:
        # Its `count` is its own answer, so only the other options describe the borrowed scenes.
        possible_cases(question.scenes_of, options.changed(COUNT, None))
        return cases
    return [question.fit_case(case, options) for case in cases]


def _limits_text(question: Question, case: Case, key: str) -> str:
    limits = case.counts[key].limits
    if all(other.counts[key].limits == limits for other in question.cases):
        return spell_range(limits)
    selection = "".join(f" with {option}={value}" for option, value in case.selected_by.items())
    return spell_range(limits) + (selection or ("" if case.query_id == "single" else f" for {case.query_id}"))


def _size(question: Question, seed: int, options: Options) -> tuple[int, int]:
    return options.get(SIZE) or RandomStream(question.name, seed).stream("size").choice(DEFAULT_SIZES)


def _look(question: Question, seed: int, options: Options) -> NaturalLook | None:
    looks = options.get(LOOK)
    if not looks or RandomStream(question.name, seed).stream("look").choice(looks) == LOOK.default:
        return None
    return NaturalLook(options.assets.maps)


def _sample_borrowed(question: Question, source: Question, seed: int, options: Options) -> Labelled:
    """Draw scenes of another question until this one accepts a scene, and its answer fits `count`."""
    possible_cases(question, options)
    rng, answers = RandomStream(question.name, seed), options.get(COUNT)
    wanted = rng.stream("answer").choice(answers) if answers else None
    wording = rng.stream("wording").choice(range(len(question.wordings)))
    options = options.changed(COUNT, None)
    nearest: Labelled | None = None
    found: set[int] = set()
    problem = "its select function refused every scene"
    for attempt in range(BORROWED_SCENES):
        if nearest and attempt >= SCENES_FOR_EXACT_ANSWER:
            break
        own = options
        if wanted is not None and attempt >= USUAL_SCENES:
            own = _with_other_count(source, options, wanted, rng.stream("count", attempt))
        try:
            scene = sample(source, derive_seed(question.name, seed, attempt), own)
        except InputError as error:
            if own is options:
                raise NoFairScene(f"{question.name}, seed {seed}, could not borrow a scene: {error}") from error
            continue
        labelled = scene.with_query(replace(scene.query, task=question.name, query_id="single", wording=wording))
        if labelled.result.refusal:
            continue
        answer = labelled.result.answer
        if wanted is None or answer == wanted:
            return labelled
        found.add(answer)
        problem = f"its answers ran from {min(found)} to {max(found)}. Change count"
        if answer in (answers or ()) and (not nearest or abs(answer - wanted) < abs(nearest.result.answer - wanted)):
            nearest = labelled
    if nearest:
        return nearest
    raise NoFairScene(f"{question.name} fits none of {BORROWED_SCENES} scenes for seed {seed}: {problem}.")


def _checked(labelled: Labelled) -> Labelled:
    """Refuse a user's question now, before it is stored, if its wordings or its selection cannot be relied on."""
    question = labelled.query.question
    fields = prompt_fields(question, labelled.scene, labelled.query.operands)
    for template in (*question.wordings, question.marks, question.conventions):
        fill_fields(template, question, fields)
    if any(question.solve(labelled.facts) != labelled.result for _ in range(REPEATS)):
        raise InputError(f"The select function of {question.name} gives different results for one trace.")
    return labelled


def _with_other_count(source: Question, options: Options, wanted: int, rng: RandomStream) -> Options:
    """Ask the source of the scenes for anything from its fewest objects to a few times the wanted answer."""
    case = rng.choice(possible_cases(source, options))
    limits = case.counts[COUNT.name].limits
    count = rng.integer(limits[0], max(limits[0], min(limits[-1], 4 * wanted + case.answers[0])))
    return options.changed(COUNT, span(count, count))
