"""The items of the sidebar's menus, which come from the registry."""

import zlib
from collections.abc import Iterable
from typing import Any

from bpy.props import EnumProperty

from ..addon.dataset.format.engine import ENGINES
from ..addon.tasks.options import AUTO, OPTIONS
from ..addon.tasks.question import Question
from ..addon.tasks.registry import generated_families

EnumItem = tuple[str, str, str, Any, int]

ENGINE_NOTES = {
    "cycles": "Path traced: the best images, and the slowest",
    "eevee": "Real-time rendering, on the GPU",
    "workbench": "As the viewport's Solid mode",
    "draft": "Scene Tally's own engine: many images a second",
}
# The numbers under which release 0.1 stored the Scene panel's family.
RELEASED_FAMILY_NUMBERS = {"fixture": 0, "carousel": 1}


def number(name: str) -> int:
    """Give a menu item's number. A .blend stores it, so it depends on the name alone. It must fit a float32."""
    return 0 if name == AUTO else 1 + zlib.crc32(name.encode()) % (2**24 - 1)


def title(name: str) -> str:
    return name.rpartition(".")[2].replace("_", " ").title()


def family_items() -> list[EnumItem]:
    return [
        (
            each.name,
            title(each.name),
            each.summary,
            each.icon,
            RELEASED_FAMILY_NUMBERS.get(each.name, number(each.name)),
        )
        for each in generated_families()
    ]


def question_items(questions: Iterable[Question]) -> list[EnumItem]:
    return [(each.name, title(each.name), each.summary, "NONE", number(each.name)) for each in questions]


def choice_items(questions: Iterable[Question], key: str) -> list[EnumItem]:
    notes = {
        name: question.family.value_notes.get(key, {}).get(name, "")
        for question in questions
        for name in question.choices.get(key, ())
    }
    anything = AUTO, f"Any {title(key).split()[-1]}", "Drawn from the seed", "NONE", 0
    if default := getattr(OPTIONS[key], "default", None):
        anything = AUTO, title(default), notes.pop(default, ""), "NONE", 0
    return [anything, *((name, title(name), note, "NONE", number(name)) for name, note in notes.items())]


def engine_property(**more: Any) -> Any:
    items = [(name, "EEVEE" if name == "eevee" else title(name), ENGINE_NOTES.get(name, "")) for name in ENGINES]
    return EnumProperty(name="Engine", description="What draws the images", items=items, **more)
