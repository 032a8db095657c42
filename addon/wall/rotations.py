"""Convert between the ways of writing a rotation: Euler angles, a quaternion, a plane's axes and a robot's A, B, C."""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Bools, Floats
from .bricks import ANGLE_COLUMNS
from .cuboids import Cuboids, cross, dot, length

QUATERNION = ("qw", "qx", "qy", "qz")
NUMBERED = (("q0", "q1", "q2", "q3"), ("q1", "q2", "q3", "q4"))
AXES = ("xx", "xy", "xz", "yx", "yy", "yz")
ABC = ("a", "b", "c")
ROTATIONS = {"euler": ANGLE_COLUMNS, "wxyz": QUATERNION, "xyzw": (*QUATERNION[1:], "qw"), "abc": ABC, "axes": AXES}
# How far a quaternion may be from length 1, or two axes from perpendicular. Two decimals are enough to meet it.
ROUNDING = 0.02


def euler_angles(columns: Mapping[str, Floats], count: int) -> dict[str, Floats]:
    """Return (3, N) angles in Blender's XYZ order for each form that the columns hold. NaN marks no rotation at all."""
    forms = {}
    if columns.keys() & {*ANGLE_COLUMNS}:
        forms["euler"] = np.stack([columns.get(role, np.zeros(count)) for role in ANGLE_COLUMNS])
    if columns.keys() >= {*ABC}:
        # Turning about Z, then the new Y, then the new X is the same as about the fixed X, Y and Z.
        forms["abc"] = np.stack([columns[role] for role in reversed(ABC)])
    if columns.keys() >= {*QUATERNION}:
        forms["wxyz"] = _from_quaternions(np.stack([columns[role] for role in QUATERNION]))
    if columns.keys() >= {*AXES}:
        forms["axes"] = _from_axes(*np.stack([columns[role] for role in AXES]).reshape(2, 3, -1))
    return forms


def _from_quaternions(parts: Floats) -> Floats:
    w, x, y, z = parts
    x_axis = np.stack([w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)])
    y_axis = np.stack([2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)])
    return np.where(np.abs(length(parts) - 1) <= ROUNDING, _from_axes(x_axis, y_axis), np.nan)


def _from_axes(x_axis: Floats, y_axis: Floats) -> Floats:
    x_axis, y_axis = x_axis / length(x_axis), y_axis / length(y_axis)
    z_axis = cross(x_axis, y_axis)
    z_axis /= length(z_axis)
    angles = Cuboids(x_axis, np.stack([x_axis, cross(z_axis, x_axis), z_axis]), x_axis).euler_angles()
    return np.where(np.abs(dot(x_axis, y_axis)) <= ROUNDING, angles, np.nan)


def differ(first: Floats, second: Floats) -> Bools:
    """Say for each pair of Euler angles whether they are different rotations."""
    one, other = (Cuboids.from_euler(angles, angles, angles).axes for angles in (first, second))
    different: Bools = np.abs(one - other).max(axis=(0, 1)) > 2 * ROUNDING
    return different
