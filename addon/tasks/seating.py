"""What families share to put an object back on its support, and to say how far off it is."""

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.camera import Camera


def spell_length(metres: float) -> str:
    """Spell a length in the unit that suits it, such as 14 cm."""
    factor, unit = (1, "m") if metres >= 0.995 else (100, "cm") if metres >= 0.00995 else (1000, "mm")
    value = metres * factor
    return f"{value:,.0f} {unit}" if value >= 9.95 else f"{value:.2g} {unit}"


def along_sight(camera: Camera, point: Floats, normal: Floats, height: float) -> Floats | None:
    """Slide a point along the camera's ray through it, until its dot product with `normal` has fallen by `height`.

    It keeps its place in the picture. Return None if the ray does not get there in front of the camera.
    """
    forward = camera.world_to_camera[2, :3]
    ray = forward if camera.orthographic else point - camera.position
    if abs(slope := float(ray @ normal)) < 1e-9:
        return None
    moved = np.asarray(point - ray * height / slope)
    return moved if (moved - camera.position) @ forward > camera.near else None
