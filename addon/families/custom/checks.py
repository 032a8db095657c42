"""The checks of a user's own scene. It was not laid out to a sampler's rules, so they only warn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ...geometry.arrays import rounded
from ...geometry.mesh import CUBE_CORNERS
from ...geometry.transform import transform
from ...report import MAX_FINDINGS, Check, Finding
from ...tasks.fairness import APART, IN_FRAME, LARGE_ENOUGH, VISIBLE, contract, finding_about, supported
from ...tasks.family import SceneCheck
from ...tasks.labelled import Labelled

# A check's message spells out this many of its findings.
SPELT_OUT = 3


@dataclass(frozen=True)
class _Warning(SceneCheck):
    """A check that words its own message."""

    message: Callable[[Labelled, list[Finding]], str] = lambda labelled, findings: ""

    def run(self, labelled: Labelled) -> Check:
        findings = list(self.findings(labelled))
        if not findings:
            return Check(self.id, "pass", self.when_passed)
        message = self.message(labelled, findings) or f"{self.when_failed}: {len(findings):,}"
        return Check.of(self.id, "warn", message, _located(labelled, findings[:MAX_FINDINGS]), len(findings))


def _located(labelled: Labelled, findings: Iterable[Finding]) -> Iterator[Finding]:
    """An island or an instance cannot be selected in Blender, so a finding about an object says where it is."""
    items = {item.name: item for item in labelled.scene.countable}
    for finding in findings:
        item = items.get(finding.objects[0]) if finding.objects else None
        corners = [transform(item.matrix, item.bounds[CUBE_CORNERS, (0, 1, 2)])] if item else []
        yield replace(finding, cuboids=tuple(tuple(map(tuple, rounded(each))) for each in corners))


def _as_warning(check: SceneCheck) -> _Warning:
    return _Warning(check.id, check.findings, check.when_passed, check.when_failed, failing="warn")


def _skipped(check: SceneCheck) -> SceneCheck:
    return replace(check, findings=lambda labelled: (), when_passed="Applies to generated scenes", passing="skip")


def _hidden(labelled: Labelled) -> Iterator[Finding]:
    for obj in labelled.scene.countable:
        seen = labelled.labels.items[obj.name]
        behind = f" behind {seen.hidden_by}" if seen.hidden_by else ""
        if not seen.pixels and (seen.in_frame or seen.hidden_by):
            why = f"is wholly hidden{behind}" if behind else "covers no pixel"
            yield finding_about(obj.name, f"{why}, so it is not counted", seen.hidden_by)
        elif seen.pixels and seen.visible_fraction < labelled.query.min_visible:
            percent = int(100 * seen.visible_fraction)
            yield finding_about(obj.name, f"is counted, but only {percent}% visible{behind}", seen.hidden_by)


def _hidden_message(labelled: Labelled, findings: list[Finding]) -> str:
    counted = sum(bool(labelled.labels.items[each.objects[0]].pixels) for each in findings)
    numbers = {"Counted, but partly hidden": counted, "Not counted, as no part shows": len(findings) - counted}
    return ". ".join(f"{words}: {number:,}" for words, number in numbers.items() if number)


def _disagreements(labelled: Labelled) -> Iterator[Finding]:
    for each in labelled.disagreements:
        yield Finding(each.message, objects=() if each.kind == "compositor" else (each.name,))


def _other_grouping(labelled: Labelled) -> Iterator[Finding]:
    if suggestion := labelled.suggestion:
        yield Finding(f"{suggestion.reason}, so you may mean per={suggestion.per!r}")


def _spelt_out(labelled: Labelled, findings: list[Finding]) -> str:
    more = [f"And {len(findings) - SPELT_OUT:,} more"] if len(findings) > SPELT_OUT else []
    return ". ".join([*(each.message for each in findings[:SPELT_OUT]), *more])


CHECKS = (
    _Warning(
        "grouping", _other_grouping, "Nothing suggests counting another way", "", failing="warn", message=_spelt_out
    ),
    _Warning(
        "agreement", _disagreements, "Nothing sets picture and labels apart", "", failing="warn", message=_spelt_out
    ),
    _as_warning(IN_FRAME),
    replace(_as_warning(VISIBLE), findings=_hidden, message=_hidden_message),
    _as_warning(LARGE_ENOUGH),
    *map(_skipped, (APART, supported(""), contract())),
)
