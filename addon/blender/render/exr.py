"""Read the passes of an OpenEXR file, as Blender's Python gives the pixels of only the first."""

import struct

import numpy as np

from ...geometry.arrays import Floats

CHANNELS = b"channels\0chlist\0"
# The bytes that follow a channel's name, and those that start a row.
CHANNEL_SIZE, ROW_HEADER = 16, 8


def read_channels(content: bytes, width: int, height: int) -> dict[str, Floats]:
    """Return each channel by name, from the top row down. The file is of one part, uncompressed, in 32-bit floats."""
    names, start = [], content.index(CHANNELS) + len(CHANNELS) + 4
    while content[start]:
        end = content.index(b"\0", start)
        names.append(content[start:end].decode(errors="replace"))
        start = end + 1 + CHANNEL_SIZE
    row_size = 4 * width * len(names)
    first_row = len(content) - height * (ROW_HEADER + row_size)
    if first_row < start or struct.unpack_from("<ii", content, first_row) != (0, row_size):
        raise ValueError("The file is cut short")
    rows = np.frombuffer(content, "<f4", offset=first_row).reshape(height, -1)[:, ROW_HEADER // 4 :]
    return dict(zip(names, rows.reshape(height, len(names), width).transpose(1, 0, 2), strict=True))
