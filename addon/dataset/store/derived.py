"""Files that are derived from records.jsonl, and that a save updates without reading all the records.

Each holds the size of the records that it was made from, and has their time of modification as its own. So its content
depends on the records alone, and any later change to them shows.
"""

import os
from pathlib import Path

from ...files import replacing


def write_derived(path: Path, content: bytes, records: os.stat_result) -> None:
    with replacing(path, durable=False) as scratch:
        scratch.write_bytes(content)
        os.utime(scratch, ns=(records.st_atime_ns, records.st_mtime_ns))


def read_derived(path: Path, records: os.stat_result) -> bytes:
    """Give a file's content, or nothing if it is absent or the records have been touched since it was written."""
    try:
        own = path.stat()
        # A tool may set the time of modification back, but not that of the last change, which Windows does not give.
        is_later = os.name == "nt" or own.st_ctime_ns >= records.st_ctime_ns
        return path.read_bytes() if is_later and own.st_mtime_ns == records.st_mtime_ns else b""
    except OSError:
        return b""
