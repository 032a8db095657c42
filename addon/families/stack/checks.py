"""The checks of a stack. Together they show that the picture decides the height of every column."""

from collections.abc import Iterator

import numpy as np

from ...geometry.boxtree import meeting_boxes
from ...report import Finding
from ...scenes.nouns import singular
from ...tasks.fairness import IN_FRAME, contract, finding_about
from ...tasks.family import SceneCheck
from ...tasks.labelled import Labelled
from ...tasks.seating import spell_length
from .reading import MIN_STEP_PX, Cell, Reading
from .stage import PALLET, Grid, grid_of

# How far two objects may reach into each other, as a share of the pitch.
OVERLAP_TOLERANCE = 0.02


def _about_cell(grid: Grid, cell: Cell, sentence: str) -> Finding:
    """Make a finding that leads to the top of a column. `{}` in the sentence stands for that column."""
    where = f"row {cell[0] + 1}, column {cell[1] + 1}"
    name = grid.tops[cell][1].name if cell in grid.tops else PALLET
    subject = f"the column of {name} ({where})" if cell in grid.tops else f"the empty cell in {where}"
    return Finding(sentence.format(subject), objects=(name,))


def _hidden_tops(labelled: Labelled) -> Iterator[Finding]:
    reading, least = Reading(labelled), labelled.query.min_visible
    for cell, share in reading.top_shares().items():
        if share < least and cell in reading.grid.tops:
            yield _about_cell(
                reading.grid, cell, f"Of the top of {{}}, {int(100 * share)}% shows; {least:.0%} is needed"
            )


def _too_small(labelled: Labelled) -> Iterator[Finding]:
    reading = Reading(labelled)
    for cell, step in reading.least_steps().items():
        if step < MIN_STEP_PX:
            yield _about_cell(reading.grid, cell, f"Seams of {{}} are {step:.1f} px apart; {MIN_STEP_PX} px are needed")


def _overlapping(labelled: Labelled) -> Iterator[Finding]:
    grid = grid_of(labelled.scene)
    seated = [obj for obj, seated in zip(grid.countable, grid.seated, strict=True) if seated]
    batches = meeting_boxes(grid.low[grid.seated].T + OVERLAP_TOLERANCE, grid.high[grid.seated].T)
    for one, other in sorted(sorted(pair) for batch in batches for pair in zip(*batch, strict=True)):
        yield finding_about(seated[one].name, f"overlaps {seated[other].name}", seated[other].name)


def _unsupported(labelled: Labelled) -> Iterator[Finding]:
    grid = grid_of(labelled.scene)
    stack, middles = grid.stack, (grid.low + grid.high) / 2
    nearest = grid.slots.clip(0, (stack.columns - 1, stack.rows - 1, 10**6)) + 0.5
    offsets = np.linalg.norm((middles - nearest) * stack.goods.pitch @ grid.matrix[:3, :3].T, axis=1)
    for obj, offset in zip(grid.countable, offsets.tolist(), strict=True):
        place = labelled.scene.places[obj.id]
        if place.keys["layer"] is None:
            distance = f": it is {spell_length(offset)} from the nearest" if offset > 0.001 else ""
            yield finding_about(obj.name, f"does not fill one cell and one layer of the stack{distance}")
        elif not place.support:
            yield finding_about(obj.name, "has a gap under it, so its column is not solid")


def _unreadable(labelled: Labelled) -> Iterator[Finding]:
    reading = Reading(labelled)
    for cell in reading.unreadable():
        sentence = "No chain of seams gives the height of {}" if cell in reading.grid.tops else "Too little shows of {}"
        yield _about_cell(reading.grid, cell, sentence)


def _other_goods(labelled: Labelled) -> Iterator[Finding]:
    wanted = grid_of(labelled.scene).stack.goods.type
    for obj in labelled.scene.countable:
        if obj.type != wanted:
            yield finding_about(obj.name, f"is no {singular(wanted)}")


CHECKS = (
    IN_FRAME,
    SceneCheck("visible", _hidden_tops, "Every column's top shows enough", "Tops too hidden", "Lower min_visible"),
    SceneCheck(
        "size",
        _too_small,
        "Every seam is far enough from the next",
        "Columns too small",
        "Raise the size, or lower count, rows, columns or height",
    ),
    SceneCheck("overlap", _overlapping, "No object overlaps another", "Pairs that overlap", decides_answer=True),
    SceneCheck("supported", _unsupported, "Every column is solid", "Objects out of place", decides_answer=True),
    SceneCheck(
        "readable",
        _unreadable,
        "The picture gives every column's height",
        "Heights that cannot be read",
        "Raise the size or min_visible",
        decides_answer=True,
    ),
    contract(_other_goods),
)
