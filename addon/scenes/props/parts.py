"""The modelling steps that natural scenery is built with."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats, Ints, unit
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import circle
from ...geometry.shapes import curve, lathe, loft
from ...geometry.surface.material import Material
from ..patterns.drawing import Pattern, mapped, stretched

Span = Sequence[float]

_ASIDES = unit(np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (1, -1, 1), (1, 1, -1), (-1, 1, 1)], float))


def about(middle: float, size: float) -> tuple[float, float]:
    return middle - size / 2, middle + size / 2


def both(reach: float) -> tuple[float, float]:
    return -reach, reach


@cache
def _chamfered_cube() -> tuple[Floats, Floats, Ints]:
    """Return the corner that each vertex is near, the normal of the side that it lies on, and the triangles."""
    corners = np.repeat(list(product((-1.0, 1.0), repeat=3)), 3, axis=0)
    normals = corners * np.tile(np.eye(3), (8, 1))
    points, triangles = corners + normals, []
    for outward in np.array([each for each in product((-1, 0, 1), repeat=3) if any(each)]):
        height = points @ outward
        face = np.flatnonzero(height == height.max())
        spokes = points[face] - points[face].mean(axis=0)
        turn = np.arctan2(np.cross(spokes[0], spokes) @ outward, spokes @ spokes[0] * np.linalg.norm(outward))
        face = face[np.argsort((turn + 0.01) % (2 * np.pi), kind="stable")]
        triangles += [(face[0], face[step], face[step + 1]) for step in range(1, len(face) - 1)]
    return corners, normals, np.array(triangles)


def slab(material: Material, x: Span, y: Span, z: Span, bevel: float | None = None) -> Mesh:
    """A block between two places along each axis, whose edges are shaded as if rounded."""
    corners, normals, triangles = _chamfered_cube()
    ends = np.array([x, y, z], float)
    half = np.abs(ends[:, 1] - ends[:, 0]) / 2
    bevel = min(half.min() * 0.3, 0.006) if bevel is None else min(bevel, 0.95 * half.min())
    vertices = (ends[:, 0] + ends[:, 1]) / 2 + corners * (half - bevel) + normals * bevel
    return Mesh(vertices, triangles, np.zeros(len(triangles), np.intp), (material,), normals=normals[triangles])


def face(material: Material, x: Span, y: Span, z: float) -> Mesh:
    """A rectangle that faces +Z."""
    (left, right), (bottom, top) = sorted(x), sorted(y)
    vertices = np.array([(left, bottom, z), (right, bottom, z), (right, top, z), (left, top, z)], float)
    return level(Mesh(vertices, np.array([(0, 1, 2), (0, 2, 3)]), np.zeros(2, np.intp), (material,)))


def level(mesh: Mesh) -> Mesh:
    """Give a mesh that faces +Z its normals, which spares working them out."""
    return replace(mesh, normals=np.broadcast_to((0.0, 0.0, 1.0), (len(mesh.triangles), 3, 3)))


def sticker(picture: Pattern, width: float, height: float | None = None, finish: str = "dull") -> Mesh:
    """A rectangle that faces +Z and shows one picture, by default in its own proportions."""
    up = (height or width * picture.metres[1] / picture.metres[0]) / 2
    return stretched(face(Material("#FFFFFF", finish, texture=picture), both(width / 2), both(up), 0))


def tube(material: Material, path: ArrayLike, radius: float, bends: int = 0, sides: int = 10) -> Mesh:
    """A round bar along (x, y, z) points, whose corners are rounded off `bends` times."""
    points = curve(path, bends)
    steps = unit(np.diff(points, axis=0))
    along = unit(np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))
    # Unlike `sweep`, it squares every ring to one direction, which is quick enough for a cable in each scene.
    aside = _ASIDES[np.abs(along @ _ASIDES.T).max(axis=0).round(6).argmin()]
    across = unit(aside - along * (along @ aside)[:, None])
    third = along[:, (1, 2, 0)] * across[:, (2, 0, 1)] - along[:, (2, 0, 1)] * across[:, (1, 2, 0)]
    outward = _section(sides) @ np.stack([across, third], axis=1)
    bar = loft(points[:, None] + radius * outward, caps=np.array([(0, side, side + 1) for side in range(1, sides - 1)]))
    normals = outward.reshape(-1, 3)[bar.triangles]
    normals[2 * (2 - sides) : 2 - sides], normals[2 - sides :] = -along[0], along[-1]
    return Mesh(bar.vertices, bar.triangles, bar.slots, (material,), normals=normals)


@cache
def _section(sides: int) -> Floats:
    return circle(1, sides)


def turned(material: Material, profile: ArrayLike, segments: int = 20) -> Mesh:
    """A shape turned about Z from (radius, z) points."""
    return lathe(profile, segments).of(material)


def assembled(*parts: Mesh, shift: float = 0, scale: float = 1) -> Mesh:
    """Join parts, and lay patterns on those that have no UVs yet. See `mapped` for `shift` and `scale`."""
    bare = [part for part in parts if part.uvs is None]
    # Joined parts would share one way of shading, so each settles its normals first.
    settled = [part if part.normals is not None else replace(part, normals=part.corner_normals) for part in bare]
    laid = [mapped(join(*settled), shift, scale)] if bare else []
    return join(*laid, *(part for part in parts if part.uvs is not None))


def shaded(mesh: Mesh, shades: Floats) -> Mesh:
    """Multiply a mesh's colour by a grey, or an RGB colour, for each vertex."""
    colors = np.broadcast_to(shades.reshape(len(mesh.vertices), -1), mesh.vertices.shape)
    return replace(mesh, colors=colors[mesh.triangles])


def lattice(material: Material, points: Floats) -> Mesh:
    """A surface through (rows, columns, 3) points. It faces +Z if columns run along X and rows along Y."""
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    here, right, across, above = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([here, right, across, here, across, above], axis=-1).reshape(-1, 3)
    return Mesh(points.reshape(-1, 3), triangles, np.zeros(len(triangles), np.intp), (material,))
