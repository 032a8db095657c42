"""One row of the object catalogue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.transform import rotation
from ..palette import COLORS
from .loose_shape import LooseShape

# Every object fits in a cylinder of this diameter and height, in metres.
FOOTPRINT = 0.61
TALLEST = 0.66


@dataclass(frozen=True)
class ObjectType:
    """`shape` is modelled at any scale, Z up, with its most telling side toward −Y."""

    name: str
    shape: Callable[[], Mesh]
    # The share of the room for one object that it takes.
    size: float = 1.0
    # How far, in degrees, it may be turned from facing the camera.
    turn: float = 35
    # Whether it shows enough of one colour for colour questions.
    broad_color: bool = True
    colors: tuple[str, ...] = tuple(COLORS)
    # The #RRGGBB tints that it has where no question names a colour. None of them is a named colour.
    natural_colors: tuple[str, ...] = ()
    # The form in which it lies in a pile, if it can.
    loose: LooseShape | None = None

    @classmethod
    def from_loose(
        cls, name: str, loose: LooseShape, natural_colors: tuple[str, ...], size: float = 0.9, heading: float = 0
    ) -> "ObjectType":
        """A type that lies on a carousel in its usual resting pose, turned by `heading` degrees."""

        def shape() -> Mesh:
            return loose.mesh.placed([rotation(z=heading) @ loose.poses[0].rotation])

        return cls(name, shape, size, 25, natural_colors=natural_colors, loose=loose)

    @cached_property
    def mesh(self) -> Mesh:
        """Centred, standing on z = 0, and scaled to its room."""
        shape = self.shape()
        low, high = shape.bounds
        shape = shape.moved(-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2, -low[2])
        reach = np.hypot(*shape.vertices[:, :2].T).max()
        return shape.scaled(*[self.size * min(FOOTPRINT / 2 / reach, TALLEST / max(high[2] - low[2], 1e-9))] * 3)
