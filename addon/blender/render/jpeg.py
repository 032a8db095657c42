"""Encode a JPEG inside Blender, which has no Pillow."""

import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...dataset.format.jpeg import BrokenJpeg, join_planes
from ...dataset.format.outputs import JPEG_QUALITY, Picture, jpeg_by_pillow
from ...errors import InputError
from ...geometry.arrays import Pixels

# From red, green and blue to JPEG's Y, Cb and Cr.
TO_PLANES = np.array([(0.299, 0.587, 0.114), (-0.168736, -0.331264, 0.5), (0.5, -0.418688, -0.081312)], np.float32)
PLANE_ZEROS = (0, 128, 128)


def jpeg_encoder() -> Callable[[Picture], bytes]:
    """Choose Blender's encoder in the Blender program, and Pillow where pip has installed bpy beside it."""
    return jpeg_by_blender if bpy.app.binary_path else jpeg_by_pillow


def jpeg_by_blender(picture: Picture) -> bytes:
    """Encode a JPEG that has a colour for every pixel (4:4:4).

    Blender's own colour JPEGs share one colour among four pixels, so it is given each plane as a grey image.
    """
    with tempfile.TemporaryDirectory(prefix="scenetally-") as name:
        folder = Path(name)
        try:
            pixels = _read_png(folder, picture) if isinstance(picture, bytes) else picture
            planes = (pixels @ weights + zero for weights, zero in zip(TO_PLANES, PLANE_ZEROS, strict=True))
            return join_planes([_grey_jpeg(folder, np.rint(plane).clip(0, 255).astype(np.uint8)) for plane in planes])
        except (OSError, RuntimeError, BrokenJpeg) as error:
            raise InputError(f"Blender could not write its image in {folder.parent}. Is the disk full?") from error


@contextmanager
def _loaded(path: Path, content: bytes) -> Iterator[Any]:
    path.write_bytes(content)
    image = bpy.data.images.load(str(path))
    try:
        # Blender reads the file when its size is first asked for.
        if not image.size[0]:
            raise RuntimeError(f"Cannot read {path}")
        yield image
    finally:
        bpy.data.images.remove(image)


def _read_png(folder: Path, content: bytes) -> Pixels:
    with _loaded(folder / "image.png", content) as image:
        width, height = image.size
        values = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(values.ravel())
    pixels: Pixels = np.rint(values[::-1, :, :3] * 255).astype(np.uint8)
    return pixels


def _grey_jpeg(folder: Path, plane: Pixels) -> bytes:
    # The header of an uncompressed grey Targa file, whose rows run from the bottom up.
    header = struct.pack("<2xB9xHHBx", 3, plane.shape[1], plane.shape[0], 8)
    with _loaded(folder / "plane.tga", header + plane[::-1].tobytes()) as image:
        image.file_format = "JPEG"
        image.save(filepath=str(folder / "plane.jpg"), quality=JPEG_QUALITY)
    return (folder / "plane.jpg").read_bytes()
