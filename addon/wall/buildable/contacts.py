"""Find which bricks rest on which, where they touch, and which stand side by side."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, pick
from ...geometry.boxtree import meeting_boxes
from ..cuboids import Cuboids, batches

MAX_JOINT = 0.02
# A contact narrower than this carries nothing.
MIN_BEARING = 0.001
# Faces grow by this much, so that rounding cannot tip a brick that is balanced exactly on an edge.
MARGIN = 1e-6
MAX_PAIRS_PER_BRICK, MIN_PAIRS = 50, 500_000
GROUND = -1

# Contacts' upper and lower bricks, their narrowest gaps, their numbers of corners, and all those corners.
_Found: TypeAlias = tuple[Ints, Ints, Floats, Ints, Floats]
_RING = np.array([[-1.0, 1, 1, -1], [-1, -1, 1, 1]])


@dataclass(frozen=True)
class Contacts:
    """Each contact is a convex patch of a bed joint. Contacts, and so their corners, are sorted by the upper brick."""

    upper: Ints
    lower: Ints  # or GROUND
    corners: Floats  # (xy, K), in plan
    contact_of_corner: Ints
    neighbours: Ints  # (2, M): bricks with a vertical joint between them

    def only(self, kept: Bools) -> "Contacts":
        corners = np.flatnonzero(kept[self.contact_of_corner])
        numbers = (np.cumsum(kept) - 1)[self.contact_of_corner[corners]]
        return Contacts(self.upper[kept], self.lower[kept], pick(self.corners, corners), numbers, self.neighbours)


@dataclass(frozen=True)
class _Faces:
    centers: Floats  # (xyz, N)
    halves: Floats  # (2, xyz, N): from the centre to the middles of two edges

    def corners(self) -> Floats:
        corners: Floats = self.centers[:, None] + np.einsum("ac,axn->xcn", _RING, self.halves)
        return corners

    def locate(self, points: Floats) -> tuple[Floats, Floats]:
        """Return how far (xyz, 4, N) points are inside each of the four edges in plan, and how far above the plane."""
        (ux, uy, uz), (vx, vy, vz) = self.halves
        x, y, z = points - self.centers[:, None]
        area = ux * vy - uy * vx
        u, v = (x * vy - y * vx) / area, (y * ux - x * uy) / area
        wide, long = np.abs(area) / np.hypot(vx, vy), np.abs(area) / np.hypot(ux, uy)
        return np.stack([(1 - u) * wide, (1 + u) * wide, (1 - v) * long, (1 + v) * long]), z - u * uz - v * vz


class _Beds:
    """Each brick's bed faces: the two that are nearest to level."""

    def __init__(self, cuboids: Cuboids) -> None:
        order = (np.abs(cuboids.axes[:, 2]).argmax(axis=0) + np.arange(3)[:, None]) % 3
        axes = np.take_along_axis(cuboids.axes, order[:, None], axis=0)
        sizes = np.take_along_axis(cuboids.sizes, order, axis=0)
        self.centers, self.heights = cuboids.centers, sizes[0]
        self.up = axes[0] * np.sign(axes[0, 2]) * sizes[0] / 2
        self.halves = axes[1:] * (sizes[1:] / 2 + MARGIN + 2 * cuboids.rounding())[:, None]

    def faces(self, bricks: Ints, side: int) -> _Faces:
        return _Faces(pick(self.centers, bricks) + side * pick(self.up, bricks), pick(self.halves, bricks))


def find_contacts(cuboids: Cuboids) -> Contacts | None:
    """Find the contacts, or return None if the bricks are too crowded to try every pair."""
    beds, reach = _Beds(cuboids), cuboids.world_sizes() / 2
    low, high = cuboids.centers - reach, cuboids.centers + reach
    joint = MAX_JOINT + MARGIN + 2 * float(cuboids.rounding().max())
    found = [_on_ground(beds, low[2], joint)]
    neighbours: list[Ints] = [np.empty((2, 0), np.intp)]
    pairs_left = max(MIN_PAIRS, MAX_PAIRS_PER_BRICK * len(cuboids))
    for first, second in meeting_boxes(low - joint / 2, high + joint / 2):
        if (pairs_left := pairs_left - len(first)) < 0:
            return None
        swap = cuboids.centers[2][first] < cuboids.centers[2][second]
        uppers, lowers = np.where(swap, second, first), np.where(swap, first, second)
        for batch in batches(len(uppers)):
            contacts, beside = _between(beds, uppers[batch], lowers[batch], joint)
            found.append(contacts)
            neighbours.append(beside)

    upper, lower, gaps, counts, corners = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    # Tiles are thinner than a joint may be, and do not rest on the second tile below them.
    nearest = np.full(len(cuboids), np.inf)
    np.minimum.at(nearest, upper, gaps)
    thinnest = np.minimum(beds.heights[upper], np.where(lower == GROUND, np.inf, beds.heights[lower]))
    kept = gaps < np.maximum(nearest[upper], 0) + 0.9 * thinnest

    order = np.argsort(upper, kind="stable")
    contact_of_corner = np.repeat(np.argsort(order), counts)
    by_contact = np.argsort(contact_of_corner, kind="stable")
    side_by_side = np.concatenate(neighbours, axis=1)
    every = Contacts(upper[order], lower[order], pick(corners, by_contact), contact_of_corner[by_contact], side_by_side)
    return every.only(kept[order])


def _on_ground(beds: _Beds, bottoms: Floats, joint: float) -> _Found:
    ground = bottoms.min()
    bricks = np.flatnonzero(bottoms - ground < joint)
    corners = beds.faces(bricks, -1).corners()
    points, valid = _clipped(corners, (ground + joint - corners[2])[None])
    return _listed(bricks, np.full(len(bricks), GROUND), bottoms[bricks] - ground, points, valid)


def _between(beds: _Beds, upper: Ints, lower: Ints, joint: float) -> tuple[_Found, Ints]:
    bottom, top = beds.faces(upper, -1), beds.faces(lower, 1)
    own, other = bottom.corners(), top.corners()
    (own_inside, own_gap), (other_inside, other_rise) = top.locate(own), bottom.locate(other)
    # How far the two reach into each other in plan, across each of the eight edges.
    depths = np.concatenate([own_inside.max(axis=1), other_inside.max(axis=1)])
    # Bricks that cut into each other a little still rest on each other.
    is_above = own_gap.mean(axis=0) > -np.minimum(beds.heights[upper], beds.heights[lower]) / 2
    is_above &= beds.centers[2][upper] > beds.centers[2][lower]
    across = np.minimum(depths[0::2], depths[1::2])
    beside = ~is_above & (across.min(axis=0) > -joint) & (across[:2].max(axis=0) > MAX_JOINT / 2)

    over = np.flatnonzero(is_above & (across.min(axis=0) > MIN_BEARING))
    sides = ((own, own_inside, own_gap), (other, other_inside, -other_rise))
    parts = [
        _clipped(
            np.concatenate([corners[:2], gap[None]])[..., over], np.concatenate([inside, joint - gap[None]])[..., over]
        )
        for corners, inside, gap in sides
    ]
    points, valid = np.concatenate([part[0] for part in parts], axis=1), np.concatenate([part[1] for part in parts])
    gaps = np.where(valid, points[2], np.inf).min(axis=0, initial=np.inf)
    return _listed(upper[over], lower[over], gaps, points, valid), np.stack([upper[beside], lower[beside]])


def _clipped(corners: Floats, room: Floats) -> tuple[Floats, Bools]:
    """Clip a quad's edges to where `room`, which is (limit, 4, N) at its corners, is not negative.

    Return where each edge then starts, and where it ends if the last limit cut it, with which of those points exist.
    """
    start, end = room + 1e-12, np.roll(room, -1, axis=1) + 1e-12
    with np.errstate(divide="ignore", invalid="ignore"):
        crossing = start / (start - end)
    enters = np.where(start < 0, crossing, 0).max(axis=0)
    exits = np.where(end < 0, crossing, 1)
    leaves = exits.min(axis=0)
    valid = (enters <= leaves) & ~((start < 0) & (end < 0)).any(axis=0)
    edges = np.roll(corners, -1, axis=1) - corners
    points = np.concatenate([corners + np.where(valid, along, 0) * edges for along in (enters, leaves)], axis=1)
    return points, np.concatenate([valid, valid & (end[-1] < 0) & (exits[-1] == leaves)])


def _listed(upper: Ints, lower: Ints, gaps: Floats, points: Floats, valid: Bools) -> _Found:
    counts = valid.sum(axis=0)
    touch = counts > 0
    return upper[touch], lower[touch], gaps[touch], counts[touch], np.stack([axis.T[valid.T] for axis in points[:2]])
