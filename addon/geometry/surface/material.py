"""What a surface is made of, in terms that every engine can draw."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .texture import Texture


class Lay(NamedTuple):
    """How a natural finish's pattern lies on a mesh."""

    # The mesh's axis along which the grain runs: 0, 1 or 2.
    along: int = 0
    # Any number. Each starts the pattern at another place, so that two boards of one mesh differ.
    shift: float = 0.0
    # How many times its usual size the pattern is.
    zoom: float = 1.0


@dataclass(frozen=True)
class Material:
    """`color` is sRGB as #RRGGBB, or None for the tint of whichever item wears the material."""

    color: str | None = None
    finish: str = "paint"
    shade: float = 1.0
    # An image that multiplies the colour, placed by the mesh's UVs. Stored fingerprints hold the repr without it.
    texture: Texture | None = field(default=None, repr=False)
    lay: Lay = field(default=Lay(), repr=False)

    def colored(self, color: str) -> "Material":
        return replace(self, color=color)

    def laid(self, along: int = 0, shift: float = 0.0, zoom: float = 1.0) -> "Material":
        return replace(self, lay=Lay(along, shift, zoom))

    def shaded(self, shade: float) -> "Material":
        """The same, with its linear colour multiplied by `shade`."""
        return replace(self, shade=self.shade * shade)

    def albedo(self) -> Floats:
        return (linear_rgb(self.color or "#FFFFFF") * self.shade).clip(0, 1)


@lru_cache(maxsize=1024)
def linear_rgb(color: str) -> Floats:
    return decode_srgb(np.array(list(bytes.fromhex(color[1:]))) / 255)


def decode_srgb(encoded: Floats) -> Floats:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def srgb(linear: Floats) -> Floats:
    """Encode linear light, from 0 to 1, as Blender's Standard view transform does."""
    clipped = np.clip(linear, 0, 1)
    return np.where(clipped <= 0.0031308, clipped * 12.92, 1.055 * clipped ** (1 / 2.4) - 0.055)


def hex_color(linear: Floats) -> str:
    return "#" + np.rint(srgb(linear) * 255).astype(np.uint8).tobytes().hex().upper()
