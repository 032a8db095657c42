"""Choose the types and colours of a carousel's objects, within the request's vocabulary."""

from collections.abc import Callable, Sequence

from ....scenes.objects import OBJECT_TYPES
from ....scenes.objects.natural import near_in_size
from ....scenes.palette import COLORS
from ....tasks.options import COLOR, OBJECT_TYPE
from ....tasks.question import SceneRequest
from ....tasks.rules import enough_distinct
from ..sampler import PlannedObject
from . import asset_plans

# The types that a seed draws from by default. Changing them changes every carousel task's version.
DEFAULT_TYPES = (
    "sphere", "cube", "cylinder", "cone", "torus", "pyramid", "star_prism", "heart", "puzzle_piece", "dice",
    "chess_piece", "card", "cup", "bowl", "plate", "tray", "bottle", "jar", "hat", "umbrella", "glove", "button", "key",
    "shield", "trophy", "bell", "mail_envelope", "open_book", "flower", "apple", "cactus", "carrot", "leaf", "mushroom",
    "candle", "lantern", "clock", "calculator", "remote_control", "plug",
)  # fmt: skip
ALL_TYPES = list(OBJECT_TYPES)
COLORED_TYPES = [name for name, kind in OBJECT_TYPES.items() if kind.broad_color]


def colors_of(request: SceneRequest, name: str) -> list[str]:
    return request.options.allowed(COLOR, OBJECT_TYPES[name].colors)


def main_types(request: SceneRequest, valid: Sequence[str]) -> list[str]:
    """List the types that the question may be about."""
    return [name for name in request.options.pool(OBJECT_TYPE, valid, DEFAULT_TYPES) if colors_of(request, name)]


def main_type(request: SceneRequest, valid: Sequence[str]) -> str:
    return request.rng.stream("type").choice(main_types(request, valid))


def other_types(request: SceneRequest, valid: Sequence[str]) -> list[str]:
    """List the types that may stand beside the one asked about."""
    usual = request.options.unless_narrowed(OBJECT_TYPE.name, DEFAULT_TYPES) or valid
    return [name for name in request.options.allowed(OBJECT_TYPE.name, usual, valid) if colors_of(request, name)]


def distinct_colors(request: SceneRequest, count: int, least: int) -> list[str]:
    return enough_distinct(request, "color", request.options.allowed(COLOR, COLORS), count, least)


def distinct_types(request: SceneRequest, valid: Sequence[str], count: int, least: int) -> list[str]:
    """Choose the main type and others. In the natural look they are of about its size, if there are enough of those."""
    main, others = main_type(request, valid), other_types(request, valid)
    near = near_in_size(main, others) if request.look and len(others) > 4 * count else others
    return enough_distinct(request, "type", near, count, least, [main])


def kinds(
    request: SceneRequest, key: str, count: int, least: int = 2
) -> tuple[list[str], Callable[[str], PlannedObject]]:
    """Choose `count` colours or types, no two alike, of which the first is the one asked about.

    A narrow vocabulary may leave only `least`. Also return a function that plans an object of a colour or type.
    """
    if request.assets:
        names, planned = asset_plans.colors(request, count) if key == "color" else asset_plans.types(request, count)
        return enough_distinct(request, key, [], count, least, names), planned
    if key == "color":
        type_name = main_type(request, COLORED_TYPES)
        return distinct_colors(request, count, least), lambda color: PlannedObject(type_name, color)
    types = distinct_types(request, ALL_TYPES, count, least)
    return types, lambda name: PlannedObject(name, request.rng.choice(colors_of(request, name)))
