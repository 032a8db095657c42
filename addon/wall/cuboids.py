"""Many cuboids at once.

Throughout this package the last axis of an array runs over the bricks, so that numpy's inner loops
are long ones.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Ints, pick
from ..report import Point

# Corner 4a + 2b + c lies on the positive side of the first axis if a is 1, and so on.
CORNER_SIGNS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
# Counter-clockwise, seen from outside.
SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))

BATCH = 4096


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    """Split work into batches whose temporary arrays fit in the processor's cache."""
    return (slice(start, start + size) for start in range(0, count, size))


def dot(first: Floats, second: Floats) -> Floats:
    """Take the dot product of vectors whose coordinates run along the first axis."""
    product: Floats = np.einsum("x...,x...->...", first, second)
    return product


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def cross(first: Floats, second: Floats) -> Floats:
    return np.stack([first[i - 2] * second[i - 1] - first[i - 1] * second[i - 2] for i in range(3)])


def float32_step(coordinates: Floats) -> Floats:
    """The gap between the values that Blender can store, this far from the origin."""
    return np.spacing(np.abs(coordinates).astype(np.float32)).astype(np.float64)


def point_text(point: Floats) -> str:
    return "(" + ", ".join(f"{round(float(value), 4) + 0:.8g}" for value in point) + ")"


@dataclass(frozen=True)
class Cuboids:
    centers: Floats  # (xyz, N)
    axes: Floats  # (own axis, xyz, N): unit vectors, right-handed
    sizes: Floats  # (own axis, N)

    @classmethod
    def from_euler(cls, centers: Floats, angles: Floats, sizes: Floats) -> "Cuboids":
        """Make cuboids that are turned about X, then Y, then Z, as in Blender's XYZ order."""
        axes = np.empty((3, 3, centers.shape[1]))
        for batch in batches(centers.shape[1]):
            (sx, sy, sz), (cx, cy, cz) = np.sin(angles[:, batch]), np.cos(angles[:, batch])
            axes[0, :, batch] = cy * cz, cy * sz, -sy
            axes[1, :, batch] = sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy
            axes[2, :, batch] = cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy
        return cls(centers, axes, sizes)

    @classmethod
    def from_bounds(cls, low: Floats, high: Floats) -> "Cuboids":
        return cls.from_euler((low + high) / 2, np.zeros_like(low), high - low)

    def __len__(self) -> int:
        return int(self.centers.shape[1])

    def __getitem__(self, which: slice | Ints) -> "Cuboids":
        return Cuboids(pick(self.centers, which), pick(self.axes, which), pick(self.sizes, which))

    def scaled(self, factor: float) -> "Cuboids":
        return self if factor == 1 else Cuboids(self.centers * factor, self.axes, self.sizes * factor)

    def euler_angles(self) -> Floats:
        x_axis, y_axis, z_axis = self.axes
        level = np.hypot(x_axis[0], x_axis[1])
        # With the brick's X axis upright, rx and rz turn about the same line: let rx do it all.
        rz = np.where(level > 1e-6, np.arctan2(x_axis[1], x_axis[0]), 0.0)
        sin, cos = np.sin(rz), np.cos(rz)
        rx = np.arctan2(sin * z_axis[0] - cos * z_axis[1], cos * y_axis[1] - sin * y_axis[0])
        return np.stack([rx, np.arctan2(-x_axis[2], level), rz])

    def corners(self) -> Floats:
        """Return the corners' world positions, as (xyz, corner, N)."""
        corners = np.empty((3, 8, len(self)))
        corners[:, 0] = self.centers - dot(self.axes, self.sizes[:, None]) / 2
        for axis, done in ((2, 1), (1, 2), (0, 4)):
            np.add(corners[:, :done], (self.axes[axis] * self.sizes[axis])[:, None], out=corners[:, done : 2 * done])
        return corners

    def world_sizes(self) -> Floats:
        """The sizes of the world bounding boxes."""
        sizes = np.empty((3, len(self)))
        for batch in batches(len(self)):
            sizes[:, batch] = dot(np.abs(self.axes[..., batch]), self.sizes[:, None, batch])
        return sizes

    def rounding(self) -> Floats:
        """How finely Blender can store each cuboid's corners."""
        return float32_step((np.abs(self.centers) + self.world_sizes() / 2).max(axis=0))

    def outline(self, index: int) -> tuple[Point, ...]:
        """Return one cuboid's eight corners, in the form that a Finding stores."""
        corners = np.round(self[index : index + 1].corners()[:, :, 0].T, 6)
        return tuple((x, y, z) for x, y, z in corners.tolist())
