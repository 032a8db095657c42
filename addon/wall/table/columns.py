"""What a header cell means, and the units it can name."""

import math
import re
import unicodedata
from dataclasses import dataclass

from ..bricks import ANGLE_COLUMNS, COLUMNS

LENGTH_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
ANGLE_UNITS = {"rad": 1.0, "deg": math.pi / 180}
COLOR = "color"
_LONGEST_KNOWN_NAME = 60

_UNIT_SPELLINGS = {
    spelling: unit
    for unit, spellings in {
        "m": "m metre metres meter meters",
        "cm": "cm centimetre centimetres centimeter centimeters",
        "mm": "mm millimetre millimetres millimeter millimeters",
        "in": 'in inch inches "',
        "ft": "ft foot feet '",
        "rad": "rad radian radians",
        "deg": "deg degree degrees ° o",  # NFKC turns the look-alike º into o
    }.items()
    for spelling in spellings.split()
}
_WORDS = {
    "": ("", "c", "pos", "position", "loc", "location", "center", "centre"),
    "r": ("r", "rot", "rotation", "euler", "roteuler", "rotationeuler"),
    "s": ("s", "size", "dim", "dimension", "dimensions"),
}
_ROLES = {"color": COLOR, "colour": COLOR} | {
    spelling: prefix + axis
    for prefix, words in _WORDS.items()
    for word in words
    for axis in "xyz"
    for spelling in ((word + axis, axis + word) if len(word) > 1 else (word + axis,))
}
_BRACKETED_UNIT = re.compile(r"(.*?)[(\[{]\s*(?:in\s+)?(.*?)\s*[)\]}]", re.DOTALL)
_TRAILING_UNIT = re.compile(r"(.+?)(?:\s+in\s+|[\s_/,]+|(?=°))([a-z]+|°)")


@dataclass(frozen=True)
class Column:
    name: str  # as the header writes it
    role: str | None = None  # one of COLUMNS, or COLOR
    unit: str | None = None  # a unit that is not known stays as written

    @property
    def is_geometry(self) -> bool:
        return self.role in COLUMNS

    @property
    def units(self) -> dict[str, float]:
        return ANGLE_UNITS if self.role in ANGLE_COLUMNS else LENGTH_UNITS


def parse_column(cell: str) -> Column:
    name = " ".join(cell.split())
    if len(name) > _LONGEST_KNOWN_NAME:
        return Column(name)
    text = unicodedata.normalize("NFKC", name).lower().strip("'")
    if role := _role(text):
        return Column(name, role)
    if (match := _BRACKETED_UNIT.fullmatch(text)) and (role := _role(match[1])):
        return Column(name, role, _UNIT_SPELLINGS.get(match[2], match[2]) or None)
    if (match := _TRAILING_UNIT.fullmatch(text)) and (role := _role(match[1])) and match[2] in _UNIT_SPELLINGS:
        return Column(name, role, _UNIT_SPELLINGS[match[2]])
    return Column(name)


def parse_unit(cell: str) -> str | None:
    """Return the unit that a cell names, if any."""
    return _UNIT_SPELLINGS.get(cell.strip(" ()[]").lower())


def _role(text: str) -> str | None:
    return _ROLES.get(re.sub(r"[\s_.:*\u200b-]", "", text))
