"""What a header's cells mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..bricks import ANGLE_COLUMNS, COLUMNS, SIZE_COLUMNS
from ..rotations import ABC, AXES, NUMBERED, QUATERNION
from ..units import ANGLE_UNITS, LENGTH_UNITS, parse_unit
from .reading import AUTO

COLOR = "color"
_SIZE_WORDS = ("length", "width", "height")
_AXIS_WORDS = {
    "": ("", "c", "pos", "position", "loc", "location", "center", "centre"),
    "r": ("r", "rot", "rotation", "euler", "roteuler", "rotationeuler"),
    "s": ("s", "size", "dim", "dimension", "dimensions"),
    "q": ("q", "quat", "quaternion", "orientation", "rotationquaternion"),
    "x": ("x", "xaxis"),
    "y": ("y", "yaxis"),
}
_ROLES = {
    spelling: prefix + axis
    for prefix, words in _AXIS_WORDS.items()
    for word in words
    for axis in "xyz" + "w" * (prefix in ("r", "q")) + "01234" * (prefix == "q")
    for spelling in ((word + axis, axis + word) if len(word) > 1 else (word + axis,))
} | {name: name for name in (*_SIZE_WORDS, *ABC)}
_ROLES |= {"color": COLOR, "colour": COLOR}
_BRACKETED_UNIT = re.compile(r"(.*?)[(\[{]\s*(?:in\s+)?(.*?)\s*[)\]}]")
_TRAILING_UNIT = re.compile(r"(.+?)(?:\s+in\s+|[\s_/,]+|(?=°))([a-z]+|°)")


@dataclass(frozen=True)
class Column:
    name: str = field(compare=False)  # as the header writes it
    role: str = ""  # one of COLUMNS, a part of a rotation, or COLOR
    unit: str = ""  # a unit that is not known stays as written

    @property
    def is_geometry(self) -> bool:
        return self.role not in ("", COLOR)

    @property
    def units(self) -> dict[str, float]:
        """The units that the column can have."""
        return ANGLE_UNITS if self.role in ANGLE_COLUMNS + ABC else LENGTH_UNITS if self.role in COLUMNS else {}


def parse_column(cell: str) -> Column:
    name = " ".join(cell.split())
    text = unicodedata.normalize("NFKC", name[:60]).lower().strip("'")
    if (match := _BRACKETED_UNIT.fullmatch(text)) and (role := _role(match[1])):
        return Column(name, role, parse_unit(match[2]) or match[2])
    if not _role(text) and (match := _TRAILING_UNIT.fullmatch(text)) and _role(match[1]) and parse_unit(match[2]):
        return Column(name, _role(match[1]), parse_unit(match[2]))
    return Column(name, _role(text))


def _role(text: str) -> str:
    return _ROLES.get(re.sub(r"[\s_.:*\u200b-]", "", text), "")


def settle_roles(columns: Sequence[Column], rotation: str) -> tuple[Column, ...]:
    """Keep the roles that hold beside the other columns. For example, `height` is an extra column beside `sz`."""
    found = {column.role for column in columns}
    has_size_words = found >= {*_SIZE_WORDS} and not found & {*SIZE_COLUMNS}
    renamed = dict(zip(_SIZE_WORDS, SIZE_COLUMNS, strict=True)) if has_size_words else {}
    if "rw" in found and rotation != "euler":
        renamed |= dict(zip(("rw", *ANGLE_COLUMNS), QUATERNION, strict=True))
    for numbered in (group for group in NUMBERED if found >= {*group} and rotation in ("wxyz", "xyzw")):
        renamed |= {role: f"q{part}" for role, part in zip(numbered, rotation, strict=True)}
    found = {renamed.get(role, role) for role in found}
    forms = {"euler": found & {*ANGLE_COLUMNS}, "wxyz": {*QUATERNION}, "xyzw": {*QUATERNION}, "axes": {*AXES}}
    kept = {role for form, roles in forms.items() if found >= roles and rotation in (AUTO, form) for role in roles}
    if found >= {*ABC} and (rotation == "abc" or (rotation == AUTO and not kept)):
        kept = {*ABC}
    kept |= {*COLUMNS[:3], *SIZE_COLUMNS, COLOR}
    renamed_columns = (replace(column, role=renamed.get(column.role, column.role)) for column in columns)
    return tuple(column if column.role in kept else Column(column.name) for column in renamed_columns)
