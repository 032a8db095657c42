"""The Wall panel, and the settings it shows."""

import textwrap
from typing import Any

import bpy

from ..addon.blender.wall_build import REMARKS_PROPERTY, wall_source
from ..addon.blender.wall_read import find_wall
from ..addon.wall.bricks import counted
from ..operators import wall as operators
from .base import SidebarPanel

# From 4.5 on, Blender marks a path such as //bricks.csv red unless the property says it can take one.
_PATH_OPTIONS: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class WallSettings(bpy.types.PropertyGroup):
    filepath: bpy.props.StringProperty(
        name="Table", description="A CSV file with a row for each brick", subtype="FILE_PATH", options=_PATH_OPTIONS
    )
    wall_name: operators.name_property()
    length_unit: operators.length_unit_property()
    angle_unit: operators.angle_unit_property()
    tolerance: operators.tolerance_property()
    literal: operators.literal_property()


def _table_button(layout: Any, operator: str, settings: Any, text: str, icon: str) -> Any:
    button = layout.operator(operator, text=text, icon=icon)
    button.filepath, button.name = settings.filepath, settings.wall_name
    button.length_unit, button.angle_unit = settings.length_unit, settings.angle_unit
    return button


def draw_check_button(layout: bpy.types.UILayout, scene: Any) -> None:
    """Check Wall, with this panel's settings."""
    settings = scene.scenetally_wall
    button = _table_button(layout, operators.CheckWall.bl_idname, settings, "Check Wall", "CHECKMARK")
    button.tolerance, button.literal, button.strict = settings.tolerance, settings.literal, False


class WallPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall"
    bl_label = "Wall"
    bl_order = 0

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        settings = context.scene.scenetally_wall
        layout.use_property_split, layout.use_property_decorate = True, False
        wall = find_wall(context.scene, settings.wall_name)
        source = wall_source(wall)

        layout.prop(settings, "filepath", text="", placeholder="Brick table")
        column = layout.column()
        for setting in ("wall_name", "length_unit", "angle_unit"):
            column.prop(settings, setting)

        buttons = layout.column(align=True)
        _table_button(buttons, operators.ImportWall.bl_idname, settings, "Import", "IMPORT")
        row = buttons.row(align=True)
        reload, export = row.row(align=True), row.row(align=True)
        reload.enabled, export.enabled = source is not None, wall is not None
        button = _table_button(reload, operators.ImportWall.bl_idname, settings, "Reload", "FILE_REFRESH")
        if source:
            button.filepath = source.path
            if not settings.filepath:
                # The wall was built on the command line, so the units above were never its own.
                button.length_unit, button.angle_unit = source.length_unit, source.angle_unit
        export.operator(operators.ExportWall.bl_idname, text="Export", icon="EXPORT").name = settings.wall_name

        if wall is not None:
            bricks, odd_vertices = divmod(len(wall.data.vertices), 8)
            layout.label(text=("About " if odd_vertices else "") + counted(bricks, "brick"), icon="MOD_BUILD")
            letters = max(int(context.region.width / (7.5 * (context.preferences.system.ui_scale or 1))) - 8, 12)
            for remark in wall.get(REMARKS_PROPERTY, "").splitlines():
                lines = layout.column(align=True)
                lines.scale_y = 0.8
                for number, line in enumerate(textwrap.wrap(remark, letters)):
                    lines.label(text=line, icon="BLANK1" if number else "INFO")


class WallCheckOptionsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall_check_options"
    bl_parent_id = WallPanel.bl_idname
    bl_label = "Check Options"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(context.scene.scenetally_wall, "tolerance")
        layout.prop(context.scene.scenetally_wall, "literal")


CLASSES = (WallSettings, WallPanel, WallCheckOptionsPanel)


def register() -> None:
    scene_type: Any = bpy.types.Scene
    scene_type.scenetally_wall = bpy.props.PointerProperty(type=WallSettings)  # type: ignore[func-returns-value]


def unregister() -> None:
    scene_type: Any = bpy.types.Scene
    del scene_type.scenetally_wall
