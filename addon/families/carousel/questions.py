"""The questions about a carousel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...tasks.options import CLUTTER, DISTRACTORS, OCCLUSION
from ...tasks.program import Result, Selection, count, count_where, difference, total
from ...tasks.question import Case, CountRange, Operands, Plan, Question, SceneRequest, span
from ...tasks.rules import needs, no_look_alikes, one_type
from . import levels
from .belt import BELT_KEYS, other_belt
from .family import FAMILY, OTHER_COUNT
from .order import between, count_pairs
from .planning import asset_plans, plans
from .planning.kinds import ALL_TYPES, COLORED_TYPES
from .planning.populating import populate
from .sampler import CAPACITY
from .variants import CAROUSEL_VARIANTS

ANY_TYPE = {"variant": list(CAROUSEL_VARIANTS), "belt": BELT_KEYS, "object_type": ALL_TYPES}
COLORED = {**ANY_TYPE, "object_type": COLORED_TYPES}
ID_WORDS = {"color": "color", "type": "object_type"}
SUMMARY_WORDS = {"color": "colour", "type": "type"}


DIALS = OCCLUSION, CLUTTER
LOOK_ALIKES = {DISTRACTORS.name: CountRange(span(0, 0), span(0, 40))}
# The most objects on a belt, when they lie in several rows.
CROWDED = {"inner": 100, "outer": 150}


def _on_each_belt(low: int, high: int, most: int, **more: Any) -> list[Case]:
    return [
        Case(span(low, high), {"belt": belt}, widened=span(low, most), selected_by={"belt": belt}, **more)
        for belt in BELT_KEYS
    ]


def _planned(
    load: Callable[[SceneRequest], plans.Loads], *keys: str
) -> Callable[[SceneRequest], tuple[Plan, Operands]]:
    """Make the `populate` function of a question that filters by these keys."""
    return partial(populate, load, COLORED_TYPES if "color" in keys else ALL_TYPES)


def _matching(name: str, id_ending: str, *keys: str) -> Question:
    """Make the question of how many objects on one belt have a given colour, type, or both."""

    def each_filter_matters(objects: Selection, **asked: Any) -> bool:
        # An asset that is not repainted has no others of its type in another colour.
        if keys == ("color",) and any("asset" in obj for obj in objects.members):
            asked.pop("type", None)
        relaxed = ({key: value for key, value in asked.items() if key != dropped} for dropped in ("belt", *keys))
        return all(len(objects.where(**filters)) > len(objects.where(**asked)) for filters in relaxed)

    return Question(
        FAMILY,
        name,
        id_ending,
        f"How many of one {' and '.join(SUMMARY_WORDS[key] for key in keys)} on a belt",
        _on_each_belt(0, 5, 55, other_counts=LOOK_ALIKES),
        _planned(partial(plans.matching, keys[0]) if len(keys) == 1 else plans.matching_both, *keys),
        count_where,
        (
            "How many {objects} are on the {belt} belt?",
            "Count the {objects} on the {belt} belt.",
            "Look only at the {belt} belt. How many {objects} does it carry?",
            "What is the number of {objects} on the {belt} belt of the carousel?",
            "Of the things on the {belt} belt, how many are {objects}?",
        ),
        marks="{object} on the {belt} belt",
        choices=COLORED if "color" in keys else ANY_TYPE,
        assets=asset_plans.USES[keys],
        options=DIALS,
        levels=levels.MATCHING,
        conventions="{look_alikes}",
        rules=[no_look_alikes(key) for key in keys],
        decoys=[needs("A filter makes no difference", each_filter_matters), *([] if "type" in keys else [one_type])],
    )


def _arithmetic(objects: Selection, type: str, operation: str) -> Result:
    groups = {f"{belt}_objects": objects.where(belt=belt, type=type) for belt in BELT_KEYS}
    return total(**groups) if operation == "total" else difference(**groups)


def _after_transfer(objects: Selection, source: str, destination: str, **kind: str) -> Result:
    return total(
        source_moved_objects=objects.where(belt=source, **kind),
        destination_existing_objects=objects.where(belt=destination),
    )


def _transfer(key: str) -> Question:
    def some_move_some_stay(objects: Selection, source: str, destination: str, **kind: str) -> bool:
        return 0 < len(objects.where(belt=source, **kind)) < len(objects.where(belt=source))

    return Question(
        FAMILY,
        f"carousel.{key}_transfer",
        f"{ID_WORDS[key]}_transfer_total_count",
        f"A belt's total if all of one {SUMMARY_WORDS[key]} moved to it",
        [
            Case(
                span(2, most),
                {"source": other_belt(belt), "destination": belt},
                widened=span(2, 80),
                selected_by={"belt": belt},
                other_counts=LOOK_ALIKES,
            )
            for belt, most in (("inner", 8), ("outer", 12))
        ],
        _planned(partial(plans.transfer, key), key),
        _after_transfer,
        (
            "If all the {objects} on the {source} belt moved to the {destination} belt, how many objects would be "
            "on the {destination} belt?",
            "Imagine moving the {objects} from the {source} belt to the {destination} belt. How many objects does the "
            "{destination} belt then carry?",
            "The {source} belt hands all its {objects} over to the {destination} belt. What is the new number of "
            "objects on the {destination} belt?",
            "How many objects would the {destination} belt hold after it received all the {objects} of the {source} "
            "belt?",
            "Suppose that the {objects} on the {source} belt join the {destination} belt. Count the objects that "
            "would then be on the {destination} belt.",
        ),
        marks='{object} on the {source} belt under "source_moved_objects", and each object now on the {destination} '
        'belt under "destination_existing_objects"',
        choices=COLORED if key == "color" else ANY_TYPE,
        assets=asset_plans.USES[key,],
        options=DIALS,
        levels=levels.TRANSFER,
        conventions="The total includes everything that is already there, of any type and color. {look_alikes}",
        rules=[no_look_alikes(key)],
        decoys=[needs("Either nothing moves or nothing stays", some_move_some_stay)],
    )


def _pairs(key: str) -> Question:
    def program(objects: Selection, belt: str, first: str, second: str) -> Result:
        return count_pairs(objects.where(belt=belt), key, first, second)

    def order_matters(objects: Selection, belt: str, first: str, second: str) -> bool:
        answer = program(objects, belt, first, second).answer
        reversed_pairs = program(objects, belt, second, first).answer
        return reversed_pairs not in (0, answer) and len(objects.where(belt=belt, **{key: first})) > answer

    return Question(
        FAMILY,
        f"carousel.{key}_pairs",
        f"{ID_WORDS[key]}_ordered_adjacent_pair_count",
        f"How often one {SUMMARY_WORDS[key]} directly follows another",
        _on_each_belt(0, 4, 12),
        _planned(partial(plans.pairs, key), key),
        program,
        (
            "On the {belt} belt, how many times is {first} directly followed by {second}?",
            "Go once round the {belt} belt. How often does {second} come right after {first}?",
            "Count the places on the {belt} belt where {first} has {second} as the very next object.",
            "How many neighboring pairs on the {belt} belt are {first} and then {second}?",
            "Along the {belt} belt, how often do you pass {first} and then, immediately, {second}?",
        ),
        marks="pair, from the center of its first object to the center of its second",
        choices=COLORED if key == "color" else ANY_TYPE,
        assets=asset_plans.USES[key,],
        options=DIALS,
        levels=levels.PAIRS,
        conventions="Read the belt in the direction in which its own arrows point: the next object is the one that an "
        "arrow would lead you to. The belt is a closed loop, and a pair in the opposite order does not count.",
        rules=[no_look_alikes(key, "first", "second")],
        decoys=[needs("There are no lone and reversed decoys", order_matters)],
    )


QUESTIONS = (
    Question(
        FAMILY,
        "carousel.count",
        "belt_total_object_count",
        "How many objects on a belt",
        [
            Case(
                plans.USUAL_COUNTS[belt],
                {"belt": belt},
                limits=span(0, CAPACITY[belt]),
                widened=span(0, CROWDED[belt]),
                selected_by={"belt": belt},
                other_counts={
                    OTHER_COUNT.name: CountRange(
                        plans.USUAL_COUNTS[other], span(0, CAPACITY[other]), span(0, CROWDED[other])
                    ),
                    **LOOK_ALIKES,
                },
            )
            for belt, other in (BELT_KEYS, BELT_KEYS[::-1])
        ],
        _planned(plans.one_type),
        count_where,
        (
            "How many {objects} are on the {belt} belt?",
            "Count the {objects} on the {belt} belt of the carousel.",
            "The carousel has two belts. How many {objects} does the {belt} one carry?",
            "What is the total number of {objects} on the {belt} belt?",
            "Look only at the {belt} belt. How many {objects} rest on it?",
        ),
        marks="{object} on the {belt} belt",
        choices=ANY_TYPE,
        assets=asset_plans.ALONE,
        options=DIALS,
        levels=levels.COUNT,
        conventions="The arrows painted on the belts are not objects. {look_alikes}",
        decoys=[one_type],
    ),
    _matching("carousel.type_count", "scoped_belt_object_type_count", "type"),
    _matching("carousel.color_count", "scoped_belt_color_count", "color"),
    _matching("carousel.color_type_count", "scoped_color_type_count", "color", "type"),
    Question(
        FAMILY,
        "carousel.type_arithmetic",
        "belt_object_type_count_arithmetic_value",
        "The sum or difference of one type over both belts",
        [
            Case(span(1, 12), {"operation": "total"}, "total_count", widened=span(1, 90), other_counts=LOOK_ALIKES),
            Case(
                span(1, 5),
                {"operation": "difference"},
                "difference_count",
                widened=span(1, 45),
                other_counts=LOOK_ALIKES,
            ),
        ],
        _planned(plans.on_both_belts),
        _arithmetic,
        {
            "total_count": (
                "How many {objects} are on the INNER and OUTER belts together?",
                "Add the number of {objects} on the INNER belt to the number on the OUTER belt.",
                "Count the {objects} on each of the two belts. What is the sum?",
                "What is the total number of {objects} over both belts?",
                "Taking both belts together, how many {objects} does the carousel carry?",
            ),
            "difference_count": (
                "What is the absolute difference between the numbers of {objects} on the INNER and OUTER belts?",
                "Count the {objects} on each of the two belts, and subtract the smaller count from the larger.",
                "One belt carries more {objects} than the other. How many more?",
                "By how many do the counts of {objects} on the INNER and OUTER belts differ? Ignore the sign.",
                "How many more {objects} are on the belt with more of them than on the other belt?",
            ),
        },
        marks='{object}, under "inner_objects" or "outer_objects" according to its belt',
        choices={option: values for option, values in ANY_TYPE.items() if option != "belt"},
        assets=asset_plans.AMONG_TYPES,
        options=DIALS,
        levels=levels.ARITHMETIC,
        conventions="{look_alikes}",
        rules=[no_look_alikes("type")],
    ),
    _transfer("color"),
    _transfer("type"),
    _pairs("color"),
    _pairs("type"),
    Question(
        FAMILY,
        "carousel.between",
        "between_object_type_anchors_count",
        "How many objects lie between the markers A and B",
        _on_each_belt(1, 5, 16),
        _planned(plans.anchored),
        lambda objects, belt, start_id, end_id: count(between(objects.where(belt=belt), start_id, end_id)),
        (
            "On the {belt} belt, how many objects lie between the one marked A and the one marked B?",
            "Go along the {belt} belt from the object marked A to the object marked B. How many objects do you pass?",
            "Count the objects on the {belt} belt that come after the one marked A and before the one marked B.",
            "Starting at marker A on the {belt} belt, how many objects come before you reach marker B?",
            "What is the number of objects on the stretch of the {belt} belt from marker A to marker B?",
        ),
        marks="object between them",
        choices=ANY_TYPE,
        assets=asset_plans.AMONG_TYPES,
        options=DIALS,
        levels=levels.BETWEEN,
        conventions="Travel from A in the direction in which that belt's arrows point, even if it is the long way "
        "round. Each marker points at its object, and the two marked objects do not count.",
        rules=[
            needs(
                "The objects marked A and B are not both on the belt asked about",
                lambda objects, belt, start_id, end_id: (
                    objects.where(belt=belt, id=start_id, marker="A")
                    and objects.where(belt=belt, id=end_id, marker="B")
                ),
            )
        ],
    ),
)
