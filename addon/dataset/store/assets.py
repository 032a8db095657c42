"""A dataset's copy of the assets that its recipe draws on, and their credits."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...scenes.assets.library import COPY_FOLDER, NO_ASSETS, Library, MissingFile, file_of, open_library, read_file
from ...scenes.assets.manifest import MANIFEST_FILE
from .dataset import Dataset

CREDITS_FILE = "CREDITS.txt"
CREDITS_TITLE = "The pictures show these assets, which belong to their makers."


def copy_in(directory: Path) -> Library:
    """Open a dataset's copy, or give an empty library if it has none that can be read."""
    with suppress(InputError):
        return open_library(directory / COPY_FOLDER)
    return NO_ASSETS


def library_for(directory: Path, path: Path | None) -> Library:
    """Open the library of a run that writes in `directory`. The dataset's copy stands in for one that is gone."""
    if path and path.exists():
        return open_library(path)
    with suppress(InputError):
        if (Dataset.open(directory).info["recipe"] or {}).get("assets") and (copy := copy_in(directory)):
            return copy
    return open_library(path) if path else NO_ASSETS


def store_copy(directory: Path, library: Library) -> None:
    """Write or mend the copy, and the credits."""
    if not library:
        return
    folder = directory / COPY_FOLDER
    for code in library.codes:
        try:
            read_file(folder, code)
        except MissingFile:
            write_whole(folder / file_of(code), library.read(code))
    write_whole(folder / MANIFEST_FILE, library.manifest)
    add_credits(directory, library)


def add_credits(directory: Path, library: Library) -> None:
    """Give each of the library's credits a line of the dataset's credits. Those of other assets stay."""
    given = {asset.name: asset.entry.credit for asset in library.assets}
    given |= {f"{name} (environment map)": entry.credit for name, entry in library.environments.items()}
    path, credits = (
        directory / CREDITS_FILE,
        {name: " ".join(text.split()) for name, text in given.items() if text.strip()},
    )
    if credits:
        before = path.read_text("utf-8", "replace").splitlines() if path.exists() else [CREDITS_TITLE, ""]
        kept = [line for line in before if line.partition(": ")[0] not in credits]
        write_whole(path, "".join(f"{line}\n" for line in (*kept, *map(": ".join, credits.items()))))


def copy_faults(directory: Path, digest: str) -> Iterator[str]:
    """Say what is wrong with the copy of a dataset whose recipe has this digest."""
    try:
        copy = open_library(directory / COPY_FOLDER)
    except InputError as error:
        yield str(error)
        return
    if copy.digest != digest:
        yield f"{COPY_FOLDER}/{MANIFEST_FILE} no longer describes the assets that the samples were made from"
    for code in copy.codes:
        try:
            read_file(directory / COPY_FOLDER, code)
        except MissingFile:
            yield f"{COPY_FOLDER}/{file_of(code)} is missing or damaged"
