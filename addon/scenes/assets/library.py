"""A library: the assets of a manifest, whose models are read when they are first needed."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from ...errors import InputError
from ...text import open_text
from ..environment import Environment
from ..nouns import plural
from .asset import Asset, Entry, Reader
from .environment import decode_environment
from .manifest import (
    HEADER,
    MANIFEST_FILE,
    LookAlikes,
    MapEntry,
    header_of,
    parse_manifest,
    spell_table,
    spell_value,
)
from .model import content_hash
from .names import sound_alike

MODELS_FOLDER = "models"
# The folder in which a dataset keeps its copy of a library.
COPY_FOLDER = "assets"
# The keys of the manifest that change no sample.
_NOTES = ("credit", "source")


class MissingFile(InputError):
    """One of a library's files is gone or damaged."""


def _no_files(code: str) -> bytes:
    raise MissingFile(f"No library holds {code}.")


@dataclass(frozen=True, eq=False)
class Library:
    # In the order of their names, so that the order of the manifest changes no seed.
    assets: tuple[Asset, ...] = ()
    look_alikes: tuple[LookAlikes, ...] = ()
    environments: dict[str, MapEntry] = field(default_factory=dict)
    read: Reader = field(default=_no_files, repr=False)
    # Names of assets that were left out of this part of a library, and that a request names all the same.
    left_out: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str, file: str, read: Reader) -> "Library":
        manifest = parse_manifest(text, file)
        plurals = {entry.noun: entry.plural for entry in manifest.assets.values() if entry.plural}
        assets = tuple(
            Asset(name, replace(entry, plural=plurals.get(entry.noun, "")), read)
            for name, entry in manifest.assets.items()
        )
        return cls(assets, manifest.look_alikes, manifest.environments, read, manifest.left_out)

    def __bool__(self) -> bool:
        return bool(self.assets or self.environments or self.left_out)

    @cached_property
    def by_name(self) -> dict[str, Asset]:
        return {asset.name: asset for asset in self.assets}

    @cached_property
    def by_noun(self) -> dict[str, list[Asset]]:
        return by_noun(self.assets)

    @cached_property
    def names(self) -> frozenset[str]:
        """Every value of `object_type` that means an asset."""
        return frozenset(name for asset in self.assets for name in asset.names).union(self.left_out)

    @cached_property
    def maps(self) -> list[Environment]:
        return [decode_environment(name, self.read(entry.image)) for name, entry in self.environments.items()]

    def plural(self, noun: str) -> str:
        """Give the plural of any type, as the manifest has it if it does."""
        return next((asset.entry.plural for asset in self.by_noun.get(noun, ())), "") or plural(noun)

    def alike(self, one: str, other: str) -> bool:
        """Whether two types, of the library or built in, could be taken for each other."""
        models = [{asset.entry.model for asset in self.by_noun.get(noun, ())} for noun in (one, other)]
        in_a_set = any({one, other} <= set(each.nouns) for each in self.look_alikes)
        return in_a_set or bool(models[0] & models[1]) or sound_alike(one, other)

    def difference(self, one: str, other: str) -> str:
        """Give the manifest's sentence that tells two nouns apart, or an empty one."""
        sets = (each for each in self.look_alikes if each.difference and {one, other} <= set(each.nouns))
        return next((each.difference for each in sets), "")

    def only(self, assets: Iterable[Asset], *, environments: bool = False, names: Iterable[str] = ()) -> "Library":
        """Give the library of just these assets. It goes on knowing the `names`."""
        chosen = {asset.name for asset in assets}
        kept = tuple(asset for asset in self.assets if asset.name in chosen)
        left_out = tuple(sorted(set(names).difference(*(asset.names for asset in kept))))
        nouns = {asset.noun for asset in kept}
        sets = (replace(each, nouns=tuple(filter(nouns.__contains__, each.nouns))) for each in self.look_alikes)
        maps = self.environments if environments else {}
        return Library(kept, tuple(each for each in sets if len(each.nouns) > 1), maps, self.read, left_out)

    @cached_property
    def digest(self) -> str:
        """A hash of all in it that decides samples. It is empty for an empty library."""
        entries = {
            asset.name: {key: value for key, value in _changed(asset.entry).items() if key not in _NOTES}
            for asset in self.assets
        }
        maps = {name: entry.image for name, entry in self.environments.items()}
        content = [entries, [asdict(each) for each in self.look_alikes], maps, self.left_out]
        return content_hash(json.dumps(content, sort_keys=True).encode()) if self else ""

    @property
    def codes(self) -> list[str]:
        """The content hash of each of its files."""
        images = (entry.image for entry in self.environments.values())
        return list(dict.fromkeys([*(asset.entry.model for asset in self.assets), *images]))

    @cached_property
    def manifest(self) -> str:
        """A manifest of the library, without the names of the files that its assets came from."""
        tables = [(header_of("assets", asset.name), _changed(asset.entry)) for asset in self.assets]
        tables += [("[[look_alikes]]", asdict(each)) for each in self.look_alikes]
        tables += [(header_of("environments", name), asdict(entry)) for name, entry in self.environments.items()]
        left_out = spell_value("left_out", self.left_out) if self.left_out else ""
        return (
            HEADER
            + left_out
            + "".join(
                spell_table(header, {key: value for key, value in values.items() if key != "source"})
                for header, values in tables
            )
        )

    def files(self) -> dict[str, bytes]:
        """Give the content of a folder that holds just this library, by path. The manifest comes last."""
        return {**{file_of(code): self.read(code) for code in self.codes}, MANIFEST_FILE: self.manifest.encode()}


NO_ASSETS = Library()


def by_noun(assets: Iterable[Asset]) -> dict[str, list[Asset]]:
    groups: dict[str, list[Asset]] = {}
    for asset in assets:
        groups.setdefault(asset.noun, []).append(asset)
    return dict(sorted(groups.items()))


def file_of(code: str) -> str:
    return f"{MODELS_FOLDER}/{code}.npz"


def open_library(path: str | os.PathLike[str]) -> Library:
    """Open a library's folder, its manifest, or a dataset that holds a copy. An edit of the manifest counts at once."""
    given = Path(path)
    if given.name == MANIFEST_FILE and given.is_file():
        given = given.parent
    folder = next((each for each in (given, given / COPY_FOLDER) if (each / MANIFEST_FILE).is_file()), None)
    if folder is None:
        cause = (
            f"it has no {MANIFEST_FILE}" if given.is_dir() else "it is a file" if given.exists() else "no such folder"
        )
        raise InputError(f"{given} is not a library of assets: {cause}. Make one with `scenetally assets add`.")
    if not (library := _opened(folder.absolute(), read_manifest(folder))):
        raise InputError(f"{folder / MANIFEST_FILE} lists no asset. Add some with `scenetally assets add`.")
    return library


def read_manifest(folder: Path) -> str:
    path = folder / MANIFEST_FILE
    try:
        with open_text(path) as file:
            return file.read()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from error


def read_file(folder: Path, code: str) -> bytes:
    path = folder / file_of(code)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise MissingFile(f"Cannot read {path}: {error.strerror or error}. Add its model again.") from error
    if content_hash(content) != code:
        raise MissingFile(f"{path} is damaged: its content is not what its name says. Add its model again.")
    return content


@lru_cache(maxsize=4)
def _opened(folder: Path, text: str) -> Library:
    return Library.parse(text, str(folder / MANIFEST_FILE), partial(read_file, folder))


def _changed(entry: Entry) -> dict[str, object]:
    """Leave out the keys at their default, so that a key of a later release changes no digest."""
    plain = asdict(Entry("", ""))
    return {key: value for key, value in asdict(entry).items() if value != plain[key]}
