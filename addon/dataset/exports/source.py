"""A dataset as the exports see it: checked as `verify` checks it, split in two and perhaps resized."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from ...errors import InputError
from ..format.facts import image_hash
from ..format.record import task_name
from ..format.types import Record
from ..store.dataset import Dataset
from ..verify.faults import is_saved, recipe_of
from ..verify.inspection import require_sound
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
    """The split of each record, in order. It is empty for one that is left out."""
    tasks: Counter[tuple[str, str]]
    """How many records each task has in each split."""
    classes: dict[str, int]
    """Each object type's number, from 0 in sorted order."""
    pictures: dict[str | None, list[int]]
    """The indices of the records of each picture that has several, by its hash."""

    @classmethod
    def survey(cls, dataset: Dataset, settings: Settings, *, whole_pictures: bool) -> "Source":
        """With `whole_pictures`, a variation of a user's scene is left out unless it has a record of every class."""
        splitter, tasks, all_types = Splitter(), list[str](), set[str]()
        pictures: dict[str | None, list[int]] = {}
        recipe = recipe_of(dataset)
        nouns = recipe.scene["classes"] if whole_pictures and recipe and recipe.scene else []
        # For each variation's picture: the classes that it lacks, and the places of its records.
        variations: dict[str | None, tuple[set[str], list[int]]] = {}
        for record in islice(dataset.records(), require_sound(dataset)):
            splitter.add(record)
            pictures.setdefault(image_hash(record), []).append(record["index"])
            if nouns and not is_saved(record):
                lacking, places = variations.setdefault(image_hash(record), (set(nouns), []))
                lacking.discard(record["trace"]["operands"]["type"])
                places.append(len(tasks))
            tasks.append(task_name(record))
            all_types.update(obj["type"] for obj in record["trace"]["objects"])
        if not tasks:
            raise InputError(f"{dataset.directory} has no records to export.")
        splits = splitter.splits(settings.split, settings.val_fraction)
        for place in (place for lacking, places in variations.values() if lacking for place in places):
            splits[place] = ""
        classes = {name: place for place, name in enumerate(sorted(all_types))}
        shared = {key: indices for key, indices in pictures.items() if len(indices) > 1}
        return cls(dataset, settings, splits, Counter(zip(tasks, splits, strict=True)), classes, shared)

    @property
    def sizes(self) -> Counter[str]:
        return Counter(filter(None, self.splits))

    def each(self, read: Callable[[Record], T]) -> Iterator[tuple[str, T]]:
        """Yield each record's split, and what `read` makes of it. Records added since the survey are left out."""
        for split, record in zip(self.splits, self.dataset.records(), strict=False):
            if split:
                yield split, read(record)

    def fitted(self, record: Record) -> Record:
        """Give a record as it is within the most pixels allowed."""
        size = fitted_size(size_of(record), self.settings.max_pixels)
        return record if size == size_of(record) else resized_record(record, size)

    def image(self, record: Record) -> bytes:
        """Give a stored record's image within the most pixels allowed."""
        content, size = read_image(self.dataset, record), fitted_size(size_of(record), self.settings.max_pixels)
        return content if size == size_of(record) else resized_image(content, record["images"][0]["format"], size)
