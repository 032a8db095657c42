"""Lighting set-ups. Each is scaled so that the main surface shows its own colour."""

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Vector
from .random_stream import RandomStream
from .scene import Lighting, Sun


@dataclass(frozen=True)
class Setup:
    # The key light's share of all the light on the main surface.
    key_share: float
    softness: float
    key_color: str
    sky_color: str


# The tints are slight: a stronger one would turn one named colour toward another.
SETUPS = {
    "daylight": Setup(0.55, 2.5, "#FFFAF0", "#F0F6FF"),
    "overcast": Setup(0.36, 28, "#FFFFFF", "#FAFCFF"),
    "studio": Setup(0.48, 14, "#FFFFFF", "#FFFFFF"),
    "workshop": Setup(0.50, 8, "#FFF7EA", "#FFFDFA"),
    "fluorescent": Setup(0.42, 18, "#F6FBFF", "#FBFFFD"),
}
FILL_STRENGTH = 0.14


def direction(azimuth: float, elevation: float) -> Vector:
    """Toward where a camera with these angles, in degrees, would stand."""
    turn, rise = math.radians(azimuth), math.radians(elevation)
    return math.sin(turn) * math.cos(rise), -math.cos(turn) * math.cos(rise), math.sin(rise)


def random_lighting(rng: RandomStream, camera_azimuth: float, *, upright: bool) -> Lighting:
    """Light an upright surface that faces −Y, or a level one."""
    setup = rng.choice(list(SETUPS.values()))
    side = rng.choice((-1, 1))
    if upright:
        normal = (0, -1, 0)
        key = direction(side * rng.uniform(18, 42), rng.uniform(26, 44))
        fill = direction(-side * 40, 10)
    else:
        normal = (0, 0, 1)
        key = direction(camera_azimuth + side * rng.uniform(35, 75), rng.uniform(46, 62))
        fill = direction(camera_azimuth - side * 30, 25)
    exposure = rng.uniform(0.94, 1.04)
    key_strength = exposure * setup.key_share / float(np.dot(key, normal))
    sky_strength = exposure * (1 - setup.key_share) - FILL_STRENGTH * float(np.dot(fill, normal))
    suns = Sun(key, key_strength, setup.key_color, setup.softness), Sun(fill, FILL_STRENGTH, softness=40)
    return Lighting(suns, sky_strength, setup.sky_color)
