"""A scene's geometry as arrays, in which each mesh stands once however many items use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...compiled import formula
from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.mesh import Mesh, corner_values
from ...geometry.surface.material import Material
from ...geometry.surface.texture import Texture
from ...scenes.scene import Item
from ..formulas import Triple, Value, row_of, transformed
from ..textures import LEVELS, NO_TEXTURE, Atlas, atlas_of


class Geometry(NamedTuple):
    """The meshes end to end, and each item's mesh. A *face* is a row of `triangles`."""

    vertices: Floats
    # Each mesh numbers its own vertices from 0.
    triangles: Ints
    # For each mesh. The first two have one more entry, for the end of the last mesh.
    first_vertex: Ints
    first_face: Ints
    two_sided: Bools
    mesh_of: Ints


@dataclass(frozen=True)
class Instances:
    """The distinct meshes of a scene, and where each item puts one."""

    meshes: list[Mesh]
    geometry: Geometry
    # (items, 4, 4)
    to_world: Floats

    def matrices(self, from_world: Floats) -> Floats:
        """Return (items, 3, 4) matrices from each item's own axes into another frame."""
        return np.ascontiguousarray(np.einsum("ij,njk->nik", from_world[:3], self.to_world))

    @property
    def triangle_count(self) -> int:
        """The number of triangles, counting every copy."""
        return int(np.diff(self.geometry.first_face)[self.geometry.mesh_of].sum())

    @cached_property
    def materials(self) -> list[Material]:
        """The materials of each mesh in turn."""
        return [material for mesh in self.meshes for material in mesh.materials]

    @cached_property
    def material_of(self) -> Ints:
        """The index in `materials` for each face."""
        first, parts = 0, []
        for mesh in self.meshes:
            parts.append(mesh.slots + first)
            first += len(mesh.materials)
        return end_to_end(parts, (), np.int32)

    @cached_property
    def textures(self) -> tuple[Texture, ...]:
        return tuple(dict.fromkeys(material.texture for material in self.materials if material.texture))

    @property
    def atlas(self) -> Atlas:
        return atlas_of(self.textures)

    def first_level(self, texture: Texture | None) -> int:
        """Return the row of a texture's full-size image in the atlas's table of levels."""
        return self.textures.index(texture) * LEVELS if texture else NO_TEXTURE

    @cached_property
    def uvs(self) -> Floats:
        """(faces, 3, 2), or no rows if nothing has a texture."""
        return end_to_end([corner_values(mesh, "uvs") for mesh in self.meshes if self.textures], (3, 2), np.float32)


def gather(items: Sequence[Item]) -> Instances:
    index_of: dict[Mesh, int] = {}
    mesh_of = np.array([index_of.setdefault(item.mesh, len(index_of)) for item in items], np.int64)
    meshes = list(index_of)
    geometry = Geometry(
        end_to_end([mesh.vertices for mesh in meshes], (3,), np.float64),
        end_to_end([mesh.triangles for mesh in meshes], (3,), np.uint32),
        np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)], dtype=np.int64),
        np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)], dtype=np.int64),
        np.array([mesh.two_sided for mesh in meshes], bool),
        mesh_of,
    )
    return Instances(meshes, geometry, np.array([item.matrix for item in items], np.float64).reshape(-1, 4, 4))


@formula
def face_corners(geometry: Geometry, matrices: Floats, item: Value, face: Value) -> tuple[Triple, Triple, Triple]:
    """Return the three corners of an item's face, in the frame of `matrices`."""
    first, vertices = geometry.first_vertex[geometry.mesh_of[item]], geometry.vertices
    a, b, c = row_of(geometry.triangles, face)
    return (
        transformed(matrices, item, row_of(vertices, first + a)),
        transformed(matrices, item, row_of(vertices, first + b)),
        transformed(matrices, item, row_of(vertices, first + c)),
    )


def end_to_end(parts: list[Any], shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    joined = np.empty((sum(map(len, parts)), *shape), dtype)
    return np.concatenate(parts, out=joined, casting="unsafe") if parts else joined
