"""Open a dataset's record as a scene, leaving the user's own scenes alone."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...dataset.format.record import origin_of, task_name
from ...dataset.format.types import RawRecord, Record
from ...dataset.store.assets import copy_in
from ...dataset.store.dataset import Dataset
from ...errors import InputError
from ...scenes.assets.library import COPY_FOLDER, MissingFile
from ...tasks.assets import narrowed
from ...tasks.checks import BOX_TOLERANCE
from ...tasks.options import Options
from ...tasks.question import Question
from ...tasks.registry import known_question
from ...tasks.sampling import Origin, sample
from ...tasks.snapshot import Snapshot
from ..convert.build_scene import MADE_KEY, MADE_KINDS, blocks, clear, remove_unused
from ..convert.read_scene import PIECE_MARK
from .mask_ids import restore_ids
from .sample_scene import OPENED_KEY, SNAPSHOT_KEY, activate, show_sample, store_snapshot, stored_snapshot

OPENED_NAME = "Scene Tally Sample"


def open_sample(directory: Path, index: int) -> Any:
    """Rebuild a record's scene from its seed if that gives the same labels, and otherwise load its .blend file."""
    dataset = Dataset.open(directory)
    record = dataset.record(index)
    origin, question = origin_of(record), known_question(record["task"])
    if origin.edited:
        reason = "it was edited"
    elif question is None:
        reason = f"the plug-in that has the question {task_name(record)} is not loaded"
    elif origin.generator_version != question.version:
        reason = f"it comes from generator version {origin.generator_version}, and this is {question.version}"
    elif (options := _options(dataset, question, origin)) is None:
        reason = "the dataset has no whole copy of its assets"
    else:
        labelled = sample(question, origin.seed, options)
        if _same_labels(Snapshot.of(labelled, origin), record):
            return show_sample(labelled, origin, library=directory / COPY_FOLDER)
        reason = "its seed gives other labels than it has"
    if "blend" not in record:
        raise InputError(f"Record {index} has no .blend file, and cannot be rebuilt: {reason}.")
    return _append(dataset.path(record["blend"]), record, origin)


def _options(dataset: Dataset, question: Question, origin: Origin) -> Options | None:
    """Give a record's options with its assets, or None if the dataset's copy does not have those."""
    if not origin.library:
        return Options.parse(origin.params)
    with suppress(MissingFile):
        options = narrowed(question, Options.parse(origin.params, copy_in(dataset.directory)))
        options.assets.files()
        return options if options.assets.digest == origin.library else None
    return None


def _same_labels(snapshot: Snapshot, record: RawRecord) -> bool:
    boxes = [
        {each["id"]: each["bbox"] for each in countable} for countable in (snapshot.objects, record["trace"]["objects"])
    ]
    if snapshot.answer != record["answer_gt"]["value"] or boxes[0].keys() != boxes[1].keys():
        return False
    pairs = (pair for key in boxes[0] for pair in zip(boxes[0][key], boxes[1][key], strict=False))
    return all(abs(one - other) <= BOX_TOLERANCE for one, other in pairs)


def _append(path: Path, record: Record, origin: Origin) -> Any:
    known = {*blocks(MADE_KINDS), *bpy.data.scenes, *bpy.data.libraries}
    try:
        scene, renamed = _load(path)
        snapshot = stored_snapshot(scene)
        if not _same_labels(snapshot, record):
            raise InputError(f"{path} holds another sample than record {record['index']}.")
    except BaseException:
        bpy.data.batch_remove({*blocks(MADE_KINDS), *bpy.data.scenes, *bpy.data.libraries} - known)
        raise
    for block in set(blocks(MADE_KINDS)) - known:
        if not block.library:
            # These are copies, which the next sample may replace.
            block[MADE_KEY], block.use_fake_user = True, False
    restore_ids(scene)
    activate(scene)
    bpy.data.batch_remove([each for each in set(bpy.data.libraries) - known if not each.users_id])
    _remove_earlier()
    scene.pop(MADE_KEY, None)
    scene.name = OPENED_NAME
    scene[OPENED_KEY] = scene.name
    names = {kind: {old: _take_name(new, old) for old, new in found.items()} for kind, found in renamed.items()}
    remove_unused()
    store_snapshot(scene, _renamed(replace(snapshot, origin=origin), names))
    return scene


def _load(path: Path) -> tuple[Any, dict[str, dict[str, Any]]]:
    """Append a .blend file's labelled scene. Also return its objects and collections by their names in that file."""
    if not path.is_file():
        raise InputError(f"The record's scene, {path}, is missing.")
    libraries: Any = bpy.data.libraries
    try:
        with libraries.load(str(path), link=False) as (source, wanted):
            names = {"object": list(source.objects), "collection": list(source.collections)}
            wanted.scenes, wanted.objects, wanted.collections = list(source.scenes), *map(list, names.values())
    except (OSError, RuntimeError) as error:
        raise InputError(f"Cannot open {path}: it is damaged, or was saved by a newer Blender.") from error
    labelled = [each for each in wanted.scenes if each and SNAPSHOT_KEY in each]
    if not labelled:
        raise InputError(f"{path} holds no labelled scene.")
    scene = labelled[0]
    scene.pop(OPENED_KEY, None)
    # A dataset's worker also saves the empty scene that it started with.
    bpy.data.batch_remove([each for each in wanted.scenes if each and each != scene and not each.objects])
    loaded = zip(names.items(), (wanted.objects, wanted.collections), strict=True)
    return scene, {
        kind: {old: new for old, new in zip(olds, news, strict=True) if new} for (kind, olds), news in loaded
    }


def _remove_earlier() -> None:
    """Remove the scene of the sample that was opened before, unless the user has added something to it."""
    scenes: Any = bpy.data.scenes
    for scene in [each for each in scenes if each.get(OPENED_KEY) == each.name and not each.library]:
        clear(scene)
        if scene.objects or scene.collection.children:
            del scene[OPENED_KEY]
            scene.pop(SNAPSHOT_KEY, None)
        else:
            bpy.data.scenes.remove(scene)


def _take_name(block: Any, name: str) -> str:
    """Rename an object or collection to `name` if that is free, and return the name that it ends up with."""
    peers = bpy.data.objects if isinstance(block, bpy.types.Object) else bpy.data.collections
    if name not in peers and not block.library:
        block.name = name
    return str(block.name)


def _renamed(snapshot: Snapshot, names: dict[str, dict[str, str]]) -> Snapshot:
    """Update a snapshot with the names that its objects and collections got when they were appended.

    The labels of a user's scene refer to objects by name, and must not refer to the originals in the open file.
    """
    given = snapshot.query.operands
    operands = given | {kind: names[kind].get(given[kind], given[kind]) for kind in names if kind in given}

    def follow(obj: dict[str, Any]) -> dict[str, Any]:
        if "name" not in obj:
            return obj
        owner, separator, number = obj["name"].rpartition(PIECE_MARK)
        return obj | {
            "name": names["object"].get(obj["name"]) or names["object"].get(owner, owner) + separator + number
        }

    query, others = replace(snapshot.query, operands=operands), tuple(_renamed(each, names) for each in snapshot.others)
    return replace(snapshot, query=query, objects=list(map(follow, snapshot.objects)), others=others)
