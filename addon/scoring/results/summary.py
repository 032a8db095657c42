"""Score runs against samples, and sum each run up as `score --json` prints it."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ...dataset.format.facts import COUNTS, OCCLUSIONS, SIZES, Group
from ...errors import InputError
from ..reply_file import Entry
from ..reward import Score
from ..samples import Facts, Sample, Samples
from .advice import TRIED, better_reading
from .figures import Outcome, figures_of, mean
from .runs import Run, scores_of

GROUPINGS: dict[str, Callable[[Facts], Group]] = {
    "task": lambda facts: (facts.task, facts.task),
    "variant": lambda facts: (facts.variant, facts.variant),
    "count": lambda facts: (facts.count, str(facts.count)),
    "level": lambda facts: None if facts.level is None else (facts.level, str(facts.level)),
    "count_range": lambda facts: COUNTS.group(facts.count),
    "occlusion": lambda facts: OCCLUSIONS.group(facts.occlusion),
    "size": lambda facts: SIZES.group(facts.size),
}


@dataclass
class Result:
    run: Run
    outcomes: list[Outcome] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)
    # Some of the replies, drawn evenly from all, on which other readings are tried.
    tried: list[tuple[Entry, Sample]] = field(default_factory=list)
    _draws: random.Random = field(default_factory=lambda: random.Random(0))

    def add(self, entry: Entry, sample: Sample, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        if len(self.tried) < TRIED:
            self.tried.append((entry, sample))
        elif (place := int(self._draws.random() * len(self.outcomes))) < TRIED:
            self.tried[place] = entry, sample


def score_runs(
    samples: Samples, runs: Sequence[Run], on_row: Callable[[dict[str, Any]], object] | None = None
) -> list[Result]:
    """Score every run in one pass over the samples. `on_row` gets what `--per-sample` writes of each reply."""
    results = {run: Result(run) for run in runs}
    for sample in samples.each():
        for run in runs:
            if sample.facts.instance_id not in run.times_given:
                results[run].missing.append(sample.facts.instance_id)
        for run, entry, score in scores_of(sample, runs):
            results[run].add(entry, sample, outcome := Outcome.of(sample.facts, score, entry.cut_off))
            if on_row:
                on_row(_row(run, outcome, score))
    for run, result in results.items():
        if not result.outcomes:
            first = next(iter(run.times_given))
            raise InputError(f"No instance_id of {run.path} is in {samples.path}. The first is {first!r}.")
        result.summary = _summary(result)
        if run is not runs[0]:
            result.summary["versus_first"] = _difference(result.outcomes, results[runs[0]].outcomes)
    return list(results.values())


def groups_of(results: Sequence[Result], grouping: str) -> list[str]:
    """Name in order the groups in which any of these runs has a reply."""
    groups = {GROUPINGS[grouping](each.facts) for result in results for each in result.outcomes}
    return [name for _, name in sorted(filter(None, groups))]


def _row(run: Run, outcome: Outcome, score: Score) -> dict[str, Any]:
    return {
        "model": run.name,
        **asdict(outcome.facts),
        "given": None if outcome.error is None else score.count,
        "error": outcome.error,
        **asdict(score),
        "closeness": score.closeness,
        "cut_off": outcome.cut_off,
        "missed": score.missed,
        "doubled": score.doubled,
        "invented": score.invented,
    }


def _summary(result: Result) -> dict[str, Any]:
    run, outcomes = result.run, result.outcomes
    matched = {each.facts.instance_id for each in outcomes}
    breakdowns = {}
    for name, group_of in GROUPINGS.items():
        groups = defaultdict(list)
        for each in outcomes:
            if group := group_of(each.facts):
                groups[group].append(each)
        breakdowns[f"by_{name}"] = {group[1]: figures_of(groups[group]) for group in sorted(groups)}
    answers = Counter(each.facts.count for each in outcomes)
    return {
        "model": run.name,
        "mode": run.mode,
        "dialect": run.dialect.name,
        "records": len(outcomes) + len(result.missing),
        **figures_of(outcomes),
        "guessing_accuracy": max(answers.values()) / len(outcomes),
        **breakdowns,
        "missing": result.missing,
        "unknown": [instance_id for instance_id in run.times_given if instance_id not in matched],
        "doubled": [instance_id for instance_id, times in run.times_given.items() if times > 1],
        "suggestion": better_reading(run, result.tried),
    }


def _difference(outcomes: Sequence[Outcome], first: Sequence[Outcome]) -> dict[str, Any]:
    """Compare two runs' accuracy on the samples that both replied to."""
    answers = {each.facts.instance_id: each.answer for each in first}
    shared = [each for each in outcomes if each.facts.instance_id in answers]
    gains = [each.answer - answers[each.facts.instance_id] for each in shared]
    gain, interval = mean(gains, [each.facts.cluster for each in shared], -1, 1)
    return {"shared": len(shared), "accuracy_difference": gain, "interval": interval}
