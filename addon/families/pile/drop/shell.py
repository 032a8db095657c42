"""A user's model as the drop needs it. It may be open, inside out, or made of parts that pass through each other."""

from functools import cached_property

import numpy as np

from ....geometry.arrays import Bools, Floats, Ints
from .distance_field import distance_field
from .solid import CELL, Solid

# The surface counts as this many cells thick on each side. Over half a cell, no line of the grid can slip through it.
COAT = 0.6
# A field has at most this many cells along the model.
MOST_CELLS = 128


class Shell(Solid):
    """A solid whose inside is whatever a thin coat on its faces shuts off from the outside. Both sides are drawn."""

    @cached_property
    def triangles(self) -> Ints:
        own = self.shape.mesh.triangles
        return np.ascontiguousarray(np.concatenate([own, own[:, ::-1]]), np.int64)

    @cached_property
    def part_numbers(self) -> Ints:
        return np.ones(len(self.triangles), np.int16)

    @cached_property
    def thickness(self) -> float:
        return max(float(np.ptp(self.vertices, axis=1).min()), self.length / MOST_CELLS / CELL[0])

    @cached_property
    def gauge(self) -> float:
        # An open mesh has no volume to go by.
        return self.length

    @cached_property
    def field(self) -> tuple[Floats, Floats]:
        signed, origin = distance_field(self.vertices, self.triangles[: len(self.triangles) // 2], self.cell)
        distances, coat = np.abs(signed), np.float32(COAT)
        is_shut_in = (distances > coat) & ~_reached_from_outside(distances > coat)
        return np.where(is_shut_in, -distances, distances) - coat, origin

    def _convex_edges(self) -> Ints:
        """Give every edge, since without an inside none can be told to be concave."""
        return self.triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2)


def _reached_from_outside(is_free: Bools) -> Bools:
    reached = is_free.copy()
    reached[1:-1, 1:-1, 1:-1] = False
    before = 0
    while before < (before := int(np.count_nonzero(reached))):
        for axis in range(3):
            layers, free = np.moveaxis(reached, axis, 0), np.moveaxis(is_free, axis, 0)
            for own, allowed in ((layers, free), (layers[::-1], free[::-1])):
                for at in range(1, len(own)):
                    own[at] |= own[at - 1] & allowed[at]
    return reached
