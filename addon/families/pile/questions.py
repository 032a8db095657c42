"""The pile family, and its four questions."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ...scenes.nouns import singular
from ...scenes.objects import LOOSE_TYPES
from ...scenes.scene import Scene
from ...tasks.experiments.edits import recolorings
from ...tasks.family import Family
from ...tasks.options import DISTRACTORS, OCCLUSION
from ...tasks.program import Result, Selection, count_where, difference
from ...tasks.question import Case, CountRange, Operands, Plan, Question, SceneRequest, Violation, span
from ...tasks.rules import needs, no_look_alikes
from . import asset_plans, levels, plans, pools
from .checks import CHECKS
from .stage import Holder
from .variants import PILE_VARIANTS

Populate = Callable[[SceneRequest], tuple[Plan, Operands]]

OVERLAP = (
    "Objects may lie on top of one another. None is wholly hidden, and each counts once, however little of it shows."
)


def _prompt_fields(scene: Scene, operands: Mapping[str, Any]) -> dict[str, str]:
    """Give `where` ("in the tray"), `kinds` (what the pile holds), and a comparison's `first` and `second` types."""
    assert scene.stage
    fields = {"where": PILE_VARIANTS[scene.stage.variant].phrase}
    plural = scene.library.plural
    if "first" in operands:
        for key in ("first", "second"):
            fields |= {key: singular(operands[key]), f"{key}s": plural(operands[key])}
        kinds = f"{_difference(scene, operands['first'], operands['second'])} Objects of any other kind do not count."
    elif "look_alike" in operands:
        other = operands["look_alike"]
        kinds = f"{_difference(scene, operands['type'], other)} Do not count {plural(other)}."
    else:
        kinds = f"The pile holds only {plural(operands['type'])}."
    return fields | {"kinds": kinds.strip()}


def _difference(scene: Scene, one: str, other: str) -> str:
    """Give the sentence that tells two types apart. Assets that are plainly unlike need none."""
    is_asset = one in scene.library.by_noun
    return scene.library.difference(one, other) if is_asset else pools.LOOK_ALIKE_SET[one].convention


def _either(built_in: Populate, of_assets: Populate) -> Populate:
    return lambda request: (of_assets if request.assets else built_in)(request)


def _only_named_types(objects: Selection, operands: Operands) -> Iterator[Violation]:
    """The prompt describes these types, so another might be taken for one of them."""
    named = {operands[key] for key in ("type", "look_alike", "first", "second") if key in operands}
    if "first" in operands:
        named.add(pools.bystander_of(operands["first"]))
    alike = {own for own, _ in objects.trace.get("look_alikes", ())}
    for obj in objects.members:
        is_bystander = "first" in operands and "asset" in obj and obj["type"] not in alike
        if obj["type"] not in named and not is_bystander:
            yield obj["id"], f"is a {singular(obj['type'])}, which the question does not allow for"


def _how_many_more(objects: Selection, first: str, second: str) -> Result:
    return difference(first_objects=objects.where(type=first), second_objects=objects.where(type=second))


def _count_type(objects: Selection, type: str) -> Result:
    return count_where(objects, type=type)


def _cases(usual: range, limits: range, distractors: range) -> list[Case]:
    return [
        Case(
            usual,
            limits=limits,
            other_counts={DISTRACTORS.name: CountRange(distractors, span(min(distractors[0], 1), 250))},
        )
    ]


def _choices(types: Any) -> dict[str, list[str]]:
    return {"variant": list(PILE_VARIANTS), "object_type": list(types)}


FAMILY = Family(
    "pile",
    "pile",
    "Loose objects that lie as they fell",
    checks=CHECKS,
    load_stage=lambda fields: Holder(**fields),
    options=(OCCLUSION, DISTRACTORS),
    min_visible=plans.USUAL_MIN_VISIBLE,
    prompt_fields=_prompt_fields,
    edits=(levels.removals_from_the_top, recolorings),
    is_distractor=lambda obj, operands: True,
    icon="PARTICLES",
    catalogue={"pile_variants": list(PILE_VARIANTS)},
)

QUESTIONS = (
    Question(
        FAMILY,
        "pile.count",
        "object_count",
        "How many objects in a pile",
        _cases(span(6, 30), span(0, 500), span(0, 0)),
        _either(plans.one_type, asset_plans.one_type),
        _count_type,
        (
            "How many {objects} are {where}?",
            "Count the {objects} {where}.",
            "What is the total number of {objects} {where}?",
            "Some {objects} were poured out and lie {where}. How many are there?",
            "Give the exact number of {objects} that lie {where}.",
        ),
        marks="{object}",
        choices=_choices(LOOSE_TYPES),
        assets=asset_plans.ALONE,
        options=[OCCLUSION],
        levels=levels.COUNT,
        conventions=f"{{kinds}} {OVERLAP}",
        rules=[_only_named_types],
    ),
    Question(
        FAMILY,
        "pile.type_count",
        "object_type_count",
        "How many of one type among look-alikes",
        _cases(span(3, 20), span(0, 250), span(2, 20)),
        _either(plans.among_look_alikes, asset_plans.among_types),
        _count_type,
        (
            "How many {objects} are {where}?",
            "Count only the {objects} {where}.",
            "Of the objects {where}, how many are {objects}?",
            "If you picked out all the {objects} {where}, how many would you have?",
            "What is the number of {objects} among the objects {where}?",
        ),
        marks="{object}",
        choices=_choices(pools.LOOK_ALIKE_SET),
        assets=asset_plans.AMONG_TYPES,
        options=[OCCLUSION],
        levels=levels.TYPE_COUNT,
        conventions=f"{{kinds}} {OVERLAP}",
        rules=[_only_named_types],
        decoys=[needs("There is no look-alike", lambda objects, type: len(objects.where(type=type)) < len(objects))],
    ),
    Question(
        FAMILY,
        "pile.color_count",
        "color_count",
        "How many of one colour in a pile",
        _cases(span(3, 20), span(0, 250), span(2, 20)),
        _either(plans.among_colors, asset_plans.among_colors),
        lambda objects, type, color: count_where(objects, color=color),
        (
            "How many {objects} are {where}?",
            "Count only the {objects} {where}.",
            "Of the objects {where}, how many are {color}?",
            "If you picked out all the {objects} {where}, how many would you have?",
            "What is the number of {color} ones among the objects {where}?",
        ),
        marks="{object}",
        choices=_choices(pools.COLORED_TYPES),
        assets=asset_plans.AMONG_COLORS,
        options=[OCCLUSION],
        levels=levels.COLOR_COUNT,
        conventions=f"{{kinds}} Each has one main color, which a shadow may darken. {OVERLAP}",
        rules=[_only_named_types, no_look_alikes("color")],
        decoys=[
            needs(
                "There is no other colour", lambda objects, type, color: len(objects.where(color=color)) < len(objects)
            )
        ],
    ),
    Question(
        FAMILY,
        "pile.compare",
        "object_type_count_difference",
        "How many more of one type than of its look-alike",
        _cases(span(1, 10), span(1, 50), span(2, 6)),
        _either(plans.compared, asset_plans.compared),
        _how_many_more,
        (
            "How many more {firsts} than {seconds} are {where}?",
            "Count the {firsts} and the {seconds} {where}, and subtract the second count from the first.",
            "By how many do the {firsts} outnumber the {seconds} {where}?",
            "If each {second} {where} were paired with one {first}, how many {firsts} would be left over?",
            "How many {seconds} would have to be added {where} to match the number of {firsts}?",
        ),
        marks='{first} under "first_objects", and each {second} under "second_objects"',
        choices=_choices(pools.LOOK_ALIKE_SET),
        assets=asset_plans.COMPARED,
        options=[OCCLUSION],
        levels=levels.COMPARE,
        conventions=f"{{kinds}} {OVERLAP}",
        rules=[
            _only_named_types,
            needs(
                "The type that the question takes to be commoner is not",
                lambda objects, first, second: len(objects.where(type=first)) > len(objects.where(type=second)),
            ),
        ],
        decoys=[
            needs(
                "Every object is of one of the two types",
                lambda objects, **types: any(obj["type"] not in types.values() for obj in objects.members),
            )
        ],
    ),
)
