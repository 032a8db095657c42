"""`list`: the tasks, their options, the variants and the object types."""

import argparse
import json
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from ..families.carousel.variants import CAROUSEL_VARIANTS
from ..families.fixture.layout import LAYOUT_FAMILIES
from ..families.fixture.variants import VARIANTS
from ..scenes.objects import OBJECT_TYPES
from ..scenes.palette import COLORS
from ..tasks.options import spell_range
from ..tasks.question import Question
from ..tasks.registry import QUESTIONS
from .common import DONE, Commands

WIDTH = 110


def add_commands(commands: Commands) -> None:
    summary = "show the tasks, their options, the variants and the object types"
    parser = commands.add_parser("list", help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print JSON, with the values that each task takes")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    print(json.dumps(_catalogue()) if arguments.json else "\n".join(_lines()))
    return DONE


def _catalogue() -> dict[str, Any]:
    return {
        "tasks": [
            {
                "name": question.name,
                "id": question.task_id,
                "summary": question.summary,
                "answers": _answers(question),
                "options": _options(question),
            }
            for question in QUESTIONS.values()
        ],
        "fixture_variants": [
            {"name": variant.name, "element_type": variant.element, "layout_families": variant.layout_families}
            for variant in VARIANTS.values()
        ],
        "layout_families": LAYOUT_FAMILIES,
        "carousel_variants": list(CAROUSEL_VARIANTS),
        "object_types": list(OBJECT_TYPES),
        "colors": COLORS,
    }


def _ranges(question: Question, ranges: Iterable[range]) -> str:
    spelled = {case.belt or case.query_id: spell_range(each) for case, each in zip(question.cases, ranges, strict=True)}
    if len(set(spelled.values())) == 1:
        return spelled.popitem()[1]
    return ", ".join(f"{case} {each}" for case, each in spelled.items())


def _answers(question: Question) -> str:
    return _ranges(question, (case.answers for case in question.cases))


def _options(question: Question) -> dict[str, Any]:
    counts = [name for name in question.option_names if name.endswith("count")]
    limits = {name: _ranges(question, (case.limits_of(name) for case in question.cases)) for name in counts}
    return {**limits, "min_visible": "0..1", **question.choices}


def _lines() -> Iterator[str]:
    yield "Tasks (--task), and the options that each takes (--set KEY=VALUE)"
    for question in QUESTIONS.values():
        yield _row(question.name, f"{question.summary}: {_answers(question)}")
        yield _row("", ", ".join(question.option_names))
    yield "\nFixture variants (variant=): the element, and the layout families; * also for colour questions"
    for variant in VARIANTS.values():
        yield _row(
            variant.name + " *" * variant.broad_face, f"{variant.element:<14}{', '.join(variant.layout_families)}"
        )
    yield "\nLayout families (layout_family=) and their styles (layout_style=)"
    for family, styles in LAYOUT_FAMILIES.items():
        yield _row(family, ", ".join(styles))
    yield "\nCarousels"
    yield _row("variant=", ", ".join(CAROUSEL_VARIANTS))
    yield _row("belt=", "inner, outer")
    yield _row("object_type=", ", ".join(name for name, kind in OBJECT_TYPES.items() if kind.broad_color))
    yield _row(
        "  not for colour questions", ", ".join(name for name, kind in OBJECT_TYPES.items() if not kind.broad_color)
    )


def _row(name: str, text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent=f"  {name:<28}", subsequent_indent=" " * 30)
