"""Where one object touches or nearly touches its neighbours, the floor and the walls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....compiled import formula, kernel, use_numba
from ....geometry.arrays import Floats, Ints, expand
from ....geometry.outlines import circle
from .distance_field import distance_and_normal, distance_at, is_near_grid, may_be_near
from .exact import dot, moved, snapped, turned
from .solid import CLUSTER_SIZE, GROUP_SIZE, Solid, SolidTable, table_of

# The columns of a contact. Its normal is the way in which it pushes the object. The other is an object's index, or
# −1 − a plane's index.
GAP, POINT, NORMAL, OTHER = 0, slice(1, 4), slice(4, 7), 7
FLOOR = -1
# The two matrices of a pose.
TO_WORLD, TO_LOCAL = 0, 1
# Contacts that span less than this share of an object's length are one point, on which only the floor can hold it.
LEAST_SPAN = 0.2
# A contact whose normal points further down than this bears no weight.
STEEPEST = -0.2
_COMPASS = snapped(circle(1, 24))


class Bodies(NamedTuple):
    """Posed solids within a hollow, which is bounded by planes."""

    table: SolidTable
    # For each object, its solid's index in the table.
    kinds: Ints
    # (objects, 2, 3, 4)
    poses: Floats
    # Rows of (inward unit normal, offset). The first is the floor.
    planes: Floats

    @classmethod
    def of(cls, solids: Sequence[Solid], poses: Floats, planes: Floats) -> "Bodies":
        kinds = tuple(sorted(dict.fromkeys(solids), key=lambda solid: solid.radius))
        return cls(table_of(kinds), np.array([kinds.index(solid) for solid in solids], np.int64), poses, planes)

    @property
    def arrays(self) -> tuple[Any, ...]:
        """All arrays in a plain tuple. numba's cache would tie a kernel to the module of a named one."""
        return (*self.table, self.kinds, self.poses, self.planes)


def find_contacts(bodies: Bodies, subject: int, others: Ints, reach: float) -> Floats:
    """For each cluster of points and each surface, the contact of least gap, if that is under `reach`."""
    if use_numba():
        return _contacts_compiled(bodies.arrays, subject, others, reach)
    return contacts_by_arrays(bodies.arrays, subject, others, reach, 1)


def could_hold(contacts: Floats, centre: Floats, length: float, slack: float) -> bool:
    """Whether the contacts that do not press down surround the centre of mass, to within `slack`, seen from above."""
    if use_numba():
        return _could_hold_compiled(contacts, (centre[0], centre[1]), length, slack)
    bearing = contacts[contacts[:, NORMAL][:, 2] > STEEPEST]
    reaches = _reach(_COMPASS.T[..., None], bearing.T, centre).max(axis=1, initial=-np.inf)
    return _surrounds(reaches, bool((bearing[:, OTHER] == FLOOR).any()), length, slack)


@kernel
def _could_hold_compiled(contacts: Floats, centre: Any, length: float, slack: float) -> bool:
    reaches, on_floor = np.full(len(_COMPASS), -np.inf), False
    for contact in contacts:
        if contact[6] > STEEPEST:
            on_floor |= contact[OTHER] == FLOOR
            for point in range(len(_COMPASS)):
                reaches[point] = max(reaches[point], _reach((_COMPASS[point, 0], _COMPASS[point, 1]), contact, centre))
    return _surrounds(reaches, on_floor, length, slack)


@formula
def _reach(direction: Any, contact: Any, centre: Any) -> Any:
    return direction[0] * (contact[1] - centre[0]) + direction[1] * (contact[2] - centre[1])


@formula
def _surrounds(reaches: Floats, on_floor: bool, length: float, slack: float) -> bool:
    """`reaches` says how far the contacts reach from the centre in each direction of the compass."""
    span, half = 0.0, len(reaches) // 2
    for point in range(half):
        span = max(span, reaches[point] + reaches[point + half])
    return bool(reaches.min() >= -slack and (on_floor or span >= LEAST_SPAN * length))


@formula
def _height(plane: Any, point: Any) -> Any:
    return dot(plane, point) + plane[3]


@formula
def _within(poses: Floats, radii: Floats, kinds: Ints, subject: int, other: Any, reach: float) -> Any:
    """Whether the balls round two objects come within `reach`."""
    apart = (
        poses[subject, TO_WORLD, 0, 3] - poses[other, TO_WORLD, 0, 3],
        poses[subject, TO_WORLD, 1, 3] - poses[other, TO_WORLD, 1, 3],
        poses[subject, TO_WORLD, 2, 3] - poses[other, TO_WORLD, 2, 3],
    )
    return np.sqrt(dot(apart, apart)) < radii[kinds[subject]] + radii[kinds[other]] + reach


@formula
def _to_cells(to_world: Any, to_local: Any, frame: Any) -> Any:
    """The 3×4 matrix from one object's own axes to the cells of another's field."""
    return (
        _row_to_cells(to_world, to_local[0], frame[0], frame[3]),
        _row_to_cells(to_world, to_local[1], frame[1], frame[3]),
        _row_to_cells(to_world, to_local[2], frame[2], frame[3]),
    )


@formula
def _row_to_cells(m: Any, row: Any, origin: Any, cell: Any) -> Any:
    return (
        dot(row, (m[0][0], m[1][0], m[2][0])) / cell,
        dot(row, (m[0][1], m[1][1], m[2][1])) / cell,
        dot(row, (m[0][2], m[1][2], m[2][2])) / cell,
        (dot(row, (m[0][3], m[1][3], m[2][3])) + row[3] - origin) / cell,
    )


def contacts_by_arrays(bodies: Any, subject: int, others: Ints, reach: float, stride: int) -> Floats:
    """As `find_contacts`, from `Bodies.arrays`. A `stride` above 1 looks at fewer points of each cluster."""
    distances, grids, frames, radii, first_cluster, points, balls, kinds, poses, planes = bodies
    own, pose = slice(*first_cluster[kinds[subject] :][:2]), poses[subject, TO_WORLD]
    cluster: Ints
    plane, cluster = np.nonzero(_height(planes.T[..., None], moved(pose, balls[own].T)) < balls[own, 3] + reach)
    world = np.array(moved(pose, points[own][cluster, ::stride].T))
    heights = _height(planes[plane].T, world)
    deepest = heights.argmin(axis=0), np.arange(len(cluster))
    contacts = np.vstack([heights[deepest], world[:, deepest[0], deepest[1]], planes[plane, :3].T, -1 - plane])

    others = others[_within(poses, radii, kinds, subject, others, reach)]
    if len(others):
        # Each neighbour gives two pairs: the subject's points in its field, and its points in the subject's.
        pairs = np.stack([np.full_like(others, subject), others], axis=1)
        sources, targets = pairs.ravel(), pairs[:, ::-1].ravel()
        to_world, to_local = poses[sources, TO_WORLD].transpose(1, 2, 0), poses[targets, TO_LOCAL].transpose(1, 2, 0)
        frame, grid = frames[kinds[targets]].T, grids[kinds[targets]].T
        to_cells = np.array(_to_cells(to_world, to_local, frame))
        pair, cluster = expand(first_cluster[kinds[sources]], np.diff(first_cluster)[kinds[sources]])
        ball = balls[cluster].T
        centres = moved(to_cells.take(pair, axis=2), ball)
        near = may_be_near(distances, grid.take(pair, axis=1), centres, (ball[3] + reach) * (1 / frame[3])[pair])
        pair, members = pair[near], np.ascontiguousarray(points[cluster[near], ::stride].T)
        to_cells, grid = to_cells.take(pair, axis=2), grid.take(pair, axis=1)
        point = members[:, distance_at(distances, grid, moved(to_cells, members)).argmin(axis=0), np.arange(len(pair))]
        gap, normal = distance_and_normal(distances, grid, moved(to_cells, point))
        push = np.array(turned(poses[targets[pair], TO_WORLD].transpose(1, 2, 0), normal)) * (1 - 2 * (pair % 2))
        found = np.vstack([gap * frame[3, pair], moved(to_world[..., pair], point), push, others[pair // 2]])
        contacts = np.hstack([contacts, found])
    return np.ascontiguousarray(contacts.T[contacts[GAP] < reach])


@formula
def contacts_by_loops(bodies: Any, subject: int, others: Ints, reach: float, stride: int) -> Floats:
    """The same as `contacts_by_arrays`, for numba."""
    distances, grids, frames, radii, first_cluster, points, balls, kinds, poses, planes = bodies
    found = np.empty((len(balls) * (len(planes) + 2 * len(others)), 8))
    count = 0
    pose = _loaded(poses, subject, TO_WORLD)
    for index in range(len(planes)):
        plane = planes[index, 0], planes[index, 1], planes[index, 2], planes[index, 3]
        if _height(plane, (pose[0][3], pose[1][3], pose[2][3])) > radii[kinds[subject]] * 1.5 + reach:
            continue
        for cluster in range(first_cluster[kinds[subject]], first_cluster[kinds[subject] + 1]):
            if _height(plane, moved(pose, _centre(balls, cluster, 0))) >= balls[cluster, 3] + reach:
                continue
            gap, point = np.inf, (0.0, 0.0, 0.0)
            for member in range(0, CLUSTER_SIZE, stride):
                world = moved(pose, _member(points, cluster, member))
                if _height(plane, world) < gap:
                    gap, point = _height(plane, world), world
            if gap < reach:
                count = _append(found, count, gap, point, (plane[0], plane[1], plane[2]), 1, -1 - index)

    for pair in range(2 * len(others)):
        other, sign = others[pair // 2], 1 - 2 * (pair % 2)
        if not _within(poses, radii, kinds, subject, other, reach):
            continue
        source, target = (subject, other) if sign > 0 else (other, subject)
        kind, to_world = kinds[target], _loaded(poses, source, TO_WORLD)
        grid, cell = (grids[kind, 0], grids[kind, 1], grids[kind, 2], grids[kind, 3]), frames[kind, 3]
        to_cells = _to_cells(to_world, _loaded(poses, target, TO_LOCAL), frames[kind])
        end, in_cells = first_cluster[kinds[source] + 1], 1 / cell
        for group in range(first_cluster[kinds[source]], end, GROUP_SIZE):
            # The margin allows for an object that was scaled by hand.
            if not is_near_grid(
                grid, moved(to_cells, _centre(balls, group, 4)), (1.05 * balls[group, 7] + reach) / cell
            ):
                continue
            for cluster in range(group, min(group + GROUP_SIZE, end)):
                centre = moved(to_cells, _centre(balls, cluster, 0))
                if not may_be_near(distances, grid, centre, (balls[cluster, 3] + reach) * in_cells):
                    continue
                least, deepest = np.inf, 0
                for member in range(0, CLUSTER_SIZE, stride):
                    distance = distance_at(distances, grid, moved(to_cells, _member(points, cluster, member)))
                    if distance < least:
                        least, deepest = distance, member
                point = _member(points, cluster, deepest)
                gap, normal = distance_and_normal(distances, grid, moved(to_cells, point))
                if gap * cell < reach:
                    push = turned(_loaded(poses, target, TO_WORLD), normal)
                    count = _append(found, count, gap * cell, moved(to_world, point), push, sign, other)
    return found[:count]


@kernel
def _contacts_compiled(bodies: Any, subject: int, others: Ints, reach: float) -> Floats:
    return contacts_by_loops(bodies, subject, others, reach, 1)


@formula
def _loaded(poses: Floats, index: int, which: int) -> Any:
    """A matrix as tuples, which the compiler keeps in registers."""
    m = poses[index, which]
    return (
        (m[0, 0], m[0, 1], m[0, 2], m[0, 3]),
        (m[1, 0], m[1, 1], m[1, 2], m[1, 3]),
        (m[2, 0], m[2, 1], m[2, 2], m[2, 3]),
    )


@formula
def _centre(balls: Floats, cluster: int, column: int) -> Any:
    return balls[cluster, column], balls[cluster, column + 1], balls[cluster, column + 2]


@formula
def _member(points: Floats, cluster: int, member: int) -> Any:
    return points[cluster, member, 0], points[cluster, member, 1], points[cluster, member, 2]


@formula
def _append(found: Floats, count: int, gap: float, point: Any, normal: Any, sign: int, other: int) -> int:
    found[count, GAP], found[count, OTHER] = gap, other
    for axis in range(3):
        found[count, 1 + axis], found[count, 4 + axis] = point[axis], normal[axis] * sign
    return count + 1
