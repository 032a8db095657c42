"""The amodal layer: each object's mask with nothing in front of it, as a JSON object of COCO run lengths."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypedDict

import numpy as np

from ....geometry.arrays import Bools, Ints
from ....raster.layers import amodal_crops, amodal_masks
from ....schema import ShapeError, validate
from ....tasks.labelled import Labelled
from ..paths import FileKind
from ..rle import compressed, crop_run_lengths, decompressed, run_lengths
from ..types import Object, Record
from .layer import Layer, Values

# A record's visible_fraction has four decimals.
ROUNDING = 0.51e-4


class Rle(TypedDict):
    size: Annotated[list[int], 2]
    counts: str


def _ids(labelled: Labelled) -> list[int]:
    return [obj["id"] for obj in labelled.facts["objects"]]


def _compute(labelled: Labelled) -> Bools:
    return amodal_masks(labelled.view, _ids(labelled))


def _stored(labelled: Labelled) -> tuple[Values, dict[str, Any]]:
    ids, (height, width) = _ids(labelled), labelled.labels.mask.shape
    counts = (compressed(crop_run_lengths(*crop, width, height)) for crop in amodal_crops(labelled.view, ids))
    return {str(each): {"size": [height, width], "counts": text} for each, text in zip(ids, counts, strict=True)}, {}


def _encode(masks: Values) -> bytes:
    return json.dumps(masks, separators=(",", ":")).encode()


def _decode(content: bytes) -> Values:
    try:
        masks = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError("is not JSON") from error
    try:
        validate(masks, dict[str, Rle])
    except ShapeError as error:
        raise ValueError(str(error)) from error
    return masks


def _faults(record: Record, mask: Ints, layers: Mapping[str, Values]) -> Iterator[str]:
    masks, objects = layers["amodal"], {str(obj["id"]): obj for obj in record["trace"]["objects"]}
    if odd := masks.keys() ^ objects.keys():
        yield f"and the trace do not list the same objects: only one of them has {min(odd)!a}"
        return
    visible = run_lengths(mask)
    for key, obj in objects.items():
        if fault := _object_fault(obj, masks[key], visible[obj["id"]], mask.shape):
            yield f"gives object {key} a mask that {fault}"
            return


def _object_fault(obj: Object, rle: Rle, visible: list[int], shape: tuple[int, ...]) -> str | None:
    (height, width), lengths = shape, decompressed(rle["counts"])
    if lengths is None or rle["size"] != [height, width] or sum(lengths) != width * height:
        return f"is not the run-length encoding of a {width}x{height} image"
    bounds, shown = np.cumsum(lengths, dtype=np.int64), np.cumsum(visible, dtype=np.int64)
    # A pixel is in the mask if an odd number of bounds lie at or before it.
    first, last = (np.searchsorted(bounds, pixel, "right") for pixel in (shown[:-1:2], shown[1::2] - 1))
    if (first != last).any() or not (first % 2).all():
        return "lacks some of its visible pixels"
    (left, top), (right, bottom) = np.divmod(bounds[:-1:2], height), np.divmod(bounds[1::2] - 1, height)
    # A run that goes on in the next column touches both the last row and the first.
    rows = (0, height) if (left != right).any() else (int(top.min()), int(bottom.max()) + 1)
    if (box := [int(left[0]), rows[0], int(right[-1]) + 1, rows[1]]) != obj["unoccluded_bbox"]:
        return f"has the box {box}, and its unoccluded_bbox is {obj['unoccluded_bbox']}"
    if abs((share := obj["pixels"] / sum(lengths[1::2])) - obj["visible_fraction"]) > ROUNDING:
        return f"is {share:.4f} visible, and its visible_fraction is {obj['visible_fraction']}"
    return None


AMODAL = Layer(
    "amodal",
    "Each object's whole mask, as if nothing hid it",
    FileKind("amodal", "json"),
    _compute,
    _stored,
    _encode,
    _decode,
    _faults,
)
