"""The Scene panel: ask for a sample, and see its question and answer."""

from collections.abc import Sequence
from typing import Any

from ..addon.blender.samples.sample_scene import snapshot_or_none
from ..addon.blender.ui.pen import FONT_SIZE, text_width, ui_scale
from ..addon.blender.ui.staleness import stale
from ..addon.tasks.options import AUTO, COUNT, LEVEL, LOOK, NameOption, Option, WordsOption
from ..addon.tasks.snapshot import Snapshot
from ..operators.base import outside_object_mode
from ..operators.choices import title
from ..operators.controls import controls, option_words
from ..operators.generate import GenerateScene
from ..operators.label import LabelScene
from ..operators.plugins import LoadPlugin
from ..operators.scene import LeaveSample, Relabel, ViewSample, own_scene
from .assets import draw_swap_advice
from .base import SidebarPanel, greyed_button, main_row
from .text import BOX_MARGIN, paragraph

# The controls that are always in view. The others are under More Options.
MAIN_OPTIONS: tuple[Option[Any], ...] = LOOK, LEVEL, COUNT
THUMBNAIL_ROWS = 4.5
ROW_PIXELS = 20


def _has_thumbnails(option: Option[Any]) -> bool:
    return isinstance(option, NameOption) and option.thumbnails


def _draw_control(layout: Any, settings: Any, option: Option[Any]) -> None:
    if isinstance(option, WordsOption):
        layout.prop(settings, option.name)
        return
    row = layout.row(heading=title(option.name), align=True)
    row.prop(settings, f"use_{option.name}", text="")
    number = row.row()
    number.active = getattr(settings, f"use_{option.name}")
    number.prop(settings, option.name, text="")


def _popup_rows(names: Sequence[str]) -> float:
    """Return the thumbnail size, in rows, that is wide enough for the longest name."""
    widest = max(text_width(title(name), FONT_SIZE) for name in names)
    return max(THUMBNAIL_ROWS, widest / ui_scale() / ROW_PIXELS + 0.7)


def _generate_button(layout: Any, settings: Any, step: str, text: str, icon: str) -> None:
    button = layout.operator(GenerateScene.bl_idname, text=text, icon=icon)
    button.step, button.seed, button.task = step, settings.seed, settings.question.name
    button.assets = settings.assets
    button.size, button.options = settings.size or AUTO, " ".join([*option_words(settings), *settings.options.split()])


def _draw_sample(layout: Any, context: Any, snapshot: Snapshot) -> None:
    box = layout.box()
    paragraph(box, context, snapshot.text, inset=BOX_MARGIN)
    is_stale = "labels" in stale(context.scene)
    row = box.row(align=True)
    answer = row.row()
    answer.active = not is_stale
    answer.label(
        text=f"Answer: {snapshot.answer:,}" + (" (edited)" if snapshot.origin.edited and snapshot.stage else "")
    )
    row.prop(context.scene.scenetally, "show_boxes", text="", icon="OVERLAY")
    row.operator(ViewSample.bl_idname, text="", icon="VIEW_CAMERA")
    if is_stale:
        paragraph(box, context, "Changed since it was labelled", "ERROR", BOX_MARGIN)
        box.operator(Relabel.bl_idname, icon="FILE_REFRESH")
    draw_swap_advice(box, context)


def _cannot_label(scene: Any, chosen: str) -> str | None:
    return "The scene has no camera" if not scene.camera else None if chosen else "Choose what to count"


class ScenePanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_scene"
    bl_label = "Scene"
    bl_order = 1

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally, self.split_layout()
        kinds = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        kinds.use_property_split = False
        kinds.prop(settings, "family", expand=True)
        layout.prop(settings, "task")

        pictures = layout.row()
        for key in (option.name for option in controls(settings) if _has_thumbnails(option)):
            column = pictures.column(align=True)
            popup = _popup_rows(settings.choices(key) or [AUTO])
            column.template_icon_view(settings, key, show_labels=True, scale=THUMBNAIL_ROWS, scale_popup=popup)
            column.prop(settings, key, text="")

        for option in MAIN_OPTIONS:
            if settings.question.takes(option.name):
                _draw_control(layout, settings, option)
        layout.prop(settings, "seed")
        row = main_row(layout)
        _generate_button(row, settings, "same", "Generate", "NONE")
        for step, icon in (("previous", "TRIA_LEFT"), ("next", "TRIA_RIGHT"), ("random", "FILE_REFRESH")):
            _generate_button(row, settings, step, "", icon)

        if snapshot := snapshot_or_none(context.scene):
            _draw_sample(layout, context, snapshot)
        if own_scene(context.scene):
            layout.operator(LeaveSample.bl_idname, icon="BACK")


class SceneOptionsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_scene_options"
    bl_parent_id = ScenePanel.bl_idname
    bl_label = "More Options"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally, self.split_layout()
        for option in controls(settings):
            if option not in MAIN_OPTIONS and not _has_thumbnails(option):
                _draw_control(layout, settings, option)
        layout.prop(settings, "size", placeholder="Auto")
        layout.prop(settings, "options", placeholder="key=value")
        layout.operator(LoadPlugin.bl_idname, icon="PLUGIN")


class LabelPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_label"
    bl_parent_id = ScenePanel.bl_idname
    bl_label = "Label My Scene"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_label, self.split_layout()
        layout.row().prop(settings, "source", expand=True)
        if settings.source == "collection":
            layout.prop_search(settings, "collection", context.blend_data, "collections")
        else:
            layout.prop_search(settings, "object", context.scene, "objects")
        layout.prop(settings, "noun")
        layout.prop(settings, "plural", placeholder="Auto")
        chosen = getattr(settings, settings.source)
        row = main_row(layout)
        if reason := outside_object_mode(context) or _cannot_label(context.scene, chosen):
            greyed_button(row, reason, LabelScene.bl_label, "VIEWZOOM")
        else:
            button = row.operator(LabelScene.bl_idname, icon="VIEWZOOM")
            button.noun, button.plural = settings.noun, settings.plural
            setattr(button, settings.source, chosen)


CLASSES = (ScenePanel, SceneOptionsPanel, LabelPanel)
