"""Read and rearrange the segments of JPEG files. Pillow or Blender compresses the pixels."""

import struct
from collections.abc import Sequence

START, END = b"\xff\xd8", b"\xff\xd9"
FRAME, HUFFMAN, SCAN, QUANTIZATION, JFIF = 0xC0, 0xC4, 0xDA, 0xDB, 0xE0
# The frame headers of baseline, extended and progressive files.
FRAMES = (FRAME, 0xC1, 0xC2)

Segment = tuple[int, bytes]


class BrokenJpeg(ValueError):
    """A JPEG file cannot be read. The message finishes the sentence "the file …"."""


def jpeg_size(data: bytes) -> tuple[int, int]:
    """Give the width and the height of a JPEG file, having made sure that it has its end."""
    for marker, body in _split(data)[0]:
        if marker in FRAMES and len(body) >= 5:
            height, width = struct.unpack_from(">HH", body, 1)
            return width, height
    raise BrokenJpeg("has a damaged header")


def join_planes(planes: Sequence[bytes]) -> bytes:
    """Make one colour file, with no metadata, from grey baseline files of its Y, Cb and Cr planes.

    They must have the same size and quality. Each becomes one scan, as the JPEG standard allows.
    """
    split = [_split(plane) for plane in planes]
    header = dict(split[0][0])
    components = b"".join(bytes([number, 0x11, 0]) for number in (1, 2, 3))
    parts = [START, *(_packed(marker, header[marker]) for marker in (JFIF, QUANTIZATION))]
    parts.append(_packed(FRAME, header[FRAME][:5] + b"\x03" + components))
    for number, (segments, pixels) in enumerate(split, 1):
        parts += [_packed(marker, body) for marker, body in segments if marker == HUFFMAN]
        parts += [_packed(SCAN, bytes([1, number]) + segments[-1][1][2:]), pixels]
    return b"".join([*parts, END])


def _split(data: bytes) -> tuple[list[Segment], bytes]:
    """Give the segments up to the header of the first scan, and the compressed pixels that follow."""
    if not data.startswith(START):
        raise BrokenJpeg("is not a JPEG")
    if not data.endswith(END):
        raise BrokenJpeg("is cut short")
    segments: list[Segment] = []
    offset = len(START)
    while not segments or segments[-1][0] != SCAN:
        end = offset + 2 + int.from_bytes(data[offset + 2 : offset + 4], "big")
        if end >= len(data) or data[offset] != 0xFF:
            raise BrokenJpeg("has a damaged header")
        segments.append((data[offset + 1], data[offset + 4 : end]))
        offset = end
    return segments, data[offset : -len(END)]


def _packed(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body
