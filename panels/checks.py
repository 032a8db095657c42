"""The Checks panel: the scene's two reports, with findings that lead to their causes."""

from typing import Any

import bpy

from ..addon.blender.ui.pen import FONT_SIZE, text_width
from ..addon.blender.ui.reports import REPORT_KEYS, report_of
from ..addon.blender.ui.staleness import stale
from ..addon.report import Check, Report
from ..operators.choices import title
from ..operators.scene import CheckScene, Relabel, SaveReport
from .base import SidebarPanel, main_row
from .text import BOX_MARGIN, LINE_HEIGHT, lines_of, paragraph
from .wall import draw_check_button

# Worst first.
ICONS = {"fail": "CANCEL", "warn": "ERROR", "pass": "CHECKMARK", "skip": "REMOVE"}
LIST_ROWS = 3
LIST_INSET = BOX_MARGIN + 38


def _row_height(context: Any, listed: Any) -> float:
    """Return the height of a list's rows. They are all the same, so it must fit the longest finding."""
    longest = max((row.name for row in listed.rows), key=lambda text: text_width(text, FONT_SIZE))
    return 1 + LINE_HEIGHT * (len(lines_of(context, longest, LIST_INSET)) - 1)


class FindingsList(bpy.types.UIList):
    bl_idname = "SCENETALLY_UL_findings"

    def draw_item(self, context: Any, layout: Any, listed: Any, row: Any, icon: Any, active: Any, name: Any) -> None:  # type: ignore[override]
        paragraph(layout, context, row.name, inset=LIST_INSET).scale_y /= _row_height(context, listed)


def _draw_report(layout: Any, context: Any, subject: str, report: Report) -> None:
    box = layout.box()
    heading = box.row()
    run = sum(check.status != "skip" for check in report.checks)
    verdict = f"{len(report.failed)} of {run} failed" if report.failed else f"all {run} passed"
    heading.label(text=f"{subject.title()}: {verdict}", icon=ICONS["pass" if report.passed else "fail"])
    heading.operator(SaveReport.bl_idname, text="", icon="FILE_TICK").subject = subject
    is_stale = subject in stale(context.scene)
    if is_stale:
        paragraph(box, context, "Changed since this check", "TIME", BOX_MARGIN)
    rows = box.column()
    rows.active = not is_stale
    for check in sorted(report.checks, key=lambda check: list(ICONS).index(check.status)):
        _draw_check(rows, context, subject, check)


def _draw_check(layout: Any, context: Any, subject: str, check: Check) -> None:
    text = f"{title(check.id)}: {check.message}" if check.status == "skip" else check.message
    row = layout.column()
    row.alert, row.active = check.status == "fail", check.status != "skip"
    paragraph(row, context, text, ICONS[check.status], BOX_MARGIN)
    listed = context.scene.scenetally_findings.get(f"{subject}.{check.id}")
    if listed and check.findings:
        rows = min(len(check.findings), LIST_ROWS)
        column = layout.column()
        column.scale_y = _row_height(context, listed)
        column.template_list(
            FindingsList.bl_idname, listed.name, listed, "rows", listed, "chosen", rows=rows, maxrows=rows
        )
        if check.total > len(check.findings):
            layout.label(text=f"The first {len(check.findings)} of {check.total:,}")


class ChecksPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_checks"
    bl_label = "Checks"
    bl_order = 2

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        buttons = layout.column(align=True)
        row = main_row(buttons)
        draw_check_button(row, context.scene)
        row.operator(CheckScene.bl_idname).strict = False
        buttons.operator(Relabel.bl_idname, icon="FILE_REFRESH")
        for subject in REPORT_KEYS:
            if report := report_of(context.scene, subject):
                _draw_report(layout, context, subject, report)


CLASSES = (FindingsList, ChecksPanel)
