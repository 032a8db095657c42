"""A dataset as the exports see it: split in two, perhaps resized, and with its files checked as they are read."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ...errors import InputError
from ..format.record import task_name
from ..format.types import Record
from ..store.dataset import Dataset
from ..verify.answers import checked_records
from .pictures import fitted_size, read_image, resized_image, resized_record, size_of
from .splits import Splitter

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    format: str
    val_fraction: float
    split: str
    mode: str
    dialect: str
    max_pixels: int | None


@dataclass(frozen=True)
class Source:
    dataset: Dataset
    settings: Settings
    splits: list[str]
    """The split of each record, in order."""
    tasks: Counter[tuple[str, str]]
    """How many records each task has in each split."""
    classes: dict[str, int]
    """Each object type's number, from 0 in sorted order."""

    @classmethod
    def survey(cls, dataset: Dataset, settings: Settings) -> "Source":
        splitter, tasks, all_types = Splitter(), [], set[str]()
        for record in checked_records(dataset):
            splitter.add(record)
            tasks.append(task_name(record))
            all_types.update(obj["type"] for obj in record["trace"]["objects"])
        if not tasks:
            raise InputError(f"{dataset.directory} has no records to export.")
        splits = splitter.splits(settings.split, settings.val_fraction)
        classes = {name: place for place, name in enumerate(sorted(all_types))}
        return cls(dataset, settings, splits, Counter(zip(tasks, splits, strict=True)), classes)

    @property
    def sizes(self) -> Counter[str]:
        return Counter(self.splits)

    def each(self, read: Callable[[Record], T]) -> Iterator[tuple[str, T]]:
        """Yield each record's split, and what `read` makes of it. Records added since the survey are left out."""
        for split, record in zip(self.splits, self.dataset.records(), strict=False):
            yield split, read(record)

    def sample(self, record: Record) -> tuple[Record, bytes]:
        """Give a record and its image, both within the most pixels allowed."""
        content, size = read_image(self.dataset, record), fitted_size(size_of(record), self.settings.max_pixels)
        if size == size_of(record):
            return record, content
        return resized_record(record, size), resized_image(content, record["images"][0]["format"], size)
