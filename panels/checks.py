"""Draw a report: its verdict, the checks that need attention, and the findings of one of them."""

from typing import Any

import bpy

from ..addon.blender.samples.sample_scene import snapshot_or_none
from ..addon.blender.ui.marks import plural_of
from ..addon.blender.ui.pen import FONT_SIZE, text_width
from ..addon.blender.ui.reports import report_of
from ..addon.blender.ui.staleness import stale
from ..addon.report import Check, Report
from ..addon.tasks.fairness import SUPPORTED
from ..addon.tasks.registry import FAMILIES
from ..operators.choices import title
from ..operators.label import Regroup
from ..operators.scene import SaveReport, SeatObjects, ToggleFindings
from .text import BOX_MARGIN, ICON_WIDTH, LINE_HEIGHT, lines_of, paragraph, spell_per

# Worst first.
ICONS = {"fail": "CANCEL", "warn": "ERROR", "pass": "CHECKMARK", "skip": "REMOVE"}
ARROWS = {False: "RIGHTARROW", True: "DOWNARROW_HLT"}
# A list scrolls past this many rows, or past this many lines of text.
LIST_ROWS, LIST_LINES = 3, 4
LIST_INSET = BOX_MARGIN + 38


def _row_lines(context: Any, listed: Any) -> int:
    """Count the lines of a list's rows. They are all the same height, so it must fit the longest finding."""
    longest = max((row.name for row in listed.rows), key=lambda text: text_width(text, FONT_SIZE))
    return len(lines_of(context, longest, LIST_INSET))


def _row_height(lines: int) -> float:
    return 1 + LINE_HEIGHT * (lines - 1)


class FindingsList(bpy.types.UIList):
    bl_idname = "SCENETALLY_UL_findings"

    def draw_item(self, context: Any, layout: Any, listed: Any, row: Any, icon: Any, active: Any, name: Any) -> None:  # type: ignore[override]
        paragraph(layout, context, row.name, inset=LIST_INSET).scale_y /= _row_height(_row_lines(context, listed))


def draw_report(layout: Any, context: Any, subject: str) -> None:
    """Draw the scene's "scene" or "wall" report, if it has one."""
    if not (report := report_of(context.scene, subject)):
        return
    settings, box = context.scene.scenetally, layout.box().column(align=True)
    box.use_property_split = False
    checks = sorted(report.checks, key=lambda check: list(ICONS).index(check.status))
    is_stale = subject in stale(context.scene)
    heading = box.row(align=True)
    text, icon = ("Changed since this check", "TIME") if is_stale else (_verdict(report), ICONS[checks[0].status])
    heading.label(text=text, icon=icon)
    heading.operator(SaveReport.bl_idname, text="", icon="FILE_TICK", emboss=False).subject = subject
    heading.prop(settings, "show_passed", text="", icon=ARROWS[settings.show_passed], emboss=False)
    rows = box.column(align=True)
    rows.active = not is_stale
    for check in checks:
        if check.status in ("fail", "warn") or settings.show_passed:
            _draw_check(rows, context, subject, check)


def _verdict(report: Report) -> str:
    run = sum(check.status != "skip" for check in report.checks)
    if report.failed:
        return f"{len(report.failed)} of {run} checks failed"
    warnings = sum(check.status == "warn" for check in report.checks)
    return f"Passed, with {warnings} warning{'s' * (warnings > 1)}" if warnings else f"All {run} checks passed"


def _draw_check(layout: Any, context: Any, subject: str, check: Check) -> None:
    listed = context.scene.scenetally_findings.get(f"{subject}.{check.id}") if check.findings else None
    row = layout.row(align=True)
    words = row.column()
    words.alert, words.active = check.status == "fail", check.status != "skip"
    text = f"{title(check.id)}: {check.message}" if check.status == "skip" else check.message
    inset = BOX_MARGIN + ICON_WIDTH * bool(listed)
    lines = len(lines_of(context, text, inset + ICON_WIDTH))
    # As tall as a list's row, so that a single line is level with its arrow.
    paragraph(words, context, text, ICONS[check.status], inset).scale_y = _row_height(lines) / lines
    if not listed:
        return
    row.operator(ToggleFindings.bl_idname, text="", icon=ARROWS[listed.is_open], emboss=False).name = listed.name
    if listed.is_open:
        _draw_findings(layout, context, listed, check)
    if subject == "scene":
        _draw_remedy(layout, context.scene, check)


def _draw_remedy(layout: Any, scene: Any, check: Check) -> None:
    """Offer the button that mends what a check found, if there is one."""
    if not (snapshot := snapshot_or_none(scene)):
        return
    if check.id == SUPPORTED and FAMILIES[snapshot.family].seat:
        layout.row().operator(SeatObjects.bl_idname, icon="SNAP_ON").unsupported = True
        layout.separator(factor=0.6)
    for each in snapshot.classes if check.id == "grouping" else ():
        if each.suggestion:
            text = f"Count {plural_of(each)} {spell_per(each.suggestion.per)}"
            button = layout.row().operator(Regroup.bl_idname, text=text, icon="GROUP", translate=False)
            button.noun, button.per = each.query.operands["type"], each.suggestion.per


def _draw_findings(layout: Any, context: Any, listed: Any, check: Check) -> None:
    lines, column = _row_lines(context, listed), layout.column()
    rows = min(len(check.findings), LIST_ROWS, max(LIST_LINES // lines, 2))
    column.scale_y = _row_height(lines)
    column.template_list(FindingsList.bl_idname, listed.name, listed, "rows", listed, "chosen", rows=rows, maxrows=rows)
    if check.total > len(check.findings):
        layout.label(text=f"The first {len(check.findings)} of {check.total:,}")


CLASSES = (FindingsList,)
