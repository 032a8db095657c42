"""Turn a question, a seed and options into a scene that has the wanted answer and passes every check."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

from ..errors import InputError
from ..scenes.random_stream import RandomStream, derive_seed
from .experiments.difficulty import misses_occlusion, occlusion_of
from .experiments.levels import naming_level
from .experiments.pairs import make_halves
from .experiments.vocabulary import barred_name
from .fairness import first_failure
from .labelled import Labelled
from .options import ANSWER, COUNT, HALF, OCCLUSION, Options
from .prompts import fill_fields, prompt_fields
from .question import Question, span
from .requests import for_larger_half, level_of, look_of, plan_sample, possible_cases, resolved, size_of

ATTEMPTS = 40
# The attempt at which `ease` reaches 1.
EASIEST_ATTEMPT = 16
# How many fair scenes are tried for an edit that makes a pair.
SCENES_FOR_A_PAIR = 12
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
    if halves := options.get(HALF):
        half = RandomStream(question.name, seed).stream("half").choice(halves)
        return sample_pair(question, seed, options.changed(HALF, None))[half]
    level = level_of(question, seed, options)
    with naming_level(question, options, level):
        return next(_scenes(question, seed, resolved(question, options, level)))


def sample_pair(question: Question, seed: int, options: Options) -> tuple[Labelled, Labelled]:
    """Make two scenes that differ by one object."""
    level = level_of(question, seed, options)
    with naming_level(question, options, level):
        own = resolved(question, options, level)
        own = own if question.scenes_of else for_larger_half(question, seed, own)
        for number, larger in enumerate(islice(_scenes(question, seed, own), SCENES_FOR_A_PAIR)):
            if halves := make_halves(larger, own, RandomStream(question.name, seed).stream("pair", number)):
                return halves
        raise NoFairScene(f"{question.name} found no edit that keeps a scene fair for seed {seed}. Change count.")


def _scenes(question: Question, seed: int, options: Options) -> Iterator[Labelled]:
    """Yield the fair scenes of a seed, and then raise NoFairScene."""
    if question.scenes_of:
        return (_checked(_sample_borrowed(question, question.scenes_of, seed, options, turn)) for turn in count())
    return _own_scenes(question, seed, options)


def _own_scenes(question: Question, seed: int, options: Options) -> Iterator[Labelled]:
    plan, query, answer = plan_sample(question, seed, options)
    rng, size, look = (
        RandomStream(question.name, seed),
        size_of(question, seed, options),
        look_of(question, seed, options),
    )
    failures: Counter[str] = Counter()
    examples = {}
    loosen = question.family.loosen
    for attempt in range(ATTEMPTS * (2 if loosen else 1)):
        own = rng.stream("attempt", attempt)
        scene = plan.build(size, own, min(attempt / EASIEST_ATTEMPT, 1))
        scene = loosen(scene) if loosen and (attempt >= ATTEMPTS or OCCLUSION.name in options.values) else scene
        scene = look.applied(scene, rng) if look and not scene.camera.film else scene
        labelled = Labelled(replace(scene, library=options.assets) if options.assets else scene, query)
        labelled = question.family.finish(labelled, options, own.stream("finish"))
        if failure := _failure(labelled, options):
            advice, example = failure
            failures[advice] += 1
            examples[advice] = example
        elif labelled.result.answer != answer:
            raise RuntimeError(f"{question.name}, seed {seed}: planned {answer}, built {labelled.result.answer}")
        else:
            yield labelled
    advice = max(failures, key=failures.__getitem__, default="Change count")
    raise NoFairScene(
        f"{question.name} found no fair scene at {size[0]}x{size[1]} in {attempt + 1} tries for seed {seed} "
        f"({examples.get(advice, 'no edit keeps it fair')}). {advice}."
    )


def _failure(labelled: Labelled, options: Options) -> tuple[str, str] | None:
    """Give advice, and what is wrong with a scene, if it is unfair or is not what was asked for."""
    if failure := first_failure(labelled):
        check, finding = failure
        return check.advice or f"Lower {' or '.join(labelled.query.question.count_options)}", finding.message
    if misses_occlusion(labelled, options):
        return "Change occlusion or min_visible", f"the occlusion is {occlusion_of(labelled):.2f}"
    if name := barred_name(labelled, options):
        return f"Relax {options.vocabulary_words}", f"it has {name}"
    return None


def _sample_borrowed(question: Question, source: Question, seed: int, options: Options, turn: int) -> Labelled:
    """Draw scenes of another question until this one accepts a scene, and its answer fits `count`."""
    possible_cases(question, options)
    rng, answers = RandomStream(question.name, seed), options.get(ANSWER) or options.get(COUNT)
    wanted = rng.stream("answer").choice(answers) if answers else None
    wording = rng.stream("wording").choice(range(len(question.wordings)))
    answers, options = options.get(COUNT) or answers, options.changed(COUNT, None).changed(ANSWER, None)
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
            scene = sample(source, derive_seed(question.name, seed, turn * BORROWED_SCENES + attempt), own)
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
