"""A pinhole or orthographic camera, in OpenCV's axes: X right, Y down, Z forward."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Vector
from .transform import rotation, transform

# The share of the frame within which an off-centre subject stays.
OFF_CENTER_FILL = 0.97


@dataclass(frozen=True)
class Film:
    """A camera's faults, which are applied to the picture of every engine. None of them moves a pixel."""

    # What multiplies the sRGB red, green and blue: exposure and white balance.
    gain: Vector
    # The share of its colour that a pixel keeps. The tone curve gives some back.
    saturation: float
    # How much steeper the tone curve is in its middle.
    contrast: float
    # The share by which the corners are darker, and the brightest place, from -1 to 1 across and down.
    vignette: float
    vignette_center: tuple[float, float]
    # The share of a pixel that goes to each neighbour in its row, and in its column.
    blur: float
    # The standard deviation of the noise, in levels out of 255.
    noise: float
    seed: int


@dataclass(frozen=True, eq=False)
class Camera:
    """Pixel coordinates start at the image's top left corner, so a pixel's centre is at +0.5."""

    width: int
    height: int
    # In pixels; for an orthographic camera, in pixels a metre.
    focal: tuple[float, float]
    principal: tuple[float, float]
    world_to_camera: Floats
    orthographic: bool = False
    near: float = 0.01
    far: float = 1000.0
    name: str = "Camera"
    film: Film | None = None

    @property
    def intrinsics(self) -> Floats:
        return np.array([(self.focal[0], 0, self.principal[0]), (0, self.focal[1], self.principal[1]), (0, 0, 1)])

    @property
    def position(self) -> Floats:
        return np.asarray(-self.world_to_camera[:3, 3] @ self.world_to_camera[:3, :3])

    @property
    def camera_to_world(self) -> Floats:
        # np.linalg.inv would wake the BLAS library's threads, which then spin on every core.
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.world_to_camera[:3, :3].T, self.position
        return matrix

    def to_pixels(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        """From the camera's own axes. Points nearer than `near` count as lying on it."""
        scale = 1 if self.orthographic else 1 / np.maximum(z, self.near)
        return x * scale * self.focal[0] + self.principal[0], y * scale * self.focal[1] + self.principal[1]

    def project(self, points: Floats) -> Floats:
        """From (n, 3) in the world to (n, 2) pixels."""
        return np.stack(self.to_pixels(*transform(self.world_to_camera, points).T), axis=1)


@dataclass(frozen=True)
class Viewpoint:
    """Degrees. At azimuth 0 the camera looks along +Y; `field_of_view` spans the image's diagonal."""

    azimuth: float
    elevation: float
    field_of_view: float
    roll: float = 0.0
    # The share of the image's width or height that the subject takes up.
    fill: float = 0.9
    # How far the subject is to the right and down, from -1 to 1 of the room that it leaves.
    off_center: tuple[float, float] = (0.0, 0.0)


def framing(subject: Floats, viewpoint: Viewpoint, width: int, height: int) -> Camera:
    """The nearest camera from `viewpoint` that holds every (n, 3) point of `subject`."""
    matrix = (rotation(x=-90 - viewpoint.elevation, z=viewpoint.azimuth) @ rotation(z=viewpoint.roll)).T.copy()
    focal = math.hypot(width, height) / 2 / math.tan(math.radians(viewpoint.field_of_view) / 2)
    points = transform(matrix, subject)
    across, depth = points[:, :2], points[:, 2:]
    # Push each side of the view's pyramid in until it touches the subject.
    slope = viewpoint.fill * np.array([width, height]) / 2 / focal
    high, low = (across - slope * depth).max(axis=0), (across + slope * depth).min(axis=0)
    eye_depth = ((low - high) / (2 * slope)).min()
    eye = (high + low) / 2
    for _ in range(3):
        seen = (across - eye) / (depth - eye_depth)
        eye += (seen.max(axis=0) + seen.min(axis=0)) / 2 * (depth.mean() - eye_depth)
    if any(viewpoint.off_center):
        reach, way = slope * OFF_CENTER_FILL / viewpoint.fill * (depth - eye_depth), np.array(viewpoint.off_center)
        room = np.where(way > 0, eye - (across - reach).max(axis=0), (across + reach).min(axis=0) - eye)
        eye -= way * room.clip(0)
    matrix[:3, 3] = -eye[0], -eye[1], -eye_depth
    return Camera(width, height, (focal, focal), (width / 2, height / 2), matrix)
