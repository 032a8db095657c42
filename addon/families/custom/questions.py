"""The one question about a user's own scene."""

from collections.abc import Mapping
from typing import Any

from ...scenes.nouns import plural, singular
from ...scenes.scene import Scene
from ...tasks.family import Family
from ...tasks.program import count_where
from ...tasks.prompts import COUNT_WORDINGS
from ...tasks.question import Question
from .checks import CHECKS


def _prompt_fields(scene: Scene, operands: Mapping[str, Any]) -> dict[str, str]:
    return {"element": singular(operands["type"]), "elements": operands.get("plural") or plural(operands["type"])}


FAMILY = Family(
    "custom",
    "custom_scene",
    "A scene of your own",
    checks=CHECKS,
    load_stage=None,
    prompt_fields=_prompt_fields,
)
CUSTOM_COUNT = Question(
    FAMILY,
    "custom.count",
    "object_count",
    "How many objects in your own scene",
    cases=(),
    populate=None,
    program=lambda objects, /, type, **_: count_where(objects, type=type),
    wordings=COUNT_WORDINGS,
    marks="{element}",
    conventions="Count each one of which any part is visible.",
)
QUESTIONS = (CUSTOM_COUNT,)
