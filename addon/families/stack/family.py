"""The stack family: its options, checks, prompt fields and stored stage."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

from ...scenes.nouns import plural, singular
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Scene
from ...tasks.family import Family
from ...tasks.labelled import Labelled
from ...tasks.options import COLOR, VARIANT, Options
from .checks import CHECKS
from .goods import GOODS
from .layout.sizes import LIMITS, variants_of
from .levels import edits_of_tops
from .stage import Stack


class InGrid(TypedDict):
    row: int
    column: int
    layer: int


class OffGrid(TypedDict):
    row: None
    column: None
    layer: None


class StackTrace(TypedDict):
    heights: list[list[int]]
    objects: list[InGrid | OffGrid]


def _prompt_fields(scene: Scene, operands: Mapping[str, Any]) -> dict[str, str]:
    """Give `object` and `objects`, as the name of the goods."""
    assert isinstance(scene.stage, Stack)
    return {"object": singular(scene.stage.goods.type), "objects": scene.library.plural(scene.stage.goods.type)}


def _in_allowed_colors(labelled: Labelled, options: Options, rng: RandomStream) -> Labelled:
    """Goods vary in tone, and a few tones have a colour's name. Give those that are left out a neighbour's tone."""
    scene, barred = labelled.scene, options.barred.get(COLOR)
    tints = [obj.tint for obj in scene.countable if barred and obj.color not in barred]
    if not barred or not tints:
        return labelled
    items = (
        replace(item, tint=rng.choice(tints)) if item.id and item.color in barred else item for item in scene.items
    )
    return Labelled(replace(scene, items=tuple(items)), labelled.query)


FAMILY = Family(
    "stack",
    "stack",
    "Goods in solid columns on a pallet, most of them hidden",
    checks=CHECKS,
    load_stage=lambda fields: Stack(**fields),
    options=tuple(LIMITS),
    min_visible=0.35,
    prompt_fields=_prompt_fields,
    trace_type=StackTrace,
    plugin_conventions="Count only what is at least partly in view, and nothing that is wholly hidden.",
    edits=(edits_of_tops,),
    finish=_in_allowed_colors,
    variant_types={name: goods.type for name, goods in GOODS.items()},
    variants_for=lambda question, options: [] if options.assets.assets else variants_of(options),
    icon="MOD_REMESH",
    value_notes={
        VARIANT.name: {
            name: f"{plural(goods.type)}, in a {'yard' if goods.outdoors else 'warehouse'}"
            for name, goods in GOODS.items()
        }
    },
    catalogue={"stack_variants": list(GOODS)},
)
