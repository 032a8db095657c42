"""Add one sample from the sidebar to a dataset."""

import hashlib
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin
from ..format.engine import Engine
from ..format.files import EncodedSample, encode_sample
from ..format.outputs import Picture
from ..format.paths import PENDING, SAVED
from ..format.record import make_record
from ..format.types import RawRecord, Record, as_record
from ..gallery import write_gallery
from ..store.assets import add_credits
from ..store.dataset import MAX_SAMPLES, RECORDS_FILE, Dataset, parse_record
from ..store.folder import (
    append_line,
    describe,
    locked,
    loose_indices,
    loose_path,
    open_to_write,
    write_files,
    write_info,
)
from ..verify.faults import RecordChecker, is_saved, recipe_of
from .ledger import Ledger


def append_sample(
    directory: Path,
    labelled: Labelled,
    origin: Origin,
    engine: Engine,
    picture: Picture,
    write_blend: Callable[[Path], None] | None = None,
) -> Record:
    """Make the sample the last record of a new or existing dataset. `write_blend` saves its scene at a path.

    The .blend is stored whenever `write_blend` is given, which it must be for an edited sample. A sample that is
    there already is refused, unless it was saved before and has since been damaged: then it is put back.
    The layers and the image format are those of the dataset's recipe, or `engine.outputs` if it has none.
    """
    if origin.edited and write_blend is None:
        raise InputError("An edited sample is saved with its .blend, as nothing else can rebuild it.")
    directory = Path(directory)
    open_to_write(directory)
    blend = b""
    if write_blend:
        with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
            write_blend(Path(folder, "sample.blend"))
            blend = Path(folder, "sample.blend").read_bytes()
    with locked(directory):
        dataset = open_to_write(directory) or describe(directory, None, 0)
        write_info(dataset)
        if recipe := recipe_of(dataset):
            engine = replace(engine, outputs=recipe.outputs(engine.outputs.encode_jpeg))
        image = engine.outputs.image_file(picture)
        duplicate, look = _find_duplicate(dataset, labelled, origin, hashlib.sha256(image).hexdigest())
        if duplicate and not _needs_restoring(dataset, duplicate):
            raise InputError(f"{directory} already holds this sample, as record {duplicate['index']}.")
        index = duplicate["index"] if duplicate else _next_index(dataset)
        made = encode_sample(labelled, origin, index, engine, image, blend, saved=True, look=look)
        library = labelled.scene.library
        shown = (library.by_name[obj.asset] for obj in labelled.scene.countable if obj.asset)
        add_credits(directory, library.only(shown, environments=True))
        (_restore if duplicate else _add)(dataset, made)
        # The sample is safe by now. Damage elsewhere, which `verify` names, must not make it seem lost.
        with suppress(InputError):
            write_gallery(directory)
    record = parse_record(made.line)
    assert record
    return as_record(record)


def _find_duplicate(
    dataset: Dataset, labelled: Labelled, origin: Origin, sha256: str
) -> tuple[RawRecord | None, str | None]:
    """Find the stored record of this sample, if any, and the `look` that the sample needs.

    Another light or material leaves the labels, and so the id, as they were. The picture is new all the same.
    """

    def stored(look: str | None) -> RawRecord | None:
        return next(_records_with_id(dataset, make_record(labelled, origin, look=look)["instance_id"]), None)

    first = stored(None)
    if not (first and origin.edited) or sha256 in str(first.get("images")):
        return first, None
    look = sha256[:16]
    duplicate = stored(look)
    return (first, None) if not duplicate and _needs_restoring(dataset, first) else (duplicate, look)


def _needs_restoring(dataset: Dataset, record: RawRecord) -> bool:
    return is_saved(record) and not RecordChecker(dataset).sound(record)


def _records_with_id(dataset: Dataset, wanted: str) -> Iterator[RawRecord]:
    directory = dataset.directory
    loose = (
        loose_path(directory, kind, index) for kind in (SAVED, PENDING) for index in loose_indices(directory, kind)
    )
    for raw in chain((line.raw for line in dataset.lines()), (path.read_bytes() for path in loose)):
        if wanted.encode() in raw and (record := parse_record(raw)) and record.get("instance_id") == wanted:
            yield record


def _next_index(dataset: Dataset) -> int:
    """Choose an index after all that the recipe was asked for, even if a run has not made those yet."""
    # The last line may be torn, and dataset.json may be older than the records.
    last_lines = deque(dataset.lines(), maxlen=2)
    taken = [record["index"] for line in last_lines if (record := parse_record(line.raw))]
    index = 1 + max([dataset.samples - 1, *taken, *loose_indices(dataset.directory, SAVED)])
    if index >= MAX_SAMPLES:
        raise InputError(f"{dataset.directory} is full: a dataset holds {MAX_SAMPLES:,} samples.")
    return index


def _add(dataset: Dataset, made: EncodedSample) -> None:
    copy = loose_path(dataset.directory, SAVED, made.index)
    try:
        write_files(dataset, made, durable=True)
        write_whole(copy, made.line)
        append_line(dataset.directory / RECORDS_FILE, made.line)
    except InputError:
        for path in (copy, *map(dataset.path, made.files)):
            with suppress(OSError):
                path.unlink()
        raise
    # Should this fail, the copy in saved/ still holds the index.
    with suppress(InputError):
        write_info(Dataset(dataset.directory, dataset.info | {"samples": made.index + 1}))


def _restore(dataset: Dataset, made: EncodedSample) -> None:
    write_files(dataset, made, durable=True)
    write_whole(loose_path(dataset.directory, SAVED, made.index), made.line)
    ledger = Ledger(dataset)
    for _ in ledger.survey():
        pass
    ledger.close()
