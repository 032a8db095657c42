"""Which of a library's assets can lie in a pile, and how to plan a pile of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from ...scenes.assets.asset import Asset
from ...scenes.assets.library import Library
from ...scenes.palette import COLORS
from ...tasks.assets import AssetUse, colors_of, lacks_second_color
from ...tasks.options import COLOR, DISTRACTORS, Options
from ...tasks.question import Operands, SceneRequest
from ...tasks.rules import distinct
from . import plans, pools
from .drop.heap import Load
from .drop.shell import Shell
from .plans import Group
from .sampler import PilePlan, PlannedObject

Populated = tuple[PilePlan, Operands]

# The least thickness as a share of the length, and the largest share that cut-outs may remove.
THINNEST, MOST_HOLES = 0.01, 0.1
# Little of an object may show, so one colour must cover more of it than on a carousel.
MAIN_COLOR_SHARE = 0.9
# The assets of one pile differ in length by at most this factor, so that all can be read in one picture.
SIZE_RATIO = 3


@cache
def shell_of(asset: Asset) -> Shell:
    return Shell(asset.loose)


def cannot_lie(asset: Asset) -> str | None:
    measures = asset.measures
    if not asset.entry.pile:
        return "has pile = false in the manifest"
    if measures.pieces > 1:
        return f"lies in {measures.pieces} separate pieces, which in a pile would look like several objects"
    if min(measures.extents) < THINNEST:
        return "is a sheet with next to no thickness, so its copies would merge into each other"
    if measures.holes > MOST_HOLES:
        return "is largely cut out by its texture, so objects would rest on parts that do not show"
    return None


def _is_colored(asset: Asset) -> bool:
    """Whether any part of the asset that shows is likely to have its colour. A colour that the user set is trusted."""
    measures = asset.measures
    share = measures.paint_share if asset.can_be_painted else 1 if asset.entry.color in COLORS else measures.color_share
    return bool(asset.colors) and share >= MAIN_COLOR_SHARE and not cannot_lie(asset)


def _similar(one: Asset, assets: Iterable[Asset]) -> list[Asset]:
    return [each for each in assets if 1 / SIZE_RATIO <= each.size / one.size <= SIZE_RATIO and not cannot_lie(each)]


def _siblings(asset: Asset, library: Library) -> list[Asset]:
    return [each for each in _similar(asset, library.by_noun[asset.noun]) if _is_colored(each)]


def _partners(asset: Asset, library: Library) -> Iterator[str]:
    """Yield the nouns that may lie among it: those that are unlike it, or that the manifest tells from it."""
    for noun, assets in library.by_noun.items():
        can_be_told = library.difference(noun, asset.noun) or not library.alike(noun, asset.noun)
        if noun != asset.noun and can_be_told and _similar(asset, assets):
            yield noun


def _bystanders(asset: Asset, partner: str, library: Library) -> Iterator[str]:
    return (
        noun
        for noun in _partners(asset, library)
        if not any(library.alike(noun, each) for each in (asset.noun, partner))
    )


def _comparable(asset: Asset, library: Library) -> Iterator[str]:
    return (noun for noun in _partners(asset, library) if any(_bystanders(asset, noun, library)))


def _obstacle(test: Callable[[Asset, Options], str | None]) -> Callable[[Asset, Options], str | None]:
    return lambda asset, options: cannot_lie(asset) or test(asset, options)


def _lacks_partner(asset: Asset, options: Options) -> str | None:
    lacking = "has nothing to lie among: the library needs another noun of about its size that can be told from it"
    return None if any(_partners(asset, options.assets)) else lacking


def _lacks_two_partners(asset: Asset, options: Options) -> str | None:
    lacking = "has too little to be compared with: the library needs two more nouns of about its size"
    return None if any(_comparable(asset, options.assets)) else lacking


def _lacks_colors(asset: Asset, options: Options) -> str | None:
    if asset.colors and not _is_colored(asset):
        return f"has its colour on less than {MAIN_COLOR_SHARE:.0%} of it, so the part that shows might lack it"
    return lacks_second_color(asset, _siblings(asset, options.assets))


def _has_distractors(options: Options) -> bool:
    return any(options.get(DISTRACTORS) or ())


def _loose(subjects: Sequence[Asset], options: Options) -> list[Asset]:
    return [asset for asset in options.assets.assets if not cannot_lie(asset)]


ALONE = AssetUse(
    _obstacle(lambda asset, options: _lacks_partner(asset, options) if _has_distractors(options) else None),
    lambda subjects, options: _loose(subjects, options) if _has_distractors(options) else (),
)
AMONG_TYPES = AssetUse(_obstacle(_lacks_partner), _loose)
AMONG_COLORS = AssetUse(
    _obstacle(_lacks_colors),
    lambda subjects, options: (each for asset in subjects for each in _siblings(asset, options.assets)),
)
COMPARED = AssetUse(_obstacle(_lacks_two_partners), _loose)


def one_type(request: SceneRequest) -> Populated:
    if _has_distractors(request.options):
        return among_types(request)
    first, own = _subject(request)
    group = Group(request.answer, request.answers, True)
    return _plan(request, pools.ASSET, [(group, own)]), {"type": first.noun}


def among_types(request: SceneRequest) -> Populated:
    (first, own), library = _subject(request), request.options.assets
    partner, name = _partner(request, first, _partners(first, library))
    others = Group.drawn(plans.distractors(request), request.rng, str)
    groups = [(Group(request.answer, request.answers, True), own), (others, _similar(first, library.by_noun[partner]))]
    return _plan(request, name, groups), {"type": first.noun, "look_alike": partner}


def compared(request: SceneRequest) -> Populated:
    (first, own), library = _subject(request), request.options.assets
    partner, name = _partner(request, first, _comparable(first, library))
    third = request.rng.choice(list(_bystanders(first, partner, library)))
    assets = [own, *(_similar(first, library.by_noun[noun]) for noun in (partner, third))]
    groups = list(zip(plans.compared_groups(request), assets, strict=True))
    return _plan(request, name, groups), {"first": first.noun, "second": partner}


def among_colors(request: SceneRequest) -> Populated:
    rng, (first, own) = request.rng, _subject(request)
    siblings = _siblings(first, request.options.assets)
    own_colors, offered = (request.options.allowed(COLOR, each) for each in (first.colors, colors_of(siblings)))
    chosen = distinct(rng, "color", offered, rng.integer(3, 5), rng.sample(own_colors, 1))
    if len(chosen) < 2:
        raise request.options.too_little("two colours that are unlike each other")
    color, *decoys = chosen
    others = Group.drawn(plans.distractors(request), rng, str)
    groups = [(Group(request.answer, request.answers, True), own), (others, siblings)]
    colors = [color] * request.answer + rng.covering(decoys, others.number)
    return _plan(request, pools.ASSET, groups, colors), {"type": first.noun, "color": color}


def _subject(request: SceneRequest) -> tuple[Asset, list[Asset]]:
    """Draw one asset of the subject, and give it with those of the subject that may lie beside it."""
    first = request.rng.choice(request.assets)
    return first, _similar(first, request.assets)


def _partner(request: SceneRequest, first: Asset, nouns: Iterable[str]) -> tuple[str, str]:
    """Draw the other noun, a look-alike if there is one. Also give the name by which `pools` knows such a pile."""
    nouns = list(nouns)
    alike = [noun for noun in nouns if request.options.assets.difference(noun, first.noun)]
    return request.rng.choice(alike or nouns), pools.SIMILAR_ASSETS if alike else pools.MIXED_ASSETS


def _plan(
    request: SceneRequest, name: str, groups: Sequence[tuple[Group, Sequence[Asset]]], colors: Sequence[str] = ()
) -> PilePlan:
    """Plan a pile whose groups each draw from some assets. `colors` has one for each object, or is empty."""
    numbers, every = [group for group, _ in groups], [asset for _, assets in groups for asset in assets]
    noun = every[0].noun
    demand = plans.demand_of(request, name, numbers, list(map(shell_of, every)), decisive=False)
    plans.refuse_unless_possible(request, name, noun, numbers, demand)
    objects: list[PlannedObject] = []
    for group, assets in groups:
        for _ in range(group.number):
            color = colors[len(objects)] if colors else ""
            asset = request.rng.choice([each for each in assets if not color or color in each.colors])
            painted = bool(color) and asset.can_be_painted
            load = Load(shell_of(asset), None, group.counted)
            objects.append(PlannedObject(asset.noun, COLORS[color] if color else asset.tint, load, asset, painted))
    return plans.plan_of(request, name, numbers, objects, demand, decisive=False)
