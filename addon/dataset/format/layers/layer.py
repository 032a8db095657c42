"""What every layer must provide."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....geometry.arrays import Ints
from ....tasks.labelled import Labelled
from ..paths import FileKind
from ..types import LayerEntry, Record

# What a layer's file holds: an array of whole numbers with a row for each row of the image, or parsed JSON.
Values = Any


@dataclass(frozen=True)
class Layer:
    name: str
    # Its tooltip in the sidebar.
    summary: str
    file: FileKind
    # Gives the array that `make_sample` returns.
    compute: Callable[[Labelled], NDArray[Any]]
    # Gives the values to store, and the keys that the record's entry has beside `path` and `crc32`.
    stored: Callable[[Labelled], tuple[Values, dict[str, Any]]]
    encode: Callable[[Values], bytes]
    # It raises a ValueError whose message finishes the sentence "the file …".
    decode: Callable[[bytes], Values]
    # Finishes "the file …" for each fault. It is given the record, its mask, and by name the values of this layer
    # and of the sound ones before it in the table.
    faults: Callable[[Record, Ints, Mapping[str, Values]], Iterable[str]]
    # The TypedDict of the record's entry.
    entry_type: type = LayerEntry
    # From the values and the entry, gives a PNG for the gallery, if a browser cannot show the file itself well.
    preview: Callable[[Values, Any], bytes] | None = None

    def preview_path(self, index: int) -> str:
        return FileKind(f"gallery/{self.name}", "png").path(index)


def values_crc(values: Values) -> int:
    """Compute the CRC-32 of a layer's values, which stays the same when another program saves the file again."""
    if isinstance(values, np.ndarray):
        return zlib.crc32(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
    return zlib.crc32(json.dumps(values, sort_keys=True, separators=(",", ":")).encode())
