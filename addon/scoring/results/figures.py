"""The figures of a set of scored replies, with their 95 % confidence intervals.

The halves of a pair, and questions about one picture, are not independent. So each such set is one cluster, and the
intervals use the variance between clusters.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..reward import Score
from ..samples import Facts

# An answer that is further off than this counts as unanswered, since sums of such errors could overflow.
MAX_ERROR = 1e15
# An answer that is off by this many times the true count, or ten if that is more, sways the means by itself.
WILD_FACTOR = 100
# With fewer clusters, a mean has no interval.
FEWEST_CLUSTERS = 5
MISTAKES = ("missed", "doubled", "invented")
_Z = 1.959964

Interval = list[float] | None


@dataclass(frozen=True, slots=True)
class Outcome:
    facts: Facts
    answer: float
    annotation: float
    format: float
    overall: float
    closeness: float
    # The model's count less the true one.
    error: float | None
    cut_off: bool
    missed: int
    doubled: int
    invented: int

    @classmethod
    def of(cls, facts: Facts, score: Score, cut_off: bool) -> "Outcome":
        error = math.inf if score.count is None else score.count - facts.count
        parts = score.answer, score.annotation, score.format, score.overall, score.closeness
        mistakes = len(score.missed), len(score.doubled), score.invented
        return cls(facts, *parts, error if abs(error) <= MAX_ERROR else None, cut_off, *mistakes)

    @property
    def is_failure(self) -> bool:
        return not self.answer or bool(self.missed or self.doubled or self.invented)


def figures_of(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    clusters = [each.facts.cluster for each in outcomes]
    errors = [each.error for each in outcomes if each.error is not None]
    answered = [each.facts.cluster for each in outcomes if each.error is not None]
    halves = defaultdict(list)
    for each in outcomes:
        halves[each.facts.pair].append(each.answer)
    pairs = {pair: min(answers) for pair, answers in halves.items() if pair is not None and len(answers) == 2}
    estimates = {
        "accuracy": share([each.answer for each in outcomes], clusters),
        "mean_absolute_error": mean([abs(error) for error in errors], answered, least=0),
        **{
            name: mean([getattr(each, name) for each in outcomes], clusters, 0, 1)
            for name in ("annotation", "format", "overall", "closeness")
        },
        "bias": mean(errors, answered),
        "median_error": (statistics.median(errors) if errors else None, None),
        "off_by_one_accuracy": share([each.error is not None and abs(each.error) <= 1 for each in outcomes], clusters),
        "pair_accuracy": share(list(pairs.values()), list(pairs)),
    }
    return {
        "scored": len(outcomes),
        **{name: value for name, (value, _) in estimates.items()},
        "unanswered": len(outcomes) - len(errors),
        "cut_off": sum(each.cut_off for each in outcomes),
        "wild": sum(abs(each.error or 0) > WILD_FACTOR * max(each.facts.count, 10) for each in outcomes),
        "pairs": len(pairs),
        "objects": {name: sum(getattr(each, name) for each in outcomes) for name in MISTAKES},
        "intervals": {name: interval for name, (_, interval) in estimates.items()},
    }


def share(values: Sequence[float], clusters: Sequence[str]) -> tuple[float | None, Interval]:
    """Give the share of ones, with Wilson's interval for as many independent values as these are worth."""
    if not values:
        return None, None
    found, variance, count = _clustered(values, clusters)
    size = min(max(found * (1 - found) / variance, count), len(values)) if variance else count
    centre = (found + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * math.sqrt(found * (1 - found) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return found, [max(0.0, min(centre - reach, found)), min(1.0, max(centre + reach, found))]


def mean(
    values: Sequence[float], clusters: Sequence[str], least: float = -math.inf, most: float = math.inf
) -> tuple[float | None, Interval]:
    """Give the mean, with Student's interval held between `least` and `most`."""
    if not values:
        return None, None
    found, variance, count = _clustered(values, clusters)
    if count < FEWEST_CLUSTERS:
        return found, None
    # A series for Student's quantile, right to 1 % from 4 degrees of freedom. Blender has no scipy.
    quantile = _Z + 2.3723 / (count - 1) + 2.8225 / (count - 1) ** 2 + 2.5559 / (count - 1) ** 3
    reach = quantile * math.sqrt(variance * count / (count - 1))
    return found, [max(least, found - reach), min(most, found + reach)]


def _clustered(values: Sequence[float], clusters: Sequence[str]) -> tuple[float, float, int]:
    """Give the mean, its variance, and the number of clusters."""
    numbers: dict[str, int] = {}
    places = [numbers.setdefault(cluster, len(numbers)) for cluster in clusters]
    found = math.fsum(values) / len(values)
    totals = np.bincount(places, np.array(values, float) - found)
    return found, float((totals**2).sum()) / len(values) ** 2, len(numbers)
