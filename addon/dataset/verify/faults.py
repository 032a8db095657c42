"""What can be wrong with one record. `verify` reports these faults, and `generate` repairs the same ones."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ...png import BrokenPng, decode_mask, png_size
from ...scenes.assets.library import NO_ASSETS, Library
from ...schema import ShapeError, validate
from ...tasks.registry import known_question
from ..format.files import checksum, named_files
from ..format.jpeg import BrokenJpeg, jpeg_size
from ..format.layers import LAYERS
from ..format.layers.layer import Values, values_crc
from ..format.paths import BLEND, MASK
from ..format.recipe import Recipe
from ..format.record import origin_of, record_id, task_name
from ..format.types import RawRecord, Record, as_record
from ..store.assets import copy_faults, copy_in
from ..store.checksums import stored_checksum
from ..store.dataset import Dataset
from .answers import answer_faults, plugin_change
from .blend import blend_faults
from .boxes import box_faults

# The id of a check, and a phrase that says what is wrong.
Fault = tuple[str, str]
# The one fault that is only a warning: a sample that differs from what was written, yet agrees with itself.
CHANGED = "unchanged"
# By name: each file's content, or else a phrase that says why it cannot be read.
Files = dict[str, bytes | str]


def is_saved(record: RawRecord) -> bool:
    """Tell whether a record was saved from the sidebar at the index that it gives, so that no recipe can remake it."""
    return record.get("saved") is True and record.get("mask") == MASK.path(record["index"])


def recipe_of(dataset: Dataset) -> Recipe | None:
    return Recipe.from_json(dataset.info["recipe"] or {})


class RecordChecker:
    def __init__(self, dataset: Dataset, library: Library = NO_ASSETS, *, may_be_trimmed: bool = False) -> None:
        """`library` has the recipe's assets, where the dataset's own copy may lack them.

        A trimmed dataset may lack its recipe, and the files of .blends and layers.
        """
        self._dataset, self._may_be_trimmed = dataset, may_be_trimmed
        self._recipe = recipe = recipe_of(dataset)
        self.is_in_pairs = bool(recipe and recipe.pairs)
        if recipe and recipe.assets and (library or not any(copy_faults(dataset.directory, recipe.assets))):
            self._recipe = replace(recipe, library=library or copy_in(dataset.directory))

    def sound(self, raw: RawRecord) -> Record | None:
        """Give the validated record if nothing is wrong with it. This is quick where its checksum still holds."""
        try:
            record = as_record(raw)
        except ShapeError:
            return None
        files = self._read_files(record)
        is_unchanged = self._is_unchanged(record, files)
        if is_unchanged and not is_saved(record) and (change := plugin_change(record)):
            raise InputError(
                f"The question {task_name(record)} has changed since record {record['index']} was made: {change}. "
                f"Use the plug-in that made {self._dataset.directory}, or choose another folder."
            )
        return (
            record if (is_unchanged and self.follows_recipe(record)) or not any(self._faults(record, files)) else None
        )

    def faults(self, record: Record) -> list[Fault]:
        files = self._read_files(record)
        faults = list(self._faults(record, files))
        if not faults and self._is_unchanged(record, files) is False:
            return [(CHANGED, "it or one of its files has changed since it was written")]
        return faults

    def follows_recipe(self, record: Record) -> bool:
        return self._recipe_fault(record) is None

    def departures(self, record: Record) -> dict[str, tuple[Any, Any]]:
        """List where a generated record differs from the recipe: what it has, and what the recipe gives."""
        index, recipe = record["index"], self._recipe
        if recipe is None:
            raise InputError("it is not a saved sample, and dataset.json has no valid recipe")
        task = recipe.task_at(index)
        question, version = known_question(task), self._dataset.version_of(task)
        pairs: dict[str, tuple[Any, Any]] = {
            "instance_seed": (record["instance_seed"], recipe.seed_at(index)),
            "task": (record["task"], question.task_id) if question else (task_name(record), task),
            "engine": (record["engine"], recipe.engine),
            "quality": (record.get("quality", recipe.quality), recipe.quality),
            "generator_version": (record["trace"]["generator_version"], version),
            "blend": (record.get("blend"), BLEND.path(index) if recipe.blend else None),
            "layers": (sorted(record.get("layers", ())), sorted(recipe.layers)),
            "image format": (record["images"][0]["format"], recipe.image_format),
        }
        if recipe.scene:
            variation = record["trace"].get("variation")
            pairs["scene"] = variation and variation["scene"], recipe.scene["digest"]
            pairs["vary"] = variation and variation["vary"], recipe.scene["vary"]
        # Another version may have shared the options out in another way.
        if question and version == question.version and recipe.library.digest == recipe.assets:
            options = recipe.request_at(index)[1]
            pairs["params"] = record["params"], options.params()
            pairs["library"] = record["trace"].get("library", "none"), options.assets.digest or "none"
        return {key: (found, wanted) for key, (found, wanted) in pairs.items() if found != wanted}

    def _recipe_fault(self, record: Record) -> str | None:
        try:
            is_free = is_saved(record) or (self._may_be_trimmed and self._recipe is None)
            departures = {} if is_free else self.departures(record)
        except InputError as error:
            return str(error).rstrip(".")
        for key, (found, wanted) in departures.items():
            return f"its {key} is {found}, and the recipe gives {wanted}"
        if record["instance_id"] != record_id(record["task"], origin_of(record), record["trace"]):
            return "its instance_id is not that of its task, seed and params"
        return None

    def _is_unchanged(self, record: Record, files: Files) -> bool | None:
        stored = stored_checksum(self._dataset.directory, record["index"])
        contents = [content for content in files.values() if isinstance(content, bytes)]
        return None if stored is None else stored == checksum(record, contents)

    def _read_files(self, record: Record) -> Files:
        files: Files = {}
        for name, (_, path) in named_files(record).items():
            try:
                files[name] = self._dataset.path(path).read_bytes()
            except FileNotFoundError:
                if name in ("image", "mask") or not self._may_be_trimmed:
                    files[name] = "is missing"
            except OSError as error:
                files[name] = f"cannot be read ({error.strerror})"
        return files

    def _faults(self, record: Record, files: Files) -> Iterator[Fault]:
        if fault := self._recipe_fault(record):
            yield "recipe", fault
        try:
            yield from (("answers", fault) for fault in answer_faults(record))
        except ShapeError as error:
            yield "records", f"it {error}"
        yield from _file_faults(record, files)


def _file_faults(record: Record, files: Files) -> Iterator[Fault]:
    image, mask = record["images"][0], None
    sound_layers: dict[str, Values] = {}
    size = image["width"], image["height"]
    for name, (named, path) in named_files(record).items():
        if (content := files.get(name)) is None:
            continue
        try:
            if named != path:
                yield "files", f"it names {named} in place of {path}"
            elif isinstance(content, str):
                yield "files", f"{path} {content}"
            elif name == "blend":
                yield from (
                    ("files", f"{path} {each}") for each in blend_faults(record, content, saved=is_saved(record))
                )
            elif name in LAYERS:
                yield from () if mask is None else _layer_faults(record, name, mask, content, sound_layers)
            elif (found := (jpeg_size if path.endswith(".jpg") else png_size)(content)) != size:
                yield "files", f"{path} is {found[0]}x{found[1]}, not {size[0]}x{size[1]}"
            elif name == "mask":
                decoded = decode_mask(content)
                faults = [("boxes", fault) for fault in box_faults(record, decoded)]
                yield from faults
                # Layers are judged by the mask and the labels, so only when those two agree.
                mask = None if faults else decoded
            elif hashlib.sha256(content).hexdigest() != image["sha256"]:
                yield "files", f"{path} is not this record's image: its sha256 differs"
        except (BrokenPng, BrokenJpeg) as error:
            yield "files", f"{path} {error}"


def _layer_faults(record: Record, name: str, mask: Ints, content: bytes, sound: dict[str, Values]) -> Iterator[Fault]:
    """Check one layer, and add its values to `sound` if it passes."""
    layer, entry = LAYERS[name], record["layers"][name]
    try:
        validate(entry, layer.entry_type)
        values = layer.decode(content)
    except ShapeError as error:
        yield "records", f"it {error.inside(f'layers.{name}')}"
        return
    except ValueError as error:
        yield "layers", f"{entry['path']} {error}"
        return
    if isinstance(values, np.ndarray) and values.shape[:2] != mask.shape:
        fault: str | None = f"is {values.shape[1]}x{values.shape[0]}, not {mask.shape[1]}x{mask.shape[0]}"
    else:
        fault = next(iter(layer.faults(record, mask, sound | {name: values})), None)
    if fault or values_crc(values) != entry["crc32"]:
        yield "layers", f"{entry['path']} {fault or 'does not hold the values that were written: its crc32 differs'}"
    else:
        sound[name] = values
