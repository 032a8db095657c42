"""Build a carousel scene in the natural look."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.camera import Viewpoint
from ....geometry.shapes import at_height
from ....geometry.transform import rotation, scaling, translation
from ....scenes.lighting import direction
from ....scenes.look.camera import hand_held
from ....scenes.look.look import NaturalLook
from ....scenes.objects.natural import ANY_WAY, NaturalType, natural_type
from ....scenes.objects.object_type import FOOTPRINT, TALLEST
from ....scenes.palette import COLORS
from ....scenes.props.tints import weathered
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item, Lighting, Scene
from ..belt import WIDTHS, Belt, Carousel
from ..sampler import BELT_SPACING, CarouselPlan, PlannedObject, image_shape, running
from ..signs import ARROW
from .machine import worn_arrow
from .places import BENCH_HEIGHT, LARGEST_ON_A_BENCH, PLACES

# The sizes in which the machine is built, where a plain scene's is 1.
SCALES = (0.1, 0.15, 0.22, 0.32, 0.5, 0.75)
# The inner belt's semi-axes at full size. They suit the image's shape, and hold as much as the plain ones.
ELLIPSES = {
    "landscape": ((1.9, 0.95), (1.7, 1.1)),
    "square": ((1.55, 1.1), (1.35, 1.3)),
    "portrait": ((2.1, 1.0), (1.8, 1.05)),
}
SWING = {"landscape": 26, "square": 42, "portrait": 16}
# An object is drawn at no less than this share of the largest one's size, so that it can still be named.
SMALLEST, SMALLEST_FLAT = 0.66, 0.8


@dataclass(frozen=True)
class NaturalPlan(CarouselPlan):
    look: NaturalLook
    # Whether the question leaves colour out, so that objects may have the colours of their materials.
    own_colors: bool
    # From 0 to 1, how nearly all types are drawn at the size of the largest.
    evenness: float = 0

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        if self.variant.name not in PLACES:
            return super().build(size, rng, ease)
        shape, layout = image_shape(size), rng.stream("layout")
        scale = min(SCALES, key=lambda each: abs(math.log(each * FOOTPRINT / self._largest)))
        belts = running(_belts(layout.choice(ELLIPSES[shape]), scale), layout)
        camera_rng = rng.stream("camera")
        viewpoint = _viewpoint(shape, self._lowest + self.lowered / 2, camera_rng, ease)
        # From just the belts, with the housing cropped, to a good part of the room.
        reach = (1 - ease) * camera_rng.uniform(0, 1) ** 1.5 * 0.75
        load, camera = replace(self, evenness=ease).load(
            belts, _outline(belts[-1], reach), viewpoint, size, layout, ease
        )
        setting = PLACES[self.variant.name](belts, viewpoint.azimuth, rng.stream("look"))
        load = [replace(item, mesh=worn_arrow()) if item.sign == ARROW else item for item in load]
        scene = Scene((*setting, *load), camera, Lighting((), 1), Carousel(self.variant.name, belts))
        # The key light comes from the open side of the room, or the wall would shade the belts.
        turn, light = belts[-1].seen_from(viewpoint.azimuth)[0], rng.stream("key")
        key = direction(turn + light.choice((-1, 1)) * light.uniform(40, 84), light.uniform(44, 62))
        return self.look.applied(scene, rng, key=key)

    def posed(
        self, planned: PlannedObject, number: int, place: Floats, scale: float, view: Viewpoint, rng: RandomStream
    ) -> Item:
        form = _form(planned)
        share = max(SMALLEST_FLAT if _is_flat(form) else SMALLEST, (form.metres / self._largest) ** 0.6)
        share = (share + self.evenness * (1 - share)) * rng.uniform(0.92, 1)
        size, play = scale * share, scale * (0.02 + 0.4 * FOOTPRINT * (1 - share * form.kind.size))
        spot = translation(*(place[:3, 3] + rng.around(play) * place[:3, 0]))
        matrix = (
            spot
            @ rotation(z=view.azimuth + rng.around(ANY_WAY if planned.asset else form.kind.turn))
            @ scaling(size, size, size)
        )
        item = planned.item(matrix, number)
        if planned.asset:
            return item
        own = form.kind.natural_colors if self.own_colors else ()
        return replace(item, mesh=form.kind.mesh, tint=weathered(rng.choice(own or [COLORS[planned.color]]), rng))

    def marked_point(self, obj: Item, belt: Belt, view: Viewpoint) -> Floats:
        # Over the middle of a flat object, a marker would hide too much of it.
        across, deep, high = obj.dimensions
        back = 0.3 * max(min(across, deep) - high, 0)
        return np.asarray(super().marked_point(obj, belt, view) - back * np.array(direction(view.azimuth, 0)))

    @cached_property
    def _lowest(self) -> float:
        """The camera's least elevation, from which every object can still be named."""
        return 37 if any(_is_flat(_form(planned)) for load in self.loads.values() for planned in load) else 31

    @cached_property
    def _largest(self) -> float:
        """The real size of the largest type on either belt."""
        return max((_form(planned).metres for load in self.loads.values() for planned in load), default=0.12)


def _form(planned: PlannedObject) -> NaturalType:
    return NaturalType(planned.kind, planned.asset.size) if planned.asset else natural_type(planned.type)


def _is_flat(form: NaturalType) -> bool:
    return bool(form.kind.mesh.bounds[1, 2] < 0.25 * FOOTPRINT)


def _belts(inner: tuple[float, float], scale: float) -> list[Belt]:
    height = BENCH_HEIGHT + 0.6 * scale if scale <= LARGEST_ON_A_BENCH else 0.55
    return [
        Belt(
            key,
            (round((inner[0] + out) * scale, 4), round((inner[1] + out) * scale, 4)),
            round(WIDTHS[key] * scale, 4),
            round(height, 4),
        )
        for key, out in (("inner", 0), ("outer", BELT_SPACING))
    ]


def _outline(outer: Belt, reach: float) -> Floats:
    """Return the points that must be in frame: the whole of the outer belt and `reach` more, and the tallest object."""
    points, tangents = outer.at(np.linspace(0, outer.length, 32, endpoint=False))
    edge = points + tangents[:, ::-1] * (1, -1) * (outer.width / 2 + (0.03 + reach) * outer.scale)
    return np.concatenate([at_height(edge, outer.height), at_height(points, outer.height + TALLEST * outer.scale)])


def _viewpoint(shape: str, lowest: float, rng: RandomStream, ease: float) -> Viewpoint:
    side = rng.choice((0, 180) if shape == "landscape" else (-90, 90))
    azimuth = side + rng.around(SWING[shape]) * (1 - 0.7 * ease)
    elevation = lowest + (66 - lowest) * rng.uniform(0, 1) ** 2 + (5 if shape == "portrait" else 0)
    elevation += ease * (62 - elevation)
    return hand_held(Viewpoint(azimuth, elevation, rng.uniform(32, 44), fill=0.985), rng, ease)
