"""Build a heap: let the objects go one by one, so that the heap comes to hide as much as is wanted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ....geometry.arrays import Floats
from ....scenes.random_stream import RandomStream
from .contacts import TO_WORLD, Bodies
from .exact import dot, turned
from .lens import Lens
from .picture import Addition, Picture
from .places import best_place
from .settle import let_go
from .solid import Rest, Solid

# Each drop is let go at the most promising of so many places.
PLACES = 64
MOST_DROPS = 60
# After so many refused drops, an object is put wherever there is room. A strict aim is given up more slowly.
PATIENCE, STRICT_PATIENCE = 5, 30
# A heap is poured at a few spots, and some objects stray from it.
SPOTS = 3
STRAYS = 0.05
# How far the mean hidden share may end from its aim, with a margin for the labels' own rasterizer.
TOLERANCE = 0.045
# The most that one drop is asked to add to the sum of hidden shares.
MOST_GAIN = 0.8
# The highest that an object's underside may come to rest, in layers. Those below never move, so a tower would stand.
HIGHEST = 1.6


@dataclass(frozen=True)
class Load:
    """One object to drop."""

    solid: Solid
    # The same solid with the deciding parts that must show, if any must.
    feature: Solid | None
    counted: bool


@dataclass(frozen=True)
class Site:
    """Where a heap is made, in millimetres. The floor is at z = 0, round the origin."""

    lens: Lens
    planes: Floats
    # How high an object may touch a wall.
    wall_height: float
    # Half the width and depth of the floor.
    half_size: tuple[float, float]


@dataclass(frozen=True)
class Aim:
    """The mean hidden share to reach, both over the counted objects and over all."""

    occlusion: float
    min_visible: float
    # Whether a heap that misses it is no good.
    strict: bool


def floor_needed(occlusion: float) -> float:
    """The floor that a heap takes up, as a multiple of its objects' footprints."""
    return 1 / (0.36 + 1.7 * occlusion)


def pour(loads: Sequence[Load], site: Site, aim: Aim, rng: RandomStream) -> Floats | None:
    """The 3×4 pose of each object; or None if one found no place, or a strict aim was missed."""
    if not loads:
        return np.empty((0, 3, 4))
    heap = _Heap(loads, site, aim, rng)
    if not all(any(heap.drop(index, refused) for refused in range(MOST_DROPS)) for index in range(len(loads))):
        return None
    return heap.bodies.poses[:, TO_WORLD]


class _Heap:
    """A heap in the making. Pairs of numbers are for the counted objects and for all objects."""

    def __init__(self, loads: Sequence[Load], site: Site, aim: Aim, rng: RandomStream) -> None:
        self.loads, self.site, self.aim, self.rng = loads, site, aim, rng
        self.bits = np.random.PCG64(rng.integer(0, 2**52))
        self.bodies = Bodies.of([load.solid for load in loads], np.zeros((len(loads), 2, 3, 4)), site.planes)
        self.cell = min(load.solid.cell for load in loads)
        self.boxes = np.zeros((len(loads), 2, 3))
        self.picture = Picture(site.lens, len(loads), aim.min_visible)
        self.counted = np.array([0, *(load.counted for load in loads)], np.int64)
        self.dropped = [(int(counted), index) for index, counted in enumerate(np.cumsum(self.counted))][1:]
        self.hidden = 0.0, 0.0
        # A high aim that must be met is worth more refused drops and a higher heap.
        self.caution = min(max((0.36 - aim.occlusion) / 0.2, 0.2), 1.0) if aim.strict else 1.0
        # A heap that is to hide little is strewn more widely, where there is room.
        self.crowding = min(aim.occlusion / 0.2, 1.0)
        areas = accumulate(
            load.solid.footprint * floor_needed(aim.occlusion) * (1.6 - 0.6 * self.crowding) for load in loads
        )
        # The radius of the heap after each drop, if it were round.
        self.radii = [math.sqrt(area / math.pi) for area in areas]
        stretch = math.sqrt(site.half_size[0] / site.half_size[1])
        self.stretch = np.array([[stretch], [1 / stretch]])
        spots = []
        for half, radius in zip(site.half_size, (self.radii[-1] * stretch, self.radii[-1] / stretch), strict=True):
            middle = rng.around(0.5 * max(half - 1.5 * radius, 0))
            spots.append([middle + rng.around(0.4 * radius) for _ in range(SPOTS)])
        self.spots = np.array(spots)[:, np.arange(PLACES) % SPOTS]

    def drop(self, index: int, refused: int) -> bool:
        """Try once to add the object, after `refused` earlier tries."""
        load, site = self.loads[index], self.site
        solid, pose = load.solid, self.bodies.poses[index, TO_WORLD]
        rest, heading = self._orientation(load)
        spread, wanted = (
            self.radii[index] * (0.95 + 0.05 * max(self.caution * refused, refused - 20)) + solid.radius,
            self._wanted(index, refused),
        )
        if strays := self.rng.chance(STRAYS * self.caution):
            spread, wanted = 1.5 * spread, (0.0, 0.0)
        places = self._scatter(spread)
        places[2] *= 0 if strays else self.crowding
        place = best_place(
            self.picture, site.planes[1:], self.counted, rest, heading, places, (*wanted, self.caution), solid.layer
        )
        if place is None:
            return False
        pose[:, :3], pose[:, 3] = turned(heading, rest.rotation), (*place, rest.height)
        if not let_go(self.bodies, self.boxes, index, solid, self.cell, site.wall_height):
            return False
        if self.boxes[index, 0, 2] > (HIGHEST + 1 - self.caution) * solid.layer:
            return False
        addition = self.picture.try_adding(load.feature or solid, pose, bool(load.feature))
        return addition is not None and self._accept(index, addition, wanted)

    def _orientation(self, load: Load) -> tuple[Rest, Floats]:
        """A resting pose and a turn about Z, if possible one that turns the deciding parts toward the camera."""
        solid = load.solid
        for _ in range(12):
            left = self.rng.uniform(0, 1)
            rest = next((each for each in solid.rests if (left := left - each.weight) < 0), solid.rests[0])
            heading = self._heading()
            if not load.feature:
                break
            view = turned(rest.rotation.T.tolist(), turned(heading.T.tolist(), self.site.lens.eye.tolist()))
            if load.feature.facing_share(view) > 1.2 * load.feature.shape.min_deciding_share * math.sqrt(
                dot(view, view)
            ):
                break
        return rest, heading

    def _heading(self) -> Floats:
        while True:
            x, y = self.rng.around(1), self.rng.around(1)
            length = math.sqrt(x * x + y * y)
            if 0.1 < length < 1:
                return np.array([(x / length, -y / length, 0), (y / length, x / length, 0), (0, 0, 1)])

    def _wanted(self, index: int, refused: int) -> tuple[float, float]:
        """How much this drop should add to the sums of hidden shares."""
        occlusion, sizes = self.aim.occlusion, self.dropped[-1]
        # Early on the sums run ahead and wander, so that overlaps vary and the last objects have little to make up.
        lead = occlusion * min((sizes[1] - 1 - index) / 4, 3) * self.rng.uniform(-0.4, 1.6) / sizes[1]
        # The floor is covered first, and later objects land on top; unless the aim is too high to leave it so late.
        due = occlusion * (1 - self.caution * max(1 - occlusion / 0.42, 0) * (1 - (index + 1) / sizes[1]))
        most = MOST_GAIN * max(1 - refused / (STRICT_PATIENCE if self.aim.strict else PATIENCE), 0.0)
        counted, everything = (
            min(max(due * dropped + lead * size - hidden, 0.0), most)
            for dropped, size, hidden in zip(self.dropped[index], sizes, self.hidden, strict=True)
        )
        return counted, everything

    def _scatter(self, spread: float) -> Floats:
        """Random places within `spread` of the spots: (3, PLACES), as `best_place` takes them."""
        square = (self.bits.random_raw(2 * PLACES) >> np.uint64(11)).reshape(2, PLACES) / 2.0**52 - 1
        disc = square * np.sqrt(1 - square * square / 2)[::-1]
        return np.concatenate([self.spots + disc * (spread * self.stretch), disc[:1] * disc[:1] + disc[1:] * disc[1:]])

    def _accept(self, index: int, addition: Addition, wanted: tuple[float, float]) -> bool:
        """Add the object, unless that would put a strict aim out of reach."""
        gains = (
            math.fsum(gain for row, gain in addition.gains.items() if self.counted[row]),
            math.fsum(addition.gains.values()),
        )
        totals = self.hidden[0] + gains[0], self.hidden[1] + gains[1]
        occlusion, left = self.aim.occlusion, len(self.loads) - 1 - index
        for total, gain, wish, size in (
            zip(totals, gains, wanted, self.dropped[-1], strict=True) if self.aim.strict else ()
        ):
            lacking = (occlusion - TOLERANCE) * size - total
            is_behind = lacking > 0.8 * occlusion * left * size / len(self.loads) and gain < 0.6 * wish
            if (
                total > (occlusion + TOLERANCE) * size
                or lacking > min(MOST_GAIN * left, 1 + 1.5 * occlusion * left)
                or is_behind
            ):
                return False
        self.picture.add(addition)
        self.hidden = totals
        return True
