"""Enum properties whose items come from the registry of questions."""

import zlib
from collections.abc import Iterable
from typing import Any

from bpy.props import EnumProperty

from ..addon.tasks.options import AUTO
from ..addon.tasks.question import Question
from ..addon.tasks.registry import QUESTIONS

EnumItem = tuple[str, str, str, Any, int]

AUTO_ITEM: EnumItem = (AUTO, "Auto", "Drawn from the seed", "NONE", 0)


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
    return [AUTO_ITEM, *((name, title(name), "", "NONE", number(name)) for name in names)]


def task_property(family: str) -> Any:
    items = [(AUTO, "Auto", "The plain count", "NONE", 0), *question_items(questions_of(family))]
    return EnumProperty(name="Question", description="What is asked", items=items, options={"SKIP_SAVE"})


def choice_property(family: str, key: str, description: str) -> Any:
    items = choice_items(questions_of(family), key)
    return EnumProperty(name=title(key), description=description, items=items, options={"SKIP_SAVE"})
