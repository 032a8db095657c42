"""The two Parquet exports: Trace's release columns, and verl's."""

import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...scoring.reward import ground_truth, image_sizes
from ..format.record import task_name
from ..format.types import RawRecord, Record
from ..store.dataset import RECORDS_FILE
from .source import SPLITS, Source

# A row group is what both this writer and a reader hold in memory.
GROUP_BYTES = 32 << 20
GROUP_ROWS = 1000
ENCODED_COLUMNS = ("answer_gt", "annotation_gt", "reward_contract")
NAME_COLUMNS = ("instance_id", "domain", "task", "scene_id", "query_id", "scene_variant")

Row = dict[str, Any]


def require_pyarrow() -> None:
    try:
        import pyarrow.parquet  # noqa: F401
    except ImportError as error:
        raise InputError(
            f"Writing Parquet needs pyarrow, which does not load ({error}). "
            'In the source folder of Scene Tally, run pip install ".[parquet]"'
        ) from error


def write_parquet(source: Source, folder: Path) -> None:
    lines = source.dataset.lines()

    def row(record: Record) -> Row:
        values: RawRecord = record
        return {
            "images": _images(source, record),
            "image_sizes": image_sizes(record),
            "prompt_answer": _prompt(record, "answer_only"),
            "prompt_answer_and_annotation": _prompt(record, "answer_and_annotation"),
            **{key: json.dumps(values[key]) for key in ENCODED_COLUMNS},
            **{key: values[key] for key in NAME_COLUMNS},
            "trace_ref": json.dumps({"shard_id": RECORDS_FILE, "line_index": next(lines).number - 1}),
        }

    _write_rows(source, folder, row)


def write_verl(source: Source, folder: Path) -> None:
    def row(record: Record) -> Row:
        names = {"instance_id": record["instance_id"], "task": record["task"], "scene_variant": record["scene_variant"]}
        return {
            # verl reports its validation scores by data source.
            "data_source": f"scenetally/{task_name(record)}",
            "prompt": [{"role": "user", "content": _prompt(record, source.mode)}],
            "images": _images(source, record),
            "ability": "counting",
            "reward_model": {"style": "rule", "ground_truth": ground_truth(record, source.mode)},
            "extra_info": {"index": record["index"], **names},
        }

    _write_rows(source, folder, row)


def _images(source: Source, record: Record) -> list[dict[str, Any]]:
    return [{"bytes": source.image(record), "path": record["images"][0]["path"]}]


def _prompt(record: Record, mode: str) -> str:
    """Give the prompt after an image tag. Trainers act on every such tag, so one in a user's noun gets a space."""
    prompts: RawRecord = record["prompt_variants"]
    text = prompts[mode].encode(errors="replace").decode()
    return "<image>" + re.sub("<(image|video|audio)>", r"<\1 >", text)


def _write_rows(source: Source, folder: Path, make_row: Callable[[Record], Row]) -> None:
    """Write a Parquet file for each split. An empty split gets none, because `datasets` refuses to load one."""
    import pyarrow
    import pyarrow.parquet

    writers: dict[str, Any] = {}
    waiting: dict[str, list[Row]] = {split: [] for split in SPLITS}
    sizes = dict.fromkeys(SPLITS, 0)

    def flush(split: str) -> None:
        table = pyarrow.Table.from_pylist(waiting[split])
        if split not in writers:
            # Opened here, as pyarrow would take some paths for the address of a remote store.
            file = stack.enter_context((folder / f"{split}.parquet").open("wb"))
            writer = pyarrow.parquet.ParquetWriter(file, table.schema, write_statistics=False)
            writers[split] = stack.enter_context(writer)
        writers[split].write_table(table)
        waiting[split], sizes[split] = [], 0

    with ExitStack() as stack:
        for split, row in source.each(make_row):
            waiting[split].append(row)
            sizes[split] += len(row["images"][0]["bytes"])
            if sizes[split] >= GROUP_BYTES or len(waiting[split]) >= GROUP_ROWS:
                flush(split)
        for split in SPLITS:
            if waiting[split]:
                flush(split)
