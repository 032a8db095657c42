"""Make samples in memory, without writing any file."""

import operator
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from ...errors import InputError
from ...geometry.arrays import Ints, Pixels
from ...plugins.loading import load_installed_for
from ...raster.draft.image import draft_image
from ...scenes.assets.library import NO_ASSETS, open_library
from ...tasks.labelled import Labelled
from ...tasks.options import HALF, Options
from ...tasks.question import Question
from ...tasks.registry import find_question, share_options
from ...tasks.sampling import Origin, sample, sample_pair
from ..format.layers import LAYERS, layer_names
from ..format.record import make_record
from ..format.types import Record


@dataclass(frozen=True)
class Sample:
    record: Record
    image: Pixels
    mask: Ints
    layers: dict[str, NDArray[Any]] = field(default_factory=dict)


def make_sample(
    task: str,
    seed: int,
    size: str | Sequence[int] | None = None,
    *,
    layers: str | Sequence[str] = (),
    assets: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Sample:
    """Make one sample with the draft engine: a record, a uint8 H×W×3 image, a uint16 H×W mask, and any `layers`.

    A stored record comes back from `make_sample(record["task"], record["instance_seed"], **record["params"])`.
    `assets` is the folder of a library, or of a dataset that was made with one.
    """
    question, seed, own = _request(task, seed, {**options, "size": size}, assets)
    names = layer_names(layers)
    return _drawn(sample(question, seed, own), Origin.of(question, seed, own), names)


def make_pair(
    task: str,
    seed: int,
    size: str | Sequence[int] | None = None,
    *,
    layers: str | Sequence[str] = (),
    assets: str | os.PathLike[str] | None = None,
    **options: Any,
) -> tuple[Sample, Sample]:
    """Make two samples that differ by one object. They are those of `make_sample` with `half=0` and `half=1`."""
    question, seed, own = _request(task, seed, {**options, "size": size, HALF.name: None}, assets)
    names = layer_names(layers)
    first, second = (
        _drawn(labelled, Origin.of(question, seed, own.changed(HALF, (half,))), names)
        for half, labelled in enumerate(sample_pair(question, seed, own))
    )
    return first, second


def _request(
    task: str, seed: int, options: Mapping[str, Any], assets: str | os.PathLike[str] | None
) -> tuple[Question, int, Options]:
    try:
        seed = operator.index(seed)
    except TypeError:
        raise InputError(f"The seed is a whole number, not {seed!r}.") from None
    load_installed_for([task])
    question = find_question(task)
    (own,) = share_options([question], Options.parse(options, NO_ASSETS if assets is None else open_library(assets)))
    return question, seed, own


def _drawn(labelled: Labelled, origin: Origin, layers: Sequence[str]) -> Sample:
    return Sample(
        make_record(labelled, origin),
        draft_image(labelled.view),
        labelled.labels.mask,
        {name: LAYERS[name].compute(labelled) for name in layers},
    )
