"""The questions about a surface fixture."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ..errors import InputError
from ..scenes.fixture.catalogue import VARIANTS
from ..scenes.fixture.layout import FAMILIES
from ..scenes.fixture.sampler import FixturePlan
from ..scenes.palette import COLORS
from .program import Selection, count, count_where
from .question import Breach, Brief, Case, Operands, Question, span
from .rules import distinct, needs, no_look_alikes

Choices = Mapping[str, Sequence[str]]


def _choices(variants: Iterable[str], styles: Sequence[str] = ()) -> Choices:
    """The options that reach these variants, in these layout styles or in all."""
    layouts = [
        (name, family, style)
        for name in variants
        for family in VARIANTS[name].families
        for style in FAMILIES[family]
        if style in styles or not styles
    ]
    columns = zip(("variant", "layout_family", "layout_style"), zip(*layouts, strict=True), strict=True)
    return {option: list(dict.fromkeys(values)) for option, values in columns}


ANY_FIXTURE = _choices(VARIANTS)
COLORED = _choices(name for name, variant in VARIANTS.items() if variant.broad_face)
COLORED_GRIDS = _choices(COLORED["variant"], ("uniform_grid", "variable_grid"))


def _plan(
    brief: Brief, choices: Choices, colors: list[str], most: int, full_grid: tuple[int, int] | None = None
) -> FixturePlan:
    names, families, styles = (brief.options.narrow(option, values) for option, values in choices.items())
    layouts = {
        name: [
            (family, style)
            for family in VARIANTS[name].families
            for style in FAMILIES[family]
            if family in families and style in styles
        ]
        for name in names
    }
    possible = [name for name in names if layouts[name]]
    if not possible:
        asked = " and ".join(f"{key}={','.join(value)}" for key, value in brief.options.named.items())
        raise InputError(f"No fixture has {asked}. Leave one of them out; `scenetally list` shows what goes together.")
    draw = brief.draw.stream("variant")
    name = draw.choice(possible)
    return FixturePlan(VARIANTS[name], *draw.choice(layouts[name]), colors, most, full_grid)


def _any_colors(brief: Brief) -> tuple[FixturePlan, Operands]:
    palette = brief.draw.sample(COLORS, brief.draw.integer(2, 4))
    plan = _plan(brief, ANY_FIXTURE, brief.draw.covering(palette, brief.answer), brief.answers[-1])
    return plan, {"type": plan.variant.element}


def _palette(brief: Brief) -> tuple[str, list[str]]:
    """The colour asked about, and the others."""
    color, *others = distinct(brief.draw, "color", COLORS, brief.draw.integer(2, 4))
    return color, others


def _among_others(brief: Brief) -> tuple[FixturePlan, Operands]:
    color, others = _palette(brief)
    colors = [color] * brief.answer + brief.draw.covering(others, brief.draw.integer(5, 12))
    return _plan(brief, COLORED, brief.draw.shuffled(colors), brief.answers[-1] + 12), {"color": color}


def _in_one_line(brief: Brief) -> tuple[FixturePlan, Operands]:
    draw, (color, others) = brief.draw, _palette(brief)
    line = brief.case.query_id.partition("_")[0]
    # Longer than the answer where it can be, so that the colour matters.
    length, lines = draw.integer(min(max(4, brief.answer + 1), 6), 6), draw.integer(4, 6)
    # Every line has its own count, drawn as the answer is, so that the line asked about does not stand out.
    counts = [draw.integer(1, length) if draw.chance(0.6) else draw.integer(0, 2) for _ in range(lines)]
    asked, elsewhere = draw.sample(range(lines), 2)
    counts[asked], counts[elsewhere] = brief.answer, draw.integer(1, length - 1)
    grid = [draw.shuffled([color] * each + draw.choices(others, length - each)) for each in counts]
    rows = grid if line == "row" else [list(row) for row in zip(*grid, strict=True)]
    colors = [each for row in rows for each in row]
    return _plan(brief, COLORED_GRIDS, colors, len(colors), (len(rows), len(rows[0]))), {
        "color": color,
        line: asked + 1,
    }


def _numbered_as_pictured(objects: Selection, operands: Operands) -> Iterator[Breach]:
    """Lines are numbered on the panel, and a viewer counts them in the picture."""
    line, across, axis, way = ("row", "column", 1, "down") if "row" in operands else ("column", "row", 0, "across")
    center = {(thing[line], thing[across]): thing["center"] for thing in objects.things if thing[line]}
    for number in sorted(set(range(1, operands[line] + 1)) - {number for number, _ in center}):
        yield None, f"{line.title()} {number} is empty, so a viewer would number the {line}s differently"
    steps = [
        np.subtract(center[number + 1, other], here)
        for (number, other), here in center.items()
        if (number + 1, other) in center
    ]
    if steps and (step := np.sum(steps, axis=0))[axis] <= abs(step[1 - axis]):
        yield None, f"The {line}s' numbers no longer run {way} the picture"


def _before_steps(brief: Brief) -> tuple[FixturePlan, Operands]:
    draw, (color, others) = brief.draw, _palette(brief)
    while True:
        step_colors = draw.shuffled([color, draw.choice(others), draw.choice((color, color, others[0]))])
        steps = [{"color": each, "change": draw.choice((-3, -2, -1, 1, 2, 3))} for each in step_colors]
        pictured = brief.answer - sum(_changes(steps, color))
        colors = [color] * pictured + draw.covering(others, draw.integer(5, 10))
        if 1 <= pictured <= 10 and pictured != brief.answer and _never_negative(colors, steps):
            return _plan(brief, COLORED, draw.shuffled(colors), 20), {"color": color, "steps": steps}


def _changes(steps: Sequence[Mapping[str, Any]], color: str) -> list[int]:
    return [step["change"] for step in steps if step["color"] == color]


def _never_negative(colors: list[str], steps: Sequence[Mapping[str, Any]]) -> bool:
    named = {step["color"] for step in steps}
    return all(min(accumulate(_changes(steps, color), initial=colors.count(color))) >= 0 for color in named)


QUESTIONS = (
    Question(
        "fixture.count",
        "repeated_element_count",
        "How many elements",
        [Case(span(6, 15), limits=span(0, 200))],
        _any_colors,
        count_where,
        (
            "How many {elements} are there?",
            "Count the {elements} in the image.",
            "How many {elements} does this picture show?",
            "What is the total number of {elements}?",
            "Give the number of {elements} that you can see.",
        ),
        marks="{element}",
        choices=ANY_FIXTURE,
        conventions="Count every color; empty positions do not count.",
    ),
    Question(
        "fixture.color_count",
        "colored_element_count",
        "How many of one colour",
        [Case(span(3, 10))],
        _among_others,
        count_where,
        (
            "How many {color} {elements} are there?",
            "Count the {elements} that are {color}.",
            "How many of the {elements} are {color}?",
            "What is the number of {color} {elements} in the image?",
            "Among all the {elements}, how many are colored {color}?",
        ),
        marks="{color_name} {element}",
        choices=COLORED,
        rules=[no_look_alikes("color")],
        decoys=[
            needs(
                "There are not 5 to 12 elements of other colours",
                lambda objects, color: 5 <= len(objects) - len(objects.where(color=color)) <= 12,
            )
        ],
    ),
    Question(
        "fixture.line_color_count",
        "scoped_colored_element_count",
        "How many of one colour in a row or column",
        [Case(span(1, 6), query_id=f"{line}_scoped_color_count") for line in ("row", "column")],
        _in_one_line,
        count_where,
        (
            "How many {color} {elements} are in {line}?",
            "Look only at {line}. How many of its {elements} are {color}?",
            "Count the {color} {elements} in {line} of the grid.",
            "In {line}, what is the number of {elements} that are {color}?",
            "How many of the {elements} in {line} are colored {color}?",
        ),
        marks="{color_name} {element} in {line}",
        choices=COLORED_GRIDS,
        conventions="Rows are numbered from 1 at the top of the picture, and columns from 1 at the left.",
        rules=[
            no_look_alikes("color"),
            lambda objects, _: ((thing["id"], "is in no row or column") for thing in objects.where(row=None).things),
            _numbered_as_pictured,
        ],
        decoys=[
            needs(
                "The colour appears in no other line",
                lambda objects, **asked: len(objects.where(color=asked["color"])) > len(objects.where(**asked)),
            ),
            needs(
                "The grid is not full",
                lambda objects, **_: (
                    len(objects)
                    == len({thing["row"] for thing in objects.things})
                    * len({thing["column"] for thing in objects.things})
                ),
            ),
        ],
    ),
    Question(
        "fixture.color_after_steps",
        "color_count_after_operations_value",
        "How many of one colour after three imagined changes",
        [Case(span(1, 9))],
        _before_steps,
        lambda objects, color, steps: count(objects.where(color=color), _changes(steps, color)),
        (
            "Start from the picture and imagine these steps: {steps}. How many {color} {elements} are there then?",
            "Suppose that you {steps}. How many {color} {elements} would there be?",
            "Imagine three changes to the pictured {elements}: {steps}. How many are {color} afterwards?",
            "What would the number of {color} {elements} be if you were to {steps}?",
            "Count the {color} {elements} that there would be after these steps: {steps}.",
        ),
        marks="{color_name} {element} as pictured, before any step",
        choices=COLORED,
        rules=[
            no_look_alikes("color"),
            needs(
                "A step removes more than there are",
                lambda objects, color, steps: _never_negative([thing["color"] for thing in objects.things], steps),
            ),
        ],
    ),
)
