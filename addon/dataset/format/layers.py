"""The optional outputs of a sample. One row of LAYERS computes, stores and verifies each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ...errors import unknown_name
from ...geometry.arrays import Ints
from ...tasks.labelled import Labelled
from .paths import FileKind
from .types import LayerEntry, Record


@dataclass(frozen=True)
class Layer:
    name: str
    file: FileKind
    # Gives the array that `make_sample` returns.
    compute: Callable[[Labelled], NDArray[Any]]
    # Gives the file's content, and the keys that the record's entry has beside `path`.
    encode: Callable[[Labelled], tuple[bytes, dict[str, Any]]]
    # Given a record, its mask and the file's content, finishes "the file …" for each fault. It may raise BrokenPng.
    faults: Callable[[Record, Ints, bytes], Iterable[str]]
    # The TypedDict of the record's entry.
    entry_type: type = LayerEntry


LAYERS: dict[str, Layer] = {}


def layer_names(names: str | Iterable[str]) -> list[str]:
    """Check the layers that were asked for, as a list or with commas between, and put them in the table's order."""
    words = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    asked = {name.strip().lower() for word in words for name in str(word).split(",")} - {""}
    for name in sorted(asked - LAYERS.keys()):
        raise unknown_name("layer", name, LAYERS)
    return [name for name in LAYERS if name in asked]
