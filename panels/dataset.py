"""The Dataset panel: many samples in the background, or one at a time."""

from typing import Any

import bpy

from ..addon.cli.progress import spell_duration
from ..addon.tasks.options import AUTO
from ..addon.tasks.registry import QUESTIONS, generated_families, questions_of
from ..addon.variations.kinds import KINDS
from ..operators import dataset as operators
from ..operators.choices import title
from ..operators.dataset import current_run
from ..operators.jobs import GENERATED, OWN, job_of_labels
from ..operators.wall_properties import copy_properties
from .base import SidebarPanel, greyed_button, main_row
from .text import paragraph

START = "Make Dataset"
OUTCOME_ICONS = {"done": "CHECKMARK", "cancelled": "PAUSE", "failed": "CANCEL"}
# The full text is in Blender's Info editor.
MAX_OUTCOME_LETTERS = 400


def _folder_button(layout: Any, operator: Any, settings: Any, **looks: str) -> Any:
    button = layout.operator(operator.bl_idname, **looks)
    button.directory = settings.directory
    return button


def _set_outputs(button: Any, settings: Any) -> None:
    button.engine, button.image_format = settings.engine, settings.image_format
    button.layers = ",".join(sorted(settings.layers))


def _draw_questions(layout: Any, settings: Any) -> None:
    split = layout.split(factor=0.4)
    name = split.row()
    name.alignment = "RIGHT"
    name.label(text="Questions")
    split.popover(QuestionsPopover.bl_idname, text=f"{len(settings.chosen_tasks)} of {len(QUESTIONS)}")


def _draw_variations(layout: Any, settings: Any) -> None:
    boxes = layout.column(heading="Vary", align=True)
    for kind in KINDS:
        boxes.prop(settings, f"vary_{kind}")


def _draw_start(layout: Any, scene: Any, is_own: bool) -> None:
    settings = scene.scenetally_dataset
    if is_own and job_of_labels(scene) != OWN:
        greyed_button(layout, "Label your scene first", START)
        return
    if is_own and not settings.varied:
        greyed_button(layout, "Choose something to vary", START)
        return
    button = _folder_button(layout, operators.GenerateDataset, settings, text=START)
    button.size = settings.size or AUTO
    _set_outputs(button, settings)
    copy_properties(settings, button, ("samples", "seed", "workers", "blend"))
    if is_own:
        # With nothing named, the run takes the kinds that apply to the scene.
        button.own_scene, button.vary = True, "" if settings.varied == list(KINDS) else ",".join(settings.varied)
    else:
        button.tasks = ",".join(settings.chosen_tasks)
        button.assets = scene.scenetally.assets if settings.use_assets else ""
        copy_properties(settings, button, ("options", "pairs", "balanced"))


def _draw_progress(layout: Any, context: Any) -> None:
    progress = current_run.status.progress
    text = f"{progress.done:,} of {progress.total:,}" if progress.total else "Starting"
    row = main_row(layout)
    row.progress(text=text, factor=progress.done / max(progress.total, 1))
    cancel = row.row(align=True)
    cancel.ui_units_x = 3
    cancel.operator(operators.CancelDataset.bl_idname)
    if current_run.cancelling:
        layout.label(text="Stopping", icon="TIME")
    elif progress.seconds_left is not None:
        paragraph(
            layout, context, f"{progress.phase.capitalize()}, {spell_duration(progress.seconds_left)} left", "TIME"
        )


class QuestionsPopover(bpy.types.Panel):
    """The questions that the dataset asks, in turn"""

    bl_idname = "SCENETALLY_PT_questions"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_label = "Questions"
    bl_ui_units_x = 24

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        chosen, columns = context.scene.scenetally_dataset.chosen_tasks, layout.row()
        for family in generated_families():
            column = columns.column(align=True)
            column.label(text=title(family.name))
            for question in questions_of(family):
                is_on = question.name in chosen
                icon = "CHECKBOX_HLT" if is_on else "CHECKBOX_DEHLT"
                button = column.operator(
                    operators.ToggleTask.bl_idname, text=title(question.name), icon=icon, depress=is_on
                )
                button.task = question.name


class DatasetPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_dataset"
    bl_label = "Dataset"
    bl_order = 3
    jobs = (GENERATED, OWN)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_dataset, self.split_layout()
        fields = layout.column()
        fields.enabled = not current_run.is_running
        fields.prop(settings, "directory", text="", placeholder="Dataset folder")
        is_own = context.scene.scenetally.job == OWN
        if is_own:
            _draw_variations(fields, settings)
        else:
            _draw_questions(fields, settings)
        fields.prop(settings, "samples")
        fields.prop(settings, "engine")
        if context.scene.scenetally.assets and not is_own:
            fields.prop(settings, "use_assets")

        if current_run.is_running:
            _draw_progress(layout, context)
        else:
            _draw_start(main_row(layout), context.scene, is_own)
            if current_run.run:
                outcome = current_run.outcome()[:MAX_OUTCOME_LETTERS]
                paragraph(layout, context, outcome, OUTCOME_ICONS[current_run.status.state])

        buttons = layout.column(align=True)
        buttons.use_property_split = False
        _set_outputs(_folder_button(buttons, operators.SaveSample, settings, icon="ADD"), settings)
        row = buttons.split(factor=0.7, align=True)
        _folder_button(row, operators.OpenSample, settings, icon="FILE_FOLDER").index = settings.index
        row.prop(settings, "index", text="")
        _folder_button(buttons, operators.OpenGallery, settings, icon="RENDERLAYERS")


class DatasetOptionsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_dataset_options"
    bl_parent_id = DatasetPanel.bl_idname
    bl_label = "Dataset Options"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_dataset, self.split_layout()
        layout.enabled = not current_run.is_running
        layout.prop(settings, "seed")
        layout.prop(settings, "size", placeholder="Auto")
        if context.scene.scenetally.job == GENERATED:
            layout.prop(settings, "options", placeholder="key=value")
            design = layout.column(heading="Samples", align=True)
            design.prop(settings, "pairs", text="In Pairs")
            design.prop(settings, "balanced")
        layout.prop(settings, "workers")
        layout.row().prop(settings, "image_format", expand=True)
        layout.column().prop(settings, "layers")
        layout.column(heading="Save").prop(settings, "blend", text=".blend Files")


CLASSES = (QuestionsPopover, DatasetPanel, DatasetOptionsPanel)
