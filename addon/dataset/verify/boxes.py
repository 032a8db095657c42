"""Compare a record's objects with its mask."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..format.types import Record


def box_faults(record: Record, mask: NDArray[np.uint16]) -> Iterator[str]:
    shown = _regions(mask)
    for obj in record["trace"]["objects"]:
        name = f"object {obj['id']}"
        if obj["id"] not in shown:
            yield f"{name} is not in the mask, or is listed twice"
            return
        box, pixels = shown.pop(obj["id"])
        x, y = obj["point"]
        if obj["bbox"] != box:
            fault = f"{name} has the box {obj['bbox']}, and the mask gives {box}"
        elif obj["pixels"] != pixels:
            fault = f"{name} has {obj['pixels']} pixels, and the mask has {pixels}"
        elif obj["center"] != [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]:
            fault = f"the center of {name} is not the middle of its box"
        elif not (box[0] <= x < box[2] and box[1] <= y < box[3] and mask[y, x] == obj["id"]):
            fault = f"the point of {name} is not on it"
        else:
            continue
        yield fault
        return
    if shown:
        yield f"the mask shows object {min(shown)}, which the trace does not list"


def _regions(mask: NDArray[np.uint16]) -> dict[int, tuple[list[int], int]]:
    """Find each id's box and number of pixels. This shares no code with the labels that it checks."""
    begins = np.ones(mask.shape, bool)
    np.not_equal(mask[:, 1:], mask[:, :-1], out=begins[:, 1:])
    starts = np.flatnonzero(begins)
    runs = np.stack([mask.take(starts), *np.divmod(starts, mask.shape[1]), np.diff(starts, append=mask.size)])
    ids, y, x, length = runs[:, np.argsort(runs[0], kind="stable")]
    present, firsts = np.unique(ids, return_index=True)
    low = [np.minimum.reduceat(values, firsts) for values in (x, y)]
    high = [np.maximum.reduceat(values, firsts) for values in (x + length, y + 1)]
    rows = np.stack([present, *low, *high, np.add.reduceat(length, firsts)], axis=1).tolist()
    return {row[0]: (row[1:5], row[5]) for row in rows if row[0]}
