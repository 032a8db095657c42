"""The carousel family: its options, checks, prompt fields and stored stage."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, TypedDict

from ...report import Finding
from ...scenes.nouns import singular
from ...scenes.palette import COLORS
from ...scenes.scene import Scene
from ...tasks.experiments.edits import recolorings, removals, retypings
from ...tasks.fairness import APART, IN_FRAME, LARGE_ENOUGH, VISIBLE, contract, finding_about, supported
from ...tasks.family import Family
from ...tasks.labelled import Labelled
from ...tasks.options import DISTRACTORS, CountOption, NameOption
from ...tasks.prompts import look_alike_sentences, with_hex
from .belt import Carousel
from .levels import moves, with_dials
from .planning.look_alikes import difference
from .signs import ARROW, MIN_ARROWS, ORDER_OPERANDS, covered_by_markers, with_raised_markers
from .variants import CAROUSEL_VARIANTS

PLAINLY_VISIBLE = 0.95
# How long an object must be where it has to be told from other types, in pixels.
READABLE_LENGTH = 20

BELT = NameOption("belt", "The belt whose count is the answer")
OTHER_COUNT = CountOption("other_count", "The number of objects on the other belt", example=5)


class OnBelt(TypedDict):
    belt: str
    order: int


class OffBelt(TypedDict):
    belt: None


class CarouselOperands(TypedDict, total=False):
    belt: str


class CarouselTrace(TypedDict):
    operands: CarouselOperands
    objects: list[OnBelt | OffBelt]


def _carousel(scene: Scene) -> Carousel:
    assert isinstance(scene.stage, Carousel)
    return scene.stage


def _unclear_signs(labelled: Labelled) -> Iterator[Finding]:
    scene, operands, seen = labelled.scene, labelled.query.operands, labelled.labels.items
    signs = {item.name: item.sign for item in scene.items if item.sign}
    plain = {name for name in signs if seen[name].in_frame and seen[name].visible_fraction >= PLAINLY_VISIBLE}
    for name, sign in signs.items():
        if sign != ARROW and name not in plain:
            yield finding_about(name, "is not plainly visible", seen[name].hidden_by)
    for marker, other in covered_by_markers(scene.items, scene.camera):
        yield finding_about(marker.name, f"could be taken to mark {other.name}", other.name)
    if ORDER_OPERANDS & operands.keys():
        belt = operands["belt"]
        arrows = tuple(name for name, sign in signs.items() if sign == ARROW and name.lower().startswith(belt))
        if len(plain.intersection(arrows)) < MIN_ARROWS:
            yield Finding(f"Fewer than {MIN_ARROWS} arrows of the {belt} belt are plainly visible", objects=arrows)


def _unreadable(labelled: Labelled) -> Iterator[Finding]:
    """A crowded scene may have small objects, but not where their types decide the answer."""
    operands, objects = labelled.query.operands, labelled.scene.countable
    names_a_type = any(key in operands and operands[key] not in COLORS for key in ("type", "first"))
    for obj in objects if names_a_type and labelled.query.crowded else ():
        if 0 < (length := labelled.labels.items[obj.name].length) < READABLE_LENGTH:
            yield finding_about(obj.name, f"is {length} px long; {READABLE_LENGTH} px are needed to tell its type")


def _prompt_fields(scene: Scene, operands: Mapping[str, Any]) -> dict[str, str]:
    """Give `belt`, `source` and `destination` (INNER or OUTER), `first` and `second` ("a cup"), and `look_alikes`."""
    belts = {key: operands[key].upper() for key in ("belt", "source", "destination") if key in operands}
    belts["look_alikes"] = look_alike_sentences(scene, operands, difference)
    return belts | {key: _with_article(operands[key]) for key in ("first", "second") if key in operands}


def _with_article(color_or_type: str) -> str:
    phrase = f"{with_hex(color_or_type)} object" if color_or_type in COLORS else singular(color_or_type)
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


FAMILY = Family(
    "carousel",
    "carousel",
    "Objects on two conveyor belts",
    checks=(
        IN_FRAME,
        VISIBLE,
        LARGE_ENOUGH,
        APART,
        supported("a belt", lambda scene, obj: _carousel(scene).distance_off(obj)),
        contract(lambda labelled: chain(_unclear_signs(labelled), _unreadable(labelled))),
    ),
    load_stage=Carousel.from_json,
    seat=lambda scene, obj: _carousel(scene).seat(scene, obj),
    options=(BELT, OTHER_COUNT, DISTRACTORS),
    edits=(removals, recolorings, retypings, moves),
    finish=with_dials,
    loosen=with_raised_markers,
    prompt_fields=_prompt_fields,
    trace_type=CarouselTrace,
    marker_operands={"A": "start_id", "B": "end_id"},
    icon="MESH_TORUS",
    catalogue={"carousel_variants": list(CAROUSEL_VARIANTS)},
)
