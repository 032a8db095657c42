"""4×4 matrices. Angles are in degrees."""

import math

import numpy as np

from .arrays import Floats, unit

_IDENTITY = np.eye(4)


def translation(x: float = 0, y: float = 0, z: float = 0) -> Floats:
    matrix = _IDENTITY.copy()
    matrix[:3, 3] = x, y, z
    return matrix


def scaling(x: float = 1, y: float = 1, z: float = 1) -> Floats:
    matrix = _IDENTITY.copy()
    matrix[0, 0], matrix[1, 1], matrix[2, 2] = x, y, z
    return matrix


def rotation(x: float = 0, y: float = 0, z: float = 0) -> Floats:
    """Turn about X, then Y, then Z."""
    sin_x, sin_y, sin_z = (math.sin(math.radians(angle)) for angle in (x, y, z))
    cos_x, cos_y, cos_z = (math.cos(math.radians(angle)) for angle in (x, y, z))
    return np.array(
        [
            [cos_y * cos_z, sin_x * sin_y * cos_z - cos_x * sin_z, cos_x * sin_y * cos_z + sin_x * sin_z, 0],
            [cos_y * sin_z, sin_x * sin_y * sin_z + cos_x * cos_z, cos_x * sin_y * sin_z - sin_x * cos_z, 0],
            [-sin_y, sin_x * cos_y, cos_x * cos_y, 0],
            [0, 0, 0, 1],
        ]
    )


def transform(matrix: Floats, points: Floats) -> Floats:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def transform_normals(matrix: Floats, normals: Floats) -> Floats:
    """Turn unit normals as their faces turn. A mirror reverses a face's winding, and so its normal too."""
    x, y, z = matrix[:3, :3].T
    return unit(normals @ np.array([np.cross(y, z), np.cross(z, x), np.cross(x, y)]))
