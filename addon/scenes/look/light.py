"""Natural light: an environment map turned at random, and a sun lamp on the side of its strongest light."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Vector
from ...geometry.surface.material import linear_rgb
from ...geometry.transform import rotation
from ..environment import Environment, Sky, basis
from ..lighting import direction
from ..random_stream import RandomStream
from ..scene import Lighting, Sun

NUMBERS_FILE = Path(__file__).with_name("environments.json")


class Weather(NamedTuple):
    """The key light that goes with a map."""

    # Its share of all the light on the main surface, and its width in degrees.
    share: float
    softness: float
    color: str


WEATHER = {
    "city": Weather(0.62, 4, "#FFF9F0"),
    "courtyard": Weather(0.58, 24, "#FBFCFF"),
    "forest": Weather(0.46, 20, "#FFFAF0"),
    "interior": Weather(0.58, 16, "#FAFCFF"),
    "night": Weather(0.62, 9, "#FFF4E4"),
    "studio": Weather(0.55, 14, "#FFFFFF"),
    "sunrise": Weather(0.68, 1.5, "#FFF5E6"),
    "sunset": Weather(0.4, 30, "#FFF4E8"),
}
OWN_WEATHER = Weather(0.35, 18, "#FFFFFF")
INDOORS = ("interior", "interior", "studio", "courtyard", "night")
OUTDOORS = ("city", "city", "forest", "sunrise", "sunrise", "sunset")
# The power of a map's colour cast on the main surface that is balanced out.
BALANCED = 0.8


@cache
def bundled() -> dict[str, Environment]:
    """Return the maps that come with Blender, by name."""
    return {name: Environment(name, **numbers) for name, numbers in json.loads(NUMBERS_FILE.read_bytes()).items()}


def natural_lighting(
    rng: RandomStream,
    camera_azimuth: float,
    environments: Sequence[Environment] = (),
    *,
    upright: bool,
    outdoors: bool,
    ground: str,
    key: Vector | None = None,
    exposure: float = 1,
) -> Lighting:
    """Light an upright surface that faces −Y, or a level one, so that it shows its own colour.

    The map is one of `environments`, or else one of Blender's. `key` fixes the direction toward the key light.
    `exposure` multiplies all the light, for a place that is dark or walled in.
    """
    name = rng.choice(OUTDOORS if outdoors else INDOORS)
    environment, weather = (rng.choice(environments), OWN_WEATHER) if environments else (bundled()[name], WEATHER[name])
    side = rng.choice((-1, 1))
    if upright:
        normal, drawn = (0, -1, 0), direction(side * rng.uniform(15, 52), rng.uniform(24, 48))
    else:
        normal, drawn = (0, 0, 1), direction(camera_azimuth + side * rng.uniform(40, 115), rng.uniform(40, 62))
    key, (x, y, *_) = key or drawn, environment.lights[0]
    turn = round(math.degrees(math.atan2(key[1], key[0]) - math.atan2(y, x)) + rng.around(20), 2)
    share = exposure * weather.share * rng.uniform(0.85, 1.15)
    sun = Sun(
        key, share / max(float(np.dot(key, normal)), 0.3), weather.color, weather.softness * rng.uniform(0.7, 1.3)
    )

    above, facing = (basis(*(each @ rotation(z=turn)[:3, :3])) @ environment.matte for each in ((0, 0, 1), normal))
    # An upright surface is lit by the ground too.
    bounce = upright * float(linear_rgb(ground).mean()) / 2
    wanted = max(exposure - share - bounce * sun.strength * key[2], 0.2)
    # A map may have no light of some colour, or none on this side.
    received = np.maximum(facing + bounce * above, 0.25 * above.mean())
    red, green, blue = (wanted / received.mean() * (received.mean() / received) ** BALANCED).tolist()
    sky = Sky(environment, turn, (red, green, blue), ground)
    return Lighting((sun,), sky.strength, sky=sky)
