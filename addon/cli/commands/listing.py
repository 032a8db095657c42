"""`list`: the tasks, their options, and the names that each option takes."""

import argparse
import json
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from ...scenes.objects import OBJECT_TYPES
from ...scenes.palette import COLORS
from ...tasks.family import Family
from ...tasks.options import OPTIONS, UNLISTED, CountOption, NumberOption, spell_range
from ...tasks.question import Question
from ...tasks.registry import QUESTIONS, generated_families, questions_of
from ..common import DONE, Commands, add_plugin_flag, load_plugins

WIDTH = 110


def add_commands(commands: Commands) -> None:
    summary = "show the tasks, their options, the variants and the object types"
    parser = commands.add_parser("list", help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print JSON, with the values that each task takes")
    add_plugin_flag(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    load_plugins(arguments)
    print(json.dumps(_catalogue()) if arguments.json else "\n".join(_lines()))
    return DONE


def _catalogue() -> dict[str, Any]:
    return {
        "tasks": [
            {
                "name": question.name,
                "id": question.task_id,
                "family": question.family.name,
                "version": question.version,
                "summary": question.summary,
                "answers": _answers(question),
                "options": {name: _values(question, name) for name in question.option_names},
                "levels": [] if question.scenes_of else question.levels,
            }
            for question in QUESTIONS.values()
        ],
        "options": {name: option.help for name, option in OPTIONS.items()},
        **{key: value for family in generated_families() for key, value in family.catalogue.items()},
        "object_types": list(OBJECT_TYPES),
        "colors": COLORS,
    }


def _ranges(question: Question, ranges: Iterable[range]) -> str:
    names = (" ".join(case.selected_by.values()) or case.query_id for case in question.cases)
    spelled = dict(zip(names, map(spell_range, ranges), strict=True))
    if len(set(spelled.values())) == 1:
        return spelled.popitem()[1]
    return ", ".join(f"{case} {each}" for case, each in spelled.items())


def _answers(question: Question) -> str:
    return "any" if question.scenes_of else _ranges(question, (case.answers for case in question.cases))


def _values(question: Question, name: str) -> Any:
    option = OPTIONS[name]
    if isinstance(option, NumberOption):
        return f"{option.low:g}..{option.high:g}"
    if isinstance(option, CountOption) and option.limits:
        return spell_range(option.limits)
    if name in question.count_options:
        return _ranges(question, (case.counts[name].widest for case in question.cases))
    return question.choices.get(name, "any")


def _lines() -> Iterator[str]:
    yield "Options (--set KEY=VALUE)"
    yield from (_row(name, option.help) for name, option in OPTIONS.items() if name not in UNLISTED)
    for family in generated_families():
        yield f"\n{family.name.title()}: {family.summary}"
        yield "  Tasks (--task), with their answers and options"
        for question in questions_of(family):
            yield _row(f"  {question.name}", f"{question.summary}: {_answers(question)}")
            yield _row("", ", ".join(question.option_names))
        yield from _name_lines(family)
    yield "\n* Only some of the family's tasks take this name. `list --json` says which."


def _name_lines(family: Family) -> Iterator[str]:
    questions = questions_of(family)
    for option in dict.fromkeys(name for question in questions for name in question.choices):
        accepted = [question.choices[option] for question in questions if option in question.choices]
        names = {name: name + "*" * any(name not in each for each in accepted) for own in accepted for name in own}
        if notes := family.value_notes.get(option):
            yield f"  {option}="
            yield from (_row(f"  {shown}", notes.get(name, "")) for name, shown in names.items())
        else:
            yield _row(f"{option}=", ", ".join(names.values()))


def _row(name: str, text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=f"  {name:<29} ", subsequent_indent=" " * 32) or f"  {name}"
