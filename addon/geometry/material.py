"""What a surface is made of, in terms that every engine can draw."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from .arrays import Floats
from .texture import Texture


@dataclass(frozen=True)
class Finish:
    roughness: float
    metallic: float = 0.0
    # The share of the colour that is given off as light.
    glow: float = 0.0
    # How mottled and bumpy the surface is, and how many blotches fit in a metre along each axis.
    grain: float = 0.0
    grain_scale: tuple[float, float, float] = (1, 1, 1)


FINISHES = {
    "paint": Finish(0.45),
    "plastic": Finish(0.32),
    "matte": Finish(0.9),
    "glass": Finish(0.12),
    # Only part metal: a full mirror would show its surroundings instead of its named colour.
    "metal": Finish(0.36, metallic=0.45),
    # Bare metal, for objects whose colour no question names.
    "steel": Finish(0.3, metallic=1.0),
    "lamp": Finish(0.2, glow=0.55),
    "masonry": Finish(0.95, grain=0.2, grain_scale=(45, 45, 45)),
    "concrete": Finish(0.85, grain=0.065, grain_scale=(3, 3, 3)),
    "wood": Finish(0.6, grain=0.16, grain_scale=(2.5, 45, 45)),
}


@dataclass(frozen=True)
class Material:
    """`color` is sRGB as #RRGGBB, or None for the tint of whichever item wears the material."""

    color: str | None = None
    finish: str = "paint"
    shade: float = 1.0
    # An image that multiplies the colour, placed by the mesh's UVs. Stored fingerprints hold the repr without it.
    texture: Texture | None = field(default=None, repr=False)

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
