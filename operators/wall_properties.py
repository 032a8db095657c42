"""The properties that the wall's operators and the Wall panel share."""

import re
from dataclasses import fields
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..addon.blender.wall.columns import column_names
from ..addon.blender.wall.read import find_wall
from ..addon.errors import InputError
from ..addon.wall.bricks import DEFAULT_NAME
from ..addon.wall.checks.wall_checks import DEFAULT_TOLERANCE
from ..addon.wall.schedule import DEFAULT_DENSITY, DEFAULT_GROUPING
from ..addon.wall.table.reading import AUTO, TableOptions
from .base import PATH_OPTIONS

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
TABLE_OPTIONS = tuple(each.name for each in fields(TableOptions))

_LENGTH_UNITS = {"m": "Metres", "cm": "Centimetres", "mm": "Millimetres", "in": "Inches", "ft": "Feet"}
_ANGLE_UNITS = {"rad": "Radians", "deg": "Degrees"}
_DECIMAL_MARKS = {"point": "Point", "comma": "Comma"}
_ROTATIONS = {"euler": "Euler", "wxyz": "Quaternion WXYZ", "xyzw": "Quaternion XYZW", "abc": "A, B, C", "axes": "Axes"}
# Not remembered between calls, or a dropped file would be read with the last one's options.
_ONCE: Any = {"SKIP_SAVE"}


def _choice(name: str, description: str, choices: dict[str, str], automatic: str) -> Any:
    items = [(AUTO, "Auto", automatic), *((choice, label, "") for choice, label in choices.items())]
    return EnumProperty(name=name, description=description, items=items, options=_ONCE)


def _text(name: str, description: str) -> Any:
    return StringProperty(name=name, description=description, options=_ONCE)


class TableProperties:
    """How to read a table: one property for each field of `TableOptions`."""

    length_unit: _choice("Lengths", "For columns with no unit", _LENGTH_UNITS, "As the table says, or else metres")
    angle_unit: _choice("Angles", "For columns with no unit", _ANGLE_UNITS, "As the table says, or else radians")
    encoding: _text("Encoding", "Such as cp1250, if the text is neither Unicode nor Windows-1252")
    decimal: _choice("Decimal", "The decimal mark, which settles 1,200 and 1.200", _DECIMAL_MARKS, "As the cells show")
    rotation: _choice("Rotation", "How the rotations are written", _ROTATIONS, "As the header says")
    skip_lines: _text("Skip Lines", "The numbers of lines to leave out, such as 12, 40")
    keep_lines: _text("Keep Lines", "The numbers of lines that are bricks, though they look like totals")
    brick_size: _text("Brick Size", "Such as 215x102.5x65mm, for a table with no sizes")


def table_options(properties: Any) -> TableOptions:
    values = {name: getattr(properties, name).strip() for name in TABLE_OPTIONS}
    for name in ("skip_lines", "keep_lines"):
        if not re.fullmatch(r"(?:[0-9]{1,9}\b|[\s,;])*", values[name]):
            raise InputError(f"Lines must be numbers with commas between them, such as 12, 40, not {values[name]!r}.")
        values[name] = tuple(map(int, re.findall("[0-9]+", values[name])))
    return TableOptions(**values)


def set_table_options(properties: Any, options: TableOptions) -> None:
    for name, value in vars(options).items():
        setattr(properties, name, ", ".join(map(str, value)) if isinstance(value, tuple) else value)


def copy_properties(source: Any, target: Any, names: tuple[str, ...]) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))


class CheckProperties:
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far a brick may be from its row, in metres",
        default=DEFAULT_TOLERANCE,
        soft_min=0.0001,
        soft_max=0.1,
        precision=4,
        step=1,
    )
    literal: BoolProperty(
        name="Literal", description="Compare world boxes with (sx, sy, sz) even if turned, and allow no other mesh"
    )
    buildable: BoolProperty(
        name="Buildable", description="Also check that bricks are supported, in order, balanced and bonded"
    )


class DesignProperties:
    """Which bricks to read from the scene."""

    evaluated: BoolProperty(
        name="Evaluated", description="Include what modifiers and Geometry Nodes make, and instances", options=_ONCE
    )
    collection: _text("Collection", "Take every object of this collection, instead of the wall")


def search_columns(_: Any, context: Any, text: str) -> list[str]:
    return column_names(find_wall(context.scene, context.scene.scenetally_wall.wall_name))


class ScheduleProperties:
    by: StringProperty(
        name="By", description="Size, course or any column", default=DEFAULT_GROUPING, search=search_columns
    )
    density: FloatProperty(
        name="Density", description="In kg/m³", default=DEFAULT_DENSITY, soft_min=100, precision=0, step=1000
    )


def all_columns_property() -> Any:
    return BoolProperty(name="All Columns", description="Also write colours, texts and face attributes", options=_ONCE)


def export_unit_property(name: str) -> Any:
    units = _LENGTH_UNITS if name == "Lengths" else _ANGLE_UNITS
    automatic = f"As in the table being replaced, or else {next(iter(units.values())).lower()}"
    return _choice(name, "The unit to write", units, automatic)


def name_property(**more: Any) -> Any:
    return StringProperty(name="Name", description="The wall object's name", default=DEFAULT_NAME, **more)


def filepath_property() -> Any:
    return StringProperty(
        name="Table", description="The brick table", subtype="FILE_PATH", options=_ONCE | PATH_OPTIONS
    )


def filter_property() -> Any:
    return StringProperty(default=";".join(f"*{suffix}" for suffix in TABLE_SUFFIXES), options={"HIDDEN"})
