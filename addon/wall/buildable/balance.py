"""Find what tips when a wall is laid dry: rigid bricks of one density, which only push each other up and down.

Loads are first passed from the top to the ground. If each brick's load falls within its supports, that proves that the
wall stands. Where one does not, another way of sharing the loads may still hold, and a linear program decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, expand, firsts, pick
from ...geometry.islands import find_islands
from ..cuboids import Cuboids, length
from .contacts import GROUND, Contacts
from .equilibrium import missing_moments

# A separate part of up to this many bricks is solved whole. In a larger one, only a window around a doubt is.
WHOLE_PART, WINDOW = 5000, 300
# The solver is given this many bricks in all, and each use counts as at least MIN_USE.
MAX_SOLVED, MIN_USE, MAX_WINDOWS = 8000, 20, 3
MAX_CUTS = 6


@dataclass(frozen=True)
class Balance:
    alone: Ints  # bricks that carry nothing, and tip by themselves
    together: Ints  # bricks of the parts that tip, lowest first
    undecided: Ints


def courses_from_top(contacts: Contacts, count: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield sets of bricks with their contacts below, so that each brick comes after all those that rest on it."""
    waiting = np.bincount(contacts.lower[contacts.lower != GROUND], minlength=count)
    sizes = np.bincount(contacts.upper, minlength=count)
    starts, ready = np.cumsum(sizes) - sizes, np.flatnonzero(waiting == 0)
    while len(ready):
        below = expand(starts[ready], sizes[ready])[1]
        yield ready, below
        lower, times = np.unique(contacts.lower[below], return_counts=True)
        lower, times = lower[lower != GROUND], times[lower != GROUND]
        waiting[lower] -= times
        ready = lower[waiting[lower] == 0]


def find_tipping(cuboids: Cuboids, contacts: Contacts) -> Balance:
    """Judge the bricks that have contacts below them, which must all be supported."""
    wall = _Loads(cuboids, contacts)
    tipping, doubts = wall.pass_down()
    alone = np.setdiff1d(np.flatnonzero(tipping), contacts.lower)
    if doubts.any():
        wall.settle(tipping, doubts)
    together = np.setdiff1d(np.flatnonzero(tipping), alone)
    return Balance(
        alone, together[np.argsort(cuboids.centers[2][together].round(3), kind="stable")], np.flatnonzero(doubts)
    )


def shares(offsets: Floats, owners: Ints) -> tuple[Floats, Bools]:
    """Share a load among the points around it, and say of each owner whether its points surround the load.

    `offsets` runs from each load to its points, sorted by owner. The shares are mean value coordinates.
    """
    angles = np.arctan2(offsets[1], offsets[0])
    order, starts = np.argsort(angles + 8 * owners), firsts(owners)
    angles, lasts = angles[order], np.append(starts[1:], len(owners)) - 1
    gaps = np.diff(angles, append=0)
    gaps[lasts] = angles[starts] + 2 * np.pi - angles[lasts]
    inside = np.maximum.reduceat(gaps, starts) < np.pi
    after = np.tan(np.clip(gaps, 0, np.pi - 1e-9) / 2)
    before = np.roll(after, 1)
    before[starts] = after[lasts]
    weights = np.empty(len(owners))
    weights[order] = (before + after) / np.maximum(np.hypot(*offsets), 1e-12)[order]
    return weights / np.add.reduceat(weights, starts)[owners], inside


class _Loads:
    def __init__(self, cuboids: Cuboids, contacts: Contacts) -> None:
        self.contacts, self.count, self.heights = contacts, len(cuboids), cuboids.world_sizes()[2]
        self.centers, self.levels, self.weights = cuboids.centers[:2], cuboids.centers[2], cuboids.sizes.prod(axis=0)
        self.points = contacts.corners
        self.upper, self.lower = contacts.upper[contacts.contact_of_corner], contacts.lower[contacts.contact_of_corner]
        self.sizes = np.bincount(self.upper, minlength=self.count)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def pass_down(self) -> tuple[Bools, Bools]:
        """Return the bricks that certainly tip, and those that tip only as the loads were shared here."""
        # The last entry takes what goes to the ground.
        load, moment = np.append(self.weights, 0), np.pad(self.centers * self.weights, ((0, 0), (0, 1)))
        outside, is_certain = np.zeros(self.count, bool), np.ones(self.count + 1, bool)
        supports = np.bincount(self.contacts.upper, minlength=self.count)
        for bricks, below in courses_from_top(self.contacts, self.count):
            if not len(bricks := bricks[self.sizes[bricks] > 0]):
                continue
            owners, corners = expand(self.starts[bricks], self.sizes[bricks])
            points = pick(self.points, corners)
            share, inside = shares(points - pick(pick(moment, bricks) / load[bricks], owners), owners)
            outside[bricks] = ~inside
            forces = share * load[bricks][owners]
            lower, place = np.unique(self.lower[corners], return_inverse=True)
            load[lower] += np.bincount(place, forces)
            moment[:, lower] += [np.bincount(place, forces * axis) for axis in points]
            upper = self.contacts.upper[below]
            is_certain[self.contacts.lower[below][(supports[upper] > 1) | ~is_certain[upper] | outside[upper]]] = False
        return outside & is_certain[:-1], outside & ~is_certain[:-1]

    def settle(self, tipping: Bools, doubts: Bools) -> None:
        """Clear the doubts that can be decided, and add the bricks that do tip to `tipping`."""
        parts = self._parts(np.ones(self.count, bool))
        sizes, allowed = np.bincount(parts), MAX_SOLVED
        for part in sorted(np.unique(parts[doubts]), key=lambda part: -sizes[part]):
            if sizes[part] <= min(WHOLE_PART, allowed) and allowed >= MIN_USE:
                allowed -= max(sizes[part], MIN_USE)
                bricks = np.flatnonzero(parts == part)
                if (missing := self._solve(bricks)) is not None:
                    tipping[bricks[missing > 0]], doubts[bricks] = True, False
        left = np.flatnonzero(doubts)
        if len(left) and not tipping.any():
            self._try_cuts(left, tipping)
        for _ in range(MAX_WINDOWS):
            if len(left) and not tipping.any():
                window = self._around(left[self.levels[left].argmax()])
                left = np.setdiff1d(left, window)
                if (missing := self._solve(window)) is not None:
                    tipping[window[missing > 0]] = True

    def _parts(self, among: Bools) -> Ints:
        upper, lower = self.contacts.upper, self.contacts.lower
        joined = (lower != GROUND) & among[upper] & among[lower]
        return find_islands(self.count, np.column_stack([upper[joined], lower[joined]]))[0]

    def _around(self, brick: int) -> Ints:
        places = np.vstack([self.centers, self.levels])
        distances = np.where(self.sizes > 0, length(places - places[:, [brick]]), np.inf)
        nearest = np.argsort(distances)[:WINDOW]
        return np.sort(nearest[np.isfinite(distances[nearest])])

    def _solve(self, bricks: Ints) -> Floats | None:
        """Solve for some bricks. The others may hold them up or down with any force, so what tips here is certain."""
        local = np.full(self.count + 1, -1)
        local[bricks] = np.arange(len(bricks))
        corners = np.flatnonzero((local[self.upper] >= 0) | (local[self.lower] >= 0))
        centers = np.vstack([self.centers[:, bricks], self.levels[bricks]])
        upper, lower = local[self.upper[corners]], local[self.lower[corners]]
        return missing_moments(centers, self.weights[bricks], self.points[:, corners], upper, lower)

    def _try_cuts(self, doubts: Ints, tipping: Bools) -> None:
        """Cut the wall below some of the doubts, and find the parts above whose weight is beyond their supports."""
        cuts = np.unique(np.round(self.levels[doubts] - self.heights[doubts] / 4, 3))
        for cut in cuts[np.unique(np.linspace(0, len(cuts) - 1, MAX_CUTS).astype(np.int64))][::-1]:
            above = (self.levels > cut) & (self.sizes > 0)
            parts = self._parts(above)
            weight = np.bincount(parts, self.weights)
            centers = np.stack([np.bincount(parts, self.weights * axis) / weight for axis in self.centers])
            feet = np.flatnonzero(above[self.upper] & ((self.lower == GROUND) | ~above[self.lower]))
            feet = feet[np.argsort(parts[self.upper[feet]], kind="stable")]
            named, owners = np.unique(parts[self.upper[feet]], return_inverse=True)
            stands = shares(pick(self.points, feet) - pick(centers, named[owners]), owners)[1]
            if not stands.all():
                tipping[self.upper[feet[~stands[owners]]]] = True
                return
