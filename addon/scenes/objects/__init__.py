"""The object catalogue: every object type, by name."""

from . import belongings, garden, household, solids, tableware

OBJECT_TYPES = {
    kind.name: kind for family in (solids, tableware, belongings, garden, household) for kind in family.OBJECT_TYPES
}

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
