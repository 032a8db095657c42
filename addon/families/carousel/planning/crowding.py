"""Belts that carry more than one row of objects can hold."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.transform import rotation, scaling, translation
from ....scenes.objects import LOOSE_TYPES
from ....scenes.objects.object_type import FOOTPRINT
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item, Scene
from ....tasks.question import Plan
from ..belt import Belt, Carousel

# The share of a belt that circles can cover when each is put at a random free place.
DENSITY = 0.5
# Objects are drawn between this share of the largest size that fits, and that size.
SMALLEST = 0.86
# An object is at most this many times as tall as its circle is wide, and at least this share of that wide or tall.
TALLEST, NARROWEST = 1.15, 0.88
PLACES_AN_OBJECT = 30


@dataclass(frozen=True)
class CrowdedPlan:
    """Lays out another plan, and then scatters its objects over the whole width of their belts."""

    plan: Plan
    # For each belt, the most objects that this request could have put on it. Their size follows this, not the answer.
    most: Mapping[str, int]

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        scene, own = self.plan.build(size, rng, ease), rng.stream("scatter")
        assert isinstance(scene.stage, Carousel)
        belts = scene.stage.belts
        loads = [[obj for obj in scene.countable if scene.places[obj.id].support == belt.name] for belt in belts]
        room = min(DENSITY * belt.length * belt.width / max(self.most[belt.key], 1) for belt in belts)
        width = min(math.sqrt(4 * room / math.pi), 0.7 * FOOTPRINT * belts[0].scale) * own.uniform(
            SMALLEST + 0.1 * ease, 1
        )
        while not all(
            places := [_places(belt, len(load), width, own) for belt, load in zip(belts, loads, strict=True)]
        ):
            width *= 0.96
        moved = {
            obj.id: _placed(obj, (*point, belt.height), width, own)
            for belt, load, points in zip(belts, loads, places, strict=True)
            for obj, point in zip(load, own.shuffled((points or [])[: len(load)]), strict=True)
        }
        return replace(scene, items=tuple(moved.get(item.id, item) for item in scene.items))


def _places(belt: Belt, count: int, width: float, rng: RandomStream) -> Sequence[Sequence[float]] | None:
    """Put at least `count` circles on a belt, none over another, or give None if they do not fit."""
    count, sway = max(count, 1), belt.width / 2 - 0.42 * width
    draws = np.array([(rng.uniform(0, belt.length), rng.around(1.3)) for _ in range(PLACES_AN_OBJECT * count)])
    points, tangents = belt.at(draws[:, 0])
    # Clipping puts some right at the belt's edges, where they leave the most room for others.
    points = (points + tangents[:, ::-1] * (1, -1) * sway * draws[:, 1:].clip(-1, 1)).round(6)
    free = np.ones(len(points), bool)
    chosen: list[list[float]] = []
    while len(chosen) < count and free.any():
        chosen.append(points[free.argmax()].tolist())
        free &= ((points - chosen[-1]) ** 2).sum(axis=1) > width * width
    return chosen if len(chosen) == count else None


def _placed(obj: Item, point: Sequence[float], width: float, rng: RandomStream) -> Item:
    """Move an object to a point, and scale it to a circle. One that has no front is turned any way round."""
    vertices: Floats = obj.world_vertices - (*obj.location[:2], obj.world_vertices[:, 2].min())
    extent = max(2 * float(np.hypot(*vertices[:, :2].T).max()), float(vertices[:, 2].max()) / TALLEST)
    scale = round(0.99 * width / extent * rng.uniform(NARROWEST, 1), 6)
    turn = rotation(z=rng.uniform(0, 360) * (obj.type in LOOSE_TYPES and not obj.asset and _lies_flat(vertices)))
    to_origin = translation(*(vertices[0] - obj.world_vertices[0]))
    return replace(obj, matrix=translation(*point) @ turn @ scaling(scale, scale, scale) @ to_origin @ obj.matrix)


def _lies_flat(vertices: Floats) -> bool:
    """Whether a shape is not a plate on its edge, which could be turned until it hardly shows."""
    sides = np.ptp(vertices, axis=0)
    return bool(sides[2] < 0.7 * sides[:2].max())
