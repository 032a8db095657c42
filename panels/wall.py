"""The Wall panel, and the settings it shows."""

from typing import Any

import bpy

from ..addon.blender.wall.build import REMARKS_PROPERTY, wall_source
from ..addon.blender.wall.read import find_wall
from ..addon.wall.bricks import counted
from ..operators import wall as operators
from ..operators.base import PATH_OPTIONS
from .base import SidebarPanel, greyed_button
from .text import paragraph


class WallSettings(bpy.types.PropertyGroup):
    filepath: bpy.props.StringProperty(
        name="Table", description="A CSV file with a row for each brick", subtype="FILE_PATH", options=PATH_OPTIONS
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
    """Draw the Check Wall button, which uses the Wall panel's settings."""
    settings = scene.scenetally_wall
    if not (settings.filepath or wall_source(find_wall(scene, settings.wall_name))):
        greyed_button(layout, "Import a wall, or choose its table, in the Wall panel", "Check Wall")
        return
    button = _table_button(layout, operators.CheckWall.bl_idname, settings, "Check Wall", "NONE")
    button.tolerance, button.literal, button.strict = settings.tolerance, settings.literal, False


class WallPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall"
    bl_label = "Wall"
    bl_order = 0

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_wall, self.split_layout()
        wall = find_wall(context.scene, settings.wall_name)
        source = wall_source(wall)

        layout.prop(settings, "filepath", text="", placeholder="Brick table")
        column = layout.column()
        for setting in ("wall_name", "length_unit", "angle_unit"):
            column.prop(settings, setting)

        buttons = layout.column(align=True)
        _table_button(buttons, operators.ImportWall.bl_idname, settings, "Import", "IMPORT")
        row = buttons.row(align=True)
        if source:
            button = _table_button(row, operators.ImportWall.bl_idname, settings, "Reload", "FILE_REFRESH")
            button.filepath = source.path
            if not settings.filepath:
                # The wall was built on the command line, so the panel's units do not apply to it.
                button.length_unit, button.angle_unit = source.length_unit, source.angle_unit
        else:
            greyed_button(row, f"This scene has no imported wall named {settings.wall_name}", "Reload", "FILE_REFRESH")
        if wall is not None:
            row.operator(operators.ExportWall.bl_idname, text="Export", icon="EXPORT").name = settings.wall_name
        else:
            greyed_button(row, f"This scene has no mesh named {settings.wall_name}", "Export", "EXPORT")

        if wall is not None:
            bricks, odd_vertices = divmod(len(wall.data.vertices), 8)
            layout.label(text=("About " if odd_vertices else "") + counted(bricks, "brick"), icon="MOD_BUILD")
            for remark in wall.get(REMARKS_PROPERTY, "").splitlines():
                paragraph(layout, context, remark, "INFO")


class WallCheckOptionsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall_check_options"
    bl_parent_id = WallPanel.bl_idname
    bl_label = "Check Options"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.split_layout()
        layout.prop(context.scene.scenetally_wall, "tolerance")
        layout.prop(context.scene.scenetally_wall, "literal")


CLASSES = (WallSettings, WallPanel, WallCheckOptionsPanel)


def register() -> None:
    scene_type: Any = bpy.types.Scene
    scene_type.scenetally_wall = bpy.props.PointerProperty(type=WallSettings)  # type: ignore[func-returns-value]


def unregister() -> None:
    scene_type: Any = bpy.types.Scene
    del scene_type.scenetally_wall
