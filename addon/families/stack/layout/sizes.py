"""The size of a stack: which answers a request allows, and which rows, columns and height hold an answer."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ....errors import InputError
from ....geometry.arrays import Bools, Floats, Ints
from ....scenes.random_stream import RandomStream
from ....tasks.options import COUNT, DEFAULT_SIZES, SIZE, VARIANT, CountOption, Options, spell_range
from ....tasks.question import Case, span
from ..asset_goods import goods_of
from ..goods import DEFAULT_VARIANTS, GOODS, Goods
from ..reading import MIN_STEP_PX
from .pallet import MARGIN, PALLET_HEIGHT
from .viewpoint import easiest_viewpoint

ROWS = CountOption("rows", "The number of rows of a stack, from front to back", example=4)
COLUMNS = CountOption("columns", "The number of columns in each row of a stack", example=4)
HEIGHT = CountOption("height", "The number of objects in a stack's highest column", example=5)
LIMITS = {ROWS: span(2, 12), COLUMNS: span(2, 14), HEIGHT: span(2, 12)}
USUAL = {ROWS: span(3, 4), COLUMNS: span(3, 4), HEIGHT: span(2, 6)}
# The share of the places above the first layer that are filled, in a stack that is neither flat nor nearly whole.
USUAL_FILL = 0.25, 0.8
# Footprints share a range of answers only if it has this many.
FEWEST_ANSWERS = 10
# Perspective makes the smallest step in a picture about this share of the mean.
FORESHORTENING = 0.8

# Every size, as three arrays that are indexed by row count, column count and height, each from its lower limit.
_ROWS, _COLUMNS, _HEIGHT = np.meshgrid(*(np.array(each, np.int64) for each in LIMITS.values()), indexing="ij")
_VALUES = {ROWS: _ROWS, COLUMNS: _COLUMNS, HEIGHT: _HEIGHT}
_CELLS = _ROWS * _COLUMNS
_SHORT, _LONG = np.minimum(_ROWS, _COLUMNS), np.maximum(_ROWS, _COLUMNS)
# The sizes that are neither a strip, a carpet nor a tower.
_PROPORTIONED = (_LONG <= 1.7 * _SHORT) & (_LONG <= 2 * _HEIGHT) & (_HEIGHT <= _SHORT + 3)


@dataclass(frozen=True)
class StackSize:
    rows: int
    columns: int
    height: int
    objects: int


@dataclass(frozen=True)
class Sizing:
    """How one question's answer bears on the size of its stack."""

    # Whether the answer is the number of objects that the full block lacks, rather than the number that it has.
    counts_missing: bool

    @property
    def case(self) -> Case:
        low, high = self._possible
        return Case(self._usual_answers(_allowed(Options())), limits=span(int(low.min()), int(high.max())))

    def fit_case(self, case: Case, options: Options) -> Case:
        """Give the answers that suit the options, and refuse options that no stack meets."""
        allowed, legible = _allowed(options), _legible(options)
        for option, values in _VALUES.items():
            if (wanted := options.get(option)) and not (allowed & legible & (values == wanted[-1])).any():
                raise _too_small(options)
        answers = options.get(COUNT)
        if not answers:
            if not (allowed & legible).any():
                raise _too_small(options)
            return replace(case, answers=self._usual_answers(allowed & legible))
        if self._lacking(answers, allowed & legible) is None:
            return case
        if (lacking := self._lacking(answers, allowed)) is None:
            raise _too_small(options)
        given = [option for option in LIMITS if options.get(option)]
        low, high = (ends[allowed] for ends in self._possible)
        raise InputError(
            f"No stack with {_spelled(options, given)} has the answer {lacking}; such stacks give {low.min()} to "
            f"{high.max()}. Change count, or relax {' or '.join(option.name for option in given)}."
        )

    def draw(self, answer: int, answers: Sequence[int], options: Options, rng: RandomStream) -> StackSize:
        """Draw a size that has the answer. Where some footprints suit all the `answers`, it has one of those."""
        allowed = _allowed(options) & _legible(options)
        sizes = allowed & _between(answer, *self._possible)
        ends = answers[0], answers[-1]
        if options.get(COUNT):
            sizes, allowed = _preferring(sizes, _PROPORTIONED), _preferring(allowed, _PROPORTIONED)

        def suit(values: Sequence[int], bounds: tuple[Floats, Floats] | tuple[Ints, Ints]) -> Bools:
            return np.asarray(np.all([(allowed & _between(each, *bounds)).any(axis=2) for each in values], axis=0))

        for footprints in (suit(ends, self._possible), suit(ends, self._usual)):
            sizes = _preferring(sizes, footprints[..., None])
        if not suit(ends, self._usual).any():
            sizes = _preferring(sizes, _between(answer, *self._usual))
        row, column = rng.choice(np.argwhere(sizes.any(axis=2)).tolist())
        heights = _preferring(sizes[row, column], _between(answer, *self._usual)[row, column])
        at = row, column, rng.choice(np.flatnonzero(heights).tolist())
        objects = int(_CELLS[at] * _HEIGHT[at]) - answer if self.counts_missing else answer
        return StackSize(int(_ROWS[at]), int(_COLUMNS[at]), int(_HEIGHT[at]), objects)

    @property
    def _possible(self) -> tuple[Ints, Ints]:
        """The least and the greatest answer of each size. No cell is empty, and one column has the full height."""
        fewest, most = _CELLS + _HEIGHT - 1, _CELLS * _HEIGHT
        return (most - most, most - fewest) if self.counts_missing else (fewest, most)

    @property
    def _usual(self) -> tuple[Floats, Floats]:
        fewest, most = (np.round(_CELLS * (1 + fill * (_HEIGHT - 1)), 6) for fill in USUAL_FILL)
        return (_CELLS * _HEIGHT - most, _CELLS * _HEIGHT - fewest) if self.counts_missing else (fewest, most)

    def _usual_answers(self, sizes: Bools) -> range:
        """Give the answers that suit every footprint, or if those are few, the answers that suit any."""
        low, high = (np.clip(ends, *self._possible) for ends in self._usual)
        present = sizes.any(axis=2)
        low, high = np.where(sizes, low, np.inf).min(axis=2)[present], np.where(sizes, high, 0).max(axis=2)[present]
        shared = span(math.ceil(low.max()), math.floor(high.min()))
        return shared if len(shared) >= FEWEST_ANSWERS else span(math.ceil(low.min()), math.floor(high.max()))

    def _lacking(self, answers: Sequence[int], sizes: Bools) -> int | None:
        """Find the first of the answers that none of the sizes can have."""
        low, high = (ends[sizes] for ends in self._possible)
        place = 0
        while place < len(answers) and (holding := _between(answers[place], low, high)).any():
            place = bisect.bisect(answers, int(high[holding].max()))
        return answers[place] if place < len(answers) else None


def variants_of(options: Options) -> list[str]:
    if not (variants := options.pool(VARIANT, GOODS, DEFAULT_VARIANTS)):
        raise options.too_little("goods to stack")
    return variants


def _between(value: int, low: Floats | Ints, high: Floats | Ints) -> Bools:
    return np.asarray((low <= value) & (value <= high))


def _preferring(sizes: Bools, preferred: Bools) -> Bools:
    return sizes & preferred if (sizes & preferred).any() else sizes


def _allowed(options: Options) -> Bools:
    """Mark the sizes that the options allow. With `count`, a dimension that is not given may be anything."""
    allowed = np.ones(_CELLS.shape, bool)
    for option, limits in LIMITS.items():
        wanted = options.get(option) or (limits if options.get(COUNT) else USUAL[option])
        if wanted[0] not in limits or wanted[-1] not in limits:
            given = _spelled(options, [option])
            raise InputError(f"{given} is out of range for a stack, which takes {spell_range(limits)}.")
        allowed &= (_VALUES[option] >= wanted[0]) & (_VALUES[option] <= wanted[-1])
    return allowed


def _legible(options: Options) -> Bools:
    """Mark the sizes whose seams can be told apart, whichever variant and image size the seed draws."""
    size = options.get(SIZE)
    images = [size] if size else DEFAULT_SIZES
    kinds = list(map(goods_of, options.assets.assets)) or [GOODS[variant] for variant in variants_of(options)]
    return np.asarray(np.all([_fits(goods, *image) for goods in kinds for image in images], axis=0))


@cache
def _fits(goods: Goods, image_width: int, image_height: int) -> Bools:
    """Mark the sizes whose smallest step is large enough from the easiest viewpoint, by a parallel projection."""
    (x, y, z), view = goods.pitch, easiest_viewpoint(goods)
    (sin_turn, cos_turn), (sin_rise, cos_rise) = (
        (math.sin(angle), math.cos(angle)) for angle in map(math.radians, (view.azimuth, view.elevation))
    )
    width, depth = _COLUMNS * x + 2 * MARGIN, _ROWS * y + 2 * MARGIN
    across = width * cos_turn + depth * sin_turn
    upward = (width * sin_turn + depth * cos_turn) * sin_rise + (_HEIGHT * z + PALLET_HEIGHT) * cos_rise
    scale = view.fill * np.minimum(image_width / across, image_height / upward)
    return np.asarray(FORESHORTENING * scale * z * cos_rise >= MIN_STEP_PX)


def _spelled(options: Options, which: Sequence[CountOption]) -> str:
    return ", ".join(f"{option.name}={spell_range(values)}" for option in which if (values := options.get(option)))


def _too_small(options: Options) -> InputError:
    given = [option for option in (COUNT, *LIMITS) if options.get(option)]
    size = options.get(SIZE)
    where = f"at {size[0]}x{size[1]}" if size else "at the default sizes"
    return InputError(
        f"A stack with {_spelled(options, given)} is too large to show its seams {where}: a layer needs "
        f"{MIN_STEP_PX} px. Raise the size, or lower {' or '.join(option.name for option in given)}."
    )
