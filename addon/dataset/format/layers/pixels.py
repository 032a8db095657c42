"""Geometry of a record's pixels, which the checks of the depth and the normal layer share."""

import numpy as np

from ....geometry.arrays import Floats, Ints
from ..types import Camera, Record


def camera_points(camera: Camera, x: Ints, y: Ints, depth: Floats) -> Floats:
    """Return the points (n, 3), in the camera's axes, that lie at these depths behind the centres of these pixels."""
    (focal_x, _, principal_x), (_, focal_y, principal_y), _ = camera["intrinsics"]
    spread = 1.0 if camera["projection"] == "orthographic" else depth
    with np.errstate(all="ignore"):
        across = (x + 0.5 - principal_x) / focal_x * spread, (y + 0.5 - principal_y) / focal_y * spread
    return np.stack([*across, depth], axis=1)


def view_rays(camera: Camera, x: Ints, y: Ints) -> Floats:
    """Return how far the point behind each pixel moves (n, 3) for each metre of depth."""
    return camera_points(camera, x, y, np.ones(len(x))) - camera_points(camera, x, y, np.zeros(len(x)))


def is_as_generated(record: Record) -> bool:
    """Tell whether a family built the scene. A user's objects may be flat, and may lie far from their origins."""
    return not record["trace"]["edited"] and record["scene_variant"] != "custom"
