"""Add the scene, as it now stands, to a dataset."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...dataset.format.engine import Engine
from ...dataset.format.types import Record
from ...dataset.generate.saving import append_sample
from ...dataset.store.folder import open_to_write
from ...errors import InputError
from ...png import encode_image
from ...raster.draft.image import draft_image
from ...report import Report
from ...scenes.assets.library import MissingFile
from ...tasks.checks import check_scene
from ...tasks.labelled import Labelled
from ...tasks.options import Options
from ...tasks.sampling import sample
from ..render.image import render_png
from .label import read_labelled
from .mask_ids import ids_as_in_the_mask, restore_ids
from .relabel import looks_changed, out_of_date
from .sample_scene import stored_snapshot


def save_sample(scene: Any, directory: Path, engine: Engine) -> tuple[Record, Report]:
    """Render the scene and add it to a dataset. Return the new record, and the checks of what was saved."""
    stored = stored_snapshot(scene)
    restore_ids(scene)
    # Refuse a wrong folder before spending time on a render.
    open_to_write(directory)
    labelled = read_labelled(scene, stored)
    report = check_scene(labelled, stored)
    if reason := out_of_date(labelled, report):
        raise InputError(f"The labels are out of date. {reason}. Relabel, then save.")
    question = stored.query.question
    deciding = [check.id for check in question.family.checks if check.decides_answer]
    for check in report.failed:
        if check.id in deciding:
            raise InputError(f"The question has no sure answer: {check.findings[0].message}. Fix that, and Relabel.")

    origin = stored.origin
    if origin.edited or origin.generator_version != question.version or looks_changed(scene):
        origin = replace(origin, edited=True, generator_version=question.version)
    else:
        # Sample it again: Blender holds positions as float32, and the record must be exactly what its seed gives.
        try:
            labelled = sample(question, origin.seed, Options.parse(origin.params, labelled.scene.library))
        except MissingFile:
            origin = replace(origin, edited=True)
    image = encode_image(draft_image(labelled.view)) if engine.name == "draft" else render_png(scene, engine)
    record = append_sample(directory, labelled, origin, engine, image, lambda path: _write(scene, labelled, path))
    return record, report


def _write(scene: Any, labelled: Labelled, path: Path) -> None:
    """Write this scene and what it uses to a .blend file, leaving out the rest of the user's file."""
    try:
        with ids_as_in_the_mask(scene, labelled):
            bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE")
        whole = b"ENDB" in path.read_bytes()[-32:]
    except (OSError, RuntimeError):
        whole = False
    if not whole:
        raise InputError(f"Blender could not write the scene in {path.parent.parent}. Is the disk full?")
