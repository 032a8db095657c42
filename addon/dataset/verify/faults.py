"""What can be wrong with one record. `verify` reports these faults, and `generate` repairs the same ones."""

import hashlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...png import BrokenPng, decode_mask, png_size
from ...tasks.registry import find_question
from ...tasks.sampling import GENERATOR_VERSION, Origin
from ..format.recipe import Recipe
from ..format.record import Record, instance_id, sample_path
from ..store.checksums import checksum, stored_checksum
from ..store.dataset import Dataset
from ..store.reading import MISSHAPEN
from .answers import label_faults, solve

# The id of a check, and a phrase.
Fault = tuple[str, str]
# The one fault that is only a warning: a sample that differs from what was written, yet agrees with itself.
CHANGED = "unchanged"

_KEYS = (
    *("instance_id", "instance_seed", "domain", "scene_id", "scene_variant", "task", "query_id", "prompt"),
    *("prompt_variants", "images", "answer_gt", "annotation_gt", "reward_contract", "params", "mask", "trace"),
)


def is_saved(record: Record) -> bool:
    """Whether it was saved from the sidebar, at the index that it gives, so that no recipe can make it again."""
    return record.get("saved") is True and record.get("mask") == sample_path("masks", record["index"])


def recipe_of(dataset: Dataset) -> Recipe | None:
    return Recipe.from_json(dataset.info["recipe"] or {})


class RecordChecker:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._recipe = recipe_of(dataset)

    def is_sound(self, record: Record) -> bool:
        """Quick where the checksum shows that nothing has changed."""
        files = self._read_files(record)
        if self._is_unchanged(record, files) and self.follows_recipe(record):
            return True
        return not any(self._faults(record, files))

    def faults(self, record: Record) -> list[Fault]:
        files = self._read_files(record)
        faults = list(self._faults(record, files))
        if not faults and self._is_unchanged(record, files) is False:
            return [(CHANGED, "it or one of its files has changed since it was written")]
        return faults

    def follows_recipe(self, record: Record) -> bool:
        return not any(_guarded("recipe", self._recipe_faults, record))

    def departures(self, record: Record) -> dict[str, tuple[Any, Any]]:
        """Where a generated record differs from the recipe: what it has, and what the recipe gives."""
        index, recipe, version = record["index"], self._recipe, self._dataset.info["generator_version"]
        if recipe is None:
            raise InputError("it is not a saved sample, and dataset.json has no valid recipe")
        pairs = {
            "instance_seed": (record["instance_seed"], recipe.seed_at(index)),
            "task": (record["task"], find_question(recipe.task_at(index)).task_id),
            "engine": (record["engine"], recipe.engine),
            "generator_version": (record["trace"]["generator_version"], version),
            "blend": (record.get("blend"), sample_path("blends", index) if recipe.blend else None),
        }
        # Another version may have shared the options out in another way.
        if version == GENERATOR_VERSION:
            pairs["params"] = record["params"], recipe.request_at(index)[1].params()
        return {key: (found, wanted) for key, (found, wanted) in pairs.items() if found != wanted}

    def _recipe_faults(self, record: Record) -> Iterator[str]:
        trace = record["trace"]
        origin = Origin(record["instance_seed"], record["params"], trace["generator_version"], trace["edited"])
        if not is_saved(record):
            for key, (found, wanted) in self.departures(record).items():
                yield f"its {key} is {found}, and the recipe gives {wanted}"
                return
        if record["instance_id"] != instance_id(record["task"], origin, *([trace] if origin.edited else [])):
            yield "its instance_id is not that of its task, seed and params"

    def _is_unchanged(self, record: Record, files: dict[str, bytes | str]) -> bool | None:
        stored = stored_checksum(self._dataset.directory, record["index"])
        contents = [content for content in files.values() if isinstance(content, bytes)]
        return None if stored is None else stored == checksum(record, contents)

    def _read_files(self, record: Record) -> dict[str, bytes | str]:
        """Each file's content, or what keeps it from being read."""
        files: dict[str, bytes | str] = {}
        for kind in ("images", "masks", *(["blends"] if "blend" in record else [])):
            try:
                files[kind] = self._dataset.path(sample_path(kind, record["index"])).read_bytes()
            except FileNotFoundError:
                files[kind] = "is missing"
            except OSError as error:
                files[kind] = f"cannot be read ({error.strerror})"
        return files

    def _faults(self, record: Record, files: dict[str, bytes | str]) -> Iterator[Fault]:
        if missing := [key for key in _KEYS if key not in record]:
            yield "records", f"it has no {', '.join(missing)}"
            return
        yield from _guarded("recipe", self._recipe_faults, record)
        yield from _guarded("answers", _answer_faults, record)
        for kind, content in files.items():
            path = sample_path(kind, record["index"])
            try:
                if isinstance(content, str):
                    yield "files", f"{path} {content}"
                    continue
                yield from _guarded("files", _file_faults, record, kind, content)
                if kind == "masks":
                    yield from _guarded("boxes", _box_faults, record, decode_mask(content))
            except BrokenPng as error:
                yield "files", f"{path} {error}"


class Duplicates:
    """Finds records with one id or one image, in 20 bytes a record."""

    def __init__(self) -> None:
        self._indices = array("I")
        self._digests = {"instance_id": array("Q"), "image": array("Q")}

    def add(self, record: Record) -> None:
        with suppress(*MISSHAPEN):
            # One picture may be saved with several questions.
            image = record["images"][0]["sha256"], record["index"] if is_saved(record) else None
            for key, value in {"instance_id": record["instance_id"], "image": image}.items():
                self._digests[key].frombytes(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest())
            self._indices.append(record["index"])

    def pairs(self) -> Iterator[tuple[str, int, int]]:
        """What is shared, and by which two records."""
        for key, digests in self._digests.items():
            values = np.array(digests, np.uint64)
            order = np.argsort(values, kind="stable")
            for place in np.flatnonzero(np.diff(values.take(order)) == 0):
                yield key, self._indices[order[place]], self._indices[order[place + 1]]


def _guarded(check: str, faults: Callable[..., Iterator[str]], *arguments: Any) -> Iterator[Fault]:
    try:
        for fault in faults(*arguments):
            yield check, fault
    except BrokenPng:
        raise
    except InputError as error:
        yield check, str(error).rstrip(".")
    except KeyError as error:
        yield "records", f"it has no {error.args[0]}"
    except MISSHAPEN:
        yield "records", f"a value that the check of {check} reads has the wrong form"


def _file_faults(record: Record, kind: str, content: bytes) -> Iterator[str]:
    path, (image,) = sample_path(kind, record["index"]), record["images"]
    named = {"images": image["path"], "masks": record["mask"], "blends": record.get("blend")}[kind]
    size = image["width"], image["height"]
    if named != path:
        yield f"it names {named} in place of {path}"
    elif kind == "blends":
        yield from (f"{path} {fault}" for fault in _blend_faults(record, content))
    elif (found := png_size(content)) != size:
        yield f"{path} is {found[0]}x{found[1]}, not {size[0]}x{size[1]}"
    elif kind == "images" and hashlib.sha256(content).hexdigest() != image["sha256"]:
        yield f"{path} is not this record's image: its sha256 differs"


def _blend_faults(record: Record, content: bytes) -> Iterator[str]:
    if not content.startswith(b"BLENDER"):
        # A saved sample's file may be compressed, and then only its checksum can tell.
        if not (is_saved(record) and content.startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd"))):
            yield "is not a .blend file as Scene Tally writes them"
    elif b"ENDB" not in content[-32:]:
        yield "is cut short"
    elif not is_saved(record) and b'"seed": %d,' % record["instance_seed"] not in content:
        yield "holds another sample"


def _answer_faults(record: Record) -> Iterator[str]:
    trace, result = record["trace"], solve(record)
    yield from label_faults(record, result)
    if trace["program"] != result.text and trace["generator_version"] == GENERATOR_VERSION:
        yield f"its program is {trace['program']}, and its operands give {result.text}"
    prompts = [record["prompt_variants"][mode] for mode in ("answer_only", "answer_and_annotation")]
    if record["prompt"] != prompts[1] or not all(trace["question"] in prompt for prompt in prompts):
        yield "its prompts do not ask the question of its trace"


def _box_faults(record: Record, mask: NDArray[np.uint16]) -> Iterator[str]:
    shown = _regions(mask)
    for obj in record["trace"]["objects"]:
        name = f"object {obj['id']}"
        if obj["id"] not in shown:
            yield f"{name} is not in the mask, or is listed twice"
            return
        box, pixels = shown.pop(obj["id"])
        x, y = obj["point"]
        if obj["bbox"] != box:
            fault = f"{name} has the box {obj['bbox']}, and the mask gives {box}"
        elif obj["pixels"] != pixels:
            fault = f"{name} has {obj['pixels']} pixels, and the mask has {pixels}"
        elif obj["center"] != [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]:
            fault = f"the center of {name} is not the middle of its box"
        elif not (box[0] <= x < box[2] and box[1] <= y < box[3] and mask[y, x] == obj["id"]):
            fault = f"the point of {name} is not on it"
        else:
            continue
        yield fault
        return
    if shown:
        yield f"the mask shows object {min(shown)}, which the trace does not list"


def _regions(mask: NDArray[np.uint16]) -> dict[int, tuple[list[int], int]]:
    """The box and the number of pixels of each id, from the mask's runs. It shares no code with the labels."""
    begins = np.ones(mask.shape, bool)
    np.not_equal(mask[:, 1:], mask[:, :-1], out=begins[:, 1:])
    starts = np.flatnonzero(begins)
    runs = np.stack([mask.take(starts), *np.divmod(starts, mask.shape[1]), np.diff(starts, append=mask.size)])
    ids, y, x, length = runs[:, np.argsort(runs[0], kind="stable")]
    present, firsts = np.unique(ids, return_index=True)
    low = [np.minimum.reduceat(values, firsts) for values in (x, y)]
    high = [np.maximum.reduceat(values, firsts) for values in (x + length, y + 1)]
    rows = np.stack([present, *low, *high, np.add.reduceat(length, firsts)], axis=1).tolist()
    return {row[0]: (row[1:5], row[5]) for row in rows if row[0]}
