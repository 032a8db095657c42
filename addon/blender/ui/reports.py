"""Each scene keeps its last wall report and its last scene report, and a list for each check's findings."""

from functools import lru_cache
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty

from ...report import Finding, Report
from ...tasks.checks import LABEL_CHECKS
from ..samples.fingerprint import scene_fingerprint
from ..wall.report import REPORT_PROPERTY as WALL_REPORT_KEY
from .findings import cause_fingerprint, follow

SCENE_REPORT_KEY = "scenetally_scene_report"
REPORT_KEYS = {"scene": SCENE_REPORT_KEY, "wall": WALL_REPORT_KEY}

_parsed = lru_cache(maxsize=8)(Report.loads)


def _on_click(clicked: Any, context: Any) -> None:
    if finding := _chosen(clicked):
        for other in clicked.id_data.scenetally_findings:
            if other != clicked:
                other.chosen = -1
        follow(context, finding, clicked.subject)
        clicked.fingerprint = cause_fingerprint(context.scene, clicked.subject)


class FindingRow(bpy.types.PropertyGroup):
    """One row in a list of findings. Its `name` is the finding's message."""


class FindingList(bpy.types.PropertyGroup):
    """One check's findings, as the collection property that a scrolling list needs. Its `name` is `subject.check`."""

    subject: StringProperty()
    check: StringProperty()
    rows: CollectionProperty(type=FindingRow)
    chosen: IntProperty(
        name="Finding", description="Click to select and frame its cause", default=-1, update=_on_click, options=set()
    )
    # How the scene stood when the finding was clicked.
    fingerprint: StringProperty()
    is_open: BoolProperty()


def store_scene_report(scene: Any, report: Report) -> None:
    scene[SCENE_REPORT_KEY] = {"report": report.dumps(), "fingerprint": scene_fingerprint(scene)}
    list_findings(scene, "scene")


def report_of(scene: Any, subject: str) -> Report | None:
    """Return the stored "scene" or "wall" report, if any. This is quick enough to call while drawing."""
    stored = scene.get(REPORT_KEYS[subject])
    return _parsed(stored["report"]) if stored else None


def list_findings(scene: Any, subject: str) -> None:
    """Rebuild the lists of findings from the stored report."""
    lists, report = scene.scenetally_findings, report_of(scene, subject)
    for index in reversed(range(len(lists))):
        if lists[index].subject == subject:
            lists.remove(index)
    checks = [check for check in report.checks if check.findings] if report else []
    for check in checks:
        listed = lists.add()
        listed.name, listed.subject, listed.check = f"{subject}.{check.id}", subject, check.id
        for finding in check.findings:
            listed.rows.add().name = finding.message
    if untold := [check for check in checks if check.findings[0].message not in check.message]:
        # What Relabel cannot mend comes first.
        first = min(untold, key=lambda check: (subject == "scene" and check.id in LABEL_CHECKS, check.status != "fail"))
        lists[f"{subject}.{first.id}"].is_open = True


def toggle_findings(scene: Any, name: str) -> None:
    """Open or close a list. One of a report is open at a time, so that the whole report stays in view."""
    toggled = scene.scenetally_findings[name]
    for listed in scene.scenetally_findings:
        if listed.subject == toggled.subject:
            listed.is_open, listed.chosen = listed == toggled and not listed.is_open, -1


def followed_list(scene: Any) -> Any:
    """Return the list in which a finding was clicked, or None."""
    return next((listed for listed in scene.scenetally_findings if _chosen(listed)), None)


def followed_finding(scene: Any) -> Finding | None:
    return next(filter(None, map(_chosen, scene.scenetally_findings)), None)


def _chosen(listed: Any) -> Finding | None:
    report = report_of(listed.id_data, listed.subject) if listed.chosen >= 0 else None
    findings = next((check.findings for check in report.checks if check.id == listed.check), ()) if report else ()
    return findings[listed.chosen] if 0 <= listed.chosen < len(findings) else None


CLASSES = (FindingRow, FindingList)


def register() -> None:
    scene_type: Any = bpy.types.Scene
    scene_type.scenetally_findings = CollectionProperty(type=FindingList)  # type: ignore[func-returns-value]


def unregister() -> None:
    scene_type: Any = bpy.types.Scene
    del scene_type.scenetally_findings
