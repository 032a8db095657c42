"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A request that cannot be met. Its message is a sentence that names the cause."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    """Refuse `name`, and offer the nearest valid one."""
    choices = list(valid)
    nearest = difflib.get_close_matches(name, choices, n=1, cutoff=0)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = f" Choose from: {', '.join(choices)}." if 1 < len(choices) <= 8 else ""
    return InputError(f"Unknown {kind} {name!r}.{hint}{listing}")
