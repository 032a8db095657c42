"""Write PNG files quickly, read masks back, and strip what Blender adds to its own."""

import importlib.util
import struct
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, RGBA = 0, 2, 6
# By the number of channels.
COLOR_TYPES = {1: GREY, 3: RGB, 4: RGBA}
NO_FILTER, SUB, UP, AVERAGE, PAETH = range(5)
MAX_PIXELS = 1 << 26
# Rows are filtered and packed about this many bytes at a time, which stay in the CPU's cache.
STRIP_BYTES = 100_000


class BrokenPng(ValueError):
    """Its message finishes the sentence "the file …"."""


def encode_image(image: NDArray[np.uint8]) -> bytes:
    """Write (height, width, channels) as 8-bit grey, RGB or RGBA."""
    height, width, channels = image.shape
    return _encode(image.reshape(height, -1), width, 8, COLOR_TYPES[channels])


def encode_mask(mask: NDArray[Any]) -> bytes:
    """From (height, width), as 16-bit grey."""
    return _encode(mask.astype(">u2").view(np.uint8), mask.shape[1], 16, GREY)


def encode_depth(depth: NDArray[np.uint16]) -> bytes:
    """Encode (height, width) as 16-bit grey, as a mask is."""
    return encode_mask(depth)


def decode_mask(data: bytes) -> NDArray[np.uint16]:
    """Read a 16-bit grey PNG, whichever program saved it."""
    return _decode(data, 16, GREY, 2, "16-bit grey").view(">u2")[..., 0].astype(np.uint16)


def decode_image(data: bytes) -> NDArray[np.uint8]:
    """Read an 8-bit RGB PNG as (height, width, 3), whichever program saved it."""
    return _decode(data, 8, RGB, 3, "8-bit RGB")


def _decode(data: bytes, depth: int, color_type: int, pixel_bytes: int, kind: str) -> NDArray[np.uint8]:
    chunks = list(_chunks(data))
    width, height, *form, _, _, interlaced = _header(chunks)
    if (*form, interlaced) != (depth, color_type, 0) or width * height > MAX_PIXELS:
        raise BrokenPng(f"is not a plain {kind} PNG")
    size = height * (1 + pixel_bytes * width)
    try:
        raw = zlib.decompressobj().decompress(b"".join(body for name, body in chunks if name == b"IDAT"), size + 1)
    except zlib.error as error:
        raise BrokenPng("has damaged pixel data") from error
    if len(raw) != size:
        raise BrokenPng("has damaged pixel data")
    rows = np.frombuffer(raw, np.uint8).reshape(height, -1)
    pixels = rows[:, 1:].copy().reshape(height, width, pixel_bytes)
    above = np.zeros_like(pixels[0])
    for method, row in zip(rows[:, 0].tolist(), pixels, strict=True):
        _unfilter(method, row, above)
        above = row
    return pixels


def png_size(data: bytes) -> tuple[int, int]:
    """(width, height), having made sure that the file is whole."""
    width, height, *_ = _header(list(_chunks(data)))
    return width, height


def without_metadata(data: bytes) -> bytes:
    """Only the pixels: Blender also writes the date, timings and the .blend's path."""
    kept = (_chunk(kind, body) for kind, body in _chunks(data) if kind in (b"IHDR", b"IDAT", b"IEND"))
    return SIGNATURE + b"".join(kept)


def _encode(rows: NDArray[np.uint8], width: int, depth: int, color_type: int) -> bytes:
    packer, step = _deflate().compressobj(1), STRIP_BYTES // rows.shape[1] + 1
    # The first byte goes alone. Given more, isal hashes a memory address, so its output can vary between runs.
    parts = [packer.compress(bytes([UP])), packer.flush(zlib.Z_SYNC_FLUSH)]
    filtered = np.empty((step, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = UP
    for top in range(0, len(rows), step):
        strip, own = filtered[: len(rows) - top], rows[top : top + step]
        strip[0, 1:] = own[0] - rows[top - 1] if top else own[0]
        np.subtract(own[1:], own[:-1], out=strip[1:, 1:])
        parts.append(packer.compress(strip.ravel()[top == 0 :].data))
    header = struct.pack(">IIBBBBB", width, len(rows), depth, color_type, 0, 0, 0)
    pixels = b"".join([*parts, packer.flush()])
    return b"".join([SIGNATURE, _chunk(b"IHDR", header), _chunk(b"IDAT", pixels), _chunk(b"IEND", b"")])


@cache
def _deflate() -> Any:
    """Return Intel's zlib module where it is installed, which is several times as fast, or else Python's."""
    return importlib.import_module("isal.isal_zlib") if importlib.util.find_spec("isal") else zlib


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", _deflate().crc32(body, zlib.crc32(kind)))


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    if not data.startswith(SIGNATURE):
        raise BrokenPng("is not a PNG")
    offset, kind = len(SIGNATURE), b""
    while kind != b"IEND":
        end = offset + 12 + int.from_bytes(data[offset : offset + 4], "big")
        if end > len(data):
            raise BrokenPng("is cut short")
        kind, body = data[offset + 4 : offset + 8], data[offset + 8 : end - 4]
        if _chunk(kind, body) != data[offset:end]:
            raise BrokenPng("is damaged")
        yield kind, body
        offset = end


def _header(chunks: list[tuple[bytes, bytes]]) -> tuple[int, ...]:
    kind, body = chunks[0]
    if kind != b"IHDR" or len(body) != 13 or bytes(4) in (body[:4], body[4:8]):
        raise BrokenPng("has a damaged header")
    return struct.unpack(">IIBBBBB", body)


def _unfilter(method: int, row: NDArray[np.uint8], above: NDArray[np.uint8]) -> None:
    if method == UP:
        row += above
    elif method == SUB:
        np.cumsum(row, axis=0, dtype=np.uint8, out=row)
    elif method in (AVERAGE, PAETH):
        step = row.shape[1]
        values, ups = ([0] * step + each.ravel().tolist() for each in (row, above))
        for index in range(step, len(values)):
            left, up, corner = values[index - step], ups[index], ups[index - step]
            paeth = min(
                (abs(up - corner), 0, left), (abs(left - corner), 1, up), (abs(left + up - 2 * corner), 2, corner)
            )
            values[index] = (values[index] + ((left + up) // 2 if method == AVERAGE else paeth[2])) % 256
        row[:] = np.reshape(values[step:], row.shape)
    elif method != NO_FILTER:
        raise BrokenPng("has damaged pixel data")
