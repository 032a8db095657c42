"""The colours of things that are not new."""

from functools import lru_cache

from ...geometry.surface.material import hex_color, linear_rgb
from ..palette import color_name
from ..random_stream import RandomStream

SHADES = (0.85, 0.92, 1.0)
# These must stay bright, or in shade they would be taken for maroon and brown.
BRIGHT_SHADES = {"red": (1.04, 1.1), "orange": (1.0, 1.05)}
# The share of grey in a named colour, which at full strength is brighter than any pigment.
FADING = 0.13


def weathered(tint: str, rng: RandomStream) -> str:
    """Return one of a few faded shades of a #RRGGBB colour. Each has the same colour name as it, or none as it."""
    return rng.choice(_shades(tint))


@lru_cache(maxsize=256)
def _shades(tint: str) -> list[str]:
    pure, name = linear_rgb(tint), color_name(tint)
    faded = pure + bool(name) * FADING * (pure.mean() - pure) * pure.mean() / pure.max()
    shades = (hex_color(faded * shade) for shade in BRIGHT_SHADES.get(name or "", SHADES))
    return [each for each in shades if color_name(each) == name] or [tint]
