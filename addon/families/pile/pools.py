"""The types and variants that a pile is drawn from.

The default pools are written out, so that a new type or variant changes no seed.
"""

from ...scenes.objects import LOOK_ALIKE_SETS, LOOSE_TYPES

# The types that are also made in large sizes, for a pallet.
HARDWARE = (
    "hex_nut",
    "square_nut",
    "long_bolt",
    "short_bolt",
    "plain_washer",
    "toothed_washer",
    "pipe_end",
    "pipe_elbow",
)
# The types that nobody pours on the ground.
INDOORS = ("plain_tablet", "scored_tablet", "capsule", "round_bead", "cube_bead", "two_hole_button", "four_hole_button")

USUAL_VARIANTS = ("table", "mat", "ground", "pallet", "tray", "dish", "bin", "drawer", "carton")
USUAL_TYPES = (
    *("wood_screw", "round_head_screw", "long_bolt", "short_bolt", "long_nail", "hex_nut", "square_nut"),
    *("plain_washer", "toothed_washer", "pipe_end", "pipe_elbow", "plain_coin", "holed_coin", "scored_tablet"),
    *("capsule", "round_bead", "cube_bead", "four_hole_button", "six_stud_brick", "dowel", "clothes_peg", "golf_tee"),
    *("push_pin", "dice", "key"),
)
USUAL_LOOK_ALIKES = (
    *("hex_nut", "square_nut", "slotted_screw", "cross_head_screw", "countersunk_screw", "round_head_screw"),
    *("long_bolt", "short_bolt", "long_nail", "short_nail", "plain_washer", "toothed_washer", "plain_coin"),
    *("holed_coin", "plain_tablet", "scored_tablet", "round_bead", "cube_bead", "two_hole_button", "four_hole_button"),
    *("four_stud_brick", "six_stud_brick"),
)
USUAL_COLORED = (
    *("round_bead", "cube_bead", "two_hole_button", "four_hole_button", "four_stud_brick", "six_stud_brick"),
    *("plain_tablet", "clothes_peg", "golf_tee", "dowel", "star_prism", "torus"),
)

LOOK_ALIKE_SET = {name: each for each in LOOK_ALIKE_SETS for name in each.types}
# A visible part of one of these might show none of its colour.
PARTLY_COLORED = ("capsule", "push_pin")
COLORED_TYPES = [name for name, kind in LOOSE_TYPES.items() if kind.broad_color and name not in PARTLY_COLORED]

# At 40 % these are hard to tell from their neighbours, so they keep more in view unless `min_visible` is given.
INTRICATE = {
    "wing_nut": 0.62,
    "puzzle_piece": 0.55,
    "star_prism": 0.55,
    "clothes_peg": 0.5,
    "push_pin": 0.5,
    "key": 0.5,
}
# What the tables here call a pile of assets: of one noun, of several, and of the manifest's look-alikes. Nothing says
# which part of an asset tells it from another, so more of each must show.
ASSET, MIXED_ASSETS, SIMILAR_ASSETS = "asset", "mixed assets", "similar assets"
INTRICATE |= {MIXED_ASSETS: 0.55, SIMILAR_ASSETS: 0.75}

# The third type in a comparison, by a word of the compared types' names. It counts on neither side.
BYSTANDERS = {
    "nut": "plain_washer",
    "nail": "plain_washer",
    "coin": "dice",
    "brick": "dice",
    "tablet": "capsule",
    "bead": "two_hole_button",
    "button": "round_bead",
}

# The occlusion to which a pile of two dozen can reliably be brought at the usual `min_visible`, as measured. Flat
# objects shingle, and round ones roll off each other. Among look-alikes the deciding parts must stay in view too.
_REACHES = {
    0.355: ("plain_coin", "holed_coin", "plain_washer", "toothed_washer", "two_hole_button", "four_hole_button"),
    0.305: ("hex_nut", "square_nut", "scored_tablet", "six_stud_brick"),
    0.205: ("round_bead", "sphere"),
}
_REACHES_AMONG_LOOK_ALIKES = {
    "screw": 0.205,
    "washer": 0.225,
    "coin": 0.225,
    "nut": 0.125,
    "bolt": 0.125,
    "brick": 0.02,
}


def reach_of(name: str, among_look_alikes: bool) -> float:
    if among_look_alikes and name in ("slotted_screw", "cross_head_screw"):
        return 0.155
    if among_look_alikes and name == "round_bead":
        return 0.085
    if among_look_alikes:
        return _REACHES_AMONG_LOOK_ALIKES.get(name.rpartition("_")[2], 0.105)
    return next((reach for reach, names in _REACHES.items() if name in names), 0.255)


def look_alike_of(name: str) -> str:
    return next(other for other in LOOK_ALIKE_SET[name].types if other != name)


def bystander_of(name: str) -> str:
    return BYSTANDERS.get(name.rpartition("_")[2], "hex_nut")


def suits(variant: str, name: str) -> bool:
    """Whether the type belongs in the place. A request that names both gets them anyway."""
    return name in HARDWARE if variant == "pallet" else variant != "ground" or name not in INDOORS
