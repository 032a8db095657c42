"""Strew props on the floor round a subject: in the picture, apart from each other, and never hiding it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.camera import Camera
from ...geometry.mesh import Mesh
from ...geometry.outlines import circle
from ...geometry.shapes import at_height
from ...geometry.transform import rotation, transform
from ..random_stream import RandomStream
from ..scene import Item
from .noise import generator

TRIES = 6
# Two things are apart if there is a gap between them along one of these directions.
_DIRECTIONS = circle(1, 48)[:24].T
# Points of a prop's box, from 0 to 1 along each side, and the share of them that must be in the picture.
_PROBES = np.array(list(product((0.1, 0.37, 0.63, 0.9), (0.2, 0.8), (0.4,))))
LEAST_SHOWN = 0.25


class Floor:
    """A level floor at height `z`, on which stands a subject with these (n, 3) outermost points."""

    def __init__(self, camera: Camera, z: float, subject: Floats, rng: RandomStream) -> None:
        self.camera, self.z, self.subject, self.rng = camera, z, subject[:, :2], rng
        self.items: list[Item] = []
        self._taken = [_reach(subject)]

    def reserve(self, points: Floats) -> None:
        """Keep props off what lies among these points."""
        self._taken.append(_reach(points))

    def put(self, name: str, mesh: Mesh, gap: float, tint: str = "#CCCCCC", askew: float = 25) -> None:
        """Lay a prop up to `gap` from a side of the subject, and about along it. Leave it out if no place is found."""
        rng, (low, high), eye = self.rng, mesh.bounds, self.camera.position
        for _ in range(TRIES):
            side = rotation(z=90 * rng.integer(0, 3) + rng.around(14))
            along, outward = side[:2, :2].T
            matrix = side @ rotation(z=180 * rng.integer(0, 1) + rng.around(askew))
            out = (self.subject @ outward).max() - (transform(matrix, mesh.corners)[:, :2] @ outward).min()
            ends = self.subject @ along
            aside = rng.uniform(ends.min() - gap, ends.max() + gap)
            matrix[:3, 3] = *(outward * (out + gap * rng.uniform(0.1, 1)) + along * aside), self.z
            corners = transform(matrix, mesh.corners)
            if corners[:, 2].max() >= eye[2] or not self._shows(transform(matrix, low + _PROBES * (high - low))):
                continue
            # A prop can hide only what stands between it and its outline on the floor, as the camera sees that.
            behind = eye + (corners - eye) * (eye[2] - self.z) / (eye[2] - corners[:, 2:])
            own = _reach(corners)
            if _apart(_reach(np.vstack([corners, behind])), self._taken[:1]) and _apart(own, self._taken):
                self._taken.append(own)
                self.items.append(Item(name, mesh, matrix, tint))
                return

    def litter(self, name: str, mesh: Mesh, count: int, gap: float, tint: str = "#CCCCCC", size: float = 1) -> None:
        """Scatter up to `count` copies of a low thing, in drifts. They keep clear of the subject by `gap`."""
        rng, camera, eye = generator(self.rng.integer(0, 2**31 - 1)), self.camera, self.camera.position
        drifts, spread = rng.rand(5, 2), np.resize((0.06, 0.15, 0.6), (count, 1))
        pixels = (np.resize(drifts, (count, 2)) + spread * rng.uniform(-1, 1, (count, 2))) * (
            camera.width,
            camera.height,
        )
        rays = at_height((pixels - camera.principal) / camera.focal, 1) @ camera.world_to_camera[:3, :3]
        places = (eye + rays * (eye[2] - self.z) / np.maximum(-rays[:, 2:], 0.1))[:, :2]
        reach, (low, high) = places @ _DIRECTIONS, self._taken[0]
        places = at_height(places[((reach < low - gap) | (reach > high + gap)).any(axis=1)], self.z)
        if len(places):
            scale = size * (0.3 + 0.7 * rng.rand(len(places), 1) ** 2)
            x, y, z = mesh.vertices.T
            turned = (x + 1j * y) * scale * np.exp(2j * np.pi * rng.rand(len(places), 1))
            vertices = np.dstack([turned.real, turned.imag, z * scale]) + places[:, None]
            copies = replace(mesh.repeated(places).with_vertices(vertices.reshape(-1, 3)), smooth=False)
            self.items.append(Item(name, copies, tint=tint))

    def _shows(self, points: Floats) -> bool:
        pixels = self.camera.project(points)
        inside = (pixels > 0) & (pixels < (self.camera.width, self.camera.height))
        return bool(inside.all(axis=1).mean() >= LEAST_SHOWN)


def _reach(points: Floats) -> Floats:
    along = points[:, :2] @ _DIRECTIONS
    return np.array([along.min(axis=0), along.max(axis=0)])


def _apart(own: Floats, others: Sequence[Floats]) -> bool:
    return all(((own[0] > other[1]) | (own[1] < other[0])).any() for other in others)
