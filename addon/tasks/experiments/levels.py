"""Levels: each is a preset of one question's options."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..options import LEVEL, LEVELS, Options
from ..question import Question


def presets(**columns: Sequence[Any]) -> list[dict[str, Any]]:
    """Turn each option's six values into six presets. None leaves an option out of a level."""
    rows = zip(LEVELS, *columns.values(), strict=True)
    return [{key: value for key, value in zip(columns, row[1:], strict=True) if value is not None} for row in rows]


def at_level(question: Question, options: Options, level: int) -> Options:
    """Fix the level, and fill in each option of its preset that the request leaves open."""
    options = options.changed(LEVEL, range(level, level + 1))
    # A user's question passes its level on to the task whose scenes it borrows.
    preset = {} if question.scenes_of else Options.parse(question.levels[level - 1]).values
    return replace(options, values={**preset, **options.values})


@contextmanager
def naming_level(question: Question, options: Options, level: int | None) -> Iterator[None]:
    """Add to a refusal what the level set, since the user never typed those options."""
    try:
        yield
    except InputError as error:
        preset: Mapping[str, Any] = question.levels[level - 1] if level and not question.scenes_of else {}
        if words := " ".join(f"{key}={value}" for key, value in preset.items() if key not in options.values):
            error.args = (f"{error} Level {level} of {question.name} sets {words}.",)
        raise
