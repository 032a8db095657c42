"""Cables that hang in front of a scene, until its counted objects are as hidden as was asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from ...geometry.arrays import Bools, Floats
from ...geometry.material import Material
from ...geometry.mesh import Mesh, join
from ...geometry.shapes import sweep
from ...geometry.transform import transform
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from ..labelled import Labelled
from .difficulty import counted_objects, occlusion_of

CABLES = "Cables"
# None of these is a named colour.
COATS = tuple(Material(color, "plastic") for color in ("#1C1D20", "#2B2D31", "#4A4D52", "#85898F", "#D8D8D4"))
# A cable's width, as a share of the shorter side of a usual object. A wider one could part an object into two.
WIDTHS = 0.09, 0.2
LEAST_WIDTH_PX = 2.5
# The cables hang at this share of the distance to the nearest object.
NEARNESS = 0.88
# Each object is judged by about this many of its pixels, so it keeps a margin above `min_visible`.
PROBES, MARGIN = 160, 0.06
# No cables are hung if the occlusion is this close to what was asked.
CLOSE_ENOUGH = 0.012
TRIES = 600


@dataclass(frozen=True)
class _Cable:
    """A parabola in the picture, in pixels, through `point` in the direction `along`."""

    point: tuple[float, float]
    along: tuple[float, float]
    bend: float
    radius: float

    def covers(self, points: Floats, margin: float = 0) -> Bools:
        x, y = points[:, 0] - self.point[0], points[:, 1] - self.point[1]
        run, rise = x * self.along[0] + y * self.along[1], y * self.along[0] - x * self.along[1]
        off, slope = rise - self.bend * run * run, 2 * self.bend * run
        return np.asarray(off * off < (self.radius + margin) ** 2 * (1 + slope * slope))

    def path(self, reach: float) -> Floats:
        run = np.linspace(-reach, reach, 25)[:, None]
        return np.asarray(self.point + run * self.along + self.bend * run * run * (-self.along[1], self.along[0]))


def with_cables(labelled: Labelled, occlusion: float, rng: RandomStream, spared: Sequence[str] = ()) -> Labelled:
    """Raise a scene's occlusion to the one given. No cable crosses the signs named in `spared`.

    Cables are aimed at all objects alike, or they would point out the ones that count.
    """
    objects = labelled.facts["objects"]
    if not objects or occlusion_of(labelled) > occlusion - CLOSE_ENOUGH:
        return labelled
    camera = labelled.scene.camera
    probes = [_probes(labelled, obj["id"], obj["bbox"]) for obj in objects]
    points, owner = np.concatenate(probes), np.repeat(np.arange(len(probes)), [len(each) for each in probes])
    # The share of its whole object that each probe stands for.
    weight = np.array([obj["visible_fraction"] / len(each) for obj, each in zip(objects, probes, strict=True)])
    ids = {obj["id"] for obj in counted_objects(labelled)}
    counts = np.array([obj["id"] in ids for obj in objects])
    boxes = [box for name in spared if (box := labelled.labels.items[name].bbox)]
    signs = np.array([(x, y) for x0, y0, x1, y1 in boxes for x in range(x0, x1, 2) for y in range(y0, y1, 2)], float)
    side = median(min(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (obj["bbox"] for obj in objects))
    reach, headings = math.hypot(camera.width, camera.height), [rng.uniform(8, 40), rng.uniform(60, 172)]

    def shown(free: Bools) -> Floats:
        return np.asarray(np.bincount(owner[free], minlength=len(objects)) * weight)

    def shortfall(free: Bools) -> float:
        return round(occlusion - 1 + math.fsum(shown(free)[counts].tolist()) / len(ids), 9)

    free, cables = np.ones(len(points), bool), []
    least = np.minimum(labelled.query.min_visible + MARGIN, shown(free)) - 1e-9
    for _ in range(TRIES):
        if (lacking := shortfall(free)) < CLOSE_ENOUGH:
            break
        now = shown(free).round(9)
        target = max(rng.choices(range(len(objects)), 3), key=now.__getitem__)
        turn = math.radians(rng.choice(headings) + rng.around(14))
        cable = _Cable(
            rng.choice(probes[target].tolist()),
            (round(math.cos(turn), 6), round(math.sin(turn), 6)),
            rng.around(0.22) / reach,
            max(side * rng.uniform(*WIDTHS), LEAST_WIDTH_PX) / 2,
        )
        left = free & ~cable.covers(points)
        if (
            (shown(left) >= least).all()
            and -lacking < shortfall(left)
            and not cable.covers(signs.reshape(-1, 2), 2).any()
        ):
            free = left
            cables.append(cable)
    if not cables:
        return labelled
    return labelled.with_items([Item(CABLES, _mesh(labelled, cables, reach, rng))])


def _probes(labelled: Labelled, object_id: int, box: Sequence[int]) -> Floats:
    """Give the centres of some of an object's pixels, spread over it."""
    y, x = np.nonzero(labelled.labels.mask[box[1] : box[3], box[0] : box[2]] == object_id)
    # The golden ratio keeps them out of step with the rows.
    chosen = (np.arange(PROBES) * 0.6180339887 % 1 * len(x)).astype(np.int64) if len(x) > PROBES else slice(None)
    return np.stack([x[chosen] + box[0] + 0.5, y[chosen] + box[1] + 0.5], axis=1)


def _mesh(labelled: Labelled, cables: Sequence[_Cable], reach: float, rng: RandomStream) -> Mesh:
    camera = labelled.scene.camera
    corners = (transform(camera.world_to_camera @ obj.matrix, obj.mesh.corners) for obj in labelled.scene.countable)
    nearest, coats, tubes = min(float(each[:, 2].min()) for each in corners), rng.sample(COATS, 3), []
    for cable in cables:
        depth = round(nearest * (NEARNESS + rng.around(0.03)), 5)
        across = (cable.path(reach) - camera.principal) / camera.focal * depth
        path = transform(camera.camera_to_world, np.column_stack([across, np.full(len(across), depth)]))
        tubes.append(sweep(path, cable.radius / camera.focal[0] * depth, 8).of(rng.choice(coats)))
    return join(*tubes)
