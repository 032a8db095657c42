"""Copy masks into script files, which are the only data that a page opened from the disk may read."""

import base64
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...files import when_free, write_whole

# The pixels of these are needed. The other layers are shown as images, through a filter.
COPIED = ("mask", "amodal")


def update_masks(directory: Path, script: Path, files: Sequence[str]) -> None:
    """Write a script that holds these files of a dataset. No file is read if the script is up to date."""
    found = {}
    for name in files:
        with suppress(OSError):
            found[name] = (directory / name).stat()
    if not found:
        when_free(script.unlink, missing_ok=True)
        return
    listing = ascii([(name, status.st_size) for name, status in found.items()])
    header = f"// {zlib.crc32(listing.encode()):08x}\n".encode()
    with suppress(OSError), script.open("rb") as file:
        is_newer = script.stat().st_mtime_ns > max(status.st_mtime_ns for status in found.values())
        if is_newer and file.read(len(header)) == header:
            return
    contents = {}
    for name in found:
        with suppress(OSError):
            contents[name] = base64.b64encode((directory / name).read_bytes()).decode()
    write_whole(script, header + f"shard({json.dumps(contents)});\n".encode(), durable=False)
