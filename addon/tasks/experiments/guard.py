"""A guard of rails, cables or wire mesh in front of a scene, which hides as much of its objects as was asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.camera import Camera
from ...geometry.mesh import Mesh, join
from ...geometry.shapes import at_height, sweep
from ...geometry.surface.material import Material
from ...geometry.transform import transform
from ...scenes.palette import color_distance
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from ..labelled import Labelled
from .difficulty import counted_objects, occlusion_of

GUARD = "Guard"
# None of these is a named colour.
COATS = (
    *(Material(color, "paint") for color in ("#26282B", "#4A4D52", "#DAD9D4", "#39484A")),
    *(Material(color, "metal") for color in ("#B4B8BE", "#8A8E94")),
)
# For rails, sagging cables, square mesh and diamond mesh: each set of lines' heading in degrees, and their sag.
PATTERNS = (((90,), 0), ((0,), 0.2), ((0, 90), 0), ((48, 132), 0))
# Lengths are shares of the shorter side of a usual object. A wider line could make one object look like two.
WIDEST, COARSEST, FINEST = 0.24, 2.6, 0.55
# A thinner line breaks up in the picture.
LEAST_WIDTH_PX = 1.6
# The guard stands at this share of the distance to the nearest object.
NEARNESS = 0.9
# Each object is judged by about this many of its pixels, so it keeps a margin above `min_visible`.
PROBES, MARGIN = 160, 0.04
# No guard is put up if the occlusion is this close to what was asked.
CLOSE_ENOUGH = 0.015
TRIES = 24


@dataclass(frozen=True)
class _Lines:
    """Evenly spaced parabolas in the picture, in pixels from its middle. Each has a number."""

    along: tuple[float, float]
    bend: float
    pitch: float
    shift: float

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """Give the number of the line nearest to each point, and the distance to it."""
        x, y = points.T
        run, rise = x * self.along[0] + y * self.along[1], y * self.along[0] - x * self.along[1]
        place = (rise + self.bend * run * run) / self.pitch - self.shift
        return np.rint(place).astype(np.int64), np.abs(place - np.rint(place)) * self.pitch

    def path(self, number: int, reach: float) -> Floats:
        run = np.linspace(-reach, reach, 17 if self.bend else 2)[:, None]
        rise = (number + self.shift) * self.pitch - self.bend * run * run
        return np.asarray(run * self.along + rise * (-self.along[1], self.along[0]))


def behind_guard(labelled: Labelled, occlusion: float, rng: RandomStream, spared: Sequence[str] = ()) -> Labelled:
    """Raise a scene's occlusion to the one given, if a guard can. No line crosses a `spared` sign."""
    objects, camera = labelled.facts["objects"], labelled.scene.camera
    if not objects or occlusion_of(labelled) > occlusion - CLOSE_ENOUGH:
        return labelled
    probes = [_probes(labelled, obj["id"], obj["bbox"]) - camera.principal for obj in objects]
    points, owner = np.concatenate(probes), np.repeat(np.arange(len(probes)), [len(each) for each in probes])
    before = np.array([obj["visible_fraction"] for obj in objects])
    # The share of its whole object that each probe stands for, and of all the counted objects.
    weight = before / np.bincount(owner)
    ids = {obj["id"] for obj in counted_objects(labelled)}
    share = (weight * [obj["id"] in ids for obj in objects] / len(ids))[owner]
    least = np.minimum(labelled.query.min_visible + MARGIN, before) - 1e-9
    boxes = [box for name in spared if (box := labelled.labels.items[name].bbox)]
    signs = np.array([(x, y) for x0, y0, x1, y1 in boxes for x in range(x0, x1, 2) for y in range(y0, y1, 2)], float)
    side = median(min(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (obj["bbox"] for obj in objects))

    for attempt in range(TRIES):
        # A finer guard hides all objects more evenly.
        pitch = side * (COARSEST + (FINEST - COARSEST) * attempt / (TRIES - 1))
        sets, distance = {}, np.full(len(points), np.inf)
        for lines in _pattern(camera, pitch, rng):
            number, off = lines.nearest(signs.reshape(-1, 2) - camera.principal)
            sets[lines] = set(number[off < WIDEST * side / 2 + 1].tolist())
            number, off = lines.nearest(points)
            distance = np.minimum(distance, np.where(np.isin(number, list(sets[lines])), np.inf, off.round(6)))
        order = np.argsort(distance, kind="stable")
        needed = np.searchsorted(np.cumsum(share[order]).round(9), occlusion - occlusion_of(labelled))
        radius = float(distance[order[min(int(needed), len(order) - 1)]])
        shown = np.bincount(owner[distance > radius], minlength=len(objects)) * weight
        if LEAST_WIDTH_PX <= 2 * radius <= WIDEST * side and (shown >= least).all():
            return labelled.with_items([Item(GUARD, _mesh(labelled, sets, radius).of(_coat(labelled, rng)))])
    return labelled


def _coat(labelled: Labelled, rng: RandomStream) -> Material:
    """Choose one of the two coats that stand out most, so that no line is taken for an object's edge."""
    tints = {obj.tint for obj in labelled.scene.countable}
    by_contrast = sorted(
        COATS, key=lambda coat: -round(min(color_distance(coat.color or "", tint) for tint in tints), 6)
    )
    return rng.choice(by_contrast[:2])


def _pattern(camera: Camera, pitch: float, rng: RandomStream) -> list[_Lines]:
    """Draw a guard's sets of lines. They are askew, so that they do not keep step with a grid of objects."""
    (headings, sag), askew = rng.choice(PATTERNS), rng.choice((-1, 1)) * rng.uniform(3, 12)
    turns = (math.radians(heading + askew) for heading in headings)
    directions = ((round(math.cos(turn), 6), round(math.sin(turn), 6)) for turn in turns)
    return [_Lines(along, sag / camera.width, pitch, rng.around(0.5)) for along in directions]


def _probes(labelled: Labelled, object_id: int, box: Sequence[int]) -> Floats:
    """Give the centres of some of an object's pixels, spread over it."""
    y, x = np.nonzero(labelled.labels.mask[box[1] : box[3], box[0] : box[2]] == object_id)
    # The golden ratio keeps them out of step with the rows.
    chosen = (np.arange(PROBES) * 0.6180339887 % 1 * len(x)).astype(np.int64) if len(x) > PROBES else slice(None)
    return np.stack([x[chosen] + box[0] + 0.5, y[chosen] + box[1] + 0.5], axis=1)


def _mesh(labelled: Labelled, sets: dict[_Lines, set[int]], radius: float) -> Mesh:
    """Build each set of lines, but for the numbers that are left out, in a plane that faces the camera."""
    camera = labelled.scene.camera
    corners = (transform(camera.world_to_camera @ obj.matrix, obj.mesh.corners) for obj in labelled.scene.countable)
    depth, tubes = round(NEARNESS * min(float(each[:, 2].min()) for each in corners), 5), []
    reach, metres = 0.6 * math.hypot(camera.width, camera.height), depth / camera.focal[0]
    for lines, left_out in sets.items():
        most = int(reach / lines.pitch)
        for number in sorted(set(range(-most, most + 1)) - left_out):
            path = at_height(lines.path(number, reach) * metres, depth)
            tubes.append(sweep(transform(camera.camera_to_world, path), radius * metres, 12))
        # The next set lies on this one.
        depth -= 1.2 * radius * metres
        metres = depth / camera.focal[0]
    return join(*tubes)
