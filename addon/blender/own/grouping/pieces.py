"""Take a part apart."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ....geometry.arrays import Floats, Ints
from ....geometry.mesh import Mesh
from ....geometry.split import split, triangle_islands
from ....geometry.transform import translation
from ...convert.evaluated import MAX_PARTS, Part, refuse_past


def islands_of(parts: Sequence[Part], refuse: Callable[[int], None] = lambda count: None) -> list[Part]:
    """Take parts apart into their islands. `refuse` is first told how many there are."""
    islands = {mesh: triangle_islands(mesh) for mesh in {part.mesh for part in parts}}
    total = sum(int(islands[part.mesh].max()) + 1 for part in parts)
    refuse(total)
    refuse_past(total, MAX_PARTS, "islands to count")
    meshes = {mesh: _centred(mesh, group) for mesh, group in islands.items()}
    return [_piece(part, *each) for part in parts for each in meshes[part.mesh]]


def pieces_of(part: Part, group: Ints | Floats) -> list[Part]:
    """Make a part of each group of triangles, in the order of the groups' numbers."""
    return [_piece(part, *each) for each in _centred(part.mesh, np.unique(group, return_inverse=True)[1])]


def _centred(mesh: Mesh, group: Ints) -> list[tuple[Mesh, Floats]]:
    """Return a mesh for each group of triangles, centred on its own origin, and where that origin lies."""
    return [(each.moved(*-(middle := each.bounds.mean(axis=0))), middle) for each in split(mesh, group)]


def _piece(part: Part, mesh: Mesh, middle: Floats) -> Part:
    return replace(part, mesh=mesh, matrix=part.matrix @ translation(*middle), attributes={})
