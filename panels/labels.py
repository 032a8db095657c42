"""The Labels panel: the scene's question and answer, or its labelled classes, with its checks."""

from typing import Any

from ..addon.blender.samples.sample_scene import stored_snapshot
from ..addon.blender.ui.marks import class_total
from ..addon.blender.ui.reports import report_of
from ..addon.blender.ui.staleness import stale
from ..addon.tasks.snapshot import Snapshot
from ..operators.jobs import OWN, job_of_labels
from ..operators.label import RemoveClass
from ..operators.scene import CheckScene, Relabel, ViewSample
from .assets import draw_swap_advice
from .base import SidebarPanel
from .checks import draw_report
from .text import paragraph, spell_per


def _draw_question(layout: Any, context: Any, snapshot: Snapshot) -> None:
    paragraph(layout, context, snapshot.text)
    layout.label(text=f"Answer: {snapshot.answer:,}" + " (edited)" * bool(snapshot.origin.edited and snapshot.stage))


def _draw_classes(layout: Any, snapshot: Snapshot) -> None:
    for each in snapshot.classes:
        operands, row = each.query.operands, layout.row(align=True)
        row.label(text=class_total(each), translate=False)
        per = row.row()
        per.active, per.alignment = False, "RIGHT"
        per.label(text=spell_per(operands.get("per", "island" if "object" in operands else "object")))
        row.operator(RemoveClass.bl_idname, text="", icon="X", emboss=False).noun = operands["type"]


class LabelsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_labels"
    bl_label = "Labels"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(job_of_labels(context.scene) == context.scene.scenetally.job)

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        row = layout.row(align=True)
        row.prop(context.scene.scenetally, "show_boxes", text="", icon="OVERLAY")
        row.operator(ViewSample.bl_idname, text="", icon="VIEW_CAMERA")
        layout.separator(factor=0.5)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        is_stale = "labels" in stale(context.scene)
        labels = layout.column(align=True)
        labels.active = not is_stale
        if context.scene.scenetally.job == OWN:
            _draw_classes(labels, stored_snapshot(context.scene))
        else:
            _draw_question(labels, context, stored_snapshot(context.scene))
        # A report that is up to date says what has changed.
        if is_stale and (not report_of(context.scene, "scene") or "scene" in stale(context.scene)):
            paragraph(layout, context, "Changed since it was labelled", "TIME")
        draw_swap_advice(layout, context)
        row = layout.row(align=True)
        row.operator(CheckScene.bl_idname).strict = False
        row.operator(Relabel.bl_idname, depress=is_stale)
        draw_report(layout, context, "scene")


CLASSES = (LabelsPanel,)
