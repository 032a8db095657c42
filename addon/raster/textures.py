"""Look up a scene's textures, which lie end to end in one array."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..compiled import formula
from ..geometry.arrays import Ints
from ..geometry.surface.texture import Texture
from .formulas import Value, mix, smaller, whole

# Each texture has this many rows in the table of levels. Past its last level, they repeat that one.
LEVELS = 16
NO_TEXTURE = -1
RED, GREEN, BLUE, ALPHA = 0, 8, 16, 24


class Atlas(NamedTuple):
    """Every mipmap level of some textures."""

    # Red, green, blue and alpha, from the lowest byte up.
    texels: Ints
    # Each level's first texel, width and height. The last row is one white texel, for NO_TEXTURE.
    levels: Ints


@lru_cache(maxsize=2)
def atlas_of(textures: Sequence[Texture]) -> Atlas:
    texels, levels, first = [np.full(1, 0xFFFFFFFF, np.uint32)], [], 1
    for texture in textures:
        own = []
        for pixels in texture.levels[:LEVELS]:
            own.append((first, pixels.shape[1], pixels.shape[0]))
            texels.append(pixels.view("<u4").ravel())
            first += len(texels[-1])
        levels += own + own[-1:] * (LEVELS - len(own))
    return Atlas(np.concatenate(texels), np.array([*levels, (0, 1, 1)], np.int64))


@formula
def texels_around(atlas: Atlas, level: Value, u: Value, v: Value) -> tuple[Value, ...]:
    """Return the four texels round a point of a level, and how far the point is across and down them."""
    first, width, height = atlas.levels[level, 0], atlas.levels[level, 1], atlas.levels[level, 2]
    left, right, across = _neighbours(u, width)
    top, bottom, down = _neighbours(-v, height)
    upper, lower, texels = first + top * width, first + bottom * width, atlas.texels
    return texels[upper + left], texels[upper + right], texels[lower + left], texels[lower + right], across, down


@formula
def channel(around: tuple[Value, ...], shift: int) -> Value:
    """Interpolate one channel of `texels_around`, from 0 to 255."""
    upper = mix(np.float64(around[0] >> shift & 255), np.float64(around[1] >> shift & 255), around[4])
    lower = mix(np.float64(around[2] >> shift & 255), np.float64(around[3] >> shift & 255), around[4])
    return mix(upper, lower, around[5])


@formula
def _neighbours(position: Value, size: Value) -> tuple[Value, Value, Value]:
    # `smaller` also turns the coordinate of a degenerate face, which is not a number, into one.
    place = smaller(position - np.floor(position), 1.0) * size + 0.5
    after = whole(place)
    return after - 1 + size * (after == 0), after * (after < size), place - after
