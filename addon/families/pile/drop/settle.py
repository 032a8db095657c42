"""Let one object fall and come to rest among others, which stay where they are.

The object has no momentum. In each step it makes the motion nearest to a straight fall that its contacts allow, with
friction as in Anitescu's convex model. It is at rest when that motion is all but nothing, which is when forces within
the friction cones of its contacts carry its weight.
"""

import math
from typing import Any

import numpy as np

from ....compiled import formula, kernel, use_numba
from ....geometry.arrays import Floats, Ints
from .contacts import (
    FLOOR,
    GAP,
    OTHER,
    POINT,
    TO_LOCAL,
    TO_WORLD,
    Bodies,
    contacts_by_arrays,
    contacts_by_loops,
    could_hold,
)
from .exact import cross, dot, invert_rigid, moved
from .projection import most_broken_by_arrays, most_broken_by_loops, nearest_allowed
from .solid import Solid

FRICTION = 0.7
MOST_STEPS = 28
# The longest step, as a share of the object's length.
LONGEST_STEP = 0.16
# A turn counts as much as moving a point this share of the object's radius from its centre.
LEVER = 0.6
# The share of its weight that an object at rest may leave uncarried. It stands for the resistance to rolling.
IMBALANCE = 0.1
# The rest are in cells of the distance field. The skin is a gap that makes up for the field's rounding of sharp edges.
SKIN = 0.1
DEEPEST = 0.1
TOUCHING = 0.45
# Only steps up to this long look at every point.
FINE_STEP = 2.5
# In this model a sliding contact pushes itself open, so one that is wider open than this gets no friction.
GRIP = 3
AT_REST = 0.5
ROCKING = 1.0
# How far the centre of mass may lie outside its contacts.
SLACK = 1.5


def let_go(bodies: Bodies, boxes: Floats, subject: int, solid: Solid, cell: float, wall_height: float) -> bool:
    """Raise the subject from its pose on the floor to above the earlier objects, and let it fall.

    Tells whether it found a firm rest. `boxes` keeps the lowest and highest corner of each object's bounding box.
    """
    pose, earlier, own = bodies.poses[subject], boxes[:subject], boxes[subject]
    bound = _bound_compiled if use_numba() else _bound
    bound(pose[TO_WORLD], solid.vertices, own)
    apart = np.maximum(earlier[:, 0] - own[1], own[0] - earlier[:, 1])
    apart = np.maximum(apart[:, 0], apart[:, 1])
    others = (apart < solid.radius).nonzero()[0].astype(np.int64)
    pose[TO_WORLD, 2, 3] += SKIN * cell + max(earlier[apart < 0, 1, 2].tolist(), default=0)
    start = own.tolist()

    arguments = bodies.arrays, pose, subject, others, solid.length, solid.radius, cell
    if use_numba():
        contacts = _fall_compiled(*arguments)
    else:
        contacts = _fall(*arguments, contacts_by_arrays, _constraints_by_arrays, most_broken_by_arrays)
    touching = contacts[contacts[:, GAP] < TOUCHING * cell]
    if not could_hold(touching, pose[TO_WORLD, :, 3], solid.length, SLACK * cell):
        return False
    bound(pose[TO_WORLD], solid.vertices, own)
    low, high = own.tolist()
    if high[2] > wall_height > 0 and ((touching[:, OTHER] < FLOOR) & (touching[:, POINT][:, 2] > wall_height)).any():
        return False
    # One that rolled far may have met an object that it was not told of.
    if max(start[0][0] - low[0], start[0][1] - low[1], high[0] - start[1][0], high[1] - start[1][1]) < solid.radius:
        return True
    return not (((earlier[:, 0] <= own[1]) & (earlier[:, 1] >= own[0])).all(axis=1) & (apart >= solid.radius)).any()


def _bound(matrix: Floats, vertices: Floats, box: Floats) -> None:
    world = np.array(moved(matrix, vertices))
    box[:] = world.min(axis=1), world.max(axis=1)


@kernel
def _bound_compiled(matrix: Floats, vertices: Floats, box: Floats) -> None:
    for axis in range(3):
        row, low, high = (matrix[axis, 0], matrix[axis, 1], matrix[axis, 2]), np.inf, -np.inf
        for vertex in range(vertices.shape[1]):
            value = dot(row, (vertices[0, vertex], vertices[1, vertex], vertices[2, vertex])) + matrix[axis, 3]
            low, high = min(low, value), max(high, value)
        box[0, axis], box[1, axis] = low, high


@kernel
def _fall_compiled(
    bodies: Any, pose: Floats, subject: int, others: Ints, length: float, radius: float, cell: float
) -> Any:
    return _fall(
        bodies,
        pose,
        subject,
        others,
        length,
        radius,
        cell,
        contacts_by_loops,
        _constraints_by_loops,
        most_broken_by_loops,
    )


@formula
def _fall(
    bodies: Any,
    pose: Floats,
    subject: int,
    others: Ints,
    length: float,
    radius: float,
    cell: float,
    contacts_of: Any,
    constraints_of: Any,
    most_broken: Any,
) -> Any:
    """The contacts at rest, of which there are none if it did not come to rest. The back end gives the last three."""
    matrix, lever = pose[TO_WORLD], LEVER * radius
    step = limit = LONGEST_STEP * length
    least_fall = AT_REST / IMBALANCE * cell
    fall = max(step, least_fall)
    before: Floats = np.zeros(6)
    for _ in range(MOST_STEPS):
        invert_rigid(matrix, pose[TO_LOCAL])
        is_fine = step <= FINE_STEP * cell
        contacts = contacts_of(bodies, subject, others, step + cell / 2, 1 if is_fine else 4)
        motion = nearest_allowed(constraints_of(contacts, matrix, lever, cell), fall, 0.04 * cell, most_broken)
        spin = motion[3] / lever, motion[4] / lever, motion[5] / lever
        wanted = math.sqrt(dot(motion, motion)) + math.sqrt(dot(spin, spin)) * radius + 1e-9
        turns_back = dot(motion, before) + dot(motion[3:], before[3:]) < 0
        # A round object rocks on its facets for ever, and is at rest in the middle of that.
        is_still = wanted < (ROCKING if turns_back else AT_REST) * cell
        if is_fine and is_still and contacts[:, GAP].min() > -DEEPEST * cell:
            return contacts
        _move(matrix, motion, spin, min(1.0, step / wanted))
        limit = max(0.5 * min(limit, step), cell / 2) if turns_back else min(1.2 * limit, LONGEST_STEP * length)
        before = motion
        step = min(max(2 * min(wanted, step), cell), limit)
        # A longer fall turns a slight imbalance into a full step.
        fall = max(min(fall * step / wanted, 3 * fall, 3 * step), step, least_fall)
    return contacts[:0]


@formula
def _move(matrix: Floats, motion: Floats, spin: Any, share: float) -> None:
    half = spin[0] * share / 2, spin[1] * share / 2, spin[2] * share / 2
    scale = 2 / (1 + dot(half, half))
    for column in range(3):
        # Cayley's formula turns each axis without trigonometry.
        once = cross(half, (matrix[0, column], matrix[1, column], matrix[2, column]))
        twice = cross(half, once)
        for row in range(3):
            matrix[row, column] += scale * (once[row] + twice[row])
        matrix[column, 3] += motion[column] * share


@formula
def _cone_edge(contact: Any, matrix: Floats, lever: float, cell: float, first: Any, second: Any) -> Any:
    """The constraint of one edge of a friction cone, which leans by `first` and `second` along two tangents."""
    gap, x, y, z = contact[GAP] - SKIN * cell, contact[4], contact[5], contact[6]
    arm = (contact[1] - matrix[0, 3]) / lever, (contact[2] - matrix[1, 3]) / lever, (contact[3] - matrix[2, 3]) / lever
    friction = FRICTION * (gap < GRIP * cell)
    u, v = friction * first, friction * second
    # The tangents are where X and Y go when Z is turned to the normal, or to its opposite if that is nearer.
    side = 2.0 * (z >= 0) - 1
    along = x * u + y * v
    grown = 1 - along / (1 + side * z)
    force = x * grown + u, y * grown + v, z - side * along
    torque = cross(arm, force)
    return force[0], force[1], force[2], torque[0], torque[1], torque[2], gap


_LEANS = np.array([(1.0, -1, 0, 0), (0, 0, 1, -1)])


def _constraints_by_arrays(contacts: Floats, matrix: Floats, lever: float, cell: float) -> Floats:
    """Columns (a, gap) such that a · motion + gap ≥ 0, four for each contact."""
    return np.array(_cone_edge(contacts.T.repeat(4, axis=1), matrix, lever, cell, *np.tile(_LEANS, len(contacts))))


@formula
def _constraints_by_loops(contacts: Floats, matrix: Floats, lever: float, cell: float) -> Floats:
    columns = np.empty((7, 4 * len(contacts)))
    count = 0
    for contact in contacts:
        # Without friction the four are the same.
        for edge in range(4 if contact[GAP] - SKIN * cell < GRIP * cell else 1):
            values = _cone_edge(contact, matrix, lever, cell, _LEANS[0, edge], _LEANS[1, edge])
            for row in range(7):
                columns[row, count] = values[row]
            count += 1
    return columns[:, :count]
