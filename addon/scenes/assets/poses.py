"""How a model of any shape lies on a floor. It need not be closed, convex or in one piece."""

from itertools import product

import numpy as np

from ...geometry.arrays import Floats, Vector, unit
from ...geometry.mesh import Mesh
from ..objects.resting import resting_rotation

# The sides on which the model is set down, to see how it comes to rest.
TRIALS = unit(np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)], float))
# Two poses are one if the cosine between their downward directions is above this.
SAME_POSE = 0.97
MOST_POSES = 10


def surface_centre(mesh: Mesh) -> Floats:
    """The centre of mass of a thin shell. Unlike that of a volume, it exists for an open mesh."""
    corners = mesh.vertices[mesh.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    return np.asarray(np.average(corners.mean(axis=1), axis=0, weights=areas)).round(9)


def find_rests(vertices: Floats) -> tuple[tuple[Vector, float], ...]:
    """Find which directions may point down, and how often. The centre of mass is at the origin, and Z is up.

    Low poses are the likeliest. A model that can stand is never left upside down, where it is hardest to recognise.
    """
    downs: list[Floats] = []
    weights: list[float] = []
    for trial in TRIALS:
        down = -resting_rotation(vertices, trial)[2, :3]
        place = next((at for at, other in enumerate(downs) if down @ other > SAME_POSE), len(downs))
        if place == len(downs):
            downs.append(down)
            weights.append(0)
        weights[place] += float((vertices @ down).max()) ** -2
    stands = any(down[2] < -SAME_POSE for down in downs)
    most = max(weights)
    rests = [
        ((x, y, z), round(weight / most, 4))
        for (x, y, z), weight in zip((down.tolist() for down in downs), weights, strict=True)
        if not (stands and z > 0.7)
    ]
    return tuple(sorted(rests, key=lambda rest: -rest[1])[:MOST_POSES])
