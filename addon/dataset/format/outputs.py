"""Which files a sample gets beside its mask: the image's format, and the layers."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import unknown_name
from ...geometry.arrays import Pixels
from ...png import encode_image
from .paths import IMAGES

JPEG_QUALITY = 95

# An image as an engine gives it: (height, width, 3) pixels, or the content of a PNG file.
Picture = Pixels | bytes


def jpeg_by_pillow(picture: Picture) -> bytes:
    """Encode a JPEG that has a colour for every pixel (4:4:4), so that a small object keeps its named colour."""
    from PIL import Image

    image = Image.open(io.BytesIO(picture)) if isinstance(picture, bytes) else Image.fromarray(picture)
    image.save(file := io.BytesIO(), "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")
    return file.getvalue()


def image_format_name(name: str) -> str:
    """Check the image format that was asked for, and give its one spelling."""
    spelt = {"jpg": "jpeg"}.get(name.lower(), name.lower())
    if spelt not in IMAGES:
        raise unknown_name("image format", name, IMAGES)
    return spelt


@dataclass(frozen=True)
class Outputs:
    image_format: str = "png"
    layers: Sequence[str] = ()
    # Blender has no Pillow, so code that runs there gives another encoder.
    encode_jpeg: Callable[[Picture], bytes] = jpeg_by_pillow

    def image_file(self, picture: Picture) -> bytes:
        if self.image_format == "jpeg":
            return self.encode_jpeg(picture)
        return picture if isinstance(picture, bytes) else encode_image(picture)
