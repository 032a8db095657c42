"""What a reply is scored against: the labels of a record, of an export's row, or of a trainer's ground truth."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.arrays import Floats
from ..schema import ShapeError
from .annotations import SCORERS, Size, all_boxes
from .parsing import as_number, decoded

IMAGE_TAG = "<image>"
PROMPT_COLUMNS = {"answer_only": "prompt_answer", "answer_and_annotation": "prompt_answer_and_annotation"}
# One count, or a sum of counts, with no imagined change after it.
_COUNT_OF_TARGETS = re.compile(r"count\(.*\)", re.DOTALL)


@dataclass(frozen=True)
class Targets:
    """The objects that a reply should mark, as one set."""

    ids: list[int]
    boxes: Floats
    # The centre of a pixel well inside each.
    points: Floats


@dataclass(frozen=True)
class Truth:
    answer: int | float
    annotation_type: str
    annotation: Any
    size: Size
    # The stored prompts by mode, and the trace. Either is empty where the source does not have it.
    prompts: Mapping[str, str]
    trace: Mapping[str, Any]
    # The `mode` and the `dialect` of an export's prompts.
    exported: Mapping[str, str]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Truth":
        """Read a record, a row of a Parquet export or a parsed ground truth, or raise ShapeError."""
        record = flattened(given)
        answer, annotation = _part(record, "answer_gt", "value"), _part(record, "annotation_gt", "type", "value")
        key = "image_sizes" if "image_sizes" in record else "images"
        # A row that pandas has read holds its lists as arrays.
        images = record.get(key)
        image = _part({key: next(iter(images), None)} if isinstance(images, Iterable) else {}, key, "width", "height")
        if (number := as_number(answer["value"])) is None:
            raise ShapeError().inside("answer_gt.value")
        if not isinstance(annotation["type"], str) or annotation["type"] not in SCORERS:
            raise ShapeError().inside("annotation_gt.type")
        try:
            size = float(image["width"]), float(image["height"])
        except (TypeError, ValueError, OverflowError):
            raise ShapeError().inside(key) from None
        trace = record["trace"] if isinstance(record.get("trace"), Mapping) else {}
        exported = {key: record[key] for key in ("mode", "dialect") if isinstance(record.get(key), str)}
        return cls(number, annotation["type"], annotation["value"], size, _prompts(record), trace, exported)

    @cached_property
    def targets(self) -> Targets:
        """List the targets. Without a trace they are the annotation's boxes, numbered from 1."""
        try:
            objects = {obj["id"]: obj for obj in self.trace.get("objects", ())}
            ids = list(dict.fromkeys(self.trace.get("target_ids", ()))) if objects else []
            boxes = np.array([objects[each]["bbox"] for each in ids], float).reshape(-1, 4)
            points = np.array([objects[each]["point"] for each in ids], float).reshape(-1, 2) + 0.5
        except (KeyError, TypeError, ValueError):
            raise ShapeError().inside("trace.objects") from None
        if self.annotation_type == "segment_set":
            if len(self.annotation) and not ids:
                raise ShapeError(missing=True).inside("trace.objects")
            return Targets(ids, boxes, points)
        if (labelled := all_boxes(self.annotation, self.annotation_type)) is None:
            raise ShapeError().inside("annotation_gt.value")
        if np.array_equal(labelled, boxes):
            return Targets(ids, boxes, points)
        return Targets(list(range(1, len(labelled) + 1)), labelled, (labelled[:, :2] + labelled[:, 2:]) / 2)

    @property
    def counts_targets(self) -> bool:
        """Say whether the question asks for the number of its targets, and not for one that follows from them."""
        program = str(self.trace.get("program", "count()"))
        is_count = self.annotation_type != "segment_set" and _COUNT_OF_TARGETS.fullmatch(program)
        return bool(is_count) and self.answer == len(self.targets.ids)


@contextmanager
def reading_record(record: object) -> Iterator[None]:
    """Name a caller's mistakes in a record that the block reads."""
    if isinstance(getattr(record, "record", None), Mapping):
        raise InputError("This takes a record, not a whole sample: pass `sample.record`.")
    if not hasattr(record, "keys"):
        raise InputError(f"A record is a dict, and this one is of type {type(record).__name__}.")
    try:
        yield
    except ShapeError as error:
        raise InputError(f"The record {error}.") from error


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """Put the keys of a row's ground truth beside its columns, wherever its export keeps them."""
    inner = {key: row[key] for key in ("reward_model", "extra_info") if isinstance(row.get(key), Mapping)}
    places = row.get("ground_truth"), row.get("answer"), inner.get("reward_model", {}).get("ground_truth")
    truth = next((each for each in map(decoded, places) if isinstance(each, Mapping)), {})
    return {**truth, **inner.get("extra_info", {}), **row}


def ground_truth(record: Mapping[str, Any], mode: str, dialect: str = "trace") -> str:
    """Make the ground truth of an export: the parts of a record that scoring needs, as JSON."""
    labels = {key: record[key] for key in ("answer_gt", "annotation_gt", "reward_contract", "prompt_variants")}
    trace, targets = record["trace"], set(record["trace"]["target_ids"])
    objects = [{key: obj[key] for key in ("id", "bbox", "point")} for obj in trace["objects"] if obj["id"] in targets]
    kept = {key: trace[key] for key in ("program", "question", "target_ids", "picture_id") if key in trace}
    settings = {"image_sizes": image_sizes(record), "mode": mode, "dialect": dialect}
    return json.dumps({**labels, **settings, "trace": {**kept, "objects": objects}})


def image_sizes(record: Mapping[str, Any]) -> list[dict[str, int]]:
    return [{"width": image["width"], "height": image["height"]} for image in record["images"]]


def _prompts(record: Mapping[str, Any]) -> Mapping[str, str]:
    stored = record.get("prompt_variants")
    if not isinstance(stored, Mapping):
        stored = {mode: record.get(column) for mode, column in PROMPT_COLUMNS.items()}
        stored = {mode: text.removeprefix(IMAGE_TAG) for mode, text in stored.items() if isinstance(text, str)}
    is_whole = all(isinstance(stored.get(mode), str) for mode in PROMPT_COLUMNS)
    return {mode: stored[mode] for mode in PROMPT_COLUMNS} if is_whole else {}


def _part(record: Mapping[str, Any], key: str, *inner_keys: str) -> Mapping[str, Any]:
    """Get a dictionary, which the Parquet export holds as JSON text, and make sure that it has these keys."""
    if key not in record:
        raise ShapeError(missing=True).inside(key)
    if not isinstance(part := decoded(record[key]), Mapping):
        raise ShapeError().inside(key)
    for inner in inner_keys:
        if inner not in part:
            raise ShapeError(missing=True).inside(f"{key}.{inner}")
    return part
