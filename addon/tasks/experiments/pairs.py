"""Minimal pairs: two scenes that differ by one object, and so in their answers."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...geometry.arrays import Ints
from ...scenes.random_stream import RandomStream
from ..fairness import first_failure, violations
from ..labelled import Labelled
from ..options import Options
from .difficulty import misses_occlusion
from .edits import Edit, EditName, Pair

# How many edits of each kind are tried on one scene.
TRIES = 12
_UNDOING: dict[EditName, EditName] = {"add": "remove", "remove": "add"}


def make_halves(larger: Labelled, options: Options, rng: RandomStream) -> tuple[Labelled, Labelled] | None:
    """Edit a scene so that its answer falls by one, and give both scenes in random order. Give None if no edit does.

    The answer of a user's question may change by any amount.
    """
    for edit in _edits(larger, rng):
        twin = Labelled(edit.applied(larger.scene), larger.query)
        change = twin.result.answer - larger.result.answer
        if (change == -1 or (change and larger.query.question.scenes_of)) and _is_fair(twin, options):
            box = _changed_box(edit, larger, twin)
            # A repair of the stage could uncover a part of a neighbour.
            if not differs_outside(box, larger.labels.mask, twin.labels.mask):
                swapped = rng.stream("order").chance(0.5)
                pair = Pair(_UNDOING.get(edit.name, edit.name) if swapped else edit.name, box)
                first, second = (twin, larger) if swapped else (larger, twin)
                return first.in_pair(pair), second.in_pair(pair)
    return None


def _edits(labelled: Labelled, rng: RandomStream) -> Iterator[Edit]:
    for number, kind in rng.shuffled(enumerate(labelled.query.question.family.edits)):
        yield from islice(kind(labelled, rng.stream(number)), TRIES)


def _is_fair(twin: Labelled, options: Options) -> bool:
    lost_decoys = any(violations(twin, twin.query.question.decoys))
    return not (lost_decoys or misses_occlusion(twin, options) or first_failure(twin))


def _changed_box(edit: Edit, one: Labelled, other: Labelled) -> tuple[int, int, int, int]:
    boxes = [obj["bbox"] for half in (one, other) for obj in half.facts["objects"] if obj["id"] == edit.id]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def differs_outside(box: Sequence[int], one: Ints, other: Ints) -> bool:
    """Tell whether two masks differ anywhere outside a box."""
    differs = one != other
    differs[box[1] : box[3], box[0] : box[2]] = False
    return bool(differs.any())
