"""The levels of the pile questions, and the edits that make their pairs."""

from collections.abc import Iterator

from ...scenes.random_stream import RandomStream
from ...tasks.experiments.edits import Edit, removals
from ...tasks.experiments.levels import presets
from ...tasks.labelled import Labelled

_FILTERED = ("1..4", "5..12", "13..30", "31..60", "61..120", "121..200")
_OTHERS = ("1..6", "3..12", "10..30", "25..60", "50..120", "100..200")
# Look-alikes must keep their deciding parts in view, so they cannot be hidden as much.
_AMONG_LOOK_ALIKES = (0, 0.03, 0.06, 0.09, 0.12, 0.15)

COUNT = presets(
    count=("1..5", "6..15", "16..40", "41..100", "101..220", "221..450"), occlusion=(0, 0.05, 0.1, 0.15, 0.2, 0.25)
)
TYPE_COUNT = presets(count=_FILTERED, distractors=_OTHERS, occlusion=_AMONG_LOOK_ALIKES)
COLOR_COUNT = presets(count=_FILTERED, distractors=_OTHERS, occlusion=(0, 0.05, 0.1, 0.15, 0.2, 0.25))
COMPARE = presets(
    count=("1..3", "2..8", "5..15", "10..25", "15..38", "20..50"),
    distractors=("1..2", "2..5", "4..10", "8..20", "15..35", "25..60"),
    occlusion=_AMONG_LOOK_ALIKES,
)


def removals_from_the_top(labelled: Labelled, rng: RandomStream) -> Iterator[Edit]:
    """Nothing falls after an edit, so try first the objects on which nothing seems to lie."""
    shown = {obj["id"]: obj["visible_fraction"] for obj in labelled.facts["objects"]}
    return iter(sorted(removals(labelled, rng), key=lambda edit: -shown[edit.id]))
