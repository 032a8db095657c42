"""Write in a dataset's folder: the lock, dataset.json, a sample's files and its line."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import InputError
from ...files import open_in_place, refuse_linked_folders, when_free, write_whole
from ...scenes.assets.library import COPY_FOLDER
from ..format.files import EncodedSample
from ..format.layers import LAYERS
from ..format.paths import BLEND, IMAGE, MASK, PENDING, SAVED, FileKind
from ..format.recipe import Recipe
from ..format.record import FORMAT_VERSION
from .checksums import store_checksum
from .dataset import INFO_FILE, MAX_SAMPLES, RECORDS_FILE, Dataset, parse_record

LOCK_FILE = ".lock"
FAILURES_FILE = "failures.jsonl"
# The records of a save that is under way. Once this file is there, they all belong to the dataset.
SAVING_FILE = "saving.jsonl"
_PARTIAL = ".partial-*"
# What file managers and file systems leave in a folder that is otherwise empty.
_LITTER = re.compile(r"\.lock_*|\.partial-.*|\._.*|\.ds_store|\.directory|thumbs\.db|desktop\.ini|lost\+found", re.I)


def contents(directory: Path) -> list[str]:
    """List a folder, leaving out what file managers put there. A missing folder counts as empty."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"Cannot write a dataset in {directory}: it is a file, not a folder.")
    return sorted(name for name in os.listdir(directory) if not _LITTER.fullmatch(name)) if directory.exists() else []


def open_to_write(directory: Path) -> Dataset | None:
    """Open the dataset in a folder, or give None if the folder is empty or absent. Refuse any other folder."""
    names = contents(directory)
    refuse_linked_folders(_folders(directory))
    if names and not {INFO_FILE, RECORDS_FILE} & set(names):
        listing = ", ".join(names[:3]) + (", …" if len(names) > 3 else "")
        raise InputError(f"{directory} holds something other than a dataset ({listing}). Choose an empty folder.")
    return Dataset.open(directory) if names else None


@contextmanager
def locked(directory: Path, name: str = LOCK_FILE) -> Iterator[None]:
    """Lock a folder against other writers. The system frees the lock when this process ends, however it does."""
    with writing(directory):
        directory.mkdir(parents=True, exist_ok=True)
        # A link would share another folder's lock. It is passed over, since two runs could race to replace it.
        while (directory / name).is_symlink():
            name += "_"
        file = when_free((directory / name).open, "ab")
    with file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.EACCES):
                raise InputError(f"Another run is writing in {directory}. Wait for it, or stop it.") from error
            raise InputError(f"Cannot lock {directory}: {error.strerror}. Choose another file system.") from error
        yield


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or path}: {error.strerror or error}.") from error


def describe(directory: Path, recipe: Recipe | None, samples: int) -> Dataset:
    """Describe a dataset that this release would make. Nothing is written."""
    versions = recipe.versions if recipe else {}
    newest = max(versions.values(), default=1)
    older = {task: version for task, version in versions.items() if version != newest}
    info = {
        "format_version": FORMAT_VERSION,
        "generator_version": newest,
        **({"task_versions": older} if older else {}),
    }
    return Dataset(directory, {**info, "samples": samples, "recipe": recipe.to_json() if recipe else None})


def write_info(dataset: Dataset) -> None:
    write_whole(dataset.directory / INFO_FILE, json.dumps(dataset.info, indent=2) + "\n")
    if not (dataset.directory / RECORDS_FILE).exists():
        write_whole(dataset.directory / RECORDS_FILE, b"")


def write_files(dataset: Dataset, made: EncodedSample, *, durable: bool = False) -> None:
    """Write a sample's files. Do this before its record, so that no record names a file that is not there."""
    for relative, content in made.files.items():
        write_whole(dataset.path(relative), content, durable=durable)
    with writing(dataset.directory):
        store_checksum(dataset.directory, made.index, made.checksum)


def append_line(path: Path, line: bytes) -> int:
    """Add a whole line or nothing, and give its offset."""
    with writing(path), open_in_place(path, append=True) as file:
        end = file.seek(0, os.SEEK_END)
        file.seek(max(end - 1, 0))
        rest = line if file.read(1) in (b"", b"\n") else b"\n" + line
        offset = end + len(rest) - len(line)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except BaseException:
            file.truncate(end)
            raise
    return offset


def loose_path(directory: Path, kind: FileKind, index: int) -> Path:
    """Give the path of one PENDING or SAVED record."""
    return directory / kind.path(index)


def loose_indices(directory: Path, kind: FileKind) -> Iterator[int]:
    for path in (directory / kind.folder).glob("*/*.json"):
        index = int(path.stem) if re.fullmatch("[0-9]{7}", path.stem) else MAX_SAMPLES
        if index < MAX_SAMPLES and path == loose_path(directory, kind, index):
            yield index


def finish_saving(directory: Path) -> bool:
    """Give each record of a save that was killed its copy in saved/, and tell whether there was such a save."""
    path = directory / SAVING_FILE
    if not path.exists():
        return False
    with writing(path):
        for line in path.read_bytes().splitlines(keepends=True):
            if record := parse_record(line):
                write_whole(loose_path(directory, SAVED, record["index"]), line)
        when_free(path.unlink)
    return True


def _folders(directory: Path) -> Iterator[Path]:
    """Yield each folder of a dataset in which files are written, after the one that holds it."""
    kinds = (IMAGE, MASK, BLEND, PENDING, SAVED, *(layer.file for layer in LAYERS.values()))
    for name in ("gallery", *(f"gallery/{name}" for name in LAYERS), COPY_FOLDER, *(kind.folder for kind in kinds)):
        if (folder := directory / name).is_dir():
            yield folder
            yield from folder.glob("*")


def sweep(directory: Path) -> None:
    """Remove the half-written files of a run that was killed."""
    for folder in (directory, *_folders(directory)):
        for path in folder.glob(_PARTIAL):
            with suppress(OSError):
                path.unlink()


def failed_indices(directory: Path) -> set[int]:
    """List the samples that the last run could not make."""
    with suppress(FileNotFoundError), (directory / FAILURES_FILE).open("rb") as file:
        return {entry["index"] for entry in map(parse_record, file) if entry}
    return set()
