"""How to load the belts for each carousel question, so that the wanted answer holds and every filter matters."""

from collections.abc import Callable, Sequence

from ...scenes.objects import OBJECT_TYPES
from ...scenes.palette import COLORS
from ...tasks.question import Brief, Operands, span
from ...tasks.rules import distinct
from .belt import BELT_KEYS, other_belt
from .sampler import CarouselPlan, Piece
from .variants import STATIONS

Populated = tuple[CarouselPlan, Operands]

USUAL_COUNTS = {"inner": span(1, 8), "outer": span(1, 10)}
COLORED_TYPES = [name for name, kind in OBJECT_TYPES.items() if kind.broad_color]


def _plan(brief: Brief, pieces: dict[str, list[Piece]], *, keep_order: bool = False) -> CarouselPlan:
    station = brief.draw.stream("variant").choice(brief.options.narrow("variant", STATIONS))
    ordered = {key: pieces[key] if keep_order else brief.draw.shuffled(pieces[key]) for key in BELT_KEYS}
    return CarouselPlan(STATIONS[station], ordered)


def _main_type(brief: Brief, types: Sequence[str]) -> str:
    return brief.draw.stream("type").choice(brief.options.narrow("object_type", types))


def _kinds(brief: Brief, key: str, count: int) -> tuple[list[str], Callable[[str], Piece]]:
    """`count` colours or types, no two alike, of which the first is asked about; and a maker of such pieces."""
    draw = brief.draw
    if key == "color":
        type_name = _main_type(brief, COLORED_TYPES)
        return distinct(draw, key, COLORS, count), lambda color: Piece(type_name, color)
    types = distinct(draw, key, OBJECT_TYPES, count, [_main_type(brief, list(OBJECT_TYPES))])
    return types, lambda name: Piece(name, draw.choice(OBJECT_TYPES[name].colors))


def one_type(brief: Brief) -> Populated:
    draw, belt = brief.draw, brief.case.operands["belt"]
    kind = OBJECT_TYPES[_main_type(brief, list(OBJECT_TYPES))]
    palette = draw.sample(kind.colors, draw.integer(3, 5))
    other = other_belt(belt)
    counts = {belt: brief.answer, other: draw.stream("other").choice(brief.options.other_count or USUAL_COUNTS[other])}
    pieces = {key: [Piece(kind.name, color) for color in draw.covering(palette, n)] for key, n in counts.items()}
    return _plan(brief, pieces), {}


def matching(key: str, brief: Brief) -> Populated:
    draw, belt = brief.draw, brief.case.operands["belt"]
    (wanted, *others), piece = _kinds(brief, key, draw.integer(3, 4))
    # The belt's total is drawn apart from the answer, so that it gives nothing away.
    own = [wanted] * brief.answer + draw.covering(others, draw.integer(6, 9) - brief.answer)
    matches = draw.integer(1, 4)
    across = [wanted] * matches + draw.covering(others, draw.integer(5, 8) - matches)
    return _plan(brief, {belt: list(map(piece, own)), other_belt(belt): list(map(piece, across))}), {key: wanted}


def matching_both(brief: Brief) -> Populated:
    draw, belt = brief.draw, brief.case.operands["belt"]
    color, *colors = distinct(draw, "color", COLORS, 3)
    type_name, *types = distinct(draw, "type", COLORED_TYPES, 3, [_main_type(brief, COLORED_TYPES)])
    near_misses = [(False, True), (True, False), (False, False)]

    def pieces(matches: int, total: int) -> list[Piece]:
        return [
            Piece(type_name if same_type else draw.choice(types), color if same_color else draw.choice(colors))
            for same_type, same_color in [(True, True)] * matches + draw.covering(near_misses, total - matches)
        ]

    own, across = pieces(brief.answer, draw.integer(8, 10)), pieces(draw.integer(1, 3), draw.integer(5, 7))
    return _plan(brief, {belt: own, other_belt(belt): across}), {"color": color, "type": type_name}


def on_both_belts(brief: Brief) -> Populated:
    draw = brief.draw
    (wanted, *others), piece = _kinds(brief, "type", draw.integer(3, 4))
    if brief.case.query_id == "total_count":
        fewer = draw.integer(max(brief.answer - 7, min(1, brief.answer - 1)), brief.answer // 2)
        counts = fewer, brief.answer - fewer
    else:
        fewer = draw.integer(1, min(4, 7 - brief.answer))
        counts = fewer, fewer + brief.answer
    pieces = {
        belt: list(
            map(piece, [wanted] * matches + draw.covering(others, draw.integer(max(6, matches + 1), 9) - matches))
        )
        for belt, matches in zip(draw.shuffled(BELT_KEYS), counts, strict=True)
    }
    return _plan(brief, pieces), {"type": wanted}


def transfer(key: str, brief: Brief) -> Populated:
    draw, operands = brief.draw, brief.case.operands
    (wanted, *others), piece = _kinds(brief, key, draw.integer(3, 4))
    moved = draw.integer(max(1, brief.answer - 10), min(4, brief.answer - 1))
    source = [wanted] * moved + draw.covering(others, draw.integer(2, 4))
    # Some of the kind are there already, which a reader who ignores the belts would count twice.
    existing = draw.covering([wanted, *others], brief.answer - moved)
    pieces = {operands["source"]: list(map(piece, source)), operands["destination"]: list(map(piece, existing))}
    return _plan(brief, pieces), {key: wanted}


def pairs(key: str, brief: Brief) -> Populated:
    draw, belt = brief.draw, brief.case.operands["belt"]
    (first, second, *others), piece = _kinds(brief, key, 4)

    def occurrences(ring: list[str], one: str, then: str) -> int:
        return list(zip(ring, ring[1:] + ring[:1], strict=True)).count((one, then))

    def ring_with(wanted: int, length: int, *, decoys: bool) -> list[str]:
        while True:
            blocks = [[first, second]] * wanted + [[draw.choice(others)]] + ([[second, first]] if decoys else [])
            singles = draw.choices((first, second, *others), length - sum(map(len, blocks)))
            ring = [each for block in draw.shuffled(blocks + [[single] for single in singles]) for each in block]
            if occurrences(ring, first, second) == wanted and not (
                decoys and wanted in (occurrences(ring, second, first), ring.count(first), ring.count(second))
            ):
                return ring

    own = ring_with(brief.answer, draw.integer(11, 12), decoys=True)
    across = ring_with(draw.integer(1, 2), draw.integer(5, 7), decoys=False)
    pieces = {belt: list(map(piece, own)), other_belt(belt): list(map(piece, across))}
    return _plan(brief, pieces, keep_order=True), {"first": first, "second": second}


def anchored(brief: Brief) -> Populated:
    draw, belt = brief.draw, brief.case.operands["belt"]
    types, piece = _kinds(brief, "type", 6)
    other_way = draw.choice([each for each in span(1, 5) if each != brief.answer])
    start, end = (Piece(name, piece(name).color, letter) for name, letter in zip(types, "AB", strict=False))
    fillers = types[2:]
    own = [start, *map(piece, draw.choices(fillers, brief.answer)), end, *map(piece, draw.choices(fillers, other_way))]
    across = list(map(piece, draw.choices(fillers, draw.integer(3, 7))))
    start_id = 1 if belt == "inner" else 1 + len(across)
    plan = _plan(brief, {belt: own, other_belt(belt): across}, keep_order=True)
    return plan, {"start_id": start_id, "end_id": start_id + brief.answer + 1}
