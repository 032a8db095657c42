"""How to load the belts for each carousel question, so that the wanted answer holds and every filter matters."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...scenes.objects import OBJECT_TYPES
from ...scenes.objects.natural import near_in_size
from ...scenes.palette import COLORS
from ...tasks.options import OBJECT_TYPE, VARIANT
from ...tasks.question import Operands, SceneRequest, span
from ...tasks.rules import distinct
from . import asset_plans
from .belt import BELT_KEYS, other_belt
from .family import OTHER_COUNT
from .natural.plan import NaturalPlan
from .sampler import CarouselPlan, PlannedObject
from .variants import CAROUSEL_VARIANTS

Populated = tuple[CarouselPlan, Operands]

USUAL_COUNTS = {"inner": span(1, 8), "outer": span(1, 10)}
# The variants and types that a seed draws from by default. Changing them changes every carousel task's version.
DEFAULT_VARIANTS = ("airport_carousel", "inspection_carousel", "warehouse_carousel")
DEFAULT_TYPES = (
    "sphere", "cube", "cylinder", "cone", "torus", "pyramid", "star_prism", "heart", "puzzle_piece", "dice",
    "chess_piece", "card", "cup", "bowl", "plate", "tray", "bottle", "jar", "hat", "umbrella", "glove", "button", "key",
    "shield", "trophy", "bell", "mail_envelope", "open_book", "flower", "apple", "cactus", "carrot", "leaf", "mushroom",
    "candle", "lantern", "clock", "calculator", "remote_control", "plug",
)  # fmt: skip
COLORED_TYPES = [name for name, kind in OBJECT_TYPES.items() if kind.broad_color]


def _plan(
    request: SceneRequest, loads: dict[str, list[PlannedObject]], asked: str = "type", *, keep_order: bool = False
) -> CarouselPlan:
    """`asked` is "color" if the question names one."""
    variant = request.rng.stream("variant").choice(request.options.pool(VARIANT, CAROUSEL_VARIANTS, DEFAULT_VARIANTS))
    ordered = {key: loads[key] if keep_order else request.rng.shuffled(loads[key]) for key in BELT_KEYS}
    if request.look:
        return NaturalPlan(CAROUSEL_VARIANTS[variant], ordered, request.look, own_colors=asked != "color")
    return CarouselPlan(CAROUSEL_VARIANTS[variant], ordered)


def _main_type(request: SceneRequest, types: Sequence[str]) -> str:
    return request.rng.stream("type").choice(request.options.pool(OBJECT_TYPE, types, DEFAULT_TYPES))


def _with_company(request: SceneRequest, main: str, types: Sequence[str], count: int) -> list[str]:
    """Add types to `main` until there are `count`, no two alike. In the natural look they are of about its size."""
    return distinct(request.rng, "type", near_in_size(main, types) if request.look else types, count, [main])


def _kinds(request: SceneRequest, key: str, count: int) -> tuple[list[str], Callable[[str], PlannedObject]]:
    """Choose `count` colours or types, no two alike, of which the first is the one asked about.

    Also return a function that plans an object of a given colour or type.
    """
    rng = request.rng
    if request.assets:
        return asset_plans.colors(request, count) if key == "color" else asset_plans.types(request, count)
    if key == "color":
        type_name = _main_type(request, COLORED_TYPES)
        return distinct(rng, key, COLORS, count), lambda color: PlannedObject(type_name, color)
    types = _with_company(request, _main_type(request, list(OBJECT_TYPES)), DEFAULT_TYPES, count)
    return types, lambda name: PlannedObject(name, rng.choice(OBJECT_TYPES[name].colors))


def one_type(request: SceneRequest) -> Populated:
    rng, belt = request.rng, request.case.operands["belt"]
    other = other_belt(belt)
    counts = {
        belt: request.answer,
        other: rng.stream("other").choice(request.options.get(OTHER_COUNT) or USUAL_COUNTS[other]),
    }
    if request.assets:
        own = [PlannedObject(asset.noun, "", asset=asset) for asset in rng.shuffled(request.assets)]
        return _plan(request, {key: rng.covering(own, n) for key, n in counts.items()}), {}
    kind = OBJECT_TYPES[_main_type(request, list(OBJECT_TYPES))]
    palette = rng.sample(kind.colors, rng.integer(3, 5))
    loads = {key: [PlannedObject(kind.name, color) for color in rng.covering(palette, n)] for key, n in counts.items()}
    return _plan(request, loads), {}


def matching(key: str, request: SceneRequest) -> Populated:
    rng, belt = request.rng, request.case.operands["belt"]
    (wanted, *others), planned = _kinds(request, key, rng.integer(3, 4))
    # The belt's total is drawn independently of the answer, so that it gives nothing away.
    own = [wanted] * request.answer + rng.covering(others, rng.integer(6, 9) - request.answer)
    matches = rng.integer(1, 4)
    across = [wanted] * matches + rng.covering(others, rng.integer(5, 8) - matches)
    return _plan(request, {belt: list(map(planned, own)), other_belt(belt): list(map(planned, across))}, key), {
        key: wanted
    }


def matching_both(request: SceneRequest) -> Populated:
    rng, belt = request.rng, request.case.operands["belt"]
    planned: Callable[[str, str], PlannedObject] = PlannedObject
    if request.assets:
        (type_name, *types), (color, *colors), planned = asset_plans.types_and_colors(request)
    else:
        color, *colors = distinct(rng, "color", COLORS, 3)
        usual = [name for name in DEFAULT_TYPES if name in COLORED_TYPES]
        type_name, *types = _with_company(request, _main_type(request, COLORED_TYPES), usual, 3)
    near_misses = [(False, True), (True, False), (False, False)]

    def loads(matches: int, total: int) -> list[PlannedObject]:
        return [
            planned(type_name if same_type else rng.choice(types), color if same_color else rng.choice(colors))
            for same_type, same_color in [(True, True)] * matches + rng.covering(near_misses, total - matches)
        ]

    own, across = loads(request.answer, rng.integer(8, 10)), loads(rng.integer(1, 3), rng.integer(5, 7))
    return _plan(request, {belt: own, other_belt(belt): across}, "color"), {"color": color, "type": type_name}


def on_both_belts(request: SceneRequest) -> Populated:
    rng = request.rng
    (wanted, *others), planned = _kinds(request, "type", rng.integer(3, 4))
    if request.case.query_id == "total_count":
        fewer = rng.integer(max(request.answer - 7, min(1, request.answer - 1)), request.answer // 2)
        counts = fewer, request.answer - fewer
    else:
        fewer = rng.integer(1, min(4, 7 - request.answer))
        counts = fewer, fewer + request.answer
    loads = {
        belt: list(
            map(planned, [wanted] * matches + rng.covering(others, rng.integer(max(6, matches + 1), 9) - matches))
        )
        for belt, matches in zip(rng.shuffled(BELT_KEYS), counts, strict=True)
    }
    return _plan(request, loads), {"type": wanted}


def transfer(key: str, request: SceneRequest) -> Populated:
    rng, operands = request.rng, request.case.operands
    (wanted, *others), planned = _kinds(request, key, rng.integer(3, 4))
    moved = rng.integer(max(1, request.answer - 10), min(4, request.answer - 1))
    source = [wanted] * moved + rng.covering(others, rng.integer(2, 4))
    # The destination already has some of that kind, which a reader who ignores the belts would count twice.
    existing = rng.covering([wanted, *others], request.answer - moved)
    loads = {operands["source"]: list(map(planned, source)), operands["destination"]: list(map(planned, existing))}
    return _plan(request, loads, key), {key: wanted}


def pairs(key: str, request: SceneRequest) -> Populated:
    rng, belt = request.rng, request.case.operands["belt"]
    (first, second, *others), planned = _kinds(request, key, 4)

    def occurrences(ring: list[str], one: str, then: str) -> int:
        return list(zip(ring, ring[1:] + ring[:1], strict=True)).count((one, then))

    def ring_with(wanted: int, length: int, *, decoys: bool) -> list[str]:
        while True:
            blocks = [[first, second]] * wanted + [[rng.choice(others)]] + ([[second, first]] if decoys else [])
            singles = rng.choices((first, second, *others), length - sum(map(len, blocks)))
            ring = [each for block in rng.shuffled(blocks + [[single] for single in singles]) for each in block]
            if occurrences(ring, first, second) == wanted and not (
                decoys and wanted in (occurrences(ring, second, first), ring.count(first), ring.count(second))
            ):
                return ring

    own = ring_with(request.answer, rng.integer(11, 12), decoys=True)
    across = ring_with(rng.integer(1, 2), rng.integer(5, 7), decoys=False)
    loads = {belt: list(map(planned, own)), other_belt(belt): list(map(planned, across))}
    return _plan(request, loads, key, keep_order=True), {"first": first, "second": second}


def anchored(request: SceneRequest) -> Populated:
    rng, belt = request.rng, request.case.operands["belt"]
    types, planned = _kinds(request, "type", 6)
    other_way = rng.choice([each for each in span(1, 5) if each != request.answer])
    start, end = (replace(planned(name), marker=letter) for name, letter in zip(types, "AB", strict=False))
    fillers = types[2:]
    own = [
        start,
        *map(planned, rng.choices(fillers, request.answer)),
        end,
        *map(planned, rng.choices(fillers, other_way)),
    ]
    across = list(map(planned, rng.choices(fillers, rng.integer(3, 7))))
    start_id = 1 if belt == "inner" else 1 + len(across)
    plan = _plan(request, {belt: own, other_belt(belt): across}, keep_order=True)
    return plan, {"start_id": start_id, "end_id": start_id + request.answer + 1}
