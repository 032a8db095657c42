"""An image on a surface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Pixels


@dataclass(frozen=True, eq=False)
class Texture:
    """An image that repeats in both directions. Share one between materials: textures compare by identity."""

    # (height, width, 4) sRGB and alpha, with the top row first.
    pixels: Pixels
    # Whether the surface has a hole wherever alpha is under a half. Holes count in the labels too.
    cutout: bool = False

    def __post_init__(self) -> None:
        if self.pixels.dtype != np.uint8 or self.pixels.shape[2:] != (4,) or not self.pixels.size:
            raise ValueError(f"A texture is uint8 (height, width, 4), not {self.pixels.dtype} {self.pixels.shape}")

    @cached_property
    def levels(self) -> list[Pixels]:
        """The mipmap: the image, then copies of half the size each, down to one pixel."""
        levels = [np.ascontiguousarray(self.pixels)]
        while max(levels[-1].shape[:2]) > 1:
            levels.append(_halved(_halved(levels[-1], 0), 1))
        return levels


def _halved(pixels: Pixels, axis: int) -> Pixels:
    size = pixels.shape[axis]
    half = (size + 1) // 2
    starts = np.arange(half) * size // half
    one, other = (pixels.take(np.minimum(starts + step, size - 1), axis) for step in (0, 1))
    return np.ascontiguousarray((one.astype(np.uint16) + other + axis) >> 1, np.uint8)
