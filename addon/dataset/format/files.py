"""Encode a sample as its record and its files, in memory."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...png import encode_mask
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin
from .engine import Engine
from .layers import LAYERS
from .layers.layer import values_crc
from .paths import BLEND, IMAGES, MASK
from .record import make_record
from .types import RawRecord, Record

CHECKSUM_SIZE = 4


@dataclass(frozen=True)
class EncodedSample:
    index: int
    checksum: bytes
    line: bytes
    # The content of each file, by its path in the dataset.
    files: dict[str, bytes]


def encode_sample(
    labelled: Labelled,
    origin: Origin,
    index: int,
    engine: Engine,
    image: bytes,
    blend: bytes = b"",
    *,
    saved: bool = False,
    trace_keys: Mapping[str, Any] | None = None,
) -> EncodedSample:
    """Make a sample's record and the files of `engine.outputs`. `image` is already in the format named there."""
    image_format = engine.outputs.image_format
    files = {IMAGES[image_format].path(index): image, MASK.path(index): encode_mask(labelled.labels.mask)}
    more: dict[str, Any] = {} if engine.name == "draft" else {"quality": engine.quality}
    # These serve only the gallery, so the checksum leaves them out.
    previews = {}
    if blend:
        more["blend"] = BLEND.path(index)
        files[more["blend"]] = blend
    for name in engine.outputs.layers:
        path, (values, keys) = LAYERS[name].file.path(index), LAYERS[name].stored(labelled)
        files[path] = LAYERS[name].encode(values)
        more.setdefault("layers", {})[name] = {"path": path, **keys, "crc32": values_crc(values)}
        if preview := LAYERS[name].preview:
            previews[LAYERS[name].preview_path(index)] = preview(values, keys)
    more |= {"saved": True} if saved else {}
    sha256 = hashlib.sha256(image).hexdigest()
    record = make_record(
        labelled,
        origin,
        index=index,
        engine=engine.name,
        image_format=image_format,
        sha256=sha256,
        trace_keys=trace_keys,
        more=more,
    )
    return EncodedSample(index, checksum(record, files.values()), encode_record(record), files | previews)


def named_files(record: Record) -> dict[str, tuple[str, str]]:
    """List a record's files in the checksum's order, each with the path that it gives and the correct one."""
    index, (image,), entries = record["index"], record["images"], record.get("layers", {})
    return {
        "image": (image["path"], IMAGES[image["format"]].path(index)),
        "mask": (record["mask"], MASK.path(index)),
        **({"blend": (record["blend"], BLEND.path(index))} if "blend" in record else {}),
        **{name: (entries[name]["path"], layer.file.path(index)) for name, layer in LAYERS.items() if name in entries},
    }


def encode_record(record: RawRecord) -> bytes:
    """Encode a record as a line. It is ASCII, so that no reader takes a character in a name for a line break."""
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def checksum(record: RawRecord, files: Iterable[bytes]) -> bytes:
    """Compute the checksum of a record's values, however its line is spelt, and of its files."""
    value = zlib.crc32(json.dumps(record, sort_keys=True).encode())
    for content in files:
        value = zlib.crc32(content, value)
    # In checksums.bin, zero means that a sample has none.
    return (value or 1).to_bytes(CHECKSUM_SIZE, "big")
