"""The scene checks that need only the scene: whether its question can fairly be answered from the picture."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..families.carousel.signs import covered_by_markers
from ..geometry.contact import touching_pairs
from ..report import Check, Finding
from ..scenes.nouns import singular
from ..scenes.scene import ARROW
from .labelled import Labelled
from .question import Rule

PLAINLY_VISIBLE = 0.95
MIN_ARROWS = 2


@dataclass(frozen=True)
class SceneCheck:
    id: str
    findings: Callable[[Labelled], Iterator[Finding]]
    when_passed: str
    when_failed: str

    def run(self, labelled: Labelled) -> Check:
        findings = list(self.findings(labelled))
        if not findings:
            return Check(self.id, "pass", self.when_passed)
        return Check.of(self.id, "fail", f"{self.when_failed}: {len(findings):,}", findings)


def _about(name: str, sentence: str, *others: str | None) -> Finding:
    return Finding(f"{name} {sentence}", objects=(name, *filter(None, others)))


def _out_of_frame(labelled: Labelled) -> Iterator[Finding]:
    for obj in labelled.scene.countable:
        seen = labelled.labels.items[obj.name]
        if not seen.in_frame:
            yield _about(obj.name, "is partly out of frame" if seen.unoccluded_bbox else "is out of frame")


def _hidden(labelled: Labelled) -> Iterator[Finding]:
    least = labelled.query.min_visible
    for obj in labelled.scene.countable:
        seen = labelled.labels.items[obj.name]
        behind = f" behind {seen.hidden_by}" if seen.hidden_by else ""
        if not seen.pixels and (seen.in_frame or seen.hidden_by):
            yield _about(obj.name, f"is wholly hidden{behind}, so it is not counted", seen.hidden_by)
        elif seen.pixels and seen.visible_fraction < least:
            percent = int(100 * seen.visible_fraction)
            yield _about(obj.name, f"is {percent}% visible{behind}; {least:.0%} is needed", seen.hidden_by)


def _too_small(labelled: Labelled) -> Iterator[Finding]:
    for obj in labelled.scene.countable:
        length = labelled.labels.items[obj.name].length
        if 0 < length < labelled.min_length:
            yield _about(obj.name, f"is {length} px long; {labelled.min_length:.1f} px are needed")


def _touching(labelled: Labelled) -> Iterator[Finding]:
    countable = labelled.scene.countable
    for one, other in touching_pairs([(obj.world_vertices, obj.mesh.triangles) for obj in countable]):
        yield _about(countable[one].name, f"touches {countable[other].name}", countable[other].name)


def _unsupported(labelled: Labelled) -> Iterator[Finding]:
    scene = labelled.scene
    support = "a belt" if "belt" in labelled.query.question.family.place_keys else "the panel"
    for obj in scene.countable:
        if not scene.places[obj.id].support:
            yield _about(obj.name, f"does not rest on {support}")


def violations(labelled: Labelled, rules: Sequence[Rule]) -> Iterator[Finding]:
    names = {obj.id: obj.name for obj in labelled.scene.countable}
    for rule in rules:
        for object_id, sentence in rule(labelled.objects, labelled.query.operands):
            yield _about(names[object_id], sentence) if object_id else Finding(sentence)


def _broken_contract(labelled: Labelled) -> Iterator[Finding]:
    scene, query = labelled.scene, labelled.query
    for name, sentence in scene.stage.faults(scene) if scene.stage else ():
        yield Finding(sentence, objects=(name,))
    for obj in scene.countable:
        if obj.reshaped:
            yield _about(obj.name, f"no longer has the shape of one {singular(obj.type)}")
    yield from violations(labelled, query.question.rules)

    signs = {item.name: item.sign for item in scene.items if item.sign}
    seen = labelled.labels.items
    plain = {name for name in signs if seen[name].in_frame and seen[name].visible_fraction >= PLAINLY_VISIBLE}
    for name, sign in signs.items():
        if sign != ARROW and name not in plain:
            yield _about(name, "is not plainly visible", seen[name].hidden_by)
    for marker, other in covered_by_markers(scene.items, scene.camera):
        yield _about(marker.name, f"could be taken to mark {other.name}", other.name)
    if query.question.needs_arrows:
        belt = query.operands["belt"]
        arrows = tuple(name for name, sign in signs.items() if sign == ARROW and name.lower().startswith(belt))
        if len(plain.intersection(arrows)) < MIN_ARROWS:
            yield Finding(f"Fewer than {MIN_ARROWS} arrows of the {belt} belt are plainly visible", objects=arrows)


SCENE_CHECKS = (
    SceneCheck("in_frame", _out_of_frame, "Every object is wholly in frame", "Objects out of frame"),
    SceneCheck("visible", _hidden, "Every object is visible enough", "Objects too hidden to count"),
    SceneCheck("size", _too_small, "Every object is large enough", "Objects too small"),
    SceneCheck("overlap", _touching, "No object touches another", "Pairs that touch"),
    SceneCheck("supported", _unsupported, "Every object rests on its support", "Objects off their support"),
    SceneCheck("contract", _broken_contract, "The question's rules hold", "Broken rules"),
)


def first_failure(labelled: Labelled) -> tuple[str, Finding] | None:
    """The id and first finding of the first test that fails."""
    return next(((test.id, finding) for test in SCENE_CHECKS for finding in test.findings(labelled)), None)
