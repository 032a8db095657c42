"""Triangles on the screen, and the formulas by which both back ends put them there."""

from typing import NamedTuple

import numpy as np

from ...compiled import formula
from ...geometry.arrays import Floats, Ints
from ...geometry.camera import Camera
from ..formulas import Triple, Value, clamp, cross, larger, smaller, whole

# Vertices snap to this many steps a pixel, so that a last-bit difference between platforms moves nothing.
SNAP = 1024.0
# For the same reason, the nearness of a vertex loses its last bits.
KEPT_BITS = ~0xFFFFF
# Each row of pixels is sampled this often a pixel, on its centre line. The middle sample decides the labels.
SAMPLES = 3
# Surfaces whose nearness differs by less than this share count as one.
TIE = 1e-9
NOTHING = -1

# The first of each three columns of `Screen.table`.
X, Y, PLANE = 0, 3, 6
# The bits of an outcode.
LEFT, RIGHT, ABOVE, BELOW, TOO_NEAR, TOO_FAR = 1, 2, 4, 8, 16, 32


class Lens(NamedTuple):
    """A camera's numbers, in a form that kernels take."""

    width: int
    height: int
    focal_x: float
    focal_y: float
    principal_x: float
    principal_y: float
    near: float
    far: float
    orthographic: bool

    @classmethod
    def of(cls, camera: Camera) -> "Lens":
        numbers = map(float, (*camera.focal, *camera.principal, camera.near, camera.far))
        return cls._make((int(camera.width), int(camera.height), *numbers, bool(camera.orthographic)))


class Screen(NamedTuple):
    """The clipped triangles that face the camera and may cover a sample, in the order of their items.

    *Nearness* grows toward the camera and is linear across the screen: 1 / depth, or far − depth if orthographic.
    """

    # (triangles, 9): the corners' x and y from the highest down, and the nearness as a·x + b·y + c.
    table: Floats
    item: Ints
    face: Ints
    # (triangles, 2): the first row that each crosses, and the one after its last.
    rows: Ints


class Runs(NamedTuple):
    """The nearest screen triangle, or -1, from each `start` to the next. A run never crosses the end of a row.

    Samples are numbered along each row, then down. `start` has one more entry, for the end of the last run.
    """

    start: Ints
    triangle: Ints


class Hidden(NamedTuple):
    """The runs of pixels at which something other than its own support hides an object or a sign."""

    start: Ints
    length: Ints
    item: Ints
    hider: Ints


@formula
def to_screen(lens: Lens, point: Triple) -> Triple:
    """Return the x, y and nearness of a point in the camera's axes."""
    x, y, z = point
    if lens.orthographic:
        return x * lens.focal_x + lens.principal_x, y * lens.focal_y + lens.principal_y, lens.far - z
    scale = 1 / larger(z, lens.near)
    return x * scale * lens.focal_x + lens.principal_x, y * scale * lens.focal_y + lens.principal_y, scale


@formula
def outcode(lens: Lens, x: Value, y: Value, depth: Value) -> Value:
    """Return a bit for each side of the view that a point lies beyond."""
    sides = (x < 0) * LEFT | (x > lens.width) * RIGHT | (y < 0) * ABOVE | (y > lens.height) * BELOW
    return sides * (depth >= lens.near) | (depth < lens.near) * TOO_NEAR | (depth > lens.far) * TOO_FAR


@formula
def snapped(value: Value) -> Value:
    return np.rint(value * SNAP) / SNAP


@formula
def signed_area(x: Triple, y: Triple) -> Value:
    """Return twice a triangle's area. Y runs down the screen, so a front face has a negative one."""
    return (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])


@formula
def row_at(y: Value, height: int) -> Value:
    """Return the first row whose centre is at or below `y`."""
    return whole(clamp(np.ceil(y - 0.5), 0.0, height + 0.0))


@formula
def may_cover_a_sample(lens: Lens, samples: int, x: Triple, y: Triple) -> Value:
    """Whether a triangle's box holds a sample. Most triangles of a fine mesh hold none."""
    top, bottom = smaller(smaller(y[0], y[1]), y[2]), larger(larger(y[0], y[1]), y[2])
    left, right = smaller(smaller(x[0], x[1]), x[2]), larger(larger(x[0], x[1]), x[2])
    # The margin is less than a step of the snapping, and more than any error of rounding along an edge.
    in_a_column = np.ceil(left * samples - 0.5001) <= right * samples - 0.4999
    return (row_at(top, lens.height) < row_at(bottom, lens.height)) & in_a_column & (right >= 0) & (left <= lens.width)


@formula
def plane_through(x: Triple, y: Triple, values: Triple) -> Triple:
    """Return (a, b, c) such that a·x + b·y + c takes the `values` at a triangle's corners."""
    area = signed_area(x, y)
    second, third = values[1] - values[0], values[2] - values[0]
    a = (second * (y[2] - y[0]) - third * (y[1] - y[0])) / area
    b = (third * (x[1] - x[0]) - second * (x[2] - x[0])) / area
    return a, b, values[0] - a * x[0] - b * y[0]


@formula
def edge_line(upper_x: Value, upper_y: Value, lower_x: Value, lower_y: Value) -> tuple[Value, Value]:
    """Return x as slope · y + offset. Both triangles on an edge get the same numbers, so no sample falls between."""
    slope = (lower_x - upper_x) / larger(lower_y - upper_y, 1e-9)
    return slope, upper_x - slope * upper_y


@formula
def sample_at(slope: Value, offset: Value, y: Value, samples: int) -> Value:
    """Return the first sample of a row that is at or to the right of an edge."""
    return np.ceil(slope * samples * y + (offset * samples - 0.5))


@formula
def span_line(plane: Triple, row: Value, row_start: Value, samples: int) -> tuple[Value, Value]:
    """Return a triangle's nearness along a row as offset + slope · sample."""
    slope = plane[0] / samples
    return plane[1] * (row + 0.5) + plane[2] + slope * (0.5 - row_start), slope


@formula
def just_nearer(nearness: Value) -> Value:
    """Return the nearness that another surface must pass to overtake this one."""
    return larger(nearness * (1 + TIE), nearness)


@formula
def samples_won(length: Value, behind: Value, lead: Value) -> Value:
    """Return how many samples at an interval's end go to a span that starts it `behind` and ends it in the `lead`."""
    return larger(np.ceil(length * lead / (lead + behind)), 1.0)


@formula
def first_pixel(sample: Value) -> Value:
    """Return the first pixel whose centre is at or after a sample."""
    return (sample + SAMPLES // 2) // SAMPLES


@formula
def corner_weights(lens: Lens, corners: tuple[Triple, Triple, Triple]) -> tuple[Triple, Triple, Triple]:
    """Return a plane over the screen for each corner of a face. Divided by their sum, they weight the corners.

    They allow for perspective, and hold even where a corner is behind the camera.
    """
    a, b, c = _homogeneous(lens, corners[0]), _homogeneous(lens, corners[1]), _homogeneous(lens, corners[2])
    return cross(b, c), cross(c, a), cross(a, b)


@formula
def _homogeneous(lens: Lens, point: Triple) -> Triple:
    w = point[2] * 0.0 + 1.0 if lens.orthographic else point[2]
    return point[0] * lens.focal_x + lens.principal_x * w, point[1] * lens.focal_y + lens.principal_y * w, w
