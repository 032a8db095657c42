"""The definition of a scene family: all that its questions share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..geometry.arrays import Floats
from ..report import Check, Finding, Status
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Item, Scene, Stage
from .experiments.edits import Edit, recolorings, removals
from .options import MIN_VISIBLE, VARIANT, Option, Options
from .program import TraceObject

if TYPE_CHECKING:
    from .labelled import Labelled
    from .question import Question


@dataclass(frozen=True)
class SceneCheck:
    """A check that needs only the scene. The sampler retries until all pass, and Check Scene reports each."""

    id: str
    findings: Callable[["Labelled"], Iterable[Finding]]
    when_passed: str
    when_failed: str
    # What the sampler advises when this check keeps failing. The default is to ask for fewer objects.
    advice: str = ""
    # Whether a failure leaves the question without one true answer, so that the scene may not be saved.
    decides_answer: bool = False
    # The status of the check when it has findings, and when it has none.
    failing: Status = "fail"
    passing: Status = "pass"

    def run(self, labelled: "Labelled") -> Check:
        findings = list(self.findings(labelled))
        if not findings:
            return Check(self.id, self.passing, self.when_passed)
        return Check.of(self.id, self.failing, f"{self.when_failed}: {len(findings):,}", findings)


def _is_look_alike(obj: TraceObject, operands: Mapping[str, Any]) -> bool:
    return bool(obj["type"] == operands.get("look_alike"))


def _any_variant(question: "Question", options: Options) -> Sequence[str]:
    return options.pool(VARIANT, question.choices.get(VARIANT.name, ()))


@dataclass(frozen=True, eq=False)
class Family:
    # The first part of its tasks' names, and its title in the sidebar.
    name: str
    # A record's `scene_id`.
    scene_id: str
    # One line for `scenetally list` and the sidebar's tooltip.
    summary: str
    checks: Sequence[SceneCheck]
    # Rebuilds the stage from its fields as JSON gives them back. None if its scenes have no stage.
    load_stage: Callable[[dict[str, Any]], Stage] | None
    # The options that only this family has.
    options: Sequence[Option[Any]] = ()
    min_visible: float = MIN_VISIBLE.example
    # The fields that its wordings may use beside those in `prompts.py`, from the scene and the operands.
    prompt_fields: Callable[[Scene, Mapping[str, Any]], dict[str, str]] = lambda scene, operands: {}
    # A TypedDict of the trace keys that its programs read. A stored record is held to it before a program runs.
    trace_type: type | None = None
    # For each marker's letter, the operand that holds the id of the object under it.
    marker_operands: Mapping[str, str] = field(default_factory=dict)
    # Sentences that follow a user's question about its scenes, to keep the question true to `trace["objects"]`.
    plugin_conventions: str = ""
    # The kinds of edit from which its minimal pairs are made. Each yields edits that might lower the answer by one.
    edits: Sequence[Callable[["Labelled", RandomStream], Iterable[Edit]]] = (removals, recolorings)
    # Whether an object that does not count is a distractor, given the operands.
    is_distractor: Callable[[TraceObject, Mapping[str, Any]], bool] = _is_look_alike
    # Adds what has to be fitted to the labels, such as things in front.
    finish: Callable[["Labelled", Options, RandomStream], "Labelled"] = lambda labelled, options, rng: labelled
    # Changes a scene so that it passes more easily. Only seeds for which no scene passes as it is get this.
    loosen: Callable[[Scene], Scene] | None = None
    # Finds where an object rests on its support and keeps its place in the picture, or raises InputError.
    seat: Callable[[Scene, Item], Floats] | None = None
    # Gives new meshes for the items that must change after an edit by hand. Relabel calls it.
    refit: Callable[[Scene], list[Item]] = lambda scene: scene.stage.repaired(scene) if scene.stage else []
    # The type of object that each variant holds, where the variant decides it.
    variant_types: Mapping[str, str] = field(default_factory=dict)
    # The variants that a seed may draw for a question with these options.
    variants_for: Callable[["Question", Options], Sequence[str]] = _any_variant
    # The name of a Blender icon.
    icon: str = "MESH_CUBE"
    # A few words about each name that an option takes, by option, for `scenetally list` and for tooltips.
    value_notes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The keys that it adds to `scenetally list --json`.
    catalogue: Mapping[str, Any] = field(default_factory=dict)

    @property
    def prompt_bundle(self) -> str:
        return f"three_d_{self.scene_id}_v1"
