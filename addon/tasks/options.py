"""The options of a request. Each is declared once, with its parser, its range, its help and its sidebar control."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from ..errors import InputError, unknown_name
from ..scenes.assets.library import NO_ASSETS, Library
from ..scenes.assets.names import as_name
from ..scenes.objects.preview import preview_scene
from ..scenes.scene import Scene

T = TypeVar("T")

DEFAULT_SIZES = ((1200, 800), (800, 1200), (960, 960))
MIN_SIDE, MAX_SIDE, MAX_ASPECT = 256, 4096, 2
AUTO = "auto"


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    """One option. Its subclass decides how it is parsed, and which control the sidebar gives it."""

    name: str
    help: str

    def is_auto(self, value: Any) -> bool:
        """Tell whether the value leaves the choice to the seed."""
        return value is None or str(value).lower() == AUTO

    def parse(self, value: Any) -> T:
        """Read text, a Python value or a value of a record's `params`."""
        raise NotImplementedError

    def spell(self, value: T) -> Any:
        """Give the one JSON spelling of a value, so that equal requests hash alike."""
        return value


@dataclass(frozen=True, eq=False)
class CountOption(Option[range]):
    """A whole number or a range. In the sidebar it is a checkbox and a number."""

    # What the sidebar's field starts at.
    example: int = 8

    def is_auto(self, value: Any) -> bool:
        return super().is_auto(value) or str(value) == "-1"

    def parse(self, value: Any) -> range:
        text = f"{value[0]}..{value[-1]}" if isinstance(value, range) and value.step == 1 and value else str(value)
        match = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", text.strip())
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(
                f"The option {self.name} is a whole number or a rising range, such as 12 or 0..40, not {value!r}."
            )
        return range(int(match[1]), int(match[2] or match[1]) + 1)

    def spell(self, value: range) -> int | str:
        return value[0] if len(value) == 1 else spell_range(value)


@dataclass(frozen=True, eq=False)
class NumberOption(Option[float]):
    """A number from `low` to `high`. In the sidebar it is a checkbox and a slider."""

    low: float
    high: float
    example: float

    def parse(self, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.low <= number <= self.high:
            raise InputError(
                f"The option {self.name} is a number from {self.low:g} to {self.high:g}, such as {self.example:g}, "
                f"not {value!r}."
            )
        return number


@dataclass(frozen=True, eq=False)
class NameOption(Option[tuple[str, ...]]):
    """One or more of the names that a question lists in its `choices`. In the sidebar it is a menu."""

    # Whether the menu shows a thumbnail of each name: the scene that `preview` gives, or else a sample.
    thumbnails: bool = False
    preview: Callable[[str], Scene] | None = None
    # The name that holds when none is given, if the seed does not draw one. Giving it is the same as giving none.
    default: str | None = None

    def is_auto(self, value: Any) -> bool:
        return super().is_auto(value) or (self.default is not None and self.parse(value) == (self.default,))

    def parse(self, value: Any) -> tuple[str, ...]:
        parts = value if isinstance(value, list | tuple | set) else str(value).split(",")
        names = tuple(sorted({str(part).strip().lower() for part in parts} - {""}))
        if not names:
            raise InputError(f"The option {self.name} has no value.")
        return names

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


class SizeOption(Option[tuple[int, int]]):
    """An image's width and height. In the sidebar it is a text field."""

    def parse(self, value: Any) -> tuple[int, int]:
        text = "x".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
        if not match:
            raise InputError(f"A size is written WIDTHxHEIGHT, such as 1200x800, not {value!r}.")
        width, height = map(int, match.groups())
        size = f"The size {width}x{height}"
        if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
            raise InputError(f"{size} is out of range: each side is {MIN_SIDE} to {MAX_SIDE} pixels.")
        if max(width, height) > MAX_ASPECT * min(width, height):
            raise InputError(f"{size} is too narrow: the sides may differ by at most {MAX_ASPECT}:1.")
        return width, height

    def spell(self, value: tuple[int, int]) -> list[int]:
        return list(value)


SIZE = SizeOption("size", "The image's WIDTHxHEIGHT in pixels")
COUNT = CountOption("count", "The answer")
MIN_VISIBLE = NumberOption("min_visible", "The least share of each object that must show", 0, 1, 0.8)
VARIANT = NameOption("variant", "The kind of place", thumbnails=True)
OBJECT_TYPE = NameOption("object_type", "The type of object", thumbnails=True, preview=preview_scene)
LOOK = NameOption("look", "Plain colours and even light, or the look of a photograph", default="plain")
LOOKS = ("plain", "natural")
OCCLUSION = NumberOption("occlusion", "The mean hidden share of the counted objects", 0, 0.4, 0.2)
DISTRACTORS = CountOption("distractors", "The number of look-alikes that do not count", example=10)

# Every option, by name. Registering a family adds its own.
OPTIONS: dict[str, Option[Any]] = {each.name: each for each in (SIZE, COUNT, MIN_VISIBLE, VARIANT, OBJECT_TYPE, LOOK)}


@dataclass(frozen=True)
class Options:
    """The parsed values of a request, by option name. Whatever is absent is drawn from the seed."""

    values: Mapping[str, Any] = field(default_factory=dict)
    # The library whose assets are object types too. It is no part of `params`.
    assets: Library = NO_ASSETS

    @classmethod
    def parse(cls, given: Mapping[str, Any], assets: Library = NO_ASSETS) -> "Options":
        for key in given:
            if key not in OPTIONS:
                raise unknown_name("option", key, (name for name in OPTIONS if name != SIZE.name))
        values = {key: OPTIONS[key].parse(value) for key, value in given.items() if not OPTIONS[key].is_auto(value)}
        if assets and OBJECT_TYPE.name in values:
            # A noun may be typed with spaces, and a name as its file spells it.
            names = (as_name(each) if as_name(each) in assets.names else each for each in values[OBJECT_TYPE.name])
            values[OBJECT_TYPE.name] = tuple(sorted(set(names)))
        return cls(values, assets)

    def params(self) -> dict[str, Any]:
        """Spell the values as a record's `params`."""
        return {key: OPTIONS[key].spell(self.values[key]) for key in sorted(self.values)}

    def get(self, option: Option[T]) -> T | None:
        return self.values.get(option.name)

    def changed(self, option: Option[T], value: T | None) -> "Options":
        """Copy the options with one value set, or removed if it is None."""
        values = {**self.values, option.name: value}
        return replace(self, values={key: each for key, each in values.items() if each is not None})

    @property
    def named(self) -> dict[str, tuple[str, ...]]:
        """The values of the options that take names."""
        return {key: value for key, value in self.values.items() if isinstance(OPTIONS[key], NameOption)}

    def pool(self, option: NameOption, valid: Iterable[str], default: Sequence[str] | None = None) -> list[str]:
        """List the `valid` names to draw from: those that were asked for, or else those in `default`.

        A fixed `default` keeps every seed as it is when a catalogue grows.
        """
        allowed = self.get(option) or default
        return [name for name in valid if allowed is None or name in allowed]


def parse_words(words: Iterable[str]) -> dict[str, str]:
    """Split `KEY=VALUE` words into a dictionary."""
    values: dict[str, str] = {}
    for word in words:
        key, equals, value = (part.strip() for part in word.partition("="))
        if not (key and equals and value):
            raise InputError(f"An option is written KEY=VALUE, such as count=12, not {word!r}.")
        if values.setdefault(key, value) != value:
            raise InputError(f"The option {key} is given twice, as {values[key]} and as {value}.")
    return values


def spell_range(values: range) -> str:
    return str(values[0]) if len(values) == 1 else f"{values[0]}..{values[-1]}"
