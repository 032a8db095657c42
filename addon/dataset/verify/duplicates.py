"""Compare records with each other: their ids, their images and their claims to share a picture."""

import hashlib
from array import array
from collections.abc import Iterator

import numpy as np

from ..format.types import Record
from .faults import is_saved


class Duplicates:
    """Takes records one by one. It keeps 20 bytes for each, and 20 more for one that has a `picture_id`."""

    def __init__(self) -> None:
        self._indices = array("I")
        self._digests = {"instance_id": array("Q"), "image": array("Q")}
        self._pictured, self._picture_ids, self._pictures = array("I"), array("Q"), array("Q")

    def add(self, record: Record) -> None:
        index, trace, sha256 = record["index"], record["trace"], record["images"][0]["sha256"]
        # One picture may be saved with several questions, and a user's scene has a record for each class.
        image = sha256, index if is_saved(record) or "picture_id" in trace else None
        for key, value in {"instance_id": record["instance_id"], "image": image}.items():
            self._digests[key].append(_digest(value))
        self._indices.append(index)
        if "picture_id" in trace:
            self._pictured.append(index)
            self._picture_ids.append(_digest(trace["picture_id"]))
            self._pictures.append(_digest(sha256))

    def faults(self) -> Iterator[tuple[int, str, list[int]]]:
        """Yield a record's index, what is wrong with it, and the indices of all the records that are in doubt."""
        for key, digests in self._digests.items():
            for places in _repeated(digests):
                indices = [self._indices[place] for place in places]
                yield from ((index, f"its {key} is that of record {indices[0]}", indices) for index in indices[1:])
        for places in _repeated(self._picture_ids):
            indices = [self._pictured[place] for place in places]
            for place, index in zip(places, indices, strict=True):
                if self._pictures[place] != self._pictures[places[0]]:
                    yield index, f"it has the picture_id of record {indices[0]}, but another image", indices


def _digest(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest(), "big")


def _repeated(digests: "array[int]") -> Iterator[list[int]]:
    """Yield the places of each value that is there more than once."""
    values = np.array(digests, np.uint64)
    order = np.argsort(values, kind="stable")
    _, starts, counts = np.unique(values[order], return_index=True, return_counts=True)
    for start, count in zip(starts[counts > 1], counts[counts > 1], strict=True):
        yield order[start : start + count].tolist()
