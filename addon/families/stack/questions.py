"""The questions about a stack. Their programs read `trace.heights`, since most objects are not in the picture."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...tasks.options import MIN_VISIBLE, VARIANT
from ...tasks.program import Result, Selection, count
from ...tasks.question import Operands, Plan, Question, Rule, SceneRequest
from ...tasks.rules import needs
from . import levels
from .asset_goods import STACKED, goods_of
from .family import FAMILY
from .goods import GOODS
from .layout.plan import StackPlan
from .layout.sizes import LIMITS, Sizing, variants_of

ASSET_VARIANT = "assets"
CONVENTIONS = (
    "They are all the same size, and stand in columns on a rectangular grid. Every column is solid from the pallet "
    "up, and at least part of the top of every column is in view."
)


def _result(objects: Selection, text: str, answer_of: Callable[[list[int]], int]) -> Result:
    """Answer from the heights, and box the top of each column."""
    heights = objects.trace["heights"]
    by_cell = {(row, column): height for row, line in enumerate(heights, 1) for column, height in enumerate(line, 1)}
    tops = [obj for obj in objects.members if obj["layer"] == by_cell.get((obj["row"], obj["column"]), 0)]
    boxed = count(replace(objects, members=tops))
    refusal = next(_contradictions(objects, heights, by_cell), "")
    return replace(boxed, text=text, answer=answer_of(list(by_cell.values())), refusal=refusal)


def _contradictions(objects: Selection, heights: Sequence[Any], by_cell: dict[tuple[int, int], int]) -> Iterator[str]:
    """Say how the heights differ from the objects that show. The highest of those in a cell is its top."""
    if len({len(line) for line in heights}) != 1:
        yield "The heights are not a rectangular grid"
    highest = dict.fromkeys(by_cell, 0)
    for obj in objects.members:
        if (cell := (obj["row"], obj["column"])) in highest:
            highest[cell] = max(highest[cell], obj["layer"])
        else:
            yield f"Object {obj['id']} is in no cell of the stack"
    for (row, column), height in by_cell.items():
        if highest[row, column] != height:
            yield f"Row {row}, column {column} is {height} high, and shows up to layer {highest[row, column]}"


def _count_all(objects: Selection) -> Result:
    return _result(objects, "sum(heights)", sum)


def _count_missing(objects: Selection) -> Result:
    return _result(objects, "sum(max(heights) - heights)", lambda each: len(each) * max(each, default=0) - sum(each))


def _has_its_edges(objects: Selection) -> bool:
    heights = objects.trace["heights"]
    return all(any(lines[0]) and any(lines[-1]) for lines in (heights, list(zip(*heights, strict=True))))


def _question(
    name: str,
    id_ending: str,
    summary: str,
    sizing: Sizing,
    program: Callable[[Selection], Result],
    wordings: Sequence[str],
    conventions: str,
    rules: Sequence[Rule] = (),
) -> Question:
    def populate(request: SceneRequest) -> tuple[Plan, Operands]:
        options, rng = request.options, request.rng
        size = sizing.draw(request.answer, request.answers, options, rng.stream("size"))
        min_visible = options.values.get(MIN_VISIBLE.name, FAMILY.min_visible)
        if request.assets:
            goods = goods_of(rng.stream("asset").choice(request.assets))
            if options.get(VARIANT):
                goods = replace(goods, outdoors=GOODS[rng.stream("variant").choice(variants_of(options))].outdoors)
            return StackPlan(ASSET_VARIANT, size, min_visible, own_goods=goods, look=request.look), {}
        return StackPlan(rng.stream("variant").choice(variants_of(options)), size, min_visible, look=request.look), {}

    return Question(
        FAMILY,
        name,
        id_ending,
        summary,
        cases=[sizing.case],
        populate=populate,
        program=program,
        wordings=wordings,
        marks="{object} that is the top of a column",
        choices={VARIANT.name: list(GOODS)},
        options=tuple(LIMITS),
        assets=STACKED,
        conventions=f"{CONVENTIONS} {conventions}",
        rules=rules,
        fit_case=sizing.fit_case,
        levels=levels.MISSING if sizing.counts_missing else levels.COUNT,
    )


QUESTIONS = [
    _question(
        "stack.count",
        "total_object_count",
        "How many in all, hidden ones too",
        Sizing(counts_missing=False),
        _count_all,
        (
            "How many {objects} are in the stack?",
            "Count all the {objects} in this stack.",
            "What is the total number of {objects} in the stack?",
            "How many {objects} are stacked here in all?",
            "Work out how many {objects} this stack holds.",
        ),
        "Count the hidden ones too.",
    ),
    _question(
        "stack.missing",
        "missing_object_count",
        "How many more would fill every column to the highest",
        Sizing(counts_missing=True),
        _count_missing,
        (
            "How many more {objects} would bring every column up to the height of the highest?",
            "How many {objects} must be added so that all columns are as high as the highest one?",
            "Count the {objects} that are needed to fill every column to the level of the highest.",
            "If the stack were filled level with its highest column, how many {objects} would be added?",
            "How many {objects} does this stack lack to be a full block as high as its highest column?",
        ),
        "None is moved, and every cell of the grid is to be filled.",
        [needs("An outer row or column is empty, so the size of the grid cannot be seen", _has_its_edges)],
    ),
]
