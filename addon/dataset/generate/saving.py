"""Add a picture from the sidebar to a dataset, with a record for each question about it."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import InputError
from ...files import when_free, write_whole
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin
from ..format.engine import Engine
from ..format.files import EncodedSample, encode_sample
from ..format.outputs import Picture
from ..format.paths import SAVED
from ..format.record import make_record
from ..format.types import RawRecord, Record, as_record
from ..gallery import extend_gallery, write_gallery
from ..store.assets import add_credits
from ..store.dataset import MAX_SAMPLES, RECORDS_FILE, Dataset
from ..store.folder import (
    SAVING_FILE,
    append_line,
    describe,
    finish_saving,
    locked,
    loose_path,
    open_to_write,
    write_files,
    write_info,
)
from ..store.ids import Ids
from ..verify.faults import RecordChecker, is_saved, recipe_of
from .ledger import Ledger


@dataclass(frozen=True)
class NewSample:
    """One question about the picture. `write_blend` saves its scene at a path, and an edited sample needs it."""

    labelled: Labelled
    origin: Origin
    write_blend: Callable[[Path], None] | None = None


def append_samples(directory: Path, samples: Sequence[NewSample], engine: Engine, picture: Picture) -> list[Record]:
    """Add samples of one picture to the end of a new or existing dataset, all or none, and give their records.

    A sample that is there already is left out, unless it was saved before and has since been damaged: then it is put
    back. If that leaves nothing to write, the save is refused.
    The layers and the image format are those of the dataset's recipe, or `engine.outputs` if it has none.
    """
    if any(each.origin.edited and each.write_blend is None for each in samples):
        raise InputError("An edited sample is saved with its .blend, as nothing else can rebuild it.")
    directory = Path(directory)
    open_to_write(directory)
    blends = [_blend_of(each) for each in samples]
    with locked(directory):
        dataset = open_to_write(directory) or describe(directory, None, 0)
        write_info(dataset)
        if finish_saving(directory):
            _repair_records(dataset)
        if recipe := recipe_of(dataset):
            engine = replace(engine, outputs=recipe.outputs(engine.outputs.encode_jpeg))
        image = engine.outputs.image_file(picture)
        sha256, before, ids = hashlib.sha256(image).hexdigest(), dataset.records_stat(), Ids.open(dataset)
        added: list[EncodedSample] = []
        restored: list[EncodedSample] = []
        held = []
        for each, blend in zip(samples, blends, strict=True):
            duplicate, look = _find_duplicate(ids, each.labelled, each.origin, sha256)
            if duplicate and not _needs_restoring(dataset, duplicate):
                held.append(duplicate["index"])
                continue
            index = duplicate["index"] if duplicate else ids.next_index + len(added)
            if index >= MAX_SAMPLES:
                raise InputError(f"{directory} is full: a dataset holds {MAX_SAMPLES:,} samples.")
            made = encode_sample(each.labelled, each.origin, index, engine, image, blend, saved=True, trace_keys=look)
            (restored if duplicate else added).append(made)
        if not added and not restored:
            which = f"record{'s' * (len(held) > 1)} {', '.join(map(str, held))}"
            raise InputError(f"{directory} already holds this sample, as {which}.")
        records = [as_record(json.loads(made.line)) for made in (*restored, *added)]
        for scene in (each.labelled.scene for each in samples):
            shown = (scene.library.by_name[obj.asset] for obj in scene.countable if obj.asset)
            add_credits(directory, scene.library.only(shown, environments=True))
        if restored:
            _restore(dataset, restored)
        if added:
            _add(dataset, added)
        # The samples are safe by now. Damage elsewhere, which `verify` names, must not make them seem lost.
        with suppress(InputError):
            if restored:
                write_gallery(directory)
            else:
                _update_derived(ids, added, records, before)
    return records


def _blend_of(sample: NewSample) -> bytes:
    if sample.write_blend is None:
        return b""
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        sample.write_blend(Path(folder, "sample.blend"))
        return Path(folder, "sample.blend").read_bytes()


def _find_duplicate(
    ids: Ids, labelled: Labelled, origin: Origin, sha256: str
) -> tuple[RawRecord | None, dict[str, str]]:
    """Find the stored record of this sample, if any, and the `look` that its trace needs, if any.

    Another light or material leaves the labels, and so the id, as they were. The picture is new all the same.
    """

    def stored(look: dict[str, str]) -> RawRecord | None:
        return ids.find(make_record(labelled, origin, trace_keys=look)["instance_id"])

    first = stored({})
    if not (first and origin.edited) or sha256 in str(first.get("images")):
        return first, {}
    look = {"look": sha256[:16]}
    duplicate = stored(look)
    return (first, {}) if not duplicate and _needs_restoring(ids.dataset, first) else (duplicate, look)


def _needs_restoring(dataset: Dataset, record: RawRecord) -> bool:
    return is_saved(record) and not RecordChecker(dataset).sound(record)


def _add(dataset: Dataset, samples: Sequence[EncodedSample]) -> None:
    directory, lines = dataset.directory, b"".join(made.line for made in samples)
    copies = [loose_path(directory, SAVED, made.index) for made in samples]
    try:
        for made in samples:
            write_files(dataset, made, durable=True)
        write_whole(directory / SAVING_FILE, lines)
        for copy, made in zip(copies, samples, strict=True):
            write_whole(copy, made.line)
        append_line(directory / RECORDS_FILE, lines)
    except InputError:
        for path in (
            *copies,
            directory / SAVING_FILE,
            *(dataset.path(name) for made in samples for name in made.files),
        ):
            with suppress(OSError):
                when_free(path.unlink)
        raise
    # Should this fail, the copies in saved/ still hold the indices.
    with suppress(InputError, OSError):
        write_info(Dataset(directory, dataset.info | {"samples": samples[-1].index + 1}))
        when_free((directory / SAVING_FILE).unlink)


def _update_derived(ids: Ids, added: Sequence[EncodedSample], records: list[Record], before: os.stat_result) -> None:
    """Add to ids.bin and the gallery, which match the records as they were `before`, without reading those."""
    dataset, offset = ids.dataset, before.st_size
    after = dataset.records_stat()
    for made in added:
        ids.add_saved(made.index, made.line, offset)
        offset += len(made.line)
    if offset == after.st_size:
        ids.write(after)
        extend_gallery(dataset.directory, records, before, after)
    else:
        # The last line had no end, or another program has written meanwhile.
        Ids.scan(dataset).write(after)
        write_gallery(dataset.directory)


def _restore(dataset: Dataset, samples: Sequence[EncodedSample]) -> None:
    for made in samples:
        write_files(dataset, made, durable=True)
        write_whole(loose_path(dataset.directory, SAVED, made.index), made.line)
    _repair_records(dataset)


def _repair_records(dataset: Dataset) -> None:
    """Put the records of saved/ into records.jsonl where it lacks them, and count them in dataset.json."""
    ledger = Ledger(dataset)
    for _ in ledger.survey():
        pass
    ledger.close()
    write_info(Dataset(dataset.directory, dataset.info | {"samples": max(dataset.samples, len(ledger))}))
