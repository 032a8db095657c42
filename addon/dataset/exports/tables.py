"""Write rows as Parquet files that Hugging Face `datasets` loads with their pictures."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..format.facts import KnownDifficulty
from ..format.types import Record
from .source import Source
from .splits import SPLITS

# A row group is what both this writer and a reader hold in memory.
GROUP_BYTES = 32 << 20
GROUP_ROWS = 1000
_FEATURES = {"huggingface": json.dumps({"info": {"features": {"images": [{"_type": "Image"}]}}})}

Row = dict[str, Any]


def write_rows(source: Source, folder: Path, make_row: Callable[[Record, Row], Row]) -> None:
    """Write a Parquet file for each split. An empty split gets none, because `datasets` refuses to load one.

    `make_row` takes a record, at the size of the exported image, and a row that holds that image.
    """
    import pyarrow
    import pyarrow.parquet

    writers: dict[str, Any] = {}
    waiting: dict[str, list[Row]] = {split: [] for split in SPLITS}
    sizes = dict.fromkeys(SPLITS, 0)

    def row_of(stored: Record) -> Row:
        record, content = source.fitted(stored), source.image(stored)
        return make_row(record, {"images": [{"bytes": content, "path": record["images"][0]["path"]}]})

    def flush(split: str) -> None:
        if split not in writers:
            # Opened here, as pyarrow would take some paths for the address of a remote store.
            file = stack.enter_context((folder / f"{split}.parquet").open("wb"))
            schema = pyarrow.schema(_fields(waiting[split][0]), _FEATURES)
            writers[split] = stack.enter_context(pyarrow.parquet.ParquetWriter(file, schema, write_statistics=False))
        writers[split].write_table(pyarrow.Table.from_pylist(waiting[split], writers[split].schema))
        waiting[split], sizes[split] = [], 0

    with ExitStack() as stack:
        for split, row in source.each(row_of):
            waiting[split].append(row)
            sizes[split] += len(row["images"][0]["bytes"])
            if sizes[split] >= GROUP_BYTES or len(waiting[split]) >= GROUP_ROWS:
                flush(split)
        for split in SPLITS:
            if waiting[split]:
                flush(split)


def _fields(row: Row) -> list[tuple[str, Any]]:
    """Give each column's type. Those that may be null or empty are stated, as one row cannot show them."""
    import pyarrow

    whole, real = pyarrow.int64(), pyarrow.float64()
    figures = [(key, whole if kind == int | None else real) for key, kind in KnownDifficulty.__annotations__.items()]
    stated = {
        "difficulty": pyarrow.struct(figures),
        "pair_id": pyarrow.string(),
        "points": pyarrow.list_(pyarrow.list_(whole)),
    }

    def type_of(key: str, value: Any) -> Any:
        if key in stated:
            return stated[key]
        return pyarrow.struct(_fields(value)) if isinstance(value, dict) else pyarrow.scalar(value).type

    return [(key, type_of(key, value)) for key, value in row.items()]
