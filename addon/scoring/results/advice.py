"""Notice when another dialect or mode would read a run's replies much better."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ...errors import InputError
from ..dialects.table import ANSWER_ONLY, DIALECTS, Dialect
from ..reply_file import Entry
from ..samples import Sample
from .runs import Run, score_entry

# How many of a run's replies are tried.
TRIED = 40
LEAST_GAIN = 0.15

Reading = dict[str, Any]


def better_reading(run: Run, replies: Sequence[tuple[Entry, Sample]]) -> Reading | None:
    """Give the best other reading, with its scores on these replies beside those of the run's own."""

    def merit(reading: Reading) -> tuple[float, float, float, bool, bool]:
        total, is_same_dialect = reading["accuracy"] + reading["annotation"], reading["dialect"] == run.dialect.name
        return round(total, 1), reading["format"], total, is_same_dialect, reading["mode"] == run.mode

    present = _read(replies, run.mode, run.dialect)
    if present["overall"] > 1 - LEAST_GAIN / 2:
        return None
    readings = []
    for dialect in DIALECTS.values():
        for mode in [ANSWER_ONLY] if run.mode == ANSWER_ONLY else dialect.modes:
            try:
                readings.append(_read(replies, mode, dialect))
            except InputError:
                # An old export lacks the objects that this reading needs, or Blender lacks scipy.
                continue
    best = max(readings, key=merit)
    gain = sum(best[key] - present[key] for key in ("accuracy", "annotation"))
    # Replies with no marks at all were most likely asked for none.
    is_unmarked = best["mode"] == ANSWER_ONLY and best["overall"] - present["overall"] >= LEAST_GAIN
    if gain < LEAST_GAIN and not (is_unmarked and not present["annotation"] and not present["format"]):
        return None
    return best | {"tried": len(replies), "present": present}


def _read(replies: Sequence[tuple[Entry, Sample]], mode: str, dialect: Dialect) -> Reading:
    scores = [score_entry(entry, sample, mode, dialect, None) for entry, sample in replies]
    # An empty list is right in every dialect, and so tells none from another.
    marked = [score.annotation for score, (_, sample) in zip(scores, replies, strict=True) if sample.truth.answer]
    return {
        "mode": mode,
        "dialect": dialect.name,
        "accuracy": fmean(score.answer for score in scores),
        "annotation": fmean(marked) if marked and mode != ANSWER_ONLY else 0.0,
        "format": fmean(score.format for score in scores),
        "overall": fmean(score.overall for score in scores),
    }
