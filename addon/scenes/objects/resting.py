"""How a solid comes to rest on a flat floor."""

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats, unit
from ...geometry.mesh import Mesh

# A slight push, so that a symmetric solid is never left balanced on an edge or a point.
NUDGE = np.array((0.00131, 0.00073, 0.00037))


def center_of_mass(mesh: Mesh) -> Floats:
    """The centre of mass of closed solids of one density."""
    corners = mesh.vertices[mesh.triangles]
    volumes = (corners[:, 0] * np.cross(corners[:, 1], corners[:, 2])).sum(axis=1)
    return np.asarray((corners.sum(axis=1) * volumes[:, None]).sum(axis=0) / (4 * volumes.sum()))


def resting_rotation(vertices: Floats, down: ArrayLike) -> Floats:
    """The 4×4 rotation in which a solid comes to rest when it is set on the floor with its `down` side first.

    The centre of mass is at the origin. The solid tips about its contacts until the centre lies over three of them.
    """
    # Uneven by a part in a million, so that no four points share a plane and no tie is left to the last bit.
    squares = np.arange(len(vertices), dtype=np.int64) ** 2
    points = vertices / np.abs(vertices).max() * (1 + 1e-6 * (squares * 0.618034 % 1))[:, None]
    # The floor is the plane of all p with p · floor = 1, so the centre sinks as this vector grows.
    floor = unit(np.asarray(down, float)) + NUDGE
    contacts = [int(np.argmax(points @ floor))]
    floor = floor / (points[contacts[0]] @ floor)
    while True:
        touching = points[contacts]
        loads = np.linalg.lstsq(touching.T, floor, rcond=None)[0]
        if loads.min() < -1e-9:
            del contacts[int(np.argmin(loads))]
        elif len(contacts) == 3:
            return _turning_down(unit(floor))
        else:
            tipping = unit(floor - loads @ touching)
            approach = points @ tipping
            approach[contacts] = 0
            steps = np.where(approach > 1e-12, (1 - points @ floor) / np.maximum(approach, 1e-12), np.inf)
            contacts.append(int(np.argmin(steps)))
            floor = floor + steps.min() * tipping


def _turning_down(down: Floats) -> Floats:
    """The rotation that takes `down` to −Z, and keeps the X axis, or else the Y axis, over the X axis."""
    up = unit(-down.round(5))
    along = np.eye(3)[0 if abs(up[0]) < 0.9 else 1]
    along = unit(along - up * (along @ up))
    matrix = np.eye(4)
    matrix[:3, :3] = along, np.cross(up, along), up
    return matrix.round(12) + 0.0
