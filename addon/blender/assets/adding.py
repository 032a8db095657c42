"""Add files to a library. Another process reads them, so no open file changes and a crash spoils only one."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ... import launch
from ...dataset.store.folder import contents, locked
from ...errors import InputError
from ...files import refuse_linked_folders, write_whole
from ...scenes.assets.asset import AUTO, Entry
from ...scenes.assets.library import MODELS_FOLDER, file_of, read_file, read_manifest
from ...scenes.assets.manifest import HEADER, MANIFEST_FILE, NOUN_RULE, Manifest, is_noun, parse_manifest, with_values
from ...scenes.assets.model import USUAL_TRIANGLES, decode_measures
from ...scenes.assets.names import LONGEST_NAME, as_name, noun_from
from .converting import MAP_SUFFIXES, Converted, Source
from .importers import MODEL_SUFFIXES

SUFFIXES = (*MODEL_SUFFIXES, *MAP_SUFFIXES)
TRIANGLES = range(12, 200_001)
# Downloads often have one of these names, inside a folder that says what they are.
GENERIC_STEMS = ("scene", "model", "mesh", "untitled", "textured")
POLL_SECONDS = 0.05
PATIENCE_SECONDS = 1800


@dataclass(frozen=True)
class Outcome:
    """What happened to one asset: it was `added`, `updated`, `unchanged`, or `refused` with `converted.error`."""

    path: str
    status: str
    name: str
    noun: str
    converted: Converted


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """List the given files, and the models and environment maps in the given folders and below them."""
    sources: dict[Path, Source] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            # Paths themselves sort without regard to case on Windows.
            found = sorted(path.rglob("*"), key=lambda each: each.parts)
            inside = (each for each in found if each.suffix.lower() in SUFFIXES and each.is_file())
            files = [each for each in inside if not any(part[0] == "." for part in each.relative_to(path).parts)]
            if not files:
                raise InputError(f"{path} holds no model. These are read: {', '.join(SUFFIXES)}.")
        for file in map(Path, map(os.path.abspath, files)):
            stem = file.parent.name if file.stem.lower() in GENERIC_STEMS and file.parent.name else file.stem
            sources.setdefault(file, Source(str(file), stem, is_found=path.is_dir()))
    return list(sources.values())


def add_sources(
    sources: Sequence[Source],
    library: Path,
    values: dict[str, Any],
    max_triangles: int = USUAL_TRIANGLES,
    tell: Callable[[Outcome], None] = lambda outcome: None,
) -> list[Outcome]:
    """Add each source that can be read. `values` are keys of the manifest that all of them get."""
    if max_triangles not in TRIANGLES:
        raise InputError(f"--max-triangles is from {TRIANGLES[0]} to {TRIANGLES[-1]:,}, not {max_triangles:,}.")
    if "noun" in values and not is_noun(values["noun"]):
        raise InputError(f"A noun is {NOUN_RULE}, not {values['noun']!r}.")
    _manifest_in(library)
    refuse_linked_folders([library / MODELS_FOLDER])
    outcomes: list[Outcome] = []
    with tempfile.TemporaryDirectory(prefix="scenetally-") as scratch:
        for source, converted in _converted(sources, max_triangles, Path(scratch)):
            if converted.error:
                outcome = Outcome(source.path, "refused", converted.stem, "", converted)
            else:
                content, taken = (
                    Path(scratch, converted.code).read_bytes(),
                    {each.name for each in outcomes if each.status != "refused"},
                )
                with locked(library):
                    outcome = _store(library, source, converted, content, values, taken)
            outcomes.append(outcome)
            tell(outcome)
    if not outcomes:
        raise InputError("No model was found, and no image that is twice as wide as it is high.")
    return outcomes


def _manifest_in(library: Path) -> tuple[str, Manifest]:
    """Read the manifest of the library that is to be added to, or give a new one if the folder is free."""
    if library.is_file():
        raise InputError(f"Cannot make a library in {library}: it is a file, not a folder.")
    if (library / MANIFEST_FILE).exists():
        text = read_manifest(library)
        return text, parse_manifest(text, str(library / MANIFEST_FILE))
    if others := [name for name in contents(library) if name != MODELS_FOLDER]:
        raise InputError(f"{library} holds something other than a library ({others[0]}). Choose an empty folder.")
    return HEADER, Manifest()


def _converted(sources: Sequence[Source], max_triangles: int, folder: Path) -> Iterator[tuple[Source, Converted]]:
    """Yield the results in order, as they come. After a crash, a new process goes on with the next file."""
    job = {"sources": [asdict(each) for each in sources], "max_triangles": max_triangles}
    (folder / "job.json").write_text(json.dumps(job), "ascii")
    for number, source in enumerate(sources):
        if fault := _unreadable(Path(source.path)):
            _write_failure(folder, number, source, fault)
    child = None
    try:
        for number, source in enumerate(sources):
            result, deadline = folder / f"{number}.json", time.monotonic() + PATIENCE_SECONDS
            while not result.exists():
                command = launch.own_command("assets", "convert", str(folder))
                child = child or launch.start(command, subprocess.DEVNULL, subprocess.DEVNULL)
                if child.poll() is None and time.monotonic() < deadline:
                    time.sleep(POLL_SECONDS)
                    continue
                _end(child)
                child = None
                if not result.exists():
                    _write_failure(folder, number, source, "Blender crashed or hung while reading it.")
            yield from ((source, Converted(**each)) for each in json.loads(result.read_bytes()))
    finally:
        if child:
            _end(child)


def _end(child: "subprocess.Popen[bytes]") -> None:
    with child:
        child.kill()


def _write_failure(folder: Path, number: int, source: Source, fault: str) -> None:
    (folder / f"{number}.json").write_text(json.dumps([asdict(Converted(source.stem, fault))]), "ascii")


def _unreadable(path: Path) -> str | None:
    if not path.is_file():
        return "There is no such file."
    if path.suffix.lower() not in SUFFIXES:
        return f"It is of no kind that is read: {', '.join(SUFFIXES)}."
    return None if path.stat().st_size else "It is empty."


def _store(
    library: Path, source: Source, converted: Converted, content: bytes, given: dict[str, Any], taken: set[str]
) -> Outcome:
    """Write the model, and then the manifest that names it. Keys that the user has set stay as they are."""
    text, manifest = _manifest_in(library)
    kind, key = ("environments", "image") if converted.is_map else ("assets", "model")
    entries: dict[str, Any] = manifest.environments if converted.is_map else manifest.assets
    # An asset is added again if it comes from a file of the same name, in a folder of the same name.
    place = source.stem if source.groups else "/".join(Path(source.path).parts[-2:])
    if source.groups or converted.stem != source.stem:
        place += f"/{converted.stem}"
    place = place.encode(errors="replace").decode()
    name = _name(
        converted, place, {each: (entry.source, getattr(entry, key)) for each, entry in entries.items()}, taken
    )
    before = entries.get(name)

    values: dict[str, Any] = {}
    if not (before or converted.is_map):
        noun = noun_from(converted.stem)[:LONGEST_NAME].strip()
        values = {"noun": noun if is_noun(noun) else f"{noun} thing".strip(), "plural": ""}
        values |= {"size": converted.size, "up": Entry.up, "color": AUTO}
    elif isinstance(before, Entry):
        with suppress(InputError):
            if before.size == decode_measures(read_file(library, before.model)).size != converted.size:
                values["size"] = converted.size
    values |= {} if before else {"credit": converted.credit, "source": place}
    values |= {each: value for each, value in given.items() if each == "credit" or not converted.is_map}
    values[key] = converted.code
    if "noun" in values:
        spelled = (entry.noun for each, entry in manifest.assets.items() if each != name)
        values["noun"] = next((each for each in spelled if as_name(each) == as_name(values["noun"])), values["noun"])
        if before and before.plural and before.noun != values["noun"]:
            values["plural"] = ""
    values = {each: value for each, value in values.items() if not before or getattr(before, each) != value}

    edited = with_values(text, kind, name, values) if values else text
    after = parse_manifest(edited, str(library / MANIFEST_FILE))
    write_whole(library / file_of(converted.code), content)
    if values:
        write_whole(library / MANIFEST_FILE, edited)
    in_use = {*(each.model for each in after.assets.values()), *(each.image for each in after.environments.values())}
    if before and getattr(before, key) not in in_use:
        (library / file_of(getattr(before, key))).unlink(missing_ok=True)
    status = "added" if not before else "updated" if values else "unchanged"
    return Outcome(source.path, status, name, "" if converted.is_map else after.assets[name].noun, converted)


def _name(converted: Converted, place: str, known: dict[str, tuple[str, str]], taken: set[str]) -> str:
    """Give the name of the asset that this is a new version of, or else a free one. `known` has sources and codes."""
    base = as_name(converted.stem)[:LONGEST_NAME].strip("_")
    base = base if base not in ("", AUTO) else "asset"
    for name, (source, code) in known.items():
        if name not in taken and (source == place or (code == converted.code and name == base)):
            return name
    names = (base if number == 1 else f"{base}_{number}" for number in count(1))
    return next(name for name in names if name not in known)
