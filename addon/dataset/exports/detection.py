"""Gather the records of each picture, since a detector takes whatever has no box for background."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..format.facts import image_hash
from ..format.types import Record
from .pictures import read_mask
from .source import Source


def each_picture(source: Source) -> Iterator[tuple[str, list[Record]]]:
    """Yield each picture once, with its split and its records. No object is in more than one of those."""
    for split, record in source.each(lambda record: record):
        indices = source.pictures.get(image_hash(record))
        if indices is None:
            yield split, [record]
        elif indices[0] == record["index"]:
            yield split, _without_repeats(source, [source.dataset.record(index) for index in indices])


def _without_repeats(source: Source, records: list[Record]) -> list[Record]:
    """Leave out an object if a later record has one of its type at its point. That one is the newer labelling."""
    covered: dict[str, NDArray[np.bool_]] = {}
    for record in reversed(records):
        objects, mask = record["trace"]["objects"], read_mask(source.dataset, record)
        record["trace"]["objects"] = [
            obj for obj in objects if obj["type"] not in covered or not covered[obj["type"]][tuple(obj["point"][::-1])]
        ]
        for name in {obj["type"] for obj in objects}:
            ids = [obj["id"] for obj in objects if obj["type"] == name]
            covered[name] = np.isin(mask, ids) | covered.get(name, False)
    return records
