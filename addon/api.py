"""Samples that never touch the disk."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .dataset.format.record import Record, make_record
from .errors import InputError
from .geometry.arrays import Ints, Pixels
from .raster.draft.image import draft_image
from .tasks.options import Options
from .tasks.registry import find_question, share_options
from .tasks.sampling import Origin, sample


@dataclass(frozen=True)
class Sample:
    record: Record
    image: Pixels
    mask: Ints


def make_sample(task: str, seed: int, size: str | Sequence[int] | None = None, **options: Any) -> Sample:
    """One sample from the draft engine: its record, a uint8 H×W×3 image and a uint16 H×W mask of object ids.

    A stored record comes back from `make_sample(record["task"], record["instance_seed"], **record["params"])`.
    """
    try:
        seed = operator.index(seed)
    except TypeError:
        raise InputError(f"The seed is a whole number, not {seed!r}.") from None
    question = find_question(task)
    (own,) = share_options([question], Options.parse({**options, "size": size}))
    labelled = sample(question, seed, own)
    return Sample(make_record(labelled, Origin(seed, own.params())), draft_image(labelled.view), labelled.labels.mask)
