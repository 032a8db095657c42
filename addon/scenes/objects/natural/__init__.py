"""The objects of a carousel as they are in life: lying as they would, in true materials, and with a real size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ....geometry.mesh import Mesh
from ...look.materials import natural_mesh
from .. import OBJECT_TYPES, belongings, garden, household, solids
from ..object_type import ObjectType
from . import growing, kitchen, sundries

ANY_WAY = 180
WOODEN_TOYS = ("#D9B98A", "#C99F6B", "#B8554A", "#5A82A8", "#6F9A6A", "#E0C060")
CROCKERY = ("#E9E6DD", "#8FB0B5", "#C9B79A", "#6F8FB5", "#B9705A")
CLOTH = ("#C9B48E", "#8E949A", "#A8584E", "#6F86A8", "#DDD8CB")
METALS = ("#D2AE62", "#C3C6CA", "#C98E68")
CASES = ("#B9BCC0", "#8A8F96", "#DAD7CE")
WAX = ("#EDE4CC", "#E9E6DD", "#B8554A")


@dataclass(frozen=True)
class NaturalType:
    # Its `natural_colors` are those that it has where no question names a colour.
    kind: ObjectType
    # Its longest side in life.
    metres: float


def _finished(shape: Callable[[], Mesh], **finishes: str) -> Callable[[], Mesh]:
    return lambda: natural_mesh(shape(), **finishes)


# Each type's shape, its real size, its own colours, and how far it may be turned from facing the camera.
_FORMS: dict[str, tuple[Callable[[], Mesh], float, tuple[str, ...], float]] = {
    "sphere": (sundries.ball, 0.08, WOODEN_TOYS, ANY_WAY),
    "cube": (sundries.block, 0.08, WOODEN_TOYS, ANY_WAY),
    "cylinder": (sundries.rod, 0.08, WOODEN_TOYS, ANY_WAY),
    "cone": (sundries.cone, 0.09, WOODEN_TOYS, ANY_WAY),
    "torus": (sundries.ring, 0.09, WOODEN_TOYS, ANY_WAY),
    "pyramid": (solids.pyramid, 0.09, WOODEN_TOYS, 25),
    "star_prism": (solids.star_prism, 0.08, WOODEN_TOYS, ANY_WAY),
    "heart": (solids.flat_heart, 0.07, ("#C9584F", "#E39AA6", "#D9B98A"), 110),
    "puzzle_piece": (sundries.puzzle_piece, 0.05, WOODEN_TOYS, ANY_WAY),
    "dice": (sundries.die, 0.035, ("#B03A3A", "#3F6FA8", "#3F8A62"), ANY_WAY),
    "chess_piece": (sundries.knight, 0.07, ("#E3CFA4", "#B9885A"), 35),
    "card": (sundries.playing_card, 0.09, ("#B03A3A", "#3F6498"), ANY_WAY),
    "cup": (kitchen.cup, 0.12, CROCKERY, ANY_WAY),
    "bowl": (kitchen.bowl, 0.15, CROCKERY, ANY_WAY),
    "plate": (kitchen.plate, 0.2, CROCKERY, ANY_WAY),
    "tray": (kitchen.tray, 0.32, ("#C99F6B", "#B9BCC0", "#A8584E", "#DAD7CE"), ANY_WAY),
    "bottle": (kitchen.bottle, 0.23, ("#4F8A52", "#9A6230", "#8FB5B5"), 70),
    "jar": (kitchen.jar, 0.12, ("#C98A30", "#9A4426", "#8A9A48"), 70),
    "hat": (sundries.hat, 0.32, CLOTH, ANY_WAY),
    "umbrella": (_finished(belongings.umbrella, paint="fabric"), 0.6, CLOTH[1:], 25),
    "glove": (_finished(belongings.flat_glove, paint="fabric", plastic="fabric"), 0.22, CLOTH, ANY_WAY),
    "button": (sundries.button, 0.035, ("#E9E2D0", "#C99F6B", "#A8584E", "#6F86A8"), ANY_WAY),
    "key": (sundries.key, 0.06, METALS[:2], ANY_WAY),
    "shield": (belongings.flat_shield, 0.3, ("#B54B36", "#3F6498", "#4A7A55"), 70),
    "trophy": (sundries.trophy, 0.22, METALS, 50),
    "bell": (sundries.hand_bell, 0.14, METALS, ANY_WAY),
    "mail_envelope": (sundries.envelope, 0.17, ("#ECE9E0", "#C9A672", "#E3D9BC"), ANY_WAY),
    "open_book": (sundries.open_book, 0.3, CLOTH[1:4], ANY_WAY),
    "flower": (growing.flower, 0.16, ("#EDEAE0", "#E8B93A", "#E08AA0", "#C9453C"), ANY_WAY),
    "apple": (growing.apple, 0.08, ("#B8402F", "#9DB545", "#C96A38"), ANY_WAY),
    "cactus": (garden.cactus, 0.18, ("#5F8A55", "#6F9468"), 40),
    "carrot": (growing.carrot, 0.2, ("#DD7436", "#D96C32"), ANY_WAY),
    "leaf": (growing.leaf, 0.11, ("#5F8A3F", "#B9983C", "#B06438"), ANY_WAY),
    "mushroom": (garden.mushroom, 0.08, ("#B8402F", "#B9885A"), ANY_WAY),
    "candle": (kitchen.candle, 0.13, WAX, ANY_WAY),
    "lantern": (household.lantern, 0.26, ("#B54B36", "#A9ADB1", "#4F7A62"), 45),
    "clock": (lambda: household.flat_clock().turned(x=74), 0.13, ("#B54B36", "#B9BCC0", "#8FB0B5"), 35),
    "calculator": (household.flat_calculator, 0.14, CASES[:2], ANY_WAY),
    "remote_control": (household.flat_remote_control, 0.18, CASES[:2], ANY_WAY),
    "plug": (household.plug, 0.09, ("#E6E4DC", "#9A9EA4"), ANY_WAY),
}


@cache
def natural_type(name: str) -> NaturalType:
    """Return the natural form of a type of the catalogue. One that has none of its own keeps its plain shape."""
    plain = OBJECT_TYPES[name]
    if name not in _FORMS:
        return (
            NaturalType(replace(plain, turn=ANY_WAY), plain.loose.length) if plain.loose else NaturalType(plain, 0.15)
        )
    shape, metres, colors, turn = _FORMS[name]
    return NaturalType(ObjectType(name, shape, plain.size, turn, natural_colors=colors), metres)


def near_in_size(name: str, types: Sequence[str]) -> list[str]:
    """Return the half of `types` whose real size is nearest to that of the type `name`."""
    size = natural_type(name).metres
    by_gap = sorted(types, key=lambda other: round(abs(math.log(natural_type(other).metres / size)), 9))
    return by_gap[: (len(types) + 1) // 2]
