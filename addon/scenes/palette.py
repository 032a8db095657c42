"""The ten named colours, and how far apart two colours look."""

from functools import lru_cache

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.surface.material import linear_rgb

COLORS = {
    "red": "#E63232",
    "blue": "#2D75E6",
    "green": "#37B94B",
    "yellow": "#D4C21E",
    "orange": "#EE881A",
    "purple": "#963ACA",
    "brown": "#887044",
    "cyan": "#34C4E0",
    "magenta": "#D02C91",
    "maroon": "#963644",
}
COLOR_LOOK_ALIKES = (("red", "maroon", "magenta"), ("yellow", "orange", "brown"), ("blue", "cyan"), ("blue", "purple"))

# Distances in CIE Lab. The two closest named colours are about 40 apart.
SAME_COLOR = 15
STANDS_OUT = 30

_RGB_TO_WHITE_RELATIVE_XYZ = np.array([(0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728)])


def lab(linear: Floats) -> Floats:
    xyz = linear @ _RGB_TO_WHITE_RELATIVE_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


@lru_cache(maxsize=4096)
def color_distance(one: str, other: str) -> float:
    return float(np.linalg.norm(lab(linear_rgb(one)) - lab(linear_rgb(other))))


@lru_cache(maxsize=4096)
def color_name(color: str) -> str | None:
    """The named colour that #RRGGBB would be taken for, if any."""
    nearest = min(COLORS, key=lambda name: color_distance(color, COLORS[name]))
    return nearest if color_distance(color, COLORS[nearest]) < SAME_COLOR else None
