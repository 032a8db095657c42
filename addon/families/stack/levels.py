"""The levels of the stack questions, and the edits that make their pairs."""

from collections.abc import Iterator
from dataclasses import replace

from ...geometry.transform import translation
from ...scenes.nouns import object_name
from ...scenes.random_stream import RandomStream
from ...tasks.experiments.edits import Edit, targets_of
from ...tasks.experiments.levels import presets
from ...tasks.labelled import Labelled
from .stage import grid_of

COUNT = presets(
    count=("5..8", "11..22", "28..60", "70..160", "200..450", "500..1000"),
    height=("2..3", "2..4", None, None, None, None),
)
# A small answer says little about the size of the stack, so the lower levels also limit that.
MISSING = presets(
    count=("1..3", "3..9", "10..30", "31..90", "91..250", "251..600"),
    rows=(2, "2..3", None, None, None, None),
    columns=("2..3", 3, None, None, None, None),
    height=(2, 3, None, None, None, None),
)


def edits_of_tops(labelled: Labelled, rng: RandomStream) -> Iterator[Edit]:
    """Take the top off a column, or put a copy on it. The one lowers the total, and the other what is missing."""
    scene = labelled.scene
    number, layer = max(obj.id for obj in scene.countable) + 1, grid_of(scene).stack.goods.pitch[2]
    for top in targets_of(labelled, rng):
        yield Edit("remove", top, None)
        copy = replace(top, name=object_name(top.type, number), id=number, matrix=translation(z=layer) @ top.matrix)
        yield Edit("add", None, copy)
