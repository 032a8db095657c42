"""The levels of the carousel questions, their dials, and the edits that make their pairs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.transform import translation
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from ...tasks.experiments.clutter import with_clutter
from ...tasks.experiments.edits import Edit, targets_of
from ...tasks.experiments.guard import behind_guard
from ...tasks.experiments.levels import presets
from ...tasks.labelled import Labelled
from ...tasks.options import CLUTTER, OCCLUSION, Options
from .belt import Carousel
from .signs import ARROW, MIN_ARROWS, ORDER_OPERANDS

_DIALS = {"occlusion": (0, None, 0.08, 0.12, 0.16, 0.2), "clutter": (None, None, 0.25, 0.5, 0.75, 1)}
_LOOK_ALIKES = (None, None, "2..4", "4..8", "8..14", "12..22")
# On the inner belt, the objects of the last level would be too small to be told apart.
_ROOMY = (None, None, None, None, None, "outer")

COUNT = presets(
    count=("1..4", "5..10", "11..20", "21..36", "37..56", "57..90"),
    other_count=("0..2", "3..10", "8..20", "15..36", "25..50", "30..55"),
    distractors=_LOOK_ALIKES,
    belt=_ROOMY,
    **_DIALS,
)
MATCHING = presets(
    count=("1..3", "2..6", "5..12", "10..20", "18..32", "30..50"), belt=_ROOMY, distractors=_LOOK_ALIKES, **_DIALS
)
TRANSFER = presets(
    count=("2..4", "5..10", "11..20", "21..34", "35..52", "53..75"), belt=_ROOMY, distractors=_LOOK_ALIKES, **_DIALS
)
ARITHMETIC = presets(count=("1..3", "2..6", "5..11", "10..19", "18..29", "28..40"), distractors=_LOOK_ALIKES, **_DIALS)
# These two follow a belt's order, which needs one row of objects. That limits how many fit.
PAIRS = presets(count=("1..2", "1..4", "2..5", "3..7", "4..9", "6..11"), belt=_ROOMY, **_DIALS)
BETWEEN = presets(count=("1..2", "2..4", "3..6", "5..9", "7..12", "10..15"), **_DIALS)
# How many places on the other belt are tried for a moved object.
PLACES = 72


def with_dials(labelled: Labelled, options: Options, rng: RandomStream) -> Labelled:
    """Add the clutter and the occlusion that were asked for."""
    stage = labelled.scene.stage
    assert isinstance(stage, Carousel)
    if amount := options.get(CLUTTER):
        belts = {belt.name for belt in stage.belts}
        labelled = with_clutter(labelled, amount, options, rng.stream("clutter"), lambda item: item.name in belts)
    if occlusion := options.get(OCCLUSION):
        labelled = behind_guard(labelled, occlusion, rng.stream("guard"), _needed_signs(labelled))
    return labelled


def _needed_signs(labelled: Labelled) -> list[str]:
    """Name the markers, and the plainest arrows of the belt whose order the question follows."""
    items, operands = labelled.scene.items, labelled.query.operands
    belt = operands["belt"] if ORDER_OPERANDS & operands.keys() else None
    arrows = [item.name for item in items if belt and item.sign == ARROW and item.name.lower().startswith(belt)]
    arrows.sort(key=lambda name: -labelled.labels.items[name].visible_fraction)
    return [item.name for item in items if item.marks] + arrows[:MIN_ARROWS]


def moves(labelled: Labelled, rng: RandomStream) -> Iterator[Edit]:
    """Move a counted object into the widest gap on the other belt."""
    scene = labelled.scene
    assert isinstance(scene.stage, Carousel)
    taken = np.array([item.location[:2] for item in scene.items if item.id or item.sign == ARROW])
    for obj in targets_of(labelled, rng):
        belt = next(each for each in scene.stage.belts if each.name != scene.places[obj.id].support)
        points = belt.at(np.arange(PLACES) * belt.length / PLACES)[0].round(6)
        gaps = ((points[:, None] - taken) ** 2).sum(axis=2).min(axis=1).round(9)
        yield Edit("move", obj, _shifted(obj, *(points[gaps.argmax()] - obj.location[:2]).tolist()))


def _shifted(obj: Item, x: float, y: float) -> Item:
    return replace(obj, matrix=translation(x, y) @ obj.matrix)
