"""The stack family: its options, checks, prompt fields and stored stage."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ...scenes.nouns import plural, singular
from ...scenes.scene import Scene
from ...tasks.family import Family
from ...tasks.options import VARIANT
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
