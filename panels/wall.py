"""The panels of a wall, and the settings that they show."""

from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty

from ..addon.blender.wall.build import REMARKS_PROPERTY
from ..addon.blender.wall.preview import laid_bricks, legend, remove_preview, show_preview
from ..addon.blender.wall.read import find_wall
from ..addon.blender.wall.source import scale_warnings, wall_source
from ..addon.errors import InputError
from ..addon.wall.bricks import counted
from ..operators import wall_properties as properties
from ..operators.base import PATH_OPTIONS
from ..operators.jobs import WALL
from ..operators.wall import CheckWall, ImportWall, ReloadWall
from ..operators.wall_export import ExportWall, ScheduleWall
from ..operators.wall_properties import TABLE_OPTIONS, copy_properties
from .base import SidebarPanel, greyed_button, main_row
from .checks import draw_report
from .text import paragraph

_CHECK_OPTIONS = ("tolerance", "literal", "buildable")
_DESIGN_OPTIONS = ("evaluated", "collection")


def _on_table(settings: Any, context: Any) -> None:
    """Forget the line numbers, which mean nothing in another table."""
    settings.skip_lines = settings.keep_lines = ""


def _on_name(settings: Any, context: Any) -> None:
    """Show how the wall of that name was read, so that Check and Reload do not use another wall's table."""
    if source := wall_source(find_wall(settings.id_data, settings.wall_name)):
        settings.filepath = source.shown_path()
        properties.set_table_options(settings, source.options)
    _on_preview(settings, context)


def _on_preview(settings: Any, context: Any) -> None:
    scene, settings.preview_problem = settings.id_data, ""
    wall = find_wall(scene, settings.wall_name)
    try:
        show_preview(scene, wall, settings.color_by, settings.laid / 100 if wall_source(wall) else 1)
    except InputError as error:
        remove_preview(scene)
        settings.preview_problem = str(error).replace("Cannot export", "Cannot colour")


class WallSettings(
    bpy.types.PropertyGroup,
    properties.TableProperties,
    properties.CheckProperties,
    properties.DesignProperties,
    properties.ScheduleProperties,
):
    filepath: StringProperty(
        name="Table",
        description="A CSV file with a row for each brick",
        subtype="FILE_PATH",
        options=PATH_OPTIONS,
        update=_on_table,
    )
    wall_name: properties.name_property(update=_on_name)
    all_columns: properties.all_columns_property()
    export_length_unit: properties.export_unit_property("Lengths")
    export_angle_unit: properties.export_unit_property("Angles")
    color_by: StringProperty(
        name="Colour By",
        description="Colour the bricks in the viewport by size, course or any column",
        search=properties.search_columns,
        update=_on_preview,
    )
    laid: FloatProperty(
        name="Build Order",
        description="Show only the bricks up to this point in the table",
        subtype="PERCENTAGE",
        default=100,
        min=0,
        max=100,
        precision=0,
        options=set(),
        update=_on_preview,
    )
    preview_problem: StringProperty()


def _table_button(layout: Any, operator: str, settings: Any, text: str, icon: str) -> Any:
    button = layout.operator(operator, text=text, icon=icon)
    button.filepath, button.name = settings.filepath, settings.wall_name
    copy_properties(settings, button, TABLE_OPTIONS)
    return button


def _design_button(layout: Any, operator: str, scene: Any, text: str, icon: str) -> Any:
    """Draw a button that reads bricks from the scene. Return its properties, or None if there is nothing to read."""
    settings = scene.scenetally_wall
    if not (settings.collection or settings.wall_name in scene.objects):
        greyed_button(layout, f"This scene has no mesh named {settings.wall_name}", text, icon)
        return None
    button = layout.operator(operator, text=text, icon=icon)
    button.name = settings.wall_name
    copy_properties(settings, button, _DESIGN_OPTIONS)
    return button


class WallPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall"
    bl_label = "Wall"
    bl_order = 1
    jobs = (WALL,)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_wall, self.split_layout()
        wall = find_wall(context.scene, settings.wall_name)

        layout.prop(settings, "filepath", text="", placeholder="Brick table")
        column = layout.column()
        for setting in ("wall_name", "length_unit", "angle_unit"):
            column.prop(settings, setting)

        buttons = layout.column(align=True)
        _table_button(main_row(buttons), ImportWall.bl_idname, settings, "Import", "IMPORT")
        row = buttons.row(align=True)
        if source := wall_source(wall):
            button = row.operator(ReloadWall.bl_idname, text="Reload", icon="FILE_REFRESH")
            button.name = settings.wall_name
            # If another table is chosen above, the options are meant for that one.
            if settings.filepath in ("", source.path, source.relative):
                copy_properties(settings, button, TABLE_OPTIONS)
        else:
            greyed_button(row, f"This scene has no imported wall named {settings.wall_name}", "Reload", "FILE_REFRESH")
        if button := _design_button(row, ExportWall.bl_idname, context.scene, "Export", "EXPORT"):
            button.all_columns = settings.all_columns
            button.length_unit, button.angle_unit = settings.export_length_unit, settings.export_angle_unit

        if wall is not None:
            bricks, odd_vertices = divmod(len(wall.data.vertices), 8)
            layout.label(text=("About " if odd_vertices else "") + counted(bricks, "brick"), icon="MOD_BUILD")
            for remark in (*scale_warnings(context.scene, wall), *wall.get(REMARKS_PROPERTY, "").splitlines()):
                paragraph(layout, context, remark, "INFO")


class _WallSubpanel(SidebarPanel):
    bl_parent_id = WallPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}
    settings: tuple[str, ...] = ()

    def draw(self, context: Any) -> None:
        column = self.split_layout().column()
        for setting in self.settings:
            column.prop(context.scene.scenetally_wall, setting)


class WallTableOptionsPanel(_WallSubpanel):
    bl_idname = "SCENETALLY_PT_wall_table_options"
    bl_label = "Table Options"
    settings = ("rotation", "brick_size", "decimal", "encoding", "skip_lines", "keep_lines")


class WallExportOptionsPanel(_WallSubpanel):
    bl_idname = "SCENETALLY_PT_wall_export_options"
    bl_label = "Export Options"
    settings = ("export_length_unit", "export_angle_unit", "all_columns", "evaluated")

    def draw(self, context: Any) -> None:
        super().draw(context)
        self.split_layout().prop_search(context.scene.scenetally_wall, "collection", bpy.data, "collections")


class WallChecksPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall_checks"
    bl_label = "Checks"
    bl_order = 2
    jobs = (WALL,)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_wall, self.split_layout()
        column = layout.column(align=True)
        for setting in _CHECK_OPTIONS:
            column.prop(settings, setting)
        if settings.filepath or wall_source(find_wall(context.scene, settings.wall_name)):
            button = _table_button(main_row(layout), CheckWall.bl_idname, settings, CheckWall.bl_label, "NONE")
            copy_properties(settings, button, _CHECK_OPTIONS)
            button.strict = False
        else:
            greyed_button(main_row(layout), "Import a wall, or choose its table", CheckWall.bl_label)
        draw_report(layout, context, "wall")


class WallViewPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_wall_view"
    bl_label = "View and Schedule"
    bl_order = 3
    jobs = (WALL,)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_wall, self.split_layout()
        wall = find_wall(context.scene, settings.wall_name)
        row = layout.row()
        # The slider must stay usable after the wall is deleted, to end its preview.
        row.enabled = bool(wall_source(wall)) or settings.laid < 100
        row.prop(settings, "laid", slider=True)
        if wall_source(wall) and settings.laid < 100:
            layout.label(text=f"{counted(laid_bricks(wall, settings.laid / 100), 'brick')} laid", icon="MOD_BUILD")
        layout.prop(settings, "color_by")
        if settings.preview_problem:
            paragraph(layout, context, settings.preview_problem, "ERROR")
        key = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        key.use_property_split = False
        for label, material in legend(context.scene):
            entry = key.row(align=True)
            swatch = entry.row()
            swatch.ui_units_x = 1
            swatch.prop(material, "diffuse_color", text="")
            entry.label(text=f" {label}", translate=False)

        layout.separator()
        column = layout.column()
        column.prop(settings, "by", text="Count By")
        column.prop(settings, "density")
        row = layout.row(align=True)
        for text, icon, save in (("Schedule", "SPREADSHEET", False), ("Save", "FILE_TICK", True)):
            if button := _design_button(row, ScheduleWall.bl_idname, context.scene, text, icon):
                button.by, button.density, button.save = settings.by, settings.density, save


CLASSES = (WallSettings, WallPanel, WallTableOptionsPanel, WallExportOptionsPanel, WallChecksPanel, WallViewPanel)


def register() -> None:
    scene_type: Any = bpy.types.Scene
    scene_type.scenetally_wall = bpy.props.PointerProperty(type=WallSettings)  # type: ignore[func-returns-value]


def unregister() -> None:
    scene_type: Any = bpy.types.Scene
    del scene_type.scenetally_wall
