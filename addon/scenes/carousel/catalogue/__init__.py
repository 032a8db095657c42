"""Every object type and every station, by name."""

from . import starters

OBJECT_TYPES = {kind.name: kind for module in (starters,) for kind in module.OBJECT_TYPES}
STATIONS = {station.name: station for station in starters.STATIONS}

# Where type decides the answer, the other members of a named type's groups stay out.
TYPE_LOOK_ALIKES = (
    ("card", "mail_envelope", "open_book"),
    ("sphere", "button"),
    ("cube", "dice"),
    ("plate", "bowl", "cup", "jar", "bottle", "tray"),
    ("flower", "cactus", "leaf", "apple", "carrot"),
    ("lantern", "candle"),
    ("chess_piece", "trophy"),
)
