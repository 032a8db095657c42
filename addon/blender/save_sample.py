"""Add the scene, as it now stands, to a dataset."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..dataset.engine import Engine
from ..dataset.folder import open_to_write
from ..dataset.record import Record
from ..dataset.saving import append_sample
from ..errors import InputError
from ..png import encode_image
from ..raster.draft import draft_image
from ..report import Report
from ..tasks.checks import check_scene
from ..tasks.labelled import Labelled
from ..tasks.options import Options
from ..tasks.sampling import GENERATOR_VERSION, sample
from .build import ID_KEY
from .label import read_labelled
from .read import PIECE_MARK, find_object
from .relabel import out_of_date, restyled
from .render import render_png
from .samples import stored_snapshot

# Where one of these fails, the question has no one true answer. The other checks only make it hard.
SOUNDNESS_CHECKS = ("supported", "contract")
# In a saved .blend, an object's own id, or 0 for none, where its id there is the mask's instead.
OWN_ID_KEY = "scenetally_own_id"


def save_sample(scene: Any, directory: Path, engine: Engine) -> tuple[Record, Report]:
    """Gives the new record, and the checks of what was saved."""
    stored = stored_snapshot(scene)
    # Refuse a wrong folder before the time for a render is spent.
    open_to_write(directory)
    labelled = read_labelled(scene, stored)
    report = check_scene(labelled, stored)
    if reason := out_of_date(labelled, report):
        raise InputError(f"The labels are out of date. {reason}. Relabel, then save.")
    for check in report.failed:
        if check.id in SOUNDNESS_CHECKS:
            raise InputError(f"The question has no sure answer: {check.findings[0].message}. Mend that, and Relabel.")

    origin = stored.origin
    if origin.edited or origin.generator_version != GENERATOR_VERSION or restyled(scene):
        origin = replace(origin, edited=True, generator_version=GENERATOR_VERSION)
    else:
        # Blender holds positions as float32, and the record must be the very one that its seed gives.
        labelled = sample(stored.asked.question, origin.seed, Options.parse(origin.params))
    image = encode_image(draft_image(labelled.view)) if engine.name == "draft" else render_png(scene, engine)
    record = append_sample(directory, labelled, origin, engine, image, lambda path: _write(scene, labelled, path))
    return record, report


def _write(scene: Any, labelled: Labelled, path: Path) -> None:
    """Only this scene and what it uses: the rest of the user's file is none of a dataset's business."""
    try:
        with _ids_as_in_the_mask(scene, labelled):
            bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE")
        whole = b"ENDB" in path.read_bytes()[-32:]
    except (OSError, RuntimeError):
        whole = False
    if not whole:
        raise InputError(f"Blender could not write the scene in {path.parent.parent}. Is the disk full?")


@contextmanager
def _ids_as_in_the_mask(scene: Any, labelled: Labelled) -> Iterator[None]:
    """For a moment, so that the file can be held against its mask without Scene Tally. Islands cannot carry an id."""
    shown = {thing["id"] for thing in labelled.objects.things}
    wanted: dict[Any, int] = {}
    for thing in labelled.scene.things:
        if thing.id in shown and PIECE_MARK not in thing.name and (found := find_object(scene, thing.name)):
            wanted |= dict.fromkeys([found, *([] if labelled.scene.stage else found.children_recursive)], thing.id)
    differing = (each for each in scene.objects if each.get(ID_KEY) != wanted.get(each) and not each.library)
    before = {each: each.get(ID_KEY) for each in differing}
    try:
        for each, own in before.items():
            each[OWN_ID_KEY] = own or 0
            _set_id(each, wanted.get(each))
        yield
    finally:
        for each in before:
            restore_id(each)


def restore_id(thing: Any) -> None:
    if OWN_ID_KEY in thing:
        _set_id(thing, thing.pop(OWN_ID_KEY))


def _set_id(thing: Any, value: int | None) -> None:
    if value:
        thing[ID_KEY] = value
    else:
        thing.pop(ID_KEY, None)
