"""One station and four object types."""

from functools import cache

import numpy as np

from ....geometry.mesh import Mesh
from ....geometry.shapes import at_height, lathe, loft, quad, rounded_box, sphere, torus
from ...draw import Draw
from ...materials import CONCRETE, PLASTIC, RUBBER
from ...scene import Item
from ..belt import Belt
from ..kinds import ObjectType, Station


@cache
def band(belt: Belt) -> Mesh:
    points, tangents = belt.at(np.linspace(0, belt.length, 72, endpoint=False))
    outward = tangents[:, ::-1] * (1, -1) * belt.width / 2
    profile = ((1, 0), (1, belt.height), (-1, belt.height), (-1, 0))
    return loft([at_height(points + side * outward, z) for side, z in profile]).of(RUBBER)


def hall(belts: tuple[Belt, ...], azimuth: float, draw: Draw) -> list[Item]:
    return [Item("Floor", quad(80, 80).of(CONCRETE), tint="#C9C6C0"), *(Item(belt.name, band(belt)) for belt in belts)]


STATIONS = (Station("airport_carousel", hall),)
OBJECT_TYPES = (
    ObjectType("sphere", lambda: sphere(1).of(PLASTIC), 0.8),
    ObjectType("cube", lambda: rounded_box(1, 1, 1, 0.06).of(PLASTIC)),
    ObjectType("cone", lambda: lathe([(0, 0), (1, 0), (0.02, 2.4), (0, 2.4)]).of(PLASTIC), 0.9),
    ObjectType("torus", lambda: torus(1, 0.4).of(PLASTIC)),
)
