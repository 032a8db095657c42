"""Writing in a dataset's folder: the lock, dataset.json, a sample's files and its line."""

import errno
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...tasks.sampling import GENERATOR_VERSION
from ..format.recipe import Recipe
from ..format.record import FORMAT_VERSION, sample_path
from ..generate.making import EncodedSample
from .checksums import store_checksum
from .dataset import INFO_FILE, MAX_SAMPLES, RECORDS_FILE, Dataset, parse_record

LOCK_FILE = ".lock"
FAILURES_FILE = "failures.jsonl"
# Folders of one record a file: those that wait for their turn in records.jsonl, and copies of the saved ones.
PENDING, SAVED = "pending", "saved"
_FOLDERS = ("images", "masks", "blends", "gallery", PENDING, SAVED)
_PARTIAL = ".partial-*"
# What file managers and file systems leave in a folder that is otherwise empty.
_LITTER = re.compile(r"\.lock|\.partial-.*|\._.*|\.ds_store|\.directory|thumbs\.db|desktop\.ini|lost\+found", re.I)


def contents(directory: Path) -> list[str]:
    """The names in a folder, which need not exist, that mean anything."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"Cannot write a dataset in {directory}: it is a file, not a folder.")
    return sorted(name for name in os.listdir(directory) if not _LITTER.fullmatch(name)) if directory.exists() else []


def open_to_write(directory: Path) -> Dataset | None:
    """None for a folder that is empty or absent. One that holds something else is refused."""
    names = contents(directory)
    if names and not {INFO_FILE, RECORDS_FILE} & set(names):
        listing = ", ".join(names[:3]) + (", …" if len(names) > 3 else "")
        raise InputError(f"{directory} holds something other than a dataset ({listing}). Choose an empty folder.")
    return Dataset.open(directory) if names else None


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock when this process ends, however it does."""
    with writing(directory):
        directory.mkdir(parents=True, exist_ok=True)
        file = (directory / LOCK_FILE).open("ab")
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
    """A dataset of this version, not yet written."""
    versions = {"format_version": FORMAT_VERSION, "generator_version": GENERATOR_VERSION}
    return Dataset(directory, {**versions, "samples": samples, "recipe": recipe.to_json() if recipe else None})


def write_info(dataset: Dataset) -> None:
    write_whole(dataset.directory / INFO_FILE, json.dumps(dataset.info, indent=2) + "\n")
    with writing(dataset.directory):
        (dataset.directory / RECORDS_FILE).open("ab").close()


def write_files(dataset: Dataset, made: EncodedSample, *, durable: bool = False) -> None:
    """Before its record, so that no record ever names a file that is not there yet."""
    for relative, content in made.files().items():
        write_whole(dataset.path(relative), content, durable=durable)
    with writing(dataset.directory):
        store_checksum(dataset.directory, made.index, made.checksum)


def append_line(path: Path, line: bytes) -> int:
    """Add a whole line or nothing, and give its offset."""
    with writing(path), path.open("a+b", buffering=0) as file:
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


def loose_path(directory: Path, kind: str, index: int) -> Path:
    """The file of one PENDING or SAVED record."""
    return (directory / sample_path(kind, index)).with_suffix(".json")


def loose_indices(directory: Path, kind: str) -> Iterator[int]:
    for path in (directory / kind).glob("*/*.json"):
        index = int(path.stem) if re.fullmatch("[0-9]{7}", path.stem) else MAX_SAMPLES
        if index < MAX_SAMPLES and path == loose_path(directory, kind, index):
            yield index


def sweep(directory: Path) -> None:
    """Remove the half-written files of a run that was killed."""
    folders = (folder for kind in _FOLDERS for folder in directory.glob(f"{kind}/*"))
    for folder in (directory, *folders):
        for path in folder.glob(_PARTIAL):
            with suppress(OSError):
                path.unlink()


def failed_indices(directory: Path) -> set[int]:
    """The samples that the last run could not make."""
    with suppress(FileNotFoundError), (directory / FAILURES_FILE).open("rb") as file:
        return {entry["index"] for entry in map(parse_record, file) if entry}
    return set()
