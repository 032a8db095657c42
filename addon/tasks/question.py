"""What the definition of a question says."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..scenes.random_stream import RandomStream
from ..scenes.scene import Scene
from .options import Options
from .program import Result, Selection

Operands = dict[str, Any]
# A rule gives (the id of a thing or None, a sentence) for each way in which a scene breaks it.
Violation = tuple[int | None, str]
Rule = Callable[[Selection, Operands], Iterable[Violation]]


@dataclass(frozen=True)
class Family:
    """What the questions about one kind of scene share."""

    name: str
    scene_id: str
    prompt_bundle: str
    # The keys of a Place that the trace lists for each object.
    place_keys: tuple[str, ...]


FIXTURE = Family("fixture", "surface_fixture", "three_d_surface_fixture_v1", ("row", "column"))
CAROUSEL = Family("carousel", "carousel", "three_d_carousel_v1", ("belt", "order"))
CUSTOM = Family("custom", "custom_scene", "three_d_custom_scene_v1", ())


@dataclass(frozen=True)
class Case:
    """One belt or query of a question. Answers are uniform within each."""

    answers: range
    operands: Operands = field(default_factory=dict)
    query_id: str = "single"
    # The answers that the option `count` may ask for, where they are more than `answers`.
    limits: range | None = None
    # What the option `other_count` may ask for; empty where the question has no such option.
    other_limits: range = range(0)

    @property
    def belt(self) -> str | None:
        """The belt whose count is the answer."""
        return self.operands.get("belt") or self.operands.get("destination")

    def limits_of(self, option: str) -> range:
        return self.other_limits if option == "other_count" else self.limits or self.answers


@dataclass(frozen=True)
class SceneRequest:
    """What a scene is wanted for."""

    case: Case
    answer: int
    # All the answers that this request can have.
    answers: range
    options: Options
    rng: RandomStream


class Plan(Protocol):
    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene: ...


@dataclass(frozen=True)
class Question:
    name: str
    id_ending: str
    # One line, for `scenetally list` and the sidebar.
    summary: str
    cases: Sequence[Case]
    # What to put in the scene, and the operands beyond the case's own.
    populate: Callable[[SceneRequest], tuple[Plan, Operands]]
    # Called with the objects and the operands as keywords.
    program: Callable[..., Result]
    # Format strings, for all queries or for each. `prompts.py` lists the fields.
    wordings: Sequence[str] | Mapping[str, Sequence[str]]
    # What the annotation marks, as a format string.
    marks: str
    # For each option with named values, those that this question takes.
    choices: Mapping[str, Sequence[str]]
    # Sentences that follow every wording.
    conventions: str = ""
    # What keeps the question fair, in any scene.
    rules: Sequence[Rule] = ()
    # What keeps it from being easy. An edited scene may go without, with a warning.
    decoys: Sequence[Rule] = ()
    needs_arrows: bool = False

    @property
    def family(self) -> Family:
        return {family.name: family for family in (FIXTURE, CAROUSEL, CUSTOM)}[self.name.partition(".")[0]]

    @property
    def task_id(self) -> str:
        return f"task_three_d__{self.family.scene_id}__{self.id_ending}"

    @property
    def takes_other_count(self) -> bool:
        return any(case.other_limits for case in self.cases)

    @property
    def option_names(self) -> list[str]:
        return ["count", "min_visible", *self.choices, *(["other_count"] if self.takes_other_count else [])]


def span(low: int, high: int) -> range:
    """Both ends included."""
    return range(low, high + 1)
