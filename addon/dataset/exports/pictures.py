"""Read a record's image and mask, checked against its labels, and resize a sample whole."""

import copy
import hashlib
import io
import math
from typing import Any, cast

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ...png import BrokenPng, decode_mask
from ...tasks.prompts import pixel_coordinates
from ..format.files import named_files
from ..format.types import Record
from ..store.dataset import Dataset

LEAST_MAX_PIXELS = 64 * 64
_ENCODINGS = {"png": {"compress_level": 3}, "jpeg": {"quality": 95, "subsampling": 0}}


def read_image(dataset: Dataset, record: Record) -> bytes:
    (image,), content = record["images"], _read(dataset, record, "image")
    if hashlib.sha256(content).hexdigest() != image["sha256"]:
        raise file_fault(dataset, record, image["path"], "is not the image that was labelled")
    return content


def read_mask(dataset: Dataset, record: Record) -> Ints:
    try:
        mask = decode_mask(_read(dataset, record, "mask"))
    except BrokenPng as error:
        raise file_fault(dataset, record, record["mask"], str(error)) from error
    if mask.shape != size_of(record)[::-1]:
        raise file_fault(dataset, record, record["mask"], "differs in size from its image")
    return mask


def file_fault(dataset: Dataset, record: Record, path: str, fault: str) -> InputError:
    return dataset.damaged(record, f"names {path}, which {fault}")


def size_of(record: Record) -> tuple[int, int]:
    return record["images"][0]["width"], record["images"][0]["height"]


def fitted_size(size: tuple[int, int], max_pixels: int | None) -> tuple[int, int]:
    """Shrink a size to at most this many pixels, keeping its shape."""
    scale = min(1, math.sqrt(max_pixels / math.prod(size))) if max_pixels else 1
    width, height = (max(1, math.floor(side * scale + 1e-9)) for side in size)
    return width, height


def resized_image(content: bytes, image_format: str, size: tuple[int, int]) -> bytes:
    from PIL import Image

    encoded = io.BytesIO()
    with Image.open(io.BytesIO(content)) as image:
        image.resize(size, Image.Resampling.LANCZOS).save(encoded, image_format, **_ENCODINGS[image_format])
    return encoded.getvalue()


def resized_mask(mask: Ints, size: tuple[int, int]) -> Ints:
    """Give each new pixel the id at its centre."""
    rows, columns = (
        ((np.arange(new) + 0.5) * old / new).astype(np.int64) for new, old in zip(size[::-1], mask.shape, strict=True)
    )
    return np.asarray(mask[rows[:, None], columns])


def resized_record(record: Record, size: tuple[int, int]) -> Record:
    """Move the annotation, the objects' boxes and points, and the prompts to another size of the image."""
    before, changed = size_of(record), dict[str, Any](copy.deepcopy(record))
    scale = np.divide(size, before)

    def box(corners: list[int]) -> list[int]:
        low, high = np.round(np.reshape(corners, (2, 2)) * scale).astype(np.int64)
        low = np.minimum(low, np.subtract(size, 1))
        return [*low.tolist(), *np.maximum(high, low + 1).tolist()]

    for obj in changed["trace"]["objects"]:
        obj["bbox"] = corners = box(obj["bbox"])
        point = np.floor(np.add(obj["point"], 0.5) * scale).clip(corners[:2], np.subtract(corners[2:], 1))
        obj["point"] = point.astype(np.int64).tolist()
    annotation = changed["annotation_gt"]
    if annotation["type"] == "segment_set":
        annotation["value"] = np.round(np.reshape(annotation["value"], (-1, 2, 2)) * scale, 1).tolist()
    elif annotation["type"] == "bbox_set_map":
        annotation["value"] = {key: list(map(box, boxes)) for key, boxes in annotation["value"].items()}
    else:
        annotation["value"] = list(map(box, annotation["value"]))
    changed["images"][0].update(width=size[0], height=size[1])
    for mode, prompt in changed["prompt_variants"].items():
        changed["prompt_variants"][mode] = prompt.replace(pixel_coordinates(*before), pixel_coordinates(*size))
    return cast(Record, changed)


def _read(dataset: Dataset, record: Record, kind: str) -> bytes:
    path, own = named_files(record)[kind]
    if path != own:
        raise file_fault(dataset, record, path, f"is not its own {kind}")
    try:
        return dataset.path(path).read_bytes()
    except OSError as error:
        raise file_fault(dataset, record, path, f"cannot be read ({error.strerror or error})") from error
