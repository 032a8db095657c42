"""Import, reload and check a wall."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..addon.blender.ui.viewport import frame_points, select_only
from ..addon.blender.wall.build import build_wall
from ..addon.blender.wall.carry import is_edited
from ..addon.blender.wall.preview import remove_preview
from ..addon.blender.wall.read import find_wall, read_wall, world_matrix
from ..addon.blender.wall.report import store_report
from ..addon.blender.wall.source import WallSource, scale_warnings, unit_scale, wall_source
from ..addon.errors import InputError
from ..addon.geometry.transform import transform
from ..addon.report import Report
from ..addon.wall.bricks import Bricks, counted
from ..addon.wall.checks.wall_checks import check_wall
from ..addon.wall.table.read import Table
from .base import CheckOperator, Operator, report_path_property, resolve_path, strict_property
from .jobs import WALL
from .wall_properties import (
    TABLE_SUFFIXES,
    CheckProperties,
    TableProperties,
    filepath_property,
    filter_property,
    name_property,
    set_table_options,
    table_options,
)

MENU_TEXT = "Brick Table (.csv)"
WALL_FILL = 0.9


def tell(operator: bpy.types.Operator, bricks: Bricks) -> None:
    for note in bricks.notes:
        operator.report({"INFO"}, note)
    for warning in bricks.warnings:
        operator.report({"WARNING"}, warning)


def _read(operator: bpy.types.Operator, source: WallSource) -> Table:
    try:
        table = source.read()
    except InputError as error:
        hint = "\nThe Wall panel has these options, under Table Options." if " --" in str(error) else ""
        raise InputError(f"{error}{hint}") from error
    tell(operator, table.bricks)
    return table


def _own_source(scene: bpy.types.Scene, name: str) -> WallSource:
    if not (source := wall_source(find_wall(scene, name))):
        raise InputError(f"The scene has no imported wall named {name!r}. Import one, or choose its table.")
    return source


class _BuildingOperator(Operator, TableProperties):
    bl_options = {"REGISTER", "UNDO"}

    name: name_property()

    def confirm_or_execute(self, context: Any, event: bpy.types.Event) -> Any:
        wall = find_wall(context.scene, self.name)
        if not (wall_source(wall) and is_edited(wall)):
            return self.execute(context)
        message = "The table will replace your edits. The edited mesh stays in this file."
        title = f"{self.name} was edited by hand"
        return context.window_manager.invoke_confirm(self, event, title=title, message=message, confirm_text="Replace")

    def build(self, context: Any, source: WallSource, shown_path: str) -> Table:
        table = _read(self, source)
        source = replace(source, path=str(source.locate()), settled=table.settled)
        wall, losses = build_wall(context.scene, self.name, table.bricks, source)
        for loss in losses:
            self.report({"WARNING"}, loss)
        remove_preview(context.scene)
        context.scene.scenetally.job = WALL
        settings = context.scene.scenetally_wall
        # Setting the name also brings the preview back.
        settings.wall_name = self.name
        settings.filepath = shown_path
        set_table_options(settings, source.options)
        if context.mode == "OBJECT" and context.view_layer.objects.get(wall.name):
            select_only(context, [wall])
        # The status bar shows the last report only, and a warning matters more.
        if not table.bricks.warnings and not losses:
            self.report({"INFO"}, f"Imported {counted(len(table.bricks), 'brick')}")
        return table


class ImportWall(_BuildingOperator):
    """Build a wall from a table with a row for each brick"""

    bl_idname = "scenetally.import_wall"
    bl_label = "Import Wall"

    filepath: filepath_property()
    filter_glob: filter_property()

    def invoke(self, context: Any, event: bpy.types.Event) -> Any:
        if self.filepath:
            return self.confirm_or_execute(context, event)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        relative = self.filepath if self.filepath.startswith("//") else ""
        source = WallSource(str(resolve_path(self.filepath)), table_options(self), relative)
        values = self.build(context, source, self.filepath).bricks.values / unit_scale(context.scene)
        reach = values[6:].max() / 2
        bounds = np.array([values[:3].min(axis=1) - reach, values[:3].max(axis=1) + reach])
        frame_points(context, transform(world_matrix(find_wall(context.scene, self.name)), bounds), WALL_FILL)


class ReloadWall(_BuildingOperator):
    """Read the wall's table again, as it was read before"""

    bl_idname = "scenetally.reload_wall"
    bl_label = "Reload Wall"

    def invoke(self, context: Any, event: bpy.types.Event) -> Any:
        return self.confirm_or_execute(context, event)

    def run(self, context: Any) -> None:
        source = _own_source(context.scene, self.name).with_options(table_options(self))
        self.build(context, source, source.shown_path())


class CheckWall(CheckOperator, TableProperties, CheckProperties):
    """Check the wall against its table"""

    bl_idname = "scenetally.check_wall"
    bl_label = "Check Wall"

    filepath: filepath_property()
    name: name_property()
    report_path: report_path_property()
    strict: strict_property()

    def make_report(self, context: Any) -> Report:
        bricks = _read(self, self._source(context.scene).with_options(table_options(self))).bricks
        for warning in scale_warnings(context.scene, find_wall(context.scene, self.name)):
            self.report({"WARNING"}, warning)
        # The property is float32, in which 0.01 is 0.00999999978.
        tolerance = float(f"{self.tolerance:.6g}")
        state = read_wall(context.scene, self.name)
        report = check_wall(state, bricks, tolerance=tolerance, literal=self.literal, buildable=self.buildable)
        store_report(context.scene, state, report)
        return report

    def _source(self, scene: bpy.types.Scene) -> WallSource:
        """Choose the table to check against. The wall's own table is read as it was at the import."""
        if not self.filepath:
            return _own_source(scene, self.name)
        own, path = wall_source(find_wall(scene, self.name)), resolve_path(self.filepath)
        if own and (own.is_at(path) or own.path == str(path)):
            return replace(own, path=str(path), relative="")
        return WallSource(str(path))


class DropTable(bpy.types.FileHandler):
    bl_idname = "SCENETALLY_FH_table"
    bl_label = "Brick Table"
    bl_import_operator = ImportWall.bl_idname
    bl_file_extensions = ";".join(TABLE_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type in ("VIEW_3D", "OUTLINER")


def _import_entry(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator(ImportWall.bl_idname, text=MENU_TEXT)


CLASSES = (ImportWall, ReloadWall, CheckWall, DropTable)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)
