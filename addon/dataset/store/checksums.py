"""checksums.bin: four bytes for each index, which tell whether a sample is still as it was written.

With it, resuming only reads each file. Without it nothing is lost: every mask is decoded and checked instead.
"""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

from ..format.record import Record

CHECKSUMS_FILE = "checksums.bin"
SIZE = 4


def checksum(record: Record, files: Iterable[bytes]) -> bytes:
    """Of what the record says, however its line is spelt, and of its image, mask and .blend."""
    value = zlib.crc32(json.dumps(record, sort_keys=True).encode())
    for content in files:
        value = zlib.crc32(content, value)
    # Zero stands for none.
    return (value or 1).to_bytes(SIZE, "big")


def stored_checksum(directory: Path, index: int) -> bytes | None:
    try:
        with (directory / CHECKSUMS_FILE).open("rb", buffering=0) as file:
            file.seek(index * SIZE)
            value = file.read(SIZE)
    except OSError:
        return None
    return value if len(value) == SIZE and any(value) else None


def store_checksum(directory: Path, index: int, value: bytes) -> None:
    path = directory / CHECKSUMS_FILE
    with path.open("r+b" if path.exists() else "wb") as file:
        file.seek(index * SIZE)
        file.write(value)
