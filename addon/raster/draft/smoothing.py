"""Anti-alias the edges that run more across than down. The samples along each row see to the steep ones.

Where two pixels, one above the other, differ, the triangles on them say at what height between the
two centres the edge passes, and so how much of one pixel belongs to the other's colour.
"""

import numpy as np

from ...geometry.arrays import Floats, Ints
from .triangles import ScreenTriangles

# The bits of each colour channel in which a difference is worth smoothing.
NOTICEABLE = 0xF8F8F8
# Farther than any row.
NOWHERE = 1e9


def smooth_shallow_edges(pixels: Ints, triangle: Ints, screen: ScreenTriangles) -> None:
    """Change the flat array of 32-bit `pixels` in place. `triangle` is the one seen at each, or -1."""
    width = screen.width
    upper_bytes, lower_bytes = pixels[:-width].view(np.uint8), pixels[width:].view(np.uint8)
    difference = np.maximum(upper_bytes, lower_bytes)
    difference -= np.minimum(upper_bytes, lower_bytes)
    upper = np.flatnonzero((difference.view(np.uint32) & NOTICEABLE != 0) & (triangle[:-width] != triangle[width:]))
    row = upper // width
    x, y = upper - row * width + 0.5, row + 0.5

    floors, ceilings = _shallow_edges(screen)
    ends = np.minimum(*_heights(floors, triangle[upper].astype(np.intp), x)) - y
    begins = np.maximum(*_heights(ceilings, triangle[upper + width].astype(np.intp), x)) - y
    has_end, has_begin = ends < 1, begins > 0
    # From -128 (at the upper centre) to 128 (at the lower): which pixel the edge is in, and how far.
    reach = ((ends - 0.5) * has_end + (begins - 0.5) * has_begin) * (256 - 128 * (has_end & has_begin))
    in_lower = (reach > 0) * width
    own, other = pixels[upper + in_lower], pixels[upper + width - in_lower]
    share = np.minimum(np.abs(reach), 128).astype(np.uint32)
    change = _mixed(own, other, share) - own
    # A pixel with an edge on either side takes both changes.
    for side in (np.flatnonzero(reach > 0), np.flatnonzero(reach < 0)):
        pixels[(upper + in_lower)[side]] += change[side]


def _shallow_edges(screen: ScreenTriangles) -> tuple[Floats, Floats]:
    """The edges below, and those above, each triangle and last the sky, as (2 edges, slope and offset, triangles)."""
    x, y = screen.x, screen.y
    run, rise = np.roll(x, -1, axis=0) - x, np.roll(y, -1, axis=0) - y
    is_below = run * (rise[0] * run[1] - run[0] * rise[1]) > 0
    shallow = np.abs(rise) < np.abs(run)
    slope = rise / np.where(shallow, run, np.inf)
    lines = np.array([slope, y - slope * x]).reshape(2, -1)
    count = len(screen.source)
    sides = []
    for wanted, absent in ((is_below, NOWHERE), (~is_below, -NOWHERE)):
        # At most two of the three edges are on one side. The longer comes first.
        length = np.abs(run) * (wanted & shallow)
        edge = np.array([length.argmax(axis=0), np.where(length > 0, length, np.inf).argmin(axis=0)])
        side = np.zeros((2, 2, count + 1))
        side[..., :count] = lines[:, edge * count + np.arange(count)].swapaxes(0, 1)
        side[..., np.append(np.flatnonzero(length.max(axis=0) == 0), count)] = np.array([[0], [absent]])
        sides.append(side)
    _look_past_diagonals(sides[0], sides[1], screen.source)
    return sides[0], sides[1]


def _look_past_diagonals(floors: Floats, ceilings: Floats, source: Ints) -> None:
    """A quad is two triangles in a row. The edge between them is none that shows, so each takes the other's."""
    order = np.argsort(source, kind="stable")
    in_a_row = np.flatnonzero(np.diff(source[order]) == 1)
    one, other = order[in_a_row], order[in_a_row + 1]
    upper, lower = np.append(one, other), np.append(other, one)
    shared = np.flatnonzero((np.abs(floors[0][:, upper] - ceilings[0][:, lower]) < 1e-6).all(axis=0))
    upper, lower = upper[shared], lower[shared]
    floors[..., upper], ceilings[..., lower] = floors[..., lower], ceilings[..., upper]


def _heights(edges: Floats, triangle: Ints, x: Floats) -> list[Floats]:
    return [slope[triangle] * x + offset[triangle] for slope, offset in edges]


def _mixed(own: Ints, other: Ints, share: Ints) -> Ints:
    """Toward `other` by `share` out of 256. Rounding toward `own` keeps the sum of two changes within a byte."""
    own_bytes, other_bytes = own.view(np.uint8).astype(np.int16), other.view(np.uint8).astype(np.int16)
    weight = (share * np.uint32(0x01010101)).view(np.uint8)
    change = (other_bytes - own_bytes) * weight
    mixed: Ints = own_bytes + (np.abs(change) >> 8) * np.sign(change)
    return mixed.astype(np.uint8).view(np.uint32)
