"""Check a stored .blend file without Blender, by walking its blocks."""

import json
import struct
from collections.abc import Iterator

from ...schema import ShapeError, validate
from ...tasks.snapshot import StoredSeed
from ..format.types import Record

COMPRESSED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd")
# By how a file starts: the length of its header, and a block header that unpacks to the block's code and length.
LAYOUTS = {b"BLENDER-v": (12, struct.Struct("<4si16x")), b"BLENDER17-01v": (17, struct.Struct("<4s12xq8x"))}


def blend_faults(record: Record, content: bytes, *, saved: bool) -> Iterator[str]:
    layout = next((layout for start, layout in LAYOUTS.items() if content.startswith(start)), None)
    if layout is None:
        # Blender may have compressed a saved sample's file, and then only its checksum can tell.
        if not (saved and content.startswith(COMPRESSED)):
            yield "is not a .blend file as Scene Tally writes them"
        return
    (offset, header), seeds = layout, set()
    while offset + header.size <= len(content):
        code, length = header.unpack_from(content, offset)
        if code == b"ENDB":
            if not saved and record["instance_seed"] not in seeds:
                yield "holds another sample"
            return
        offset += header.size
        if content.startswith(b"{", offset):
            seeds.add(_seed_in(content[offset : offset + length]))
        offset += max(length, 0)
    yield "is cut short"


def _seed_in(block: bytes) -> int | None:
    """Blender stores each text property as a block of its own. Give the seed if this one is a scene's snapshot."""
    try:
        snapshot = json.loads(block.partition(b"\0")[0])
        validate(snapshot, StoredSeed)
    except (ValueError, RecursionError, ShapeError):
        return None
    return int(snapshot["origin"]["seed"])
