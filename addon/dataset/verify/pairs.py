"""Check that the two halves of a minimal pair differ by one object."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...png import decode_mask
from ...tasks.experiments.pairs import differs_outside
from ..format.types import Record
from ..store.dataset import Dataset

SHARED_KEYS = ("question", "operands", "camera")


def pair_faults(dataset: Dataset, first: Record, second: Record) -> Iterator[str]:
    """Compare two records that have each passed their own checks."""
    pair = second.get("pair")
    if not pair or first.get("pair") != pair:
        yield f"its pair is not that of record {first['index']}"
        return
    if first["answer_gt"] == second["answer_gt"]:
        yield "both halves of its pair have one answer"
    traces: list[Mapping[str, Any]] = [first["trace"], second["trace"]]
    if other := next((key for key in SHARED_KEYS if traces[0][key] != traces[1][key]), None):
        yield f"the halves of its pair differ in their {other}"
        return
    masks = [decode_mask(dataset.path(record["mask"]).read_bytes()) for record in (first, second)]
    if differs_outside(pair["bbox"], *masks):
        yield "the masks of its pair differ outside pair.bbox"
