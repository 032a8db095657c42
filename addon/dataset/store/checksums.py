"""checksums.bin: four bytes for each index, which tell whether a sample is still as it was written.

With it, resuming only reads each file. Without it nothing is lost: every mask is decoded and checked instead.
"""

import io
from pathlib import Path

from ...files import open_in_place
from ..format.files import CHECKSUM_SIZE

CHECKSUMS_FILE = "checksums.bin"


def stored_checksum(directory: Path, index: int) -> bytes | None:
    try:
        with (directory / CHECKSUMS_FILE).open("rb", buffering=0) as file:
            file.seek(index * CHECKSUM_SIZE)
            value = file.read(CHECKSUM_SIZE)
    except OSError:
        return None
    return value if len(value) == CHECKSUM_SIZE and any(value) else None


def store_checksum(directory: Path, index: int, value: bytes) -> None:
    with io.BufferedRandom(open_in_place(directory / CHECKSUMS_FILE)) as file:
        file.seek(index * CHECKSUM_SIZE)
        file.write(value)
