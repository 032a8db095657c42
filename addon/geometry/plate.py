"""A rectangular plate with convex cut-outs, triangulated without cracks.

Straight cuts divide the plate into one cell for each cut-out. A cell's border includes the corners of its neighbours,
because a T-junction would let single pixels show what lies behind.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import InputError
from .arrays import Floats, Ints
from .mesh import Mesh
from .shapes import at_height, quad

Cell = tuple[float, float, float, float]


def plate(width: float, height: float, cutouts: Sequence[Floats]) -> Mesh:
    """Make a plate's face at z = 0, centred on the origin. Each cut-out is a convex anticlockwise outline."""
    if not cutouts:
        return quad(width, height)
    # Cut-outs in a grid line up only to the last bit or two, which would leave edges too short to have a direction.
    cutouts = [np.rint(outline * 2**30) / 2**30 for outline in cutouts]
    boxes = np.array([(*outline.min(axis=0), *outline.max(axis=0)) for outline in cutouts])
    if (np.abs(boxes) >= (width / 2, height / 2) * 2).any():
        raise InputError("A cut-out reaches past the edge of its surface.")
    cells = dict(_cells((-width / 2, -height / 2, width / 2, height / 2), boxes, np.arange(len(boxes))))
    corners = np.array(sorted({(x, y) for x0, y0, x1, y1 in cells.values() for x in (x0, x1) for y in (y0, y1)}))
    points = np.concatenate([corners, *cutouts])
    first = len(corners)
    triangles = []
    for index, outline in enumerate(cutouts):
        triangles.append(_between(points, _border(cells[index], corners), first + np.arange(len(outline))))
        first += len(outline)
    return Mesh.plain(at_height(points, 0), np.concatenate(triangles), smooth=False)


def open_area(face: Mesh, width: float, height: float) -> float:
    """How much of the rectangle `face` leaves uncovered at z = 0."""
    first, second, third = face.vertices[face.triangles.T]
    on_top = (np.abs(face.vertices[face.triangles, 2]) < 1e-6).all(axis=1)
    return float(width * height - np.cross(second - first, third - first)[on_top, 2].clip(0).sum() / 2)


def _cells(cell: Cell, boxes: Floats, members: Ints) -> Iterator[tuple[int, Cell]]:
    if len(members) == 1:
        yield int(members[0]), cell
        return
    for axis in (1, 0):
        ordered = members[np.argsort(boxes[members, axis], kind="stable")]
        reach = np.maximum.accumulate(boxes[ordered, axis + 2])[:-1]
        resume = boxes[ordered[1:], axis]
        gaps = np.flatnonzero(reach < resume)
        if len(gaps):
            cuts = [cell[axis], *((reach[gaps] + resume[gaps]) / 2), cell[axis + 2]]
            for low, high, part in zip(cuts, cuts[1:], np.split(ordered, gaps + 1), strict=False):
                strip = (cell[0], low, cell[2], high) if axis else (low, cell[1], high, cell[3])
                yield from _cells(strip, boxes, part)
            return
    raise InputError("Two cut-outs are too close together: no straight line across the surface parts them.")


def _border(cell: Cell, corners: Floats) -> Ints:
    """The corners on the cell's border, anticlockwise."""
    x, y = corners.T
    on_border = np.flatnonzero((x >= cell[0]) & (y >= cell[1]) & (x <= cell[2]) & (y <= cell[3]))
    angles = np.arctan2(y[on_border] - (cell[1] + cell[3]) / 2, x[on_border] - (cell[0] + cell[2]) / 2)
    return on_border[np.argsort(angles, kind="stable")]


def _between(points: Floats, outer: Ints, inner: Ints) -> Ints:
    """Fill the ring between two convex loops, taking their edges in order of direction."""
    loops, headings = [], []
    for loop in (outer, inner):
        step = points[np.append(loop[1:], loop[0])] - points[loop]
        # The odd offset keeps the wrap-around away from the directions that edges really have.
        heading = ((np.arctan2(step[:, 1], step[:, 0]) + 0.0123) % (2 * np.pi)).round(7)
        order = (np.arange(len(loop) + 1) + np.argmin(np.diff(heading, prepend=heading[-1]))) % len(loop)
        loops.append(loop[order])
        headings.append(heading[order[:-1]])
    outer, inner = loops
    facing_outer = inner[np.searchsorted(headings[1], headings[0], side="left")]
    facing_inner = outer[np.searchsorted(headings[0], headings[1], side="right")]
    return np.concatenate(
        [np.array([outer[:-1], outer[1:], facing_outer]).T, np.array([inner[1:], inner[:-1], facing_inner]).T]
    )
