"""Write a wall's bricks as a table, or count them in a schedule."""

from functools import partial
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..addon.blender.wall.design import export_design, read_design
from ..addon.wall.bricks import counted
from ..addon.wall.schedule import Schedule, make_schedule
from .base import Operator, resolve_path
from .wall import MENU_TEXT, tell
from .wall_properties import (
    DesignProperties,
    ScheduleProperties,
    all_columns_property,
    export_unit_property,
    filepath_property,
    filter_property,
    name_property,
)

SHOWN_LINES = 30


class _WritingOperator(Operator, DesignProperties):
    filepath: filepath_property()
    filter_glob: filter_property()
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    name: name_property()

    def ask_for_path(self, context: Any, ending: str) -> set[Any]:
        self.filepath = self.filepath or f"{bpy.path.clean_name(self.collection or self.name)}{ending}"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class ExportWall(_WritingOperator):
    """Write a table with a row for each brick of the wall"""

    bl_idname = "scenetally.export_wall"
    bl_label = "Export Wall"

    all_columns: all_columns_property()
    length_unit: export_unit_property("Lengths")
    angle_unit: export_unit_property("Angles")

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        return self.ask_for_path(context, ".csv")

    def run(self, context: Any) -> None:
        options = {name: getattr(self, name) for name in ("evaluated", "collection", "all_columns")}
        path, units = resolve_path(self.filepath), (self.length_unit, self.angle_unit)
        bricks = export_design(context.scene, self.name, path, units, **options)
        self.report({"INFO"}, f"Exported {counted(len(bricks), 'brick')}")
        tell(self, bricks)


class ScheduleWall(_WritingOperator, ScheduleProperties):
    """Count the bricks in the scene, with their volume and weight"""

    bl_idname = "scenetally.schedule_wall"
    bl_label = "Schedule"

    save: BoolProperty(name="Save", description="Ask for a CSV file to write", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        return self.ask_for_path(context, "_schedule.csv") if self.save else self.execute(context)

    def run(self, context: Any) -> None:
        bricks = read_design(context.scene, self.name, evaluated=self.evaluated, collection=self.collection)
        schedule = make_schedule(bricks, self.by, float(f"{self.density:.6g}"))
        print(schedule.to_text())
        if self.filepath:
            schedule.save(resolve_path(self.filepath))
        elif self.options.is_invoke and not bpy.app.background:
            context.window_manager.popover(partial(_draw_schedule, schedule), ui_units_x=22)
        self.report({"INFO"}, f"{counted(schedule.total.count, 'brick')}, {schedule.total.weight:,.1f} kg")
        tell(self, bricks)


def _draw_schedule(schedule: Schedule, popover: Any, context: Any) -> None:
    head, *lines, total = schedule.rows()
    more = [(f"and {len(lines) - SHOWN_LINES:,} more", "", "", "")] * (len(lines) > SHOWN_LINES)
    table = popover.layout.column(align=True)
    for cells in (head, *lines[:SHOWN_LINES], *more, total):
        if cells is total or cells is lines[0]:
            table.separator(type="LINE")
        row = table.split(factor=0.4)
        row.label(text=cells[0], translate=False)
        numbers = row.split()
        for cell in cells[1:]:
            column = numbers.row()
            column.alignment = "RIGHT"
            column.label(text=cell, translate=False)


def _export_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportWall.bl_idname, text=MENU_TEXT).name = context.scene.scenetally_wall.wall_name


CLASSES = (ExportWall, ScheduleWall)


def register() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_export_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_export_entry)
