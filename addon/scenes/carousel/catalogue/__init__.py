"""Every object type and every station, by name."""

from .objects import OBJECT_TYPES
from .stations import STATIONS

__all__ = ["OBJECT_TYPES", "STATIONS", "TYPE_LOOK_ALIKES"]

# Where type decides the answer, the other members of a named type's groups stay out.
TYPE_LOOK_ALIKES = (
    ("card", "mail_envelope", "open_book"),
    ("sphere", "button"),
    ("cube", "dice"),
    ("plate", "bowl", "cup", "jar", "bottle", "tray"),
    ("flower", "cactus", "leaf", "apple", "carrot"),
    ("lantern", "candle"),
    ("chess_piece", "trophy"),
    ("cone", "pyramid"),
    ("cone", "bell"),
    ("sphere", "apple"),
    ("cylinder", "candle"),
    ("cylinder", "cup", "jar"),
    ("plate", "button"),
    ("cup", "trophy"),
    ("calculator", "remote_control"),
    ("umbrella", "mushroom"),
)
