"""A dataset as the exports see it: split in two, and with its files checked as they are read."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from ...errors import InputError
from ...geometry.arrays import Ints
from ...png import BrokenPng, decode_mask
from ..format.types import Record
from ..store.dataset import Dataset
from ..verify.answers import checked_records

T = TypeVar("T")
SPLITS = ("train", "val")


def split_of(instance_id: str, val_fraction: float) -> str:
    """Choose a record's split from its id alone, so that extending moves none. Users rely on it: never change it."""
    draw = int.from_bytes(hashlib.sha256(instance_id.encode()).digest()[:8], "big")
    return "val" if draw < val_fraction * 2**64 else "train"


@dataclass(frozen=True)
class Source:
    dataset: Dataset
    val_fraction: float
    mode: str
    sizes: Counter[str]
    """How many records each split has."""
    classes: dict[str, int]
    """Each object type's number, from 0 in sorted order."""

    @classmethod
    def survey(cls, dataset: Dataset, val_fraction: float, mode: str) -> "Source":
        sizes: Counter[str] = Counter()
        all_types: set[str] = set()
        for record in checked_records(dataset):
            sizes[split_of(record["instance_id"], val_fraction)] += 1
            all_types.update(obj["type"] for obj in record["trace"]["objects"])
        if not sizes:
            raise InputError(f"{dataset.directory} has no records to export.")
        return cls(dataset, val_fraction, mode, sizes, {name: place for place, name in enumerate(sorted(all_types))})

    def each(self, read: Callable[[Record], T]) -> Iterator[tuple[str, T]]:
        """Yield each record's split, and what `read` makes of it. Records added since the survey are left out."""
        for record in islice(self.dataset.records(), self.sizes.total()):
            yield split_of(record["instance_id"], self.val_fraction), read(record)

    def image(self, record: Record) -> bytes:
        (image,) = record["images"]
        content = self._read(record, image["path"])
        if hashlib.sha256(content).hexdigest() != image["sha256"]:
            raise self.fault(record, image["path"], "is not the image that was labelled")
        return content

    def mask(self, record: Record) -> Ints:
        try:
            mask = decode_mask(self._read(record, record["mask"]))
        except BrokenPng as error:
            raise self.fault(record, record["mask"], str(error)) from error
        if mask.shape != (record["images"][0]["height"], record["images"][0]["width"]):
            raise self.fault(record, record["mask"], "differs in size from its image")
        return mask

    def fault(self, record: Record, path: str, fault: str) -> InputError:
        return self.dataset.damaged(record, f"names {path}, which {fault}")

    def _read(self, record: Record, path: str) -> bytes:
        try:
            return self.dataset.path(path).read_bytes()
        except OSError as error:
            raise self.fault(record, path, f"cannot be read ({error.strerror or error})") from error
