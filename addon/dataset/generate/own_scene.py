"""What a run of `generate --scene` does before its first sample, and tells after its last."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..format.recipe import SceneRecipe
from ..store.dataset import Dataset
from ..verify.faults import is_saved
from .worker import Job, WorkerGroup

COPY_NAME = "scene.blend"
DOUBTS = {"in_frame": "cropped by the frame", "visible": "partly hidden", "size": "very small"}
LISTED_CAUSES = 5


def prepare_scene(path: Path, copy: Path, vary: Sequence[str], *, pack: bool) -> tuple[SceneRecipe, list[str]]:
    """Have a worker check a user's file and copy it, so that the user may go on saving it during the run.

    This process opens no file, as a damaged one may crash Blender.
    """
    request = {"path": str(path.absolute()), "vary": list(vary), "pack": pack}
    group = WorkerGroup()
    try:
        result = group.ask(Job({}, "cpu", scene=str(copy), prepare=request))
    finally:
        group.shut_down()
    if result.status != "ready":
        raise InputError(result.reason if result.status == "refused" else f"Cannot read {path}. {result.reason}")
    recipe, notes = json.loads(result.parts["scene"])
    return recipe, notes


def notes_on(dataset: Dataset, classes: int) -> Iterator[str]:
    """Say which of a dataset's variations have labels that are in doubt, and how many repeat another."""
    doubts: Counter[str] = Counter()
    causes: Counter[tuple[str, str]] = Counter()
    pictures: Counter[str] = Counter()
    for record in dataset.records():
        if not is_saved(record):
            trace: Any = record["trace"]
            doubts.update(trace.get("variation", {}).get("doubts", {}).keys())
            causes.update({(each["kind"], each["name"]): 1 for each in trace.get("disagreements", ())})
            pictures[trace.get("picture_id")] += record["index"] % classes == 0
    for check, phrase in DOUBTS.items():
        if doubts[check]:
            yield f"In {_samples(doubts[check])}, a counted object is {phrase}; see trace.variation.doubts."
    for (kind, name), count in causes.most_common(LISTED_CAUSES):
        cause = f"{name} ({kind.replace('_', ' ')})"
        yield f"In {_samples(count)}, labels and picture may disagree because of {cause}; see trace.disagreements."
    if repeats := sum(count - 1 for count in pictures.values() if count):
        yield f"{repeats:,} of {pictures.total():,} pictures repeat an earlier one. Vary more, such as the camera."


def _samples(count: int) -> str:
    return f"{count:,} sample{'s' * (count > 1)}"
