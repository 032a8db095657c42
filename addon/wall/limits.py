"""What Blender's float32 can hold of a wall, and what no real wall looks like."""

import math
from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Floats, Ints
from .bricks import ANGLE_COLUMNS, COLUMNS, SIZE_COLUMNS
from .cuboids import float32_step

# From 16,384 m on, float32 steps by more than a millimetre.
MAX_REACH = 16_000
MIN_SIZE = 1e-6
MIN_SIZE_IN_STEPS = 16

_TOO_FAR = (
    f"{{:.10g}} is too far out: beyond {MAX_REACH:,} m, Blender's float32 loses millimetres; "
    "move survey coordinates to a local origin, or give --length-unit"
)


def impossible_cells(values: Floats) -> Iterator[tuple[str, int, str]]:
    """Yield the column, the row and the cause of each value that makes no brick. Causes have a field for the value."""
    places, sizes = np.abs(values[:3]), values[6:]
    farthest = max(places.max(), sizes.max())
    if farthest <= MAX_REACH and sizes.min() >= _smallest_size(np.array(1.5 * farthest)):
        return
    far = np.concatenate([places, sizes]) > MAX_REACH
    reach = np.fmin(places.max(axis=0) + np.fmin(sizes, MAX_REACH).max(axis=0) / 2, MAX_REACH)
    lost = (sizes > 0) & (sizes < _smallest_size(reach)) & ~far.any(axis=0)
    for columns, wrong, cause in (
        (COLUMNS[:3] + SIZE_COLUMNS, far & np.isfinite([*places, *sizes]), _TOO_FAR),
        (SIZE_COLUMNS, sizes <= 0, "a size must be more than zero, not {:g}"),
        (SIZE_COLUMNS, lost, "{:g} is too small for Blender's float32 at this place"),
    ):
        yield from ((columns[column], row, cause) for row, column in np.argwhere(wrong.T))


def _smallest_size(reach: Floats) -> Floats:
    return np.maximum(MIN_SIZE_IN_STEPS * float32_step(reach), MIN_SIZE)


def why_not_metres(sizes: Floats, lines: Ints) -> str:
    # A common brick is 7.6 by 3.6 by 2.25 even in inches.
    if sizes.min() < 2 or np.median(sizes.max(axis=0)) < 7:
        return ""
    first = " x ".join(f"{size:g}" for size in sizes[:, 0])
    return (
        f"The bricks are very large (line {lines[0]}: {first} m). "
        "If those are millimetres, centimetres or inches, give --length-unit."
    )


def why_not_radians(angles: Floats, lines: Ints) -> str:
    axis, row = np.unravel_index(np.abs(angles).argmax(), angles.shape)
    largest = abs(angles[axis, row])
    if largest <= 2 * math.pi + 0.02 and not (largest >= 2 and np.all(angles == np.round(angles))):
        return ""
    return (
        f"The angles look like degrees (line {lines[row]}: {ANGLE_COLUMNS[axis]} is {angles[axis, row]:g}) "
        "but were read as radians. Give --angle-unit deg if they are."
    )
