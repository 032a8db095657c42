"""The units of length and angle."""

import math

LENGTH_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
ANGLE_UNITS = {"rad": 1.0, "deg": math.pi / 180}

_SPELLINGS = {
    "m": "m metre metres meter meters",
    "cm": "cm centimetre centimetres centimeter centimeters",
    "mm": "mm millimetre millimetres millimeter millimeters",
    "in": 'in inch inches "',
    "ft": "ft foot feet '",
    "rad": "rad radian radians",
    "deg": "deg degree degrees ° o",  # NFKC turns the look-alike º into o
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def parse_unit(text: str) -> str:
    """Return the unit that the text names, or an empty string."""
    return _UNITS.get(text.strip(" ()[]").lower(), "")
