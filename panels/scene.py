"""The Scene panel: ask for a generated scene."""

from collections.abc import Sequence
from typing import Any

from ..addon.blender.ui.pen import FONT_SIZE, text_width, ui_scale
from ..addon.tasks.options import AUTO, COUNT, LEVEL, LOOK, NameOption, Option, WordsOption
from ..operators.choices import title
from ..operators.controls import controls, option_words
from ..operators.generate import GenerateScene
from ..operators.jobs import GENERATED
from ..operators.plugins import LoadPlugin
from .base import SidebarPanel, main_row

# The controls that are always in view. The others are under More Options.
MAIN_OPTIONS: tuple[Option[Any], ...] = LEVEL, COUNT, LOOK
THUMBNAIL_ROWS, POPUP_ROWS = 3.5, 4.5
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


def _draw_main_control(layout: Any, settings: Any, option: Option[Any]) -> None:
    """Draw a control in half the sidebar's width, which leaves room below for the checks."""
    if isinstance(option, WordsOption):
        name = layout.enum_item_name(settings, option.name, getattr(settings, option.name))
        layout.prop_menu_enum(settings, option.name, text=f"{name} {title(option.name)}")
        return
    row = layout.row(align=True)
    row.prop(settings, f"use_{option.name}", text="")
    number = row.row()
    number.active = getattr(settings, f"use_{option.name}")
    number.prop(settings, option.name)


def _popup_rows(names: Sequence[str]) -> float:
    """Return the thumbnail size, in rows, that is wide enough for the longest name."""
    widest = max(text_width(title(name), FONT_SIZE) for name in names)
    return max(POPUP_ROWS, widest / ui_scale() / ROW_PIXELS + 0.7)


def _generate_button(layout: Any, settings: Any, step: str, text: str, icon: str) -> None:
    button = layout.operator(GenerateScene.bl_idname, text=text, icon=icon)
    button.step, button.seed, button.task = step, settings.seed, settings.question.name
    button.assets = settings.assets
    button.size, button.options = settings.size or AUTO, " ".join([*option_words(settings), *settings.options.split()])


class ScenePanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_scene"
    bl_label = "Scene"
    bl_order = 1
    jobs = (GENERATED,)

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

        fields = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        fields.use_property_split = False
        for option in MAIN_OPTIONS:
            if settings.question.takes(option.name):
                _draw_main_control(fields, settings, option)
        fields.prop(settings, "seed")
        row = main_row(layout)
        _generate_button(row, settings, "same", "Generate", "NONE")
        for step, icon in (("previous", "TRIA_LEFT"), ("next", "TRIA_RIGHT"), ("random", "FILE_REFRESH")):
            _generate_button(row, settings, step, "", icon)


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


CLASSES = (ScenePanel, SceneOptionsPanel)
