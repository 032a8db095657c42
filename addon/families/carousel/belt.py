"""An elliptical belt, and the stage of two belts, which says which belt each object is on and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Floats, unit
from ...geometry.transform import transform
from ...scenes.scene import Item, Place, Scene, Stage
from ...tasks.seating import along_sight, spell_length
from .signs import ARROW

BELT_KEYS = ("inner", "outer")
# The belts of a carousel at full size, in metres.
WIDTHS = {"inner": 0.66, "outer": 0.68}
# How far an object's lowest point may be above or below a belt of full size, in metres.
RESTING = 0.04
# The least cosine between an arrow and the way its belt runs.
ALIGNED = 0.5
# From the outer belt's far edge to the back wall.
WALL_GAP = 1.3
_SAMPLES = 720


@dataclass(frozen=True)
class Belt:
    """An elliptical belt, centred on the origin with its axes along X and Y. `height` is that of its top surface."""

    key: str
    semi_axes: tuple[float, float]
    width: float
    height: float
    direction: str = "counterclockwise"

    @property
    def name(self) -> str:
        """The name of the belt's item in a scene."""
        return f"{self.key.title()} belt"

    @property
    def length(self) -> float:
        return float(_centre_line(*self.semi_axes)[2][-1])

    @property
    def scale(self) -> float:
        """Its size, where a plain scene's is 1. A natural carousel is built to suit what it carries."""
        return self.width / WIDTHS[self.key]

    @property
    def sense(self) -> int:
        return 1 if self.direction == "counterclockwise" else -1

    def seen_from(self, azimuth: float) -> tuple[int, float, float]:
        """Return the quarter turn nearest to `azimuth`, and the belt's half width and half depth as seen from there."""
        turn = 90 * round(azimuth / 90)
        across, deep = self.semi_axes[:: -1 if turn % 180 else 1]
        return turn, across + self.width / 2, deep + self.width / 2

    def at(self, distances: Floats | Sequence[float]) -> tuple[Floats, Floats]:
        """Return the (n, 2) points and tangents at these distances along the centre line, anticlockwise from +X."""
        angles, _, travelled = _centre_line(*self.semi_axes)
        angle = np.interp(np.mod(distances, travelled[-1]), travelled, angles)
        cos, sin = np.cos(angle), np.sin(angle)
        return np.stack([cos, sin], axis=1) * self.semi_axes, unit(np.stack([-sin, cos], axis=1) * self.semi_axes)

    def locate(self, points: Floats) -> tuple[Floats, Floats]:
        """Return each (n, 2) point's distance from the centre line, and its distance from +X along the arrows."""
        _, line, travelled = _centre_line(*self.semi_axes)
        nearest = ((points[:, :1] - line[:, 0]) ** 2 + (points[:, 1:] - line[:, 1]) ** 2).argmin(axis=1)
        return np.hypot(*(points - line[nearest]).T), travelled[nearest] * self.sense % travelled[-1]

    def distance_to(self, point: Floats) -> float:
        """Return how far a point is beside the belt, seen from above. It is 0 over the belt."""
        return max(float(self.locate(point[None, :2])[0][0]) - self.width / 2, 0)


@lru_cache(maxsize=32)
def _centre_line(a: float, b: float) -> tuple[Floats, Floats, Floats]:
    angles = np.linspace(0, 2 * np.pi, _SAMPLES + 1)
    line = np.stack([a * np.cos(angles), b * np.sin(angles)], axis=1)
    return angles, line[:-1], np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


def other_belt(key: str) -> str:
    return BELT_KEYS[1 - BELT_KEYS.index(key)]


@dataclass(frozen=True)
class Carousel(Stage):
    belts: Sequence[Belt]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Carousel":
        belts = [Belt(**belt | {"semi_axes": tuple(belt["semi_axes"])}) for belt in fields["belts"]]
        return cls(fields["variant"], belts)

    def places(self, scene: Scene) -> dict[int, Place]:
        places = dict.fromkeys((obj.id for obj in scene.countable), Place(keys={"belt": None, "order": None}))
        location = np.array([obj.location[:2] for obj in scene.countable]).reshape(-1, 2)
        lowest = np.array([obj.world_vertices[:, 2].min() for obj in scene.countable])
        for belt in self.belts:
            distance, along = belt.locate(location)
            carried = np.flatnonzero(
                (distance <= belt.width / 2) & (np.abs(lowest - belt.height) <= RESTING * belt.scale)
            )
            for order, index in enumerate(carried[np.argsort(along[carried], kind="stable")]):
                places[scene.countable[index].id] = Place(belt.name, {"belt": belt.key, "order": order})
        return places

    def distance_off(self, obj: Item) -> str:
        """Say how far an object is from resting on the nearest belt."""
        belt = min(self.belts, key=lambda belt: belt.distance_to(obj.location))
        rise, aside = float(obj.world_vertices[:, 2].min()) - belt.height, belt.distance_to(obj.location)
        ways = [f"{spell_length(abs(rise))} {'above' if rise > 0 else 'below'}"] * (abs(rise) > RESTING * belt.scale)
        ways += [f"{spell_length(aside)} beside"] * (aside > 0)
        return f"it is {' and '.join(ways)} the {belt.key} belt"

    def seat(self, scene: Scene, obj: Item) -> Floats:
        """Find where an object stands on the belt that the camera sees behind it."""
        lowest = float(obj.world_vertices[:, 2].min())
        for belt in sorted(self.belts, key=lambda belt: (belt.name != scene.places[obj.id].support, -belt.height)):
            seat = along_sight(scene.camera, obj.location, np.array([0, 0, 1.0]), lowest - belt.height)
            if seat is not None and not belt.distance_to(seat):
                return seat
        raise InputError(f"{obj.name} is not over a belt in the picture")

    def trace(self, scene: Scene, operands: Mapping[str, Any]) -> dict[str, Any]:
        types = {obj.type for obj in scene.countable}
        return {
            "object_type": types.pop() if len(types) == 1 else None,
            "belts": [{**asdict(belt), "semi_axes": list(belt.semi_axes)} for belt in self.belts],
        }

    def faults(self, scene: Scene) -> list[tuple[str, str]]:
        faults = []
        for belt in self.belts:
            item = scene.find(belt.name)
            if not item:
                faults.append((belt.name, f"The {belt.key} belt is missing"))
            elif not np.allclose(item.matrix, np.eye(4), atol=1e-4):
                faults.append((belt.name, f"The {belt.key} belt has been moved, turned or scaled"))
            faults += [(each.name, f"{each.name} points against its belt") for each in _reversed_arrows(belt, scene)]
            faults += [
                (each.name, f"{each.name} is on the {belt.key} belt, but is none of the objects that are counted")
                for each in _foreign_objects(belt, scene)
            ]
        return faults


def _reversed_arrows(belt: Belt, scene: Scene) -> list[Item]:
    arrows = [item for item in scene.items if item.sign == ARROW]
    location, heading = (np.array([each.matrix[:2, axis] for each in arrows]).reshape(-1, 2) for axis in (3, 0))
    distance, along = belt.locate(location)
    agreement = (unit(heading) * belt.at(along * belt.sense)[1]).sum(axis=1) * belt.sense
    return [arrows[index] for index in np.flatnonzero((distance <= belt.width / 2) & (agreement < ALIGNED))]


def _foreign_objects(belt: Belt, scene: Scene) -> list[Item]:
    """List the items that stand on the belt, or are sunk into it, but are not countable objects."""
    others = [item for item in scene.items if not (item.id or item.sign)]
    corners = np.array([transform(item.matrix, item.mesh.corners) for item in others]).reshape(-1, 8, 3)
    low, high = corners.min(axis=1), corners.max(axis=1)
    is_over = belt.locate((low + high)[:, :2] / 2)[0] <= belt.width / 2
    level = belt.height + RESTING * belt.scale
    stands = (low[:, 2] <= level) & (high[:, 2] > level)
    # The centre of a whole room may lie over a belt too.
    fits = (high - low)[:, :2].max(axis=1) <= 3 * belt.width
    return [others[index] for index in np.flatnonzero(is_over & stands & fits)]
