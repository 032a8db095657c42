"""The camera as the drop sees it."""

from typing import Any, NamedTuple

from ....compiled import formula
from ....geometry.arrays import Floats


class Lens(NamedTuple):
    """A pinhole camera, and the part of its image that objects may take up. Pixel centres are at whole numbers."""

    width: int
    height: int
    # 3×4, from the world to column ÷ scale, row ÷ scale and 1 ÷ scale. The scale is in pixels a millimetre.
    projection: Floats
    # Where the camera is.
    eye: Floats
    # Rows (a, b, c) such that a · column + b · row + c ≥ 0 where objects may be.
    borders: Floats


@formula
def on_screen(point: Any) -> tuple[Any, Any, Any]:
    """The column, row and scale of a point that the projection has moved. The scale grows toward the camera."""
    scale = 1 / point[2]
    return point[0] * scale, point[1] * scale, scale


@formula
def clearance(border: Any, screen: Any) -> Any:
    return border[0] * screen[0] + border[1] * screen[1] + border[2]
