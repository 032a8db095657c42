"""The options of a request. Each is declared once, with its parser, its range, its help and its sidebar control."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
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
LEVELS = range(1, 7)
# The most numbers that a list may stand for.
LONGEST_LIST = 10_000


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
class CountOption(Option[Sequence[int]]):
    """A whole number, a range or a list, read as rising numbers. In the sidebar it is a checkbox and a number."""

    # What the sidebar's field starts at.
    example: int = 8
    # The numbers that it takes, if they are the same for every question.
    limits: range | None = None

    def is_auto(self, value: Any) -> bool:
        return super().is_auto(value) or str(value) == "-1"

    def parse(self, value: Any) -> Sequence[int]:
        is_run = isinstance(value, range) and value.step == 1 and value
        parts = [spell_range(value)] if is_run else _parts(value)
        matches = [re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", part) for part in parts]
        runs = [range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0) for match in matches]
        if not runs or not all(runs):
            raise InputError(
                f"The option {self.name} is a whole number, a rising range or a list, such as 2, 1..4 or 1,3,6, "
                f"not {value!r}."
            )
        if len(runs) > 1 and sum(map(len, runs)) > LONGEST_LIST:
            raise InputError(f"The list of the option {self.name} may stand for at most {LONGEST_LIST:,} numbers.")
        numbers = runs[0] if len(runs) == 1 else rising(number for run in runs for number in run)
        if self.limits and not (numbers[0] in self.limits and numbers[-1] in self.limits):
            raise InputError(f"The option {self.name} takes {spell_range(self.limits)}, not {spell_range(numbers)}.")
        return numbers

    def spell(self, value: Sequence[int]) -> int | str:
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
class WordsOption(Option[tuple[str, ...]]):
    """One or more words, with commas between. In the sidebar it is a text field."""

    def parse(self, value: Any) -> tuple[str, ...]:
        names = tuple(sorted({part.lower() for part in _parts(value)} - {""}))
        if not names:
            raise InputError(f"The option {self.name} has no value.")
        return names

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


@dataclass(frozen=True, eq=False)
class NameOption(WordsOption):
    """One or more of the names that a question lists in its `choices`. In the sidebar it is a menu."""

    # Whether the menu shows a thumbnail of each name: the scene that `preview` gives, or else a sample.
    thumbnails: bool = False
    preview: Callable[[str], Scene] | None = None
    # The name that holds when none is given, if the seed does not draw one. Giving it is the same as giving none.
    default: str | None = None

    def is_auto(self, value: Any) -> bool:
        return super().is_auto(value) or (self.default is not None and self.parse(value) == (self.default,))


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
CLUTTER = NumberOption("clutter", "How many unrelated objects lie among and around the others", 0, 1, 0.5)
LEVEL = CountOption("level", "A preset of the other options, from easy to hard", example=3, limits=LEVELS)
ONLY = WordsOption("only", "The only types, assets, colours or variants that may appear")
WITHOUT = WordsOption("without", "The types, assets, colours or variants that may not appear")
# A dataset sets these two for each sample. They are in its records' `params`, and have no control in the sidebar.
ANSWER = CountOption("answer", "Which of the possible answers to give; the scene is still sized for all of them")
HALF = CountOption("half", "Which half of a minimal pair to make", limits=range(2))
# Every question takes these, so `Question.option_names` leaves them out.
UNLISTED = SIZE.name, ANSWER.name, HALF.name
# The third kind of name in a vocabulary, beside the options `variant` and `object_type`.
COLOR = "color"

# Every option, by name. Registering a family adds its own.
OPTIONS: dict[str, Option[Any]] = {
    each.name: each
    for each in (SIZE, COUNT, MIN_VISIBLE, VARIANT, OBJECT_TYPE, LOOK, LEVEL, ONLY, WITHOUT, ANSWER, HALF)
}


class TooLittle(InputError):
    """The vocabulary does not hold what a question needs."""


@dataclass(frozen=True)
class Options:
    """The parsed values of a request, by option name. Whatever is absent is drawn from the seed."""

    values: Mapping[str, Any] = field(default_factory=dict)
    # The library whose assets are object types too. It is no part of `params`.
    assets: Library = NO_ASSETS
    # What `only` and `without` mean for one question: the names of each kind that it may not use, and the kinds that
    # `only` names. `requests.resolved` fills these in.
    barred: Mapping[str, set[str]] = field(default_factory=dict)
    narrowed: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, given: Mapping[str, Any], assets: Library = NO_ASSETS) -> "Options":
        for key in given:
            if key not in OPTIONS:
                raise unknown_name("option", key, (name for name in OPTIONS if name not in UNLISTED))
        values = {key: OPTIONS[key].parse(value) for key, value in given.items() if not OPTIONS[key].is_auto(value)}
        for key in values.keys() & {OBJECT_TYPE.name, ONLY.name, WITHOUT.name} if assets else ():
            # A noun may be typed with spaces, and a name as its file spells it.
            names = (as_name(each) if as_name(each) in assets.names else each for each in values[key])
            values[key] = tuple(sorted(set(names)))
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
        return self.allowed(option.name, valid, self.get(option) or self.unless_narrowed(option.name, default))

    def unless_narrowed(self, kind: str, default: Sequence[str] | None) -> Sequence[str] | None:
        """Give a default pool, or None if `only` names that kind, since it may name what no default pool has."""
        return None if kind in self.narrowed else default

    def allowed(self, kind: str, valid: Iterable[str], among: Sequence[str] | None = None) -> list[str]:
        """List the `valid` names that the vocabulary allows."""
        barred = self.barred.get(kind, ())
        return [name for name in valid if name not in barred and (among is None or name in among)]

    @property
    def vocabulary_words(self) -> str:
        given = (option for option in (ONLY, WITHOUT) if self.get(option))
        return " and ".join(f"{option.name}={option.spell(self.values[option.name])}" for option in given)

    def barring(self, kind: str, name: str) -> "Options":
        return replace(self, barred={**self.barred, kind: {*self.barred.get(kind, ()), name}})

    def too_little(self, needs: str) -> "TooLittle":
        """Make the error for a vocabulary that leaves a question less than it `needs`."""
        return TooLittle(f"Too little is left by {self.vocabulary_words or 'the library'}: the question needs {needs}.")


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


def rising(numbers: Iterable[int]) -> Sequence[int]:
    """Sort numbers and drop repeats. Those with no gap become a range, so that equal requests are equal."""
    found = sorted(set(numbers))
    return range(found[0], found[-1] + 1) if len(found) == found[-1] - found[0] + 1 else tuple(found)


def _parts(value: Any) -> list[str]:
    parts = value if isinstance(value, list | tuple | set | range) else str(value).split(",")
    return [str(part).strip() for part in islice(parts, LONGEST_LIST + 1)]


def spell_range(values: Sequence[int]) -> str:
    if not isinstance(values, range):
        return ",".join(map(str, values))
    return str(values[0]) if len(values) == 1 else f"{values[0]}..{values[-1]}"
