"""The scene checks that families share. They ask whether the question can fairly be answered from the picture."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..geometry.contact import touching_pairs
from ..report import Finding
from ..scenes.nouns import singular
from ..scenes.scene import Item, Scene
from .family import SceneCheck
from .labelled import Labelled
from .question import Rule

CONTRACT, SUPPORTED = "contract", "supported"


def finding_about(name: str, sentence: str, *others: str | None) -> Finding:
    """Make a finding that starts with an item's name, and leads to it and to the `others`."""
    return Finding(f"{name} {sentence}", objects=(name, *filter(None, others)))


def _out_of_frame(labelled: Labelled) -> Iterator[Finding]:
    for obj in labelled.scene.countable:
        seen = labelled.labels.items[obj.name]
        if not seen.in_frame:
            yield finding_about(obj.name, "is partly out of frame" if seen.unoccluded_bbox else "is out of frame")


def _hidden(labelled: Labelled) -> Iterator[Finding]:
    least = labelled.query.min_visible
    for obj in labelled.scene.countable:
        seen = labelled.labels.items[obj.name]
        behind = f" behind {seen.hidden_by}" if seen.hidden_by else ""
        if not seen.pixels and (seen.in_frame or seen.hidden_by):
            yield finding_about(obj.name, f"is wholly hidden{behind}, so it is not counted", seen.hidden_by)
        elif seen.pixels and seen.visible_fraction < least:
            percent = int(100 * seen.visible_fraction)
            yield finding_about(obj.name, f"is {percent}% visible{behind}; {least:.0%} is needed", seen.hidden_by)


def _too_small(labelled: Labelled) -> Iterator[Finding]:
    for obj in labelled.scene.countable:
        length = labelled.labels.items[obj.name].length
        if 0 < length < labelled.min_length:
            yield finding_about(obj.name, f"is {length} px long; {labelled.min_length:.1f} px are needed")


def _touching(labelled: Labelled) -> Iterator[Finding]:
    countable = labelled.scene.countable
    for one, other in touching_pairs([(obj.world_vertices, obj.mesh.triangles) for obj in countable]):
        yield finding_about(countable[one].name, f"touches {countable[other].name}", countable[other].name)


IN_FRAME = SceneCheck("in_frame", _out_of_frame, "Every object is wholly in frame", "Objects out of frame")
VISIBLE = SceneCheck(
    "visible", _hidden, "Every object is visible enough", "Objects too hidden to count", "Lower min_visible or count"
)
LARGE_ENOUGH = SceneCheck(
    "size", _too_small, "Every object is large enough", "Objects too small", "Raise the size or lower count"
)
APART = SceneCheck("overlap", _touching, "No object touches another", "Pairs that touch")


def supported(support: str, distance_off: Callable[[Scene, Item], str] | None = None) -> SceneCheck:
    """Make the check that the stage gives each object a support.

    In findings, `support` names that, and `distance_off` says how far from it the object is.
    """

    def findings(labelled: Labelled) -> Iterator[Finding]:
        for obj in labelled.scene.countable:
            if not labelled.scene.places[obj.id].support:
                distance = f": {distance_off(labelled.scene, obj)}" if distance_off else ""
                yield finding_about(obj.name, f"does not rest on {support}{distance}")

    passed, failed = "Every object rests on its support", "Objects off their support"
    return SceneCheck(SUPPORTED, findings, passed, failed, decides_answer=True)


def contract(family_rules: Callable[[Labelled], Iterable[Finding]] = lambda labelled: ()) -> SceneCheck:
    """Make the check that the stage and the objects are whole, and that the question's and the family's rules hold."""

    def findings(labelled: Labelled) -> Iterator[Finding]:
        scene = labelled.scene
        for name, sentence in scene.stage.faults(scene) if scene.stage else ():
            yield Finding(sentence, objects=(name,))
        for obj in scene.countable:
            if obj.reshaped:
                advice = " (to count a mesh of your own, make it an asset)" if labelled.query.question.assets else ""
                yield finding_about(obj.name, f"no longer has the shape of one {singular(obj.type)}{advice}")
        yield from violations(labelled, labelled.query.question.rules)
        yield from family_rules(labelled)
        if labelled.result.refusal:
            yield Finding(labelled.result.refusal)

    return SceneCheck(CONTRACT, findings, "The question's rules hold", "Broken rules", decides_answer=True)


def violations(labelled: Labelled, rules: Sequence[Rule]) -> Iterator[Finding]:
    names = {obj.id: obj.name for obj in labelled.scene.countable}
    for rule in rules:
        for object_id, sentence in rule(labelled.objects, labelled.query.operands):
            yield finding_about(names[object_id], sentence) if object_id else Finding(sentence)


def first_failure(labelled: Labelled) -> tuple[SceneCheck, Finding] | None:
    """Find the first of the family's checks that fails, and its first finding."""
    checks = (check for check in labelled.query.question.family.checks if check.failing == "fail")
    return next(((check, finding) for check in checks for finding in check.findings(labelled)), None)
