"""Distractors on a carousel: objects of a type that resembles the one asked about."""

from ....scenes.objects import LOOK_ALIKE_SETS, LookAlikeSet

# These differ in their whole outline, so they can be told apart when they are small and partly hidden. A guard could
# cover a small feature, such as the hole of a coin.
_COARSE = ("hex_nut", "round_bead", "four_stud_brick")
SETS = (
    *(each for each in LOOK_ALIKE_SETS if each.types[0] in _COARSE),
    LookAlikeSet(("cup", "bowl"), "A cup is tall and has a handle, and a bowl is wide and has none."),
    LookAlikeSet(("bottle", "jar"), "A bottle has a narrow neck, and a jar has a wide lid."),
    LookAlikeSet(("cone", "pyramid"), "A cone is round, and a pyramid has flat sides."),
)
LOOK_ALIKE = {one: other for each in SETS for one, other in (each.types, each.types[::-1])}


def difference(counted: str, look_alike: str) -> str:
    """Give the sentence that tells two types apart, if they are a set."""
    return next((each.convention for each in SETS if {counted, look_alike} == set(each.types)), "")
