"""Which of a library's assets ride a carousel, and beside what."""

from collections.abc import Callable, Iterable, Sequence

from ....scenes.assets.asset import Asset
from ....scenes.assets.library import by_noun
from ....scenes.objects import OBJECT_TYPES
from ....scenes.palette import COLORS
from ....tasks.assets import NO_SINGLE_COLOR, AssetUse, colors_of, lacks_second_color
from ....tasks.options import COLOR, OBJECT_TYPE, Options
from ....tasks.question import SceneRequest
from ....tasks.rules import distinct
from ..sampler import PlannedObject

# The built-in types that fill up a scene where the library has too few. A user's product is unlikely to resemble one.
FILLERS = (
    *("pyramid", "star_prism", "heart", "puzzle_piece", "umbrella", "chess_piece", "glove", "shield", "cactus"),
    *("key", "bell", "hat", "clock", "plug"),
)


def _colored(subjects: Sequence[Asset], options: Options) -> Iterable[Asset]:
    return (asset for asset in options.assets.assets if asset.colors)


ALONE = AssetUse()
AMONG_TYPES = AssetUse(company=lambda subjects, options: options.assets.assets)
AMONG_COLORS = AssetUse(lambda asset, options: None if asset.colors else NO_SINGLE_COLOR, _colored)
AMONG_BOTH = AssetUse(lambda asset, options: lacks_second_color(asset, options.assets.by_noun[asset.noun]), _colored)
USES = {("type",): AMONG_TYPES, ("color",): AMONG_COLORS, ("color", "type"): AMONG_BOTH}


def any_of(request: SceneRequest, assets: Sequence[Asset], color: str = "") -> PlannedObject:
    """Plan one of the assets: in its own materials, or else one that has or can take the colour."""
    asset = request.rng.choice([each for each in assets if not color or color in each.colors])
    return PlannedObject(asset.noun, color if asset.can_be_painted else "", asset=asset)


def types(request: SceneRequest, count: int) -> tuple[list[str], Callable[[str], PlannedObject]]:
    """Choose `count` types, no two alike, starting with the subject. Also give a function that plans one."""
    nouns = request.options.assets.by_noun | by_noun(request.assets)

    def planned(name: str) -> PlannedObject:
        if name in nouns:
            return any_of(request, nouns[name])
        return PlannedObject(name, request.rng.choice(request.options.allowed(COLOR, OBJECT_TYPES[name].colors)))

    return _unalike(request, nouns, filler_types(request.options), count), planned


def colors(request: SceneRequest, count: int) -> tuple[list[str], Callable[[str], PlannedObject]]:
    """Choose colours, of which the subject has the first. Others go on its noun if they can, or on another type."""
    rng, library = request.rng, request.options.assets
    pools = request.assets, library.by_noun[request.assets[0].noun], library.assets
    chosen: list[str] = []
    for offered in (*map(colors_of, pools), list(COLORS)):
        chosen = distinct(rng, "color", request.options.allowed(COLOR, offered), count, chosen)
    fillers = rng.sample(filler_types(request.options, colored=True), 1)
    chosen = [color for color in chosen if fillers or color in colors_of(library.assets)]
    if len(chosen) < min(count, 3):
        raise request.options.too_little("three colours that are unlike each other")

    def planned(color: str) -> PlannedObject:
        pool = next((pool for pool in pools if color in colors_of(pool)), None)
        return any_of(request, pool, color) if pool else PlannedObject(fillers[0], color)

    return chosen, planned


def types_and_colors(request: SceneRequest) -> tuple[list[str], list[str], Callable[[str, str], PlannedObject]]:
    """Choose three types and up to three colours, so that each type can have each colour."""
    rng, library, noun = request.rng, request.options.assets, request.assets[0].noun
    first = rng.sample(request.options.allowed(COLOR, colors_of(request.assets)), 1)
    chosen = distinct(rng, "color", request.options.allowed(COLOR, colors_of(library.by_noun[noun])), 3, first)
    if len(chosen) < 2:
        raise request.options.too_little("two colours that are unlike each other")
    nouns = {name: assets for name, assets in library.by_noun.items() if set(chosen) <= set(colors_of(assets))}

    def planned(name: str, color: str) -> PlannedObject:
        if name == noun and color in colors_of(request.assets):
            return any_of(request, request.assets, color)
        return any_of(request, nouns[name], color) if name in nouns else PlannedObject(name, color)

    return _unalike(request, nouns, filler_types(request.options, colored=True), 3), chosen, planned


def filler_types(options: Options, *, colored: bool = False) -> list[str]:
    names = options.allowed(OBJECT_TYPE.name, OBJECT_TYPES, options.unless_narrowed(OBJECT_TYPE.name, FILLERS))
    kinds = (OBJECT_TYPES[name] for name in names if name not in options.assets.names)
    kinds = (kind for kind in kinds if options.allowed(COLOR, kind.colors))
    return [kind.name for kind in kinds if not colored or (kind.broad_color and len(kind.colors) == len(COLORS))]


def _unalike(request: SceneRequest, nouns: Iterable[str], fillers: Iterable[str], count: int) -> list[str]:
    """Extend the subject's noun to `count` types of which no two look alike, with the library's first."""
    rng, library, chosen = request.rng, request.options.assets, [request.assets[0].noun]
    for name in (*rng.shuffled(nouns), *rng.shuffled(fillers)):
        if len(chosen) < count and not any(library.alike(name, other) for other in chosen):
            chosen.append(name)
    if len(chosen) < min(count, 3):
        raise request.options.too_little("three types that are unlike each other")
    return chosen
