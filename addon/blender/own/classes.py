"""The classes that are labelled in a scene: add, replace and remove one, and check them all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...errors import InputError, unknown_name
from ...report import Check, Report
from ...tasks.checks import check_scene
from ...tasks.labelled import Labelled, Query
from ...tasks.sampling import Origin
from ...tasks.snapshot import Snapshot
from .reading import Request, read_own

MAX_CLASSES = 32
WORST_FIRST = ("fail", "warn", "pass", "skip")


def noun_of(snapshot: Snapshot) -> str:
    return str(snapshot.query.operands["type"])


def with_class(stored: Snapshot | None, query: Query) -> list[Request]:
    """Request the stored classes and one more. It takes the place of a class that has its noun."""
    if stored and stored.stage:
        raise InputError("A class cannot be added to a generated scene's question. Label the scene without add.")
    requests = {noun_of(each).casefold(): (each.query, each.objects) for each in stored.classes} if stored else {}
    requests[query.operands["type"].casefold()] = query, []
    if len(requests) > MAX_CLASSES:
        raise InputError(f"A scene holds at most {MAX_CLASSES} classes.")
    return list(requests.values())


def find_class(stored: Snapshot, noun: str) -> Snapshot:
    nouns = {} if stored.stage else {noun_of(each): each for each in stored.classes}
    if noun not in nouns:
        raise unknown_name("class", noun, nouns)
    return nouns[noun]


def label_classes(scene: Any, requests: Sequence[Request]) -> tuple[Snapshot, Report]:
    """Label a user's scene, and return what is to be stored with the checks of it."""
    classes = read_own(scene, requests)
    snapshots = [Snapshot.of(each, Origin(0, {}, each.query.question.version, edited=True)) for each in classes]
    snapshot = Snapshot.of_classes(snapshots)
    return snapshot, check_classes(classes, snapshot)


def check_classes(classes: Sequence[Labelled], stored: Snapshot) -> Report:
    """Check each class. Several make one report, in which a check is as bad as it is for any of them."""
    reports = [check_scene(*pair) for pair in zip(classes, stored.classes, strict=True)]
    if len(reports) == 1:
        return reports[0]
    nouns = list(map(noun_of, stored.classes))
    return Report(tuple(_merged(nouns, checks) for checks in zip(*(each.checks for each in reports), strict=True)))


def _merged(nouns: Sequence[str], checks: Sequence[Check]) -> Check:
    status = min((each.status for each in checks), key=WORST_FIRST.index)
    worst = {noun: each for noun, each in zip(nouns, checks, strict=True) if each.status == status}
    if all(each == checks[0] for each in checks):
        return checks[0]
    message = "; ".join(f"{noun}: {each.message}" for noun, each in worst.items())
    findings = [finding for each in worst.values() for finding in each.findings]
    return replace(Check.of(checks[0].id, status, message, findings), total=sum(each.total for each in worst.values()))
