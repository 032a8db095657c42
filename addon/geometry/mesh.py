"""A triangle mesh with materials. Meshes are never changed, so they can be cached and shared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .normals import corner_normals
from .surface.material import Material
from .transform import rotation, scaling, transform, transform_normals

CORNER_FIELDS = ("uvs", "normals", "colors")
CUBE_CORNERS = np.array(list(product((0, 1), repeat=3)))


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles run anticlockwise seen from outside. Unless `two_sided`, their backs are never in view."""

    vertices: Floats
    triangles: Ints
    slots: Ints
    materials: tuple[Material, ...]
    two_sided: bool = False
    # False keeps every face flat, which spares working out normals for a mesh that is used once.
    smooth: bool = True
    # The rest have a value for each corner of each triangle. UVs are (triangles, 3, 2), with V running up the image.
    uvs: Floats | None = None
    # Authored unit normals, (triangles, 3, 3). Without them, normals follow from the shape.
    normals: Floats | None = None
    # Linear colours that multiply the material's, (triangles, 3, 3).
    colors: Floats | None = None

    @classmethod
    def plain(cls, vertices: Floats, triangles: Ints, *, smooth: bool = True) -> "Mesh":
        return cls(vertices, triangles, np.zeros(len(triangles), np.intp), (Material(),), smooth=smooth)

    def of(self, material: Material) -> "Mesh":
        return replace(self, slots=np.zeros_like(self.slots), materials=(material,))

    def with_vertices(self, vertices: Floats) -> "Mesh":
        """Return the same faces on other vertices. Authored normals would no longer fit, and are dropped."""
        return replace(self, vertices=vertices, normals=None)

    def with_corners(self, change: Callable[[Floats], Floats], **fields: Any) -> "Mesh":
        """Return a mesh with other `fields`, whose UVs, normals and colours have each gone through `change`."""
        present = {name: change(values) for name in CORNER_FIELDS if (values := getattr(self, name)) is not None}
        fields = present | fields
        return replace(self, **fields)

    def inside_out(self) -> "Mesh":
        normals = None if self.normals is None else -self.normals[:, ::-1]
        return self.with_corners(lambda values: values[:, ::-1], triangles=self.triangles[:, ::-1], normals=normals)

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return replace(self, vertices=self.vertices + np.array((x, y, z)))

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        """Turn about the origin by degrees: about X, then Y, then Z."""
        return self._under(rotation(x, y, z))

    def scaled(self, x: float = 1, y: float = 1, z: float = 1) -> "Mesh":
        """A negative factor mirrors."""
        scaled = self._under(scaling(x, y, z))
        return scaled.inside_out() if x * y * z < 0 else scaled

    def repeated(self, offsets: ArrayLike) -> "Mesh":
        """One copy at each (x, y, z)."""
        return self._copies(self.vertices + np.asarray(offsets, float).reshape(-1, 1, 3))

    def placed(self, matrices: Iterable[Floats]) -> "Mesh":
        """One copy under each 4×4 matrix."""
        matrices = list(matrices)
        copies = self._copies(np.array([transform(matrix, self.vertices) for matrix in matrices]))
        if self.normals is None:
            return copies
        return replace(copies, normals=np.concatenate([transform_normals(each, self.normals) for each in matrices]))

    def around(self, count: int) -> "Mesh":
        """`count` copies, evenly round the Z axis."""
        return self.placed(rotation(z=360 * step / count) for step in range(count))

    def _under(self, matrix: Floats) -> "Mesh":
        normals = None if self.normals is None else transform_normals(matrix, self.normals)
        return replace(self, vertices=transform(matrix, self.vertices), normals=normals)

    def _copies(self, vertices: Floats) -> "Mesh":
        count = len(vertices)
        triangles = self.triangles + len(self.vertices) * np.arange(count).reshape(-1, 1, 1)
        return self.with_corners(
            lambda values: np.tile(values, (count, 1, 1)),
            vertices=vertices.reshape(-1, 3),
            triangles=triangles.reshape(-1, 3),
            slots=np.tile(self.slots, count),
        )

    @cached_property
    def bounds(self) -> Floats:
        """The lowest and the highest corner."""
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])

    @cached_property
    def corners(self) -> Floats:
        """The eight corners of the bounding box."""
        return np.asarray(self.bounds[CUBE_CORNERS, (0, 1, 2)])

    @cached_property
    def corner_normals(self) -> Floats:
        """A unit normal for each corner of each triangle: (triangles, 3, 3)."""
        if self.normals is not None:
            return self.normals.astype(np.float32)
        return corner_normals(self.vertices, self.triangles, smooth=self.smooth)


def join(*parts: Mesh) -> Mesh:
    """One mesh of all parts. The tinted material comes first, where readers look for an item's colour."""
    used = dict.fromkeys(material for part in parts for material in part.materials)
    materials = tuple(sorted(used, key=lambda material: (material.color is not None, material.shade != 1)))
    slot_of = {material: slot for slot, material in enumerate(materials)}
    offsets = np.cumsum([0] + [len(part.vertices) for part in parts])
    return Mesh(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([part.triangles + offset for part, offset in zip(parts, offsets, strict=False)]),
        np.concatenate([np.array([slot_of[material] for material in part.materials])[part.slots] for part in parts]),
        materials,
        any(part.two_sided for part in parts),
        any(part.smooth for part in parts),
        *(_joined(parts, name) for name in CORNER_FIELDS),
    )


def corner_values(mesh: Mesh, name: str) -> Floats:
    """Return the mesh's `uvs`, `normals` or `colors`, or values that have the same effect as having none."""
    values: Floats | None = getattr(mesh, name)
    if values is not None:
        return values
    if name == "normals":
        return mesh.corner_normals
    count = len(mesh.triangles)
    return np.zeros((count, 3, 2), np.float32) if name == "uvs" else np.ones((count, 3, 3), np.float32)


def _joined(parts: tuple[Mesh, ...], name: str) -> Floats | None:
    if all(getattr(part, name) is None for part in parts):
        return None
    return np.concatenate([corner_values(part, name) for part in parts])
