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
class Test:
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
    for thing in labelled.scene.things:
        seen = labelled.labels.items[thing.name]
        if not seen.in_frame:
            yield _about(thing.name, "is partly out of frame" if seen.unoccluded_bbox else "is out of frame")


def _hidden(labelled: Labelled) -> Iterator[Finding]:
    least = labelled.asked.min_visible
    for thing in labelled.scene.things:
        seen = labelled.labels.items[thing.name]
        behind = f" behind {seen.hidden_by}" if seen.hidden_by else ""
        if not seen.pixels and (seen.in_frame or seen.hidden_by):
            yield _about(thing.name, f"is wholly hidden{behind}, so it is not counted", seen.hidden_by)
        elif seen.pixels and seen.visible_fraction < least:
            percent = int(100 * seen.visible_fraction)
            yield _about(thing.name, f"is {percent}% visible{behind}; {least:.0%} is needed", seen.hidden_by)


def _too_small(labelled: Labelled) -> Iterator[Finding]:
    for thing in labelled.scene.things:
        length = labelled.labels.items[thing.name].length
        if 0 < length < labelled.min_length:
            yield _about(thing.name, f"is {length} px long; {labelled.min_length:.1f} px are needed")


def _touching(labelled: Labelled) -> Iterator[Finding]:
    things = labelled.scene.things
    for one, other in touching_pairs([(thing.world_vertices, thing.mesh.triangles) for thing in things]):
        yield _about(things[one].name, f"touches {things[other].name}", things[other].name)


def _unsupported(labelled: Labelled) -> Iterator[Finding]:
    scene = labelled.scene
    support = "a belt" if "belt" in labelled.asked.question.family.place_keys else "the panel"
    for thing in scene.things:
        if not scene.places[thing.id].support:
            yield _about(thing.name, f"does not rest on {support}")


def breaches(labelled: Labelled, rules: Sequence[Rule]) -> Iterator[Finding]:
    names = {thing.id: thing.name for thing in labelled.scene.things}
    for rule in rules:
        for thing_id, sentence in rule(labelled.objects, labelled.asked.operands):
            yield _about(names[thing_id], sentence) if thing_id else Finding(sentence)


def _broken_contract(labelled: Labelled) -> Iterator[Finding]:
    scene, asked = labelled.scene, labelled.asked
    for name, sentence in scene.stage.faults(scene) if scene.stage else ():
        yield Finding(sentence, objects=(name,))
    for thing in scene.things:
        if thing.reshaped:
            yield _about(thing.name, f"no longer has the shape of one {singular(thing.type)}")
    yield from breaches(labelled, asked.question.rules)

    signs = {item.name: item.sign for item in scene.items if item.sign}
    seen = labelled.labels.items
    plain = {name for name in signs if seen[name].in_frame and seen[name].visible_fraction >= PLAINLY_VISIBLE}
    for name, sign in signs.items():
        if sign != ARROW and name not in plain:
            yield _about(name, "is not plainly visible", seen[name].hidden_by)
    for marker, other in covered_by_markers(scene.items, scene.camera):
        yield _about(marker.name, f"could be taken to mark {other.name}", other.name)
    if asked.question.needs_arrows:
        belt = asked.operands["belt"]
        arrows = tuple(name for name, sign in signs.items() if sign == ARROW and name.lower().startswith(belt))
        if len(plain.intersection(arrows)) < MIN_ARROWS:
            yield Finding(f"Fewer than {MIN_ARROWS} arrows of the {belt} belt are plainly visible", objects=arrows)


TESTS = (
    Test("in_frame", _out_of_frame, "Every object is wholly in frame", "Objects out of frame"),
    Test("visible", _hidden, "Every object is visible enough", "Objects too hidden to count"),
    Test("size", _too_small, "Every object is large enough", "Objects too small"),
    Test("overlap", _touching, "No object touches another", "Pairs that touch"),
    Test("supported", _unsupported, "Every object rests on its support", "Objects off their support"),
    Test("contract", _broken_contract, "The question's rules hold", "Broken rules"),
)


def first_failure(labelled: Labelled) -> tuple[str, Finding] | None:
    """The id and first finding of the first test that fails."""
    return next(((test.id, finding) for test in TESTS for finding in test.findings(labelled)), None)
