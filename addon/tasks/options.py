"""The options of a request: reading them from text, and writing them as a record's `params`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError, unknown_name

DEFAULT_SIZES = ((1200, 800), (800, 1200), (960, 960))
MIN_SIDE, MAX_SIDE, MAX_ASPECT = 256, 4096, 2
DEFAULT_MIN_VISIBLE = 0.8
AUTO = "auto"
NAMED_OPTIONS = ("variant", "layout_family", "layout_style", "belt", "object_type")
OPTION_NAMES = ("count", "min_visible", "other_count", *NAMED_OPTIONS)


@dataclass(frozen=True)
class Options:
    """None, or a missing key of `named`, means drawn from the seed."""

    size: tuple[int, int] | None = None
    count: range | None = None
    other_count: range | None = None
    min_visible: float | None = None
    named: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> "Options":
        """From text, Python values or a record's `params`."""
        for key in values:
            if key not in (*OPTION_NAMES, "size"):
                raise unknown_name("option", key, OPTION_NAMES)
        given = {key: value for key, value in values.items() if not _is_auto(key, value)}
        return cls(
            parse_size(given["size"]) if "size" in given else None,
            _counts("count", given["count"]) if "count" in given else None,
            _counts("other_count", given["other_count"]) if "other_count" in given else None,
            _share(given["min_visible"]) if "min_visible" in given else None,
            {key: _names(key, given[key]) for key in NAMED_OPTIONS if key in given},
        )

    def params(self) -> dict[str, Any]:
        """One spelling for each meaning, so that equal requests hash alike."""
        values = {
            "size": self.size and list(self.size),
            "count": _spell(self.count),
            "other_count": _spell(self.other_count),
            "min_visible": self.min_visible,
            **{key: ",".join(names) for key, names in self.named.items()},
        }
        return {key: values[key] for key in sorted(values) if values[key] is not None}

    def narrow(self, key: str, values: Iterable[str]) -> list[str]:
        """Those of `values` that the option allows."""
        return [value for value in values if value in self.named.get(key, (value,))]


def parse_words(words: Iterable[str]) -> dict[str, str]:
    """From `KEY=VALUE` words."""
    values: dict[str, str] = {}
    for word in words:
        key, equals, value = (part.strip() for part in word.partition("="))
        if not (key and equals and value):
            raise InputError(f"An option is written KEY=VALUE, such as count=12, not {word!r}.")
        if values.setdefault(key, value) != value:
            raise InputError(f"The option {key} is given twice, as {values[key]} and as {value}.")
    return values


def parse_size(value: str | Sequence[int]) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not match:
        raise InputError(f"A size is written WIDTHxHEIGHT, such as 1200x800, not {value!r}.")
    width, height = map(int, match.groups())
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise InputError(f"The size {width}x{height} is out of range: each side is {MIN_SIDE} to {MAX_SIDE} pixels.")
    if max(width, height) > MAX_ASPECT * min(width, height):
        raise InputError(f"The size {width}x{height} is too narrow: the sides may differ by at most {MAX_ASPECT}:1.")
    return width, height


def spell_range(values: range) -> str:
    return str(_spell(values))


def _is_auto(key: str, value: Any) -> bool:
    return value is None or str(value).lower() == AUTO or (key.endswith("count") and str(value) == "-1")


def _counts(key: str, value: Any) -> range:
    text = f"{value[0]}..{value[-1]}" if isinstance(value, range) and value.step == 1 and value else str(value)
    match = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", text.strip())
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise InputError(f"The option {key} is a whole number or a rising range, such as 12 or 0..40, not {value!r}.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _spell(values: range | None) -> int | str | None:
    if values is None:
        return None
    return values[0] if len(values) == 1 else f"{values[0]}..{values[-1]}"


def _share(value: Any) -> float:
    try:
        share = float(value)
    except (TypeError, ValueError):
        share = math.nan
    if not 0 <= share <= 1:
        raise InputError(f"The option min_visible is a number from 0 to 1, such as 0.8, not {value!r}.")
    return share


def _names(key: str, value: Any) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple | set) else str(value).split(",")
    names = tuple(sorted({str(part).strip().lower() for part in parts} - {""}))
    if not names:
        raise InputError(f"The option {key} has no value.")
    return names
