"""Add the scene, as it now stands, to a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...dataset.format.engine import Engine
from ...dataset.format.outputs import Picture
from ...dataset.format.types import Record
from ...dataset.generate.saving import NewSample, append_samples
from ...dataset.store.folder import open_to_write
from ...errors import InputError
from ...raster.draft.image import draft_image
from ...report import Check, Report
from ...scenes.assets.library import MissingFile
from ...tasks.labelled import Labelled
from ...tasks.options import Options
from ...tasks.sampling import sample
from ...tasks.snapshot import Snapshot
from ..own.capture import blend_writer, capture
from ..own.classes import check_classes, noun_of
from ..own.reading import read_classes
from ..render.image import render_png
from .mask_ids import restore_ids
from .relabel import looks_changed, out_of_date
from .sample_scene import stored_snapshot


def save_sample(scene: Any, directory: Path, engine: Engine) -> tuple[list[Record], Report]:
    """Render the scene and add it to a dataset. Return a record for each class, and the checks of what was saved."""
    stored = stored_snapshot(scene)
    restore_ids(scene)
    # Refuse a wrong folder before spending time on a render.
    open_to_write(directory)
    classes = read_classes(scene, stored)
    report = check_classes(classes, stored)
    if reason := out_of_date(classes[0], report):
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
            classes = (sample(question, origin.seed, Options.parse(origin.params, classes[0].scene.library)),)
        except MissingFile:
            origin = replace(origin, edited=True)
    if stored.stage:
        picture: Picture = draft_image(classes[0].view) if engine.name == "draft" else render_png(scene, engine)
    else:
        captured = capture(scene, engine)
        picture, classes = captured.picture, captured.classes
        report = _as_saved(classes, stored, engine)
    samples = [NewSample(each, origin, blend_writer(scene, classes, number)) for number, each in enumerate(classes)]
    return append_samples(directory, samples, engine, picture), report


def _as_saved(classes: Sequence[Labelled], stored: Snapshot, engine: Engine) -> Report:
    """Check the labels that go with the engine's picture, and warn where they count otherwise than the scene's."""
    checks = check_classes(classes, Snapshot.of_classes([Snapshot.of(each, stored.origin) for each in classes])).checks
    changes = [
        f"The answer for {noun_of(before)} is {now.result.answer} with {engine.name}, not {before.answer} as labelled"
        for now, before in zip(classes, stored.classes, strict=True)
        if now.result.answer != before.answer
    ]
    return Report((*(Check("engine", "warn", each) for each in changes), *checks))
