"""Materials and modelling steps that the object types share."""

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import anticlockwise, triangulate
from ...geometry.shapes import at_height, lathe, loft, sphere, sweep
from ...geometry.surface.material import Material
from ..materials import DARK_STEEL

IVORY = Material("#F3EDDD", "matte")
INK = Material("#202226", "matte")
GRAPHITE = Material("#6C7077", "matte")
SILVER = Material("#DADDE2", "metal")
FLAME = Material("#FFE3A6", "lamp")
# Only for the types that colour questions leave out.
FOLIAGE = Material("#4C9A3F", "paint")


def mirrored(half: ArrayLike) -> Floats:
    """A whole outline from its right half, which starts and ends on the Y axis."""
    points = np.asarray(half, float)
    return np.concatenate([points, points[-2:0:-1] * (-1, 1)])


def pair(mesh: Mesh) -> Mesh:
    """The mesh and its mirror image across X."""
    return join(mesh, mesh.scaled(x=-1))


def upright(mesh: Mesh) -> Mesh:
    """Stand a drawing in the XY plane up, to face −Y."""
    return mesh.turned(x=90)


def bead(radius: float) -> Mesh:
    return sphere(radius, 10)


def wire(path: ArrayLike, radius: float, sides: int = 6) -> Mesh:
    """A tube along (x, y) points."""
    return sweep(at_height(np.asarray(path, float), 0), radius, sides)


def cushion(outline: ArrayLike, profile: ArrayLike) -> Mesh:
    """A solid of copies of an outline, one for each (scale about the origin, z), from bottom to top."""
    points = anticlockwise(outline)
    return loft([at_height(points * scale, z) for scale, z in np.asarray(profile)], caps=triangulate(points))


def banded(segments: int, start: tuple[float, float], *bands: tuple[Material, ArrayLike]) -> Mesh:
    """A lathe whose profile changes material on the way: each band goes on from where the last one ended."""
    parts, last = [], np.array([start], float)
    for material, points in bands:
        profile = np.concatenate([last, np.asarray(points, float)])
        parts.append(lathe(profile, segments).of(material))
        last = profile[-1:]
    return join(*parts)


def blade(length: float, width: float, curl: float = 0.2, widest: float = 1) -> Mesh:
    """A leaf or petal along +Y, keeled and arched. `widest` above 1 moves its breadth toward the tip."""
    along = np.array([0, 0.25, 0.5, 0.72, 0.9, 1])
    breadth = width / 2 * np.maximum(np.sin(np.pi * along**widest), 0.08) ** 0.7
    section = np.array([(1, 0, 0.22), (0, 0, -0.12), (-1, 0, 0.22), (0, 0, 0.06)])
    spine = np.column_stack([0 * along, along, curl * along * (1.5 - along)]) * length
    return loft(spine[:, None] + breadth[:, None, None] * section, caps=np.array([(0, 1, 3), (1, 2, 3)]))


def propped(mesh: Mesh, angle: float) -> Mesh:
    """Raise the far edge of a flat object by `angle`, on a strut beneath the origin, so that it faces the camera."""
    tilted = mesh.turned(x=angle)
    (_, _, ground), (_, back, _) = tilted.bounds
    thickness = 0.035 * float(np.ptp(mesh.vertices[:, 1]))
    top = float(mesh.bounds[0, 2]) - thickness / 2
    strut = sweep([(0, 0, top), (0, 0.7 * back, ground + thickness)], thickness, 4)
    return join(tilted, strut.of(DARK_STEEL))
