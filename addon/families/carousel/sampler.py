"""Build a carousel scene from a plan, which says which objects are on which belt and in what order."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.camera import Camera, Viewpoint, framing
from ...geometry.shapes import at_height
from ...geometry.transform import rotation, scaling, transform, translation
from ...scenes.assets.asset import Asset
from ...scenes.lighting import random_lighting
from ...scenes.nouns import object_name
from ...scenes.objects import OBJECT_TYPES
from ...scenes.objects.object_type import FOOTPRINT, TALLEST, ObjectType
from ...scenes.palette import COLORS
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item, Scene
from .belt import WALL_GAP, WIDTHS, Belt, Carousel
from .signs import ARROW, ARROW_COLOR, ARROW_LENGTH, arrow, covered_by_markers, marker
from .variant import CarouselVariant

CAPACITY = {"inner": 16, "outer": 24}
BELT_HEIGHT = 0.3
# The distance between the centre lines. It keeps a tall object on the near side below the inner belt in the image.
BELT_SPACING = 1.16
# The ellipses suit the image's shape, so that the carousel fills the frame.
BELTS = {
    shape: (
        Belt("inner", (length, breadth), WIDTHS["inner"], BELT_HEIGHT),
        Belt(
            "outer", (round(length + BELT_SPACING, 2), round(breadth + BELT_SPACING, 2)), WIDTHS["outer"], BELT_HEIGHT
        ),
    )
    for shape, length, breadth in (("landscape", 1.9, 0.95), ("square", 1.55, 1.1), ("portrait", 2.2, 1.0))
}
# How much of the back wall is always in frame, in metres.
BACKDROP_HEIGHT = {"landscape": 0.35, "square": 0.6, "portrait": 1.2}
ARROWS = {"inner": 3, "outer": 5}
# The length of belt kept for an object, in footprints.
SPACING = 1.22
MARKED_SPACING = 2.1
# How many times the belts are laid out again if a marker covers an object that is not its own.
MARKER_TRIES = 60
PAINT_THICKNESS = 0.004


@dataclass(frozen=True)
class PlannedObject:
    type: str
    # Empty for an asset in its own materials.
    color: str
    marker: str = ""
    asset: Asset | None = None

    @property
    def kind(self) -> ObjectType:
        if not self.asset:
            built_in: ObjectType = OBJECT_TYPES[self.type]
            return built_in
        return self.asset.painted if self.color else self.asset.standing

    def item(self, matrix: Floats, number: int) -> Item:
        tint = self.asset.tint if self.asset and not self.color else COLORS[self.color]
        asset = self.asset.name if self.asset else ""
        return Item(object_name(self.type, number), self.kind.mesh, matrix, tint, number, self.type, asset=asset)

    @property
    def room(self) -> float:
        """The length of belt that it needs at full size."""
        return FOOTPRINT * (MARKED_SPACING if self.marker else SPACING)


@dataclass(frozen=True)
class CarouselPlan:
    variant: CarouselVariant
    # For each belt, in order along its arrows. Ids follow this order, inner belt first.
    loads: dict[str, list[PlannedObject]]
    # By how many degrees the camera is lower than usual, so that objects hide each other.
    lowered: float = field(default=0, kw_only=True)

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        """Lay out the scene. `ease` rises from 0 to 1 over the retries, giving a higher view and more even spacing."""
        shape, layout = image_shape(size), rng.stream("layout")
        belts = running(BELTS[shape], layout)
        viewpoint = _viewpoint(shape, rng.stream("camera"), ease)
        subject = [_outline(BELTS[shape][-1]), _backdrop(belts[-1], viewpoint.azimuth, BACKDROP_HEIGHT[shape])]
        load, camera = self.load(belts, np.concatenate(subject), viewpoint, size, layout, ease)
        setting = self.variant.furnish(belts, viewpoint.azimuth, rng.stream("look"))
        lighting = random_lighting(rng.stream("light"), viewpoint.azimuth, upright=False)
        return Scene((*setting, *load), camera, lighting, Carousel(self.variant.name, belts))

    def load(
        self,
        belts: tuple[Belt, ...],
        subject: Floats,
        viewpoint: Viewpoint,
        size: tuple[int, int],
        rng: RandomStream,
        ease: float,
    ) -> tuple[list[Item], Camera]:
        """Lay out both belts, and frame them with the points of `subject`."""
        viewpoint = replace(viewpoint, elevation=viewpoint.elevation - self.lowered * (1 - ease))
        # One scale for both belts, so that an object's size says nothing about which it is on.
        scale = min(1, *(self._scale_that_fits(belt) for belt in belts))
        for _ in range(MARKER_TRIES):
            load: list[Item] = []
            for belt in belts:
                load += self._load(belt, 1 + sum(bool(item.id) for item in load), scale, viewpoint, rng, ease)
            markers = [item.world_vertices for item in load if item.marks]
            camera = framing(np.concatenate([subject, *markers]), viewpoint, *size)
            if not covered_by_markers(load, camera):
                break
        return load, camera

    def posed(
        self, planned: PlannedObject, number: int, place: Floats, scale: float, view: Viewpoint, rng: RandomStream
    ) -> Item:
        """Put an object at a `place` on its belt. The X axis of that matrix runs across the belt."""
        size, sway = scale * rng.uniform(0.9, 1), rng.around(0.02)
        spot = translation(*(place[:3, 3] + sway * place[:3, 0]))
        turn = rotation(z=view.azimuth + rng.around(planned.kind.turn))
        return planned.item(spot @ turn @ scaling(size, size, size), number)

    def _scale_that_fits(self, belt: Belt) -> float:
        wanted = math.fsum(planned.room for planned in self.loads[belt.key])
        return 0.96 * (belt.length / belt.scale - ARROWS[belt.key] * ARROW_LENGTH) / max(wanted, FOOTPRINT)

    def _load(
        self, belt: Belt, first_id: int, scale: float, view: Viewpoint, rng: RandomStream, ease: float
    ) -> list[Item]:
        """The belt's objects, with their markers, and arrows in the gaps between them."""
        loads, arrows, signs = self.loads[belt.key], ARROWS[belt.key], scaling(*[belt.scale] * 3)
        ring: list[PlannedObject | None] = list(loads)
        for step in reversed(range(arrows)):
            ring.insert(len(loads) * step // arrows, None)
        lengths = [belt.scale * (planned.room * scale if planned else ARROW_LENGTH) for planned in ring]
        points, tangents = belt.at(_spread(lengths, belt.length, rng, ease) * belt.sense)

        items: list[Item] = []
        number = first_id
        for planned, (x, y), (along_x, along_y) in zip(
            ring, points.tolist(), (tangents * belt.sense).tolist(), strict=True
        ):
            place = translation(x, y, belt.height)
            if planned is None:
                heading = rotation(z=math.degrees(math.atan2(along_y, along_x)))
                matrix = place @ translation(z=PAINT_THICKNESS * belt.scale) @ heading @ signs
                name = f"{belt.name} arrow {1 + sum(item.sign == ARROW for item in items)}"
                items.append(Item(name, arrow(), matrix, ARROW_COLOR, sign=ARROW))
                continue
            place[:2, :2] = (along_y, along_x), (-along_x, along_y)
            items.append(obj := self.posed(planned, number, place, scale * belt.scale, view, rng))
            if planned.marker:
                facing = translation(*self.marked_point(obj, belt, view)) @ rotation(
                    x=90 - view.elevation, z=view.azimuth
                )
                pin = marker(planned.marker)
                items.append(Item(f"Marker {planned.marker}", pin, facing @ signs, sign=planned.marker, marks=number))
            number += 1
        return items

    def marked_point(self, obj: Item, belt: Belt, view: Viewpoint) -> Floats:
        """Return where the tip of an object's marker is."""
        x, y, z = obj.location
        return np.array((x, y, z + obj.matrix[2, 2] * obj.mesh.bounds[1, 2] + 0.03 * belt.scale))


def image_shape(size: tuple[int, int]) -> str:
    return "landscape" if size[0] > 1.15 * size[1] else "portrait" if size[1] > 1.15 * size[0] else "square"


def running(belts: Iterable[Belt], rng: RandomStream) -> tuple[Belt, ...]:
    """Give each belt its own direction."""
    return tuple(replace(belt, direction=rng.choice(("clockwise", "counterclockwise"))) for belt in belts)


@cache
def _outline(outer: Belt) -> Floats:
    """Return the points that must be in frame: round the housing, and above the tallest object."""
    points, tangents = outer.at(np.linspace(0, outer.length, 32, endpoint=False))
    edge = points + tangents[:, ::-1] * (1, -1) * (outer.width / 2 + 0.15)
    return np.concatenate(
        [at_height(edge, 0.1), at_height(edge, outer.height), at_height(points, outer.height + TALLEST)]
    )


def _backdrop(outer: Belt, azimuth: float, height: float) -> Floats:
    """Return a point on the back wall to keep in frame, so that spare room shows the setting and not bare floor."""
    turn, _, deep = outer.seen_from(azimuth)
    return transform(rotation(z=turn), np.array([(0, deep + WALL_GAP, height)]))


def _spread(lengths: list[float], total: float, rng: RandomStream, ease: float) -> Floats:
    """Lay `lengths` round a loop with random gaps between them, and return the position of each one's middle."""
    weights = [0.25 + 2 * ease + rng.uniform(0, 1) for _ in lengths]
    slack = (total - math.fsum(lengths)) / math.fsum(weights)
    ends = accumulate(length + weight * slack for length, weight in zip(lengths, weights, strict=True))
    return np.asarray(rng.uniform(0, total) + np.array(list(ends)) - np.array(lengths) / 2)


def _viewpoint(shape: str, rng: RandomStream, ease: float) -> Viewpoint:
    """Choose a viewpoint, which looks across the long axis in a landscape image and along it in the others."""
    side = 0 if shape == "landscape" else rng.choice((-90, 90))
    azimuth = side + rng.around({"landscape": 12, "square": 18, "portrait": 7}[shape])
    elevation = rng.uniform(40, 50) + (5 if shape == "portrait" else 0) + 12 * ease
    return Viewpoint(azimuth, elevation, rng.uniform(34, 46), fill=rng.uniform(0.95, 0.985))
