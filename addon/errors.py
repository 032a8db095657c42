"""The one error that users are meant to see."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

MIN_LIKENESS = 0.6
# The most choices that are listed with a suggestion, and the most that are listed without one.
FEW_CHOICES, MOST_CHOICES = 8, 40


class InputError(ValueError):
    """A request that cannot be met. Its message is a sentence that names the cause."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """Make the error for an unknown name. It suggests a valid name that is close, or else lists the choices."""
    choices = list(valid)
    likeness, nearest = max(((_likeness(name, each), each) for each in choices), default=(0, ""))
    is_close = likeness >= MIN_LIKENESS
    message = f"Unknown {kind} {name!r}." + (f" Did you mean {nearest!r}?" if is_close else "")
    if choices and (not is_close or 1 < len(choices) <= FEW_CHOICES):
        more = f" and {len(choices) - MOST_CHOICES:,} more" if len(choices) > MOST_CHOICES else ""
        message += f" Choose from: {', '.join(choices[:MOST_CHOICES])}{more}."
    return InputError(message)


def _likeness(name: str, choice: str) -> float:
    name, choice = name.casefold(), choice.casefold()
    # A shared family, as in `fixture.count`, would make any two tasks look alike.
    family = "".join(name.partition(".")[:2])
    if family.endswith(".") and choice.startswith(family):
        name, choice = name.removeprefix(family), choice.removeprefix(family)
    ratio = SequenceMatcher(None, choice, name).ratio()
    return max(ratio, MIN_LIKENESS) if name in re.split(r"[._ ]", choice) else ratio
