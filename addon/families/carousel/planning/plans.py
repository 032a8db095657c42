"""How to load the belts for each carousel question, so that the wanted answer holds and every filter matters.

The other numbers of a scene grow with the largest answer of the request, never with the answer itself.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

from ....tasks.options import ANSWER
from ....tasks.question import Operands, SceneRequest, span
from ..belt import BELT_KEYS, other_belt
from ..family import OTHER_COUNT
from ..sampler import PlannedObject
from . import asset_plans
from .kinds import ALL_TYPES, COLORED_TYPES, colors_of, distinct_colors, distinct_types, kinds, main_type

USUAL_COUNTS = {"inner": span(1, 8), "outer": span(1, 10)}
TRIES_A_LENGTH = 1000


@dataclass(frozen=True)
class Loads:
    """What each belt carries, and the question's operands."""

    objects: dict[str, list[PlannedObject]]
    operands: Operands
    # Whether the question follows the order of the objects along a belt.
    is_ordered: bool = False
    # How many more objects a belt could have had, with another answer.
    spare: int = 0


def _across(top: int, belt: str) -> int:
    """Scale a number for the other belt. A crowded inner belt would make every object too small."""
    return top if belt == "inner" else max(min(top, 12), top // 2)


def one_type(request: SceneRequest) -> Loads:
    rng, belt = request.rng, request.case.operands["belt"]
    other = other_belt(belt)
    counts = {
        belt: request.answer,
        other: rng.stream("other").choice(request.options.get(OTHER_COUNT) or USUAL_COUNTS[other]),
    }
    if request.assets:
        own = [PlannedObject(asset.noun, "", asset=asset) for asset in rng.shuffled(request.assets)]
    else:
        name = main_type(request, ALL_TYPES)
        own = [PlannedObject(name, color) for color in rng.sample(colors_of(request, name), rng.integer(3, 5))]
    loads = {key: rng.covering(own, count) for key, count in counts.items()}
    return Loads(loads, {}, spare=request.answers[-1] - request.answer)


def matching(key: str, request: SceneRequest) -> Loads:
    rng, belt, top = request.rng, request.case.operands["belt"], request.largest(5, 3)
    (wanted, *others), planned = kinds(request, key, rng.integer(3, 4))
    own = [wanted] * request.answer + rng.covering(
        others, rng.integer(top + 1, top + 1 + 3 * top // 5) - request.answer
    )
    top = _across(top, belt)
    matches = rng.integer(1, top - 1)
    across = [wanted] * matches + rng.covering(others, rng.integer(top, top + 3 * top // 5) - matches)
    return Loads({belt: list(map(planned, own)), other_belt(belt): list(map(planned, across))}, {key: wanted})


def matching_both(request: SceneRequest) -> Loads:
    rng, belt, top = request.rng, request.case.operands["belt"], request.largest(5, 3)
    planned: Callable[[str, str], PlannedObject] = PlannedObject
    if request.assets:
        (type_name, *types), (color, *colors), planned = asset_plans.types_and_colors(request)
        if not types or not colors:
            raise request.options.too_little("2 types that can each have 2 colours")
    else:
        color, *colors = distinct_colors(request, 3, 2)
        type_name, *types = distinct_types(request, COLORED_TYPES, 3, 2)
    near_misses = [(False, True), (True, False), (False, False)]

    def load(matches: int, total: int) -> list[PlannedObject]:
        return [
            planned(type_name if same_type else rng.choice(types), color if same_color else rng.choice(colors))
            for same_type, same_color in [(True, True)] * matches + rng.covering(near_misses, total - matches)
        ]

    own = load(request.answer, rng.integer(top + 3, top + 3 + 2 * top // 5))
    top = _across(top, belt)
    across = load(rng.integer(1, top - 2), rng.integer(top, top + 2 * top // 5))
    return Loads({belt: own, other_belt(belt): across}, {"color": color, "type": type_name})


def on_both_belts(request: SceneRequest) -> Loads:
    rng, answer = request.rng, request.answer
    (wanted, *others), planned = kinds(request, "type", rng.integer(3, 4))
    if request.case.query_id == "total_count":
        most = -(-7 * request.largest(12, 4) // 12)
        fewer = rng.integer(max(answer - most, min(1, answer - 1)), answer // 2)
        counts = fewer, answer - fewer
    else:
        top = request.largest(5, 3)
        most = top + 2 + top // 6
        fewer = rng.integer(1, min(4 * top // 5, most - answer))
        counts = fewer, fewer + answer
    loads = {}
    for belt, matches in zip(rng.shuffled(BELT_KEYS), counts, strict=True):
        total = rng.integer(max(most - 1, matches + 1), most + max(2, most // 7))
        loads[belt] = list(map(planned, [wanted] * matches + rng.covering(others, total - matches)))
    return Loads(loads, {"type": wanted})


def transfer(key: str, request: SceneRequest) -> Loads:
    rng, operands, top = request.rng, request.case.operands, request.largest(12, 6)
    (wanted, *others), planned = kinds(request, key, rng.integer(3, 4))
    moved = rng.integer(max(1, request.answer - top + top // 6), min(top // 3, request.answer - 1))
    source = [wanted] * moved + rng.covering(others, rng.integer(top // 6, top // 3))
    # The destination already has some of that kind, which a reader who ignores the belts would count twice.
    existing = rng.covering([wanted, *others], request.answer - moved)
    loads = {operands["source"]: list(map(planned, source)), operands["destination"]: list(map(planned, existing))}
    return Loads(loads, {key: wanted}, spare=request.answers[-1] - request.answer)


def pairs(key: str, request: SceneRequest) -> Loads:
    rng, belt, top = request.rng, request.case.operands["belt"], request.largest(4, 2)
    (first, second, *others), planned = kinds(request, key, 4, least=3)

    # A fixed answer may be that of a pair's larger half, and the reversed pairs must not give the other half's either.
    answers = {request.answer, request.answer - (ANSWER.name in request.options.values)}
    reversals = 3 if answers == {1, 2} else 1

    def occurrences(ring: list[str], one: str, then: str) -> int:
        return list(zip(ring, ring[1:] + ring[:1], strict=True)).count((one, then))

    def ring_with(wanted: int, length: int, *, decoys: bool) -> list[str]:
        for attempt in itertools.count():
            # A ring that is too short to hold all that is wanted grows.
            room = length + attempt // TRIES_A_LENGTH
            blocks = [[first, second]] * wanted + [[rng.choice(others)]] + [[second, first]] * reversals * decoys
            singles = rng.choices((first, second, *others), room - sum(map(len, blocks)))
            ring = [each for block in rng.shuffled(blocks + [[single] for single in singles]) for each in block]
            giveaways = occurrences(ring, second, first) in answers or wanted in (ring.count(first), ring.count(second))
            if occurrences(ring, first, second) == wanted and not (decoys and giveaways):
                break
        return ring

    length = rng.integer(2 * top + 3, 2 * top + max(4, top - 2))
    own = ring_with(request.answer, max(length, 2 * (request.answer + reversals) + len(answers)), decoys=True)
    across = ring_with(rng.integer(1, top // 2), rng.integer(top + 1, top + max(3, top - 1)), decoys=False)
    loads = {belt: list(map(planned, own)), other_belt(belt): list(map(planned, across))}
    return Loads(loads, {"first": first, "second": second}, is_ordered=True)


def anchored(request: SceneRequest) -> Loads:
    rng, belt, top = request.rng, request.case.operands["belt"], request.largest(5, 3)
    types, planned = kinds(request, "type", 6, least=1)
    other_way = rng.choice([each for each in span(1, top) if each != request.answer])
    start, end = (replace(planned(name), marker=letter) for name, letter in zip(types * 2, "AB", strict=False))
    fillers = types[2:] or types
    own = [
        start,
        *map(planned, rng.choices(fillers, request.answer)),
        end,
        *map(planned, rng.choices(fillers, other_way)),
    ]
    across = list(map(planned, rng.choices(fillers, rng.integer(top - 2, top + 2))))
    start_id = 1 if belt == "inner" else 1 + len(across)
    operands = {"start_id": start_id, "end_id": start_id + request.answer + 1}
    return Loads({belt: own, other_belt(belt): across}, operands, is_ordered=True)
