"""An object as it lies loose in a pile: its true size, its resting poses, and the part that decides its type."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, Vector, unit
from ...geometry.mesh import Mesh
from .resting import center_of_mass, resting_rotation

MILLIMETRE = 0.001
# A part's largest area in a picture is taken over these directions of view.
_VIEWS = unit(np.array([view for view in product((-1, 0, 1), repeat=3) if any(view)], float))


@dataclass(frozen=True, eq=False)
class Pose:
    """A way of resting on a flat floor. Any further turn about Z rests as well."""

    # 4×4, about the centre of mass.
    rotation: Floats
    # How likely it is. The weights of a shape's poses sum to 1.
    weight: float


@dataclass(frozen=True)
class Faces:
    """Where each triangle of a model lies, in the model's own millimetres, for choosing some of them."""

    x: Floats
    y: Floats
    z: Floats
    # The mean distance of its corners from the Z axis.
    radius: Floats
    # The Z part of its unit normal.
    upward: Floats

    @classmethod
    def of(cls, mesh: Mesh) -> "Faces":
        corners = mesh.vertices[mesh.triangles]
        x, y, z = corners.mean(axis=1).T
        return cls(x, y, z, np.hypot(corners[..., 0], corners[..., 1]).mean(axis=1), unit(_area_vectors(mesh))[:, 2])


def whole(faces: Faces) -> list[Bools]:
    """The deciding part of a type that any view tells."""
    return [np.ones(len(faces.z), bool)]


@dataclass(frozen=True, eq=False)
class LooseShape:
    """The form of an object type that can be poured. `model` gives closed solids, in millimetres."""

    model: Callable[[], Mesh]
    # For each way of resting, roughly which direction of the model points down, and how often. The usual one is first.
    rests: tuple[tuple[Vector, float], ...]
    # How long the object must be in a picture, at its `length` seen square on, for its type to be told.
    min_length_px: float
    # Chooses the parts that tell it from its look-alikes. Each must show: a long nail has two, its ends.
    deciding: Callable[[Faces], list[Bools]] = whole
    # How much of each deciding part must show, as a share of what shows in the best view of it.
    min_deciding_share: float = 0.3

    @cached_property
    def _modelled(self) -> Mesh:
        return self.model()

    @cached_property
    def mesh(self) -> Mesh:
        """The mesh at its true size in metres, with its centre of mass at the origin."""
        centred = self._modelled.vertices - center_of_mass(self._modelled)
        return self._modelled.with_vertices((centred * MILLIMETRE).round(12) + 0.0)

    @cached_property
    def poses(self) -> tuple[Pose, ...]:
        total = sum(weight for _, weight in self.rests)
        return tuple(Pose(resting_rotation(self.mesh.vertices, down), weight / total) for down, weight in self.rests)

    @cached_property
    def thickness(self) -> float:
        """The shortest side of the mesh's bounding box, in metres."""
        return float(np.ptp(self.mesh.bounds, axis=0).min())

    @cached_property
    def length(self) -> float:
        """The longest side of the mesh's bounding box, in metres."""
        return float(np.ptp(self.mesh.bounds, axis=0).max())

    @cached_property
    def deciding_parts(self) -> Bools:
        """Whether each triangle belongs to each deciding part: (parts, triangles)."""
        return np.array(self.deciding(Faces.of(self._modelled)))

    @cached_property
    def deciding_faces(self) -> Bools:
        """Whether each triangle belongs to any deciding part."""
        return np.asarray(self.deciding_parts.any(axis=0))

    @cached_property
    def deciding_areas(self) -> Floats:
        """The area, in square metres, that each deciding part turns toward its best view."""
        facing = np.einsum("tk,vk->tv", _area_vectors(self.mesh), _VIEWS).clip(0)
        return np.array([facing[part].sum(axis=0).max() for part in self.deciding_parts]).round(12)

    def deciding_share(self, triangle_pixels: Ints | Floats, pixels_per_metre: float) -> float:
        """The share that shows of the least visible deciding part. Hiding it and turning it away both lower it."""
        shown = (self.deciding_parts * triangle_pixels).sum(axis=1)
        return float((shown / (self.deciding_areas * pixels_per_metre**2)).min())

    def is_readable(self, triangle_pixels: Ints | Floats, pixels_per_metre: float) -> bool:
        """Whether a person with a zoom can tell the object from its look-alikes.

        `triangle_pixels` counts the visible pixels of each triangle of `mesh`. `pixels_per_metre` is the camera's
        focal length in pixels over the object's depth, times the object's scale.
        """
        return (
            self.length * pixels_per_metre >= self.min_length_px
            and self.deciding_share(triangle_pixels, pixels_per_metre) >= self.min_deciding_share
        )


def _area_vectors(mesh: Mesh) -> Floats:
    first, second, third = mesh.vertices[mesh.triangles.T]
    return np.asarray(np.cross(second - first, third - first) / 2)
