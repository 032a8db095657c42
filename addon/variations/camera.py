"""Move the user's camera around the counted objects."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.camera import Camera
from ..geometry.transform import rotation, transform
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Item
from .obstacles import corners_of

# Degrees to either side, and up or down. Most sets are built to be seen from one side.
TURN, RISE = 50, 15
# A move does not lower an elevation past the first of these, nor raise it past the second.
ELEVATIONS = (12, 80)
DISTANCE, ZOOM = (0.8, 1.15), (0.95, 1.15)
# How far the objects may drift across the picture, and the margin that stays free of them, as shares of its sides.
DRIFT, MARGIN = 0.1, 0.03
LEAST_ZOOM = 0.6
# An object whose centre is within this share of a side outside the frame is brought into it.
NEAR_FRAME = 0.15


def subject_of(objects: Sequence[Item], camera: Camera) -> list[Item]:
    """List the objects that the camera is pointed at. A scatter may reach far beyond the frame."""
    centers = np.array([corners_of(obj).mean(axis=0) for obj in objects]).reshape(-1, 3)
    places = camera.project(centers) / (camera.width, camera.height)
    is_near = (np.abs(places - 0.5) <= 0.5 + NEAR_FRAME).all(axis=1)
    is_ahead = transform(camera.world_to_camera, centers)[:, 2] > camera.near
    return [obj for obj, chosen in zip(objects, is_near & is_ahead, strict=True) if chosen]


def orbit(outward: Floats, turn: float, rise: float) -> Floats:
    """Make the 3×3 rotation that turns a direction about the vertical and raises it, by degrees."""
    x, y, z = outward
    azimuth, elevation = math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y)))
    raised = min(max(elevation + rise, min(elevation, ELEVATIONS[0])), max(elevation, ELEVATIONS[1]))
    return (rotation(y=elevation - raised, z=azimuth + turn) @ rotation(z=-azimuth))[:3, :3]


def moved_camera(camera: Camera, subject: Floats, rng: RandomStream, reach: float) -> Camera:
    """Draw a camera that holds the (n, 3) points of `subject`. `reach` is how far it may move, from 0 to 1."""
    pivot, size = (subject.min(axis=0) + subject.max(axis=0)) / 2, np.array((camera.width, camera.height), float)
    # The way that it looks decides, so that a camera which looks straight down tilts about its own right.
    axes = camera.camera_to_world[:3, :3]
    turn = orbit(1e-3 * axes[:, 1] - axes[:, 2], reach * rng.around(TURN), reach * rng.around(RISE))
    distance = 1 if camera.orthographic else rng.uniform(*DISTANCE) ** reach
    moved = _placed(camera, turn @ axes, pivot + distance * turn @ (camera.position - pivot))

    drift = np.array((rng.around(DRIFT), rng.around(DRIFT)))
    pixels = moved.project(subject)
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    room = np.maximum(size * (0.5 - MARGIN) - (high - low) / 2, 0)
    wanted = size / 2 + np.clip(camera.project(pivot[None])[0] + size * (drift - 0.5), -room, room)
    depth = 1 if camera.orthographic else transform(moved.world_to_camera, pivot[None])[0, 2]
    sideways = ((low + high) / 2 - wanted) / camera.focal * depth * (reach > 0)
    moved = _placed(camera, turn @ axes, moved.position + (turn @ axes)[:, :2] @ sideways)

    # Zooming out, unlike backing away, never meets a wall.
    offsets = moved.project(subject) - camera.principal
    limits = np.where(offsets > 0, size * (1 - MARGIN) - camera.principal, camera.principal - size * MARGIN)
    fitting = float((limits / np.maximum(np.abs(offsets), 1e-9)).min())
    zoom = max(min(rng.uniform(*ZOOM), fitting), LEAST_ZOOM)
    far = camera.far + float(np.linalg.norm(moved.position - camera.position))
    return replace(moved, focal=(camera.focal[0] * zoom, camera.focal[1] * zoom), far=far)


def _placed(camera: Camera, axes: Floats, position: Floats) -> Camera:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes.T, -axes.T @ position
    return replace(camera, world_to_camera=matrix)
