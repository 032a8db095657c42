"""Enum properties whose items come from the registry of questions."""

import zlib
from collections.abc import Iterable
from typing import Any

from bpy.props import EnumProperty

from ..addon.dataset.format.engine import ENGINES
from ..addon.tasks.options import AUTO
from ..addon.tasks.question import Question
from ..addon.tasks.registry import QUESTIONS

EnumItem = tuple[str, str, str, Any, int]

OPTION_NOTES = {
    "variant": "The kind of place",
    "layout_style": "How the elements are arranged",
    "belt": "The belt that is asked about",
    "object_type": "The type of object",
}
ENGINE_NOTES = {
    "cycles": "Path traced: the best images, and the slowest",
    "eevee": "Real-time rendering, on the GPU",
    "workbench": "As the viewport's Solid mode",
    "draft": "Scene Tally's own engine: plain shading, many images a second",
}


def number(name: str) -> int:
    """A .blend stores an enum's number, so it must not change when a catalogue grows. Menus hold it as a float32."""
    return 0 if name == AUTO else 1 + zlib.crc32(name.encode()) % (2**24 - 1)


def title(name: str) -> str:
    return name.rpartition(".")[2].replace("_", " ").title()


def questions_of(family: str) -> list[Question]:
    """The plain count comes first."""
    return [question for question in QUESTIONS.values() if question.family.name == family]


def question_items(questions: Iterable[Question]) -> list[EnumItem]:
    return [(each.name, title(each.name), each.summary, "NONE", number(each.name)) for each in questions]


def choice_items(questions: Iterable[Question], key: str) -> list[EnumItem]:
    names = dict.fromkeys(name for question in questions for name in question.choices.get(key, ()))
    anything = AUTO, f"Any {title(key).split()[-1]}", "Drawn from the seed", "NONE", 0
    return [anything, *((name, title(name), "", "NONE", number(name)) for name in names)]


def engine_property(**more: Any) -> Any:
    items = [(name, "EEVEE" if name == "eevee" else title(name), ENGINE_NOTES.get(name, "")) for name in ENGINES]
    return EnumProperty(name="Engine", description="What draws the images", items=items, **more)


def task_property(family: str) -> Any:
    items = [(AUTO, "Auto", "The plain count", "NONE", 0), *question_items(questions_of(family))]
    return EnumProperty(name="Question", description="What is asked", items=items, options={"SKIP_SAVE"})


def choice_property(family: str, key: str) -> Any:
    items = choice_items(questions_of(family), key)
    return EnumProperty(name=title(key), description=OPTION_NOTES[key], items=items, options={"SKIP_SAVE"})
