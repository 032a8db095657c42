"""The samples that a model is asked about, from a dataset or from any Parquet export of one."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..dataset.exports.pictures import read_image, read_mask
from ..dataset.format.facts import difficulty_of, pair_id, picture_id
from ..dataset.format.record import task_name
from ..dataset.store.dataset import INFO_FILE, RECORDS_FILE, Dataset
from ..dataset.verify.answers import checked_records
from ..errors import InputError
from ..extras import require_library
from ..geometry.arrays import Ints
from ..schema import ShapeError
from ..tasks.registry import known_question
from .truth import Truth, flattened

_ROWS_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Facts:
    """What a sample's results are grouped by. A fact is None where the sample has none."""

    instance_id: str
    task: str
    variant: str
    count: int | float
    level: int | None
    occlusion: float | None
    size: float | None
    pair: str | None
    picture: str | None

    @property
    def cluster(self) -> str:
        """Name the set of samples that are not independent of this one."""
        return self.picture or self.pair or self.instance_id


@dataclass(frozen=True)
class Sample:
    facts: Facts
    truth: Truth
    image: Callable[[], bytes]
    mask: Callable[[], Ints | None]
    # Makes the error for labels that cannot be read.
    damaged: Callable[[ShapeError], InputError]


@dataclass(frozen=True)
class Samples:
    path: Path
    dataset: Dataset | None = None
    files: tuple[Path, ...] = ()

    @classmethod
    def open(cls, path: Path) -> "Samples":
        is_dataset = any((path / name).exists() for name in (INFO_FILE, RECORDS_FILE))
        files = [path] if path.suffix == ".parquet" and path.is_file() else sorted(path.glob("*.parquet"))
        if is_dataset or not files:
            return cls(path, Dataset.open(path))
        require_library("pyarrow.parquet", "Reading Parquet", "parquet")
        return cls(path, files=tuple(files))

    def settings(self) -> dict[str, str]:
        """Give the mode and the dialect of an export's prompts. A dataset has neither."""
        row = next(_rows(self.files[0], with_images=False), {}) if self.files else {}
        return {key: row[key] for key in ("mode", "dialect") if isinstance(row.get(key), str)}

    def each(self, *, with_images: bool = False) -> Iterator[Sample]:
        if self.dataset:
            yield from _of_dataset(self.dataset)
        for file in self.files:
            for number, row in enumerate(_rows(file, with_images), 1):
                yield _of_row(row, f"Row {number} of {file}")


def data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _of_dataset(dataset: Dataset) -> Iterator[Sample]:
    for record in checked_records(dataset):
        truth, names = Truth.of(record), (record["instance_id"], task_name(record), record["scene_variant"])
        facts = _facts(names, truth, difficulty_of(record), pair_id(record))
        image, mask = partial(read_image, dataset, record), partial(read_mask, dataset, record)
        yield Sample(facts, truth, image, mask, partial(dataset.damaged, record))


def _of_row(row: dict[str, Any], place: str) -> Sample:
    def damaged(error: ShapeError) -> InputError:
        return InputError(f"{place} {error}. Write it again with `scenetally export`.")

    def image() -> bytes:
        try:
            return bytes(row["images"][0]["bytes"])
        except (LookupError, TypeError):
            raise damaged(ShapeError().inside("images")) from None

    try:
        truth = Truth.of(row)
        for key in ("instance_id", "task", "scene_variant"):
            if not isinstance(row.get(key), str):
                raise ShapeError(missing=key not in row).inside(key)
    except ShapeError as error:
        raise damaged(error) from error
    question = known_question(row["task"])
    names = row["instance_id"], question.name if question else row.get("task_name", row["task"]), row["scene_variant"]
    return Sample(
        _facts(names, truth, row.get("difficulty") or {}, row.get("pair_id")), truth, image, lambda: None, damaged
    )


def _facts(names: tuple[str, str, str], truth: Truth, difficulty: Any, pair: str | None) -> Facts:
    level, occlusion, size = (difficulty.get(key) for key in ("level", "occlusion", "median_size_px"))
    return Facts(*names, truth.answer, level, occlusion, size, pair, picture_id({"trace": truth.trace}))


def _rows(path: Path, with_images: bool) -> Iterator[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            table = pyarrow.parquet.ParquetFile(file)
            columns = [name for name in table.schema_arrow.names if with_images or name != "images"]
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=columns):
                yield from map(flattened, batch.to_pylist())
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
