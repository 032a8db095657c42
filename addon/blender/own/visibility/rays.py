"""Follow a few rays off a mirror or through glass."""

from dataclasses import dataclass

import numpy as np
from mathutils import Vector

from ....geometry.arrays import Bools, Floats
from ....geometry.transform import transform
from ...convert.evaluated import Part
from ...convert.meshes import triangle_tree

# A ray is followed through at most this many faces of glass.
MAX_FACES = 8
# It starts again this share of the part's size beyond a face.
STEP = 1e-5
BOXES_AT_ONCE = 1000


@dataclass(frozen=True)
class Paths:
    """For each ray: whether it met the surface, how far it went until then, and its last stretch."""

    met: Bools
    first: Floats
    start: Floats
    direction: Floats


def bounce(part: Part, slots: Bools, starts: Floats, directions: Floats, ior: float | None) -> Paths:
    """Refract rays through the faces of a part that have one of the `slots`, or with no `ior` reflect them once."""
    vertices, triangles = transform(part.matrix, part.mesh.vertices), part.mesh.triangles[slots[part.mesh.slots]]
    triangles = triangles[:, ::-1] if np.linalg.det(part.matrix) < 0 else triangles
    tree = triangle_tree(vertices, triangles)
    step = STEP * float(np.linalg.norm(np.ptp(vertices, axis=0)))
    paths = Paths(np.zeros(len(starts), bool), np.zeros(len(starts)), starts.copy(), directions.copy())
    for index, (start, direction) in enumerate(zip(map(Vector, starts), map(Vector, directions), strict=True)):
        for _ in range(MAX_FACES if ior else 1):
            point, normal, _, distance = tree.ray_cast(start, direction)
            if point is None or normal is None:
                break
            if not paths.met[index]:
                paths.met[index], paths.first[index] = True, distance
            direction = _refracted(direction, normal, ior) if ior else direction.reflect(normal)
            start = point + direction * step
        paths.start[index], paths.direction[index] = start[:], direction[:]
    return paths


def _refracted(direction: Vector, normal: Vector, ior: float) -> Vector:
    cosine = -direction.dot(normal)
    ratio, normal, cosine = (1 / ior, normal, cosine) if cosine > 0 else (ior, -normal, -cosine)
    square = 1 - ratio**2 * (1 - cosine**2)
    return direction.reflect(normal) if square < 0 else direction * ratio + normal * (ratio * cosine - square**0.5)


def reaches(starts: Floats, directions: Floats, boxes: Floats) -> Bools:
    """Whether each ray enters any of the (n, 2, 3) boxes. One in which it starts does not count."""
    found = np.zeros(len(starts), bool)
    for first in range(0, len(boxes), BOXES_AT_ONCE):
        enters, leaves = _inside(starts[:, None], directions[:, None], boxes[first : first + BOXES_AT_ONCE])
        found |= ((enters > 0) & (enters <= leaves)).any(axis=1)
    return found


def crosses(starts: Floats, rays: Floats, ends: Floats, corners: Floats) -> Floats:
    """How far each ray runs within the box round some points, before it has gone `ends` times its own length."""
    # A flat drawing still has to be crossed.
    box = np.array([corners.min(axis=0) - 1e-6, corners.max(axis=0) + 1e-6])
    enters, leaves = _inside(starts, rays, box)
    return np.asarray((np.minimum(leaves, ends) - enters.clip(0)).clip(0) * np.linalg.norm(rays, axis=1))


def _inside(starts: Floats, directions: Floats, boxes: Floats) -> tuple[Floats, Floats]:
    directions = np.where(directions == 0, 1e-30, directions)
    one, other = ((boxes[..., side, :] - starts) / directions for side in (0, 1))
    return np.minimum(one, other).max(axis=-1), np.maximum(one, other).min(axis=-1)
