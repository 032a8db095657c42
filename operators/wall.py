"""Import, check and export a wall."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..addon.blender.wall.build import WallSource, build_wall, wall_source
from ..addon.blender.wall.read import find_wall, read_wall
from ..addon.blender.wall.report import store_report
from ..addon.errors import InputError
from ..addon.report import Report
from ..addon.wall.bricks import DEFAULT_NAME, Bricks, counted
from ..addon.wall.checks.wall_checks import DEFAULT_TOLERANCE, check_wall
from ..addon.wall.table.read import AUTO
from ..addon.wall.table.write import export_wall
from .base import PATH_OPTIONS, CheckOperator, Operator, report_path_property, resolve_path, strict_property

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MENU_TEXT = "Brick Table (.csv)"

_LENGTH_UNITS = {"m": "Metres", "cm": "Centimetres", "mm": "Millimetres", "in": "Inches", "ft": "Feet"}
_ANGLE_UNITS = {"rad": "Radians", "deg": "Degrees"}


def _unit_property(name: str, units: dict[str, str]) -> Any:
    automatic = (AUTO, "Auto", f"As the header says, or else {next(iter(units.values())).lower()}")
    items = [automatic, *((unit, label, "") for unit, label in units.items())]
    # Not remembered between calls, or a dropped file would be read in the last one's units.
    return EnumProperty(
        name=name, description="For columns whose header names no unit", items=items, options={"SKIP_SAVE"}
    )


def length_unit_property() -> Any:
    return _unit_property("Lengths", _LENGTH_UNITS)


def angle_unit_property() -> Any:
    return _unit_property("Angles", _ANGLE_UNITS)


def name_property() -> Any:
    return StringProperty(name="Name", description="The wall object's name", default=DEFAULT_NAME)


def tolerance_property() -> Any:
    return FloatProperty(
        name="Tolerance",
        description="How far a brick may be from its row, in metres",
        default=DEFAULT_TOLERANCE,
        soft_min=0.0001,
        soft_max=0.1,
        precision=4,
        step=1,
    )


def literal_property() -> Any:
    return BoolProperty(
        name="Literal", description="Compare world boxes with (sx, sy, sz) even if turned, and allow no other mesh"
    )


def _filepath_property() -> Any:
    return StringProperty(
        name="Table", description="The brick table", subtype="FILE_PATH", options={"SKIP_SAVE", *PATH_OPTIONS}
    )


def _filter_property() -> Any:
    return StringProperty(default=";".join(f"*{suffix}" for suffix in TABLE_SUFFIXES), options={"HIDDEN"})


def _read(operator: bpy.types.Operator, source: WallSource) -> Bricks:
    bricks = source.read()
    for note in bricks.notes:
        operator.report({"INFO"}, note)
    for warning in bricks.warnings:
        operator.report({"WARNING"}, warning)
    return bricks


class ImportWall(Operator):
    """Build a wall from a table with a row for each brick"""

    bl_idname = "scenetally.import_wall"
    bl_label = "Import Wall"
    bl_options = {"REGISTER", "UNDO"}

    filepath: _filepath_property()
    filter_glob: _filter_property()
    name: name_property()
    length_unit: length_unit_property()
    angle_unit: angle_unit_property()

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        source = WallSource(str(resolve_path(self.filepath)), self.length_unit, self.angle_unit)
        bricks = _read(self, source)
        wall, losses = build_wall(context.scene, self.name, bricks, source)
        for loss in losses:
            self.report({"WARNING"}, loss)
        settings = context.scene.scenetally_wall
        settings.filepath, settings.wall_name = self.filepath, self.name
        settings.length_unit, settings.angle_unit = self.length_unit, self.angle_unit
        if context.mode == "OBJECT" and context.view_layer.objects.get(wall.name):
            for other in context.selected_objects:
                other.select_set(False)
            wall.select_set(True)
            context.view_layer.objects.active = wall
        # The status bar shows the last report only, and a warning matters more.
        if not bricks.warnings and not losses:
            self.report({"INFO"}, f"Imported {counted(len(bricks), 'brick')}")


class CheckWall(CheckOperator):
    """Check the wall against its table"""

    bl_idname = "scenetally.check_wall"
    bl_label = "Check Wall"

    filepath: _filepath_property()
    name: name_property()
    length_unit: length_unit_property()
    angle_unit: angle_unit_property()
    tolerance: tolerance_property()
    literal: literal_property()
    report_path: report_path_property()
    strict: strict_property()

    def make_report(self, context: Any) -> Report:
        bricks = _read(self, self._source(context.scene))
        # The property is float32, in which 0.01 is 0.00999999978.
        tolerance = float(f"{self.tolerance:.6g}")
        state = read_wall(context.scene, self.name)
        report = check_wall(state, bricks, tolerance=tolerance, literal=self.literal)
        store_report(context.scene, state, report)
        return report

    def _source(self, scene: bpy.types.Scene) -> WallSource:
        """Choose the table and units to check against. The wall's own table defaults to the units of its import."""
        own = wall_source(find_wall(scene, self.name))
        if self.filepath:
            path = resolve_path(self.filepath)
            source = own if own and Path(own.path).resolve() == path.resolve() else WallSource(str(path))
        elif own:
            source = own
        else:
            raise InputError(f"The scene has no imported wall named {self.name!r}. Import one, or choose its table.")
        return WallSource(
            source.path,
            source.length_unit if self.length_unit == AUTO else self.length_unit,
            source.angle_unit if self.angle_unit == AUTO else self.angle_unit,
        )


class ExportWall(Operator):
    """Write a table with a row for each brick of the wall"""

    bl_idname = "scenetally.export_wall"
    bl_label = "Export Wall"

    filepath: _filepath_property()
    filter_glob: _filter_property()
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    name: name_property()

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        self.filepath = self.filepath or f"{bpy.path.clean_name(self.name)}.csv"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        count, warnings = export_wall(read_wall(context.scene, self.name), resolve_path(self.filepath))
        self.report({"INFO"}, f"Exported {counted(count, 'brick')}")
        for warning in warnings:
            self.report({"WARNING"}, warning)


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


def _export_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportWall.bl_idname, text=MENU_TEXT).name = context.scene.scenetally_wall.wall_name


CLASSES = (ImportWall, CheckWall, ExportWall, DropTable)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_entry)
    bpy.types.TOPBAR_MT_file_export.append(_export_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_entry)
    bpy.types.TOPBAR_MT_file_export.remove(_export_entry)
