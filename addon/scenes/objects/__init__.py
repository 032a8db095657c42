"""The object catalogue: every object type, by name."""

from dataclasses import dataclass

from . import belongings, garden, household, solids, tableware
from .small import crafts, fasteners, hardware, sundries

_MODULES = solids, tableware, belongings, garden, household, fasteners, hardware, sundries, crafts
OBJECT_TYPES = {kind.name: kind for module in _MODULES for kind in module.OBJECT_TYPES}
# The types that can be poured into a pile.
LOOSE_TYPES = {name: kind for name, kind in OBJECT_TYPES.items() if kind.loose}


@dataclass(frozen=True)
class LookAlikeSet:
    """Types that differ in one feature. `convention` is a sentence that tells a prompt's reader which."""

    types: tuple[str, ...]
    convention: str
    # The lowest and the highest camera, in degrees above the floor, from which the feature can be read.
    elevations: tuple[float, float] = (55, 90)


LOOK_ALIKE_SETS = (
    LookAlikeSet(("hex_nut", "square_nut"), "A hex nut has six sides, and a square nut has four."),
    LookAlikeSet(
        ("slotted_screw", "cross_head_screw"),
        "A slotted screw has one straight slot in its head, and a cross-head screw has two that cross.",
        (40, 65),
    ),
    LookAlikeSet(
        ("countersunk_screw", "round_head_screw"),
        "A countersunk screw has a flat head that tapers underneath, and a round-head screw has a dome.",
    ),
    LookAlikeSet(("long_bolt", "short_bolt"), "A long bolt is about twice as long as a short one."),
    LookAlikeSet(("long_nail", "short_nail"), "A long nail is about twice as long as a short one."),
    LookAlikeSet(
        ("plain_washer", "toothed_washer"), "A toothed washer has teeth round its rim, and a plain washer has none."
    ),
    LookAlikeSet(("plain_coin", "holed_coin"), "A holed coin has a hole in its middle, and a plain coin has none."),
    LookAlikeSet(
        ("plain_tablet", "scored_tablet"), "A scored tablet has a groove across each face, and a plain tablet has none."
    ),
    LookAlikeSet(("round_bead", "cube_bead"), "A round bead is a ball, and a cube bead has flat sides."),
    LookAlikeSet(("two_hole_button", "four_hole_button"), "The buttons differ only in having two holes or four."),
    LookAlikeSet(("four_stud_brick", "six_stud_brick"), "A four-stud brick is square, and a six-stud brick is oblong."),
)

_SCREWS = "wood_screw", "slotted_screw", "cross_head_screw", "countersunk_screw", "round_head_screw"
_DISCS = "plain_coin", "holed_coin", "plain_tablet", "scored_tablet", "plain_washer"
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
    *(each.types for each in LOOK_ALIKE_SETS),
    (*_SCREWS, "long_bolt", "short_bolt", "long_nail", "short_nail", "golf_tee", "push_pin"),
    ("hex_nut", "square_nut", "wing_nut"),
    ("torus", "plain_washer", "toothed_washer", "holed_coin", "hex_nut"),
    ("button", "two_hole_button", "four_hole_button", *_DISCS),
    ("plate", "two_hole_button", "four_hole_button", *_DISCS),
    ("cylinder", "plain_tablet", "scored_tablet", "capsule"),
    ("cylinder", "dowel", "pipe_end"),
    ("pipe_end", "pipe_elbow"),
    ("sphere", "round_bead"),
    ("apple", "round_bead"),
    ("cube", "cube_bead", "four_stud_brick", "six_stud_brick"),
    ("dice", "cube_bead"),
)
