"""The definition of a question."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..scenes.assets.asset import Asset
from ..scenes.look.look import NaturalLook
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Scene
from .assets import AssetUse
from .family import Family
from .options import COUNT, LEVEL, LOOK, LOOKS, MIN_VISIBLE, ONLY, UNLISTED, WITHOUT, Option, Options
from .program import Result, Selection, everything

Operands = dict[str, Any]
# An object's id, or None for the whole scene, and a sentence that says how it breaks a rule.
Violation = tuple[int | None, str]
Rule = Callable[[Selection, Operands], Iterable[Violation]]


@dataclass(frozen=True)
class CountRange:
    """The values of an option that counts: those drawn by default, and all that may be asked for."""

    usual: range
    limits: range
    # Wider limits, which hold at a level, or where no case's `limits` do. A case can so grow and change no seed.
    widened: range | None = None

    @property
    def widest(self) -> range:
        return self.widened or self.limits


@dataclass(frozen=True)
class Case:
    """One form of a question, such as "row" or "column". Answers are uniform within each case."""

    answers: range
    operands: Operands = field(default_factory=dict)
    query_id: str = "single"
    # The answers that the option `count` may ask for, where they are more than `answers`.
    limits: range | None = None
    widened: range | None = None
    # The value of each named option that selects this case.
    selected_by: Mapping[str, str] = field(default_factory=dict)
    # The options that count other objects than the answer does.
    other_counts: Mapping[str, CountRange] = field(default_factory=dict)

    @property
    def counts(self) -> dict[str, CountRange]:
        return {COUNT.name: CountRange(self.answers, self.limits or self.answers, self.widened), **self.other_counts}


@dataclass(frozen=True)
class SceneRequest:
    """What a question's `populate` function is asked to plan."""

    case: Case
    answer: int
    # All the answers that these options allow. Size a layout by these, or it will give the answer away.
    answers: Sequence[int]
    options: Options
    size: tuple[int, int]
    rng: RandomStream
    # None for the plain look. If a plan makes no use of it, the sampler applies it to the finished scene.
    look: NaturalLook | None = None
    # The assets, all of one noun, that the scene is to be about. Without any, it is about a built-in type.
    assets: Sequence[Asset] = ()

    def largest(self, usual: int, least: int) -> int:
        """Give the largest answer to plan for. Only a level takes it below the `usual` one, down to `least`."""
        return max(self.answers[-1], least if self.options.get(LEVEL) else usual)


class Plan(Protocol):
    """The content of a scene, which stays the same while the sampler tries layouts."""

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        """Lay the scene out. `ease` rises from 0 to 1 over the retries, and asks for an easier layout."""


@dataclass(frozen=True, eq=False)
class Question:
    family: Family
    name: str
    # The last part of its task id in records.
    id_ending: str
    # One line for `scenetally list` and the sidebar.
    summary: str
    # A question with no cases is only asked of existing scenes.
    cases: Sequence[Case]
    # Gives a plan whose answer is the requested one, and the operands beyond the case's own.
    populate: Callable[[SceneRequest], tuple[Plan, Operands]] | None
    # Computes the result from the objects, and from the operands as keywords.
    program: Callable[..., Result]
    # The wordings for all cases, or for each query id. They may hold `{fields}`; see `prompts.py`.
    wordings: Sequence[str] | Mapping[str, Sequence[str]]
    # What the annotation marks, to finish "a box around each …". It may hold fields too.
    marks: str
    # For each option that takes names, the names that this question accepts.
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The other options that it takes, beside `count`, `min_visible` and its cases' `other_counts`.
    options: Sequence[Option[Any]] = ()
    # Sentences that follow every wording. They may hold fields too.
    conventions: str = ""
    # Rules that keep the question fair. Every scene must obey them.
    rules: Sequence[Rule] = ()
    # Rules that keep it from being easy. An edited scene that breaks them only gets a warning.
    decoys: Sequence[Rule] = ()
    # Gives a case with the answers that the other options allow, or raises InputError if no scene can meet them.
    fit_case: Callable[[Case, Options], Case] = lambda case, options: case
    # The options of each level, from 1 to 6. `levels.presets` makes them.
    levels: Sequence[Mapping[str, Any]] = ()
    # The task's generator version. Raise it whenever any seed would give another record.
    version: int = 1
    # For a user's question: the question whose scenes it borrows.
    scenes_of: "Question | None" = None
    # How it uses a library's assets, if it can.
    assets: AssetUse | None = None

    def __post_init__(self) -> None:
        if self.cases:
            object.__setattr__(self, "choices", {**self.choices, LOOK.name: LOOKS})

    @property
    def task_id(self) -> str:
        return f"task_three_d__{self.family.scene_id}__{self.id_ending}"

    @property
    def count_options(self) -> list[str]:
        return list(dict.fromkeys(name for case in self.cases for name in case.counts))

    @property
    def option_names(self) -> list[str]:
        others = [*self.choices, *self.count_options, *(option.name for option in self.options)]
        level = [LEVEL.name] if self.levels else []
        return list(dict.fromkeys([COUNT.name, *level, MIN_VISIBLE.name, *others, ONLY.name, WITHOUT.name]))

    def takes(self, name: str) -> bool:
        return name in UNLISTED or name in self.option_names

    def solve(self, trace: Mapping[str, Any]) -> Result:
        """Run the program on a record's trace, or on the facts from which one is made."""
        return self.program(everything(trace), **program_operands(trace["operands"]))


def program_operands(operands: Mapping[str, Any]) -> Operands:
    """Leave out the look-alike, which only the prompt names."""
    return {key: value for key, value in operands.items() if key != "look_alike"}


def span(low: int, high: int) -> range:
    """Give the range from `low` to `high`, with both ends included."""
    return range(low, high + 1)
