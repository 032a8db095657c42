"""Export every object's box and mask in COCO's format."""

import json
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import IO, Any

from .... import __version__
from ...errors import InputError
from ...geometry.arrays import Ints
from ..format.paths import IMAGES
from ..format.rle import compressed, run_lengths
from ..format.types import Record
from .detection import each_picture
from .pictures import fitted_size, read_mask, resized_mask, size_of
from .source import Source
from .splits import SPLITS

Entry = dict[str, Any]


def write_coco(source: Source, folder: Path) -> None:
    annotation_ids = count(1)
    with ExitStack() as stack:
        # A file lists all its images before any annotation, so both wait on the disk, each line led by its split.
        images, annotations = (stack.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(2))
        for split, records in each_picture(source):
            image = _image(source, records[0])
            countable = (obj for record in records for obj in _annotations(source, record, image["id"]))
            path = folder / image["file_name"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(source.image(records[0]))
            images.write(_spooled(split, image))
            annotations.writelines(_spooled(split, {"id": next(annotation_ids), **obj}) for obj in countable)
        for name, splits in {"annotations": SPLITS, **{f"annotations_{one}": (one,) for one in SPLITS}}.items():
            with (folder / f"{name}.json").open("wb") as file:
                file.write(json.dumps(_header(source)).removesuffix("}").encode())
                _write_list(file, "images", images, splits)
                _write_list(file, "annotations", annotations, splits)
                file.write(b"}\n")


def _header(source: Source) -> Entry:
    categories = [{"id": place + 1, "name": name, "supercategory": "object"} for name, place in source.classes.items()]
    return {"info": {"description": "Scene Tally", "version": __version__}, "licenses": [], "categories": categories}


def _image(source: Source, record: Record) -> Entry:
    width, height = fitted_size(size_of(record), source.settings.max_pixels)
    return {
        "id": record["index"],
        "file_name": IMAGES[record["images"][0]["format"]].path(record["index"]),
        "width": width,
        "height": height,
        "instance_id": record["instance_id"],
    }


def _annotations(source: Source, stored: Record, image_id: int) -> list[Entry]:
    record, mask = source.fitted(stored), read_mask(source.dataset, stored)
    width, height = size_of(record)
    if is_resized := size_of(stored) != (width, height):
        mask = resized_mask(mask, (width, height))
    runs = run_lengths(mask)
    targets, countable = set(record["trace"]["target_ids"]), []
    for obj in record["trace"]["objects"]:
        if is_resized and obj["id"] not in runs:
            raise InputError(
                f"At {width}×{height}, nothing shows of object {obj['id']} of record {record['index']}. "
                "Raise --max-pixels."
            )
        x0, y0, x1, y1 = _tight_box(mask, obj["id"], obj["bbox"]) if is_resized else obj["bbox"]
        lengths = runs.get(obj["id"], [])
        countable.append(
            {
                "image_id": image_id,
                "category_id": source.classes[obj["type"]] + 1,
                "bbox": [x0, y0, x1 - x0, y1 - y0],
                "area": sum(lengths[1::2]),
                "iscrowd": 0,
                "segmentation": {"size": [height, width], "counts": compressed(lengths)},
                "record": record["index"],
                "object_id": obj["id"],
                "is_target": obj["id"] in targets,
            }
        )
    return countable


def _tight_box(mask: Ints, object_id: int, near: list[int]) -> list[int]:
    """Find an object's box in a resized mask. Its pixels lie within one of its resized box."""
    left, top = max(near[0] - 1, 0), max(near[1] - 1, 0)
    y, x = (mask[top : near[3] + 1, left : near[2] + 1] == object_id).nonzero()
    return [left + int(x.min()), top + int(y.min()), left + int(x.max()) + 1, top + int(y.max()) + 1]


def _spooled(split: str, entry: Entry) -> bytes:
    return f"{split} {json.dumps(entry, separators=(',', ':'))}\n".encode()


def _write_list(file: IO[bytes], key: str, spool: IO[bytes], splits: Iterable[str]) -> None:
    wanted, separator = {split.encode() for split in splits}, b"\n"
    file.write(f',\n"{key}": ['.encode())
    spool.seek(0)
    for line in spool:
        split, entry = line.rstrip().split(b" ", 1)
        if split in wanted:
            file.write(separator + entry)
            separator = b",\n"
    file.write(b"\n]")
