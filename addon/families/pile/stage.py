"""The surface or container that holds a pile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...geometry.arrays import Bools, Floats
from ...geometry.outlines import inset
from ...scenes.objects.loose_shape import MILLIMETRE
from ...scenes.scene import Place, Scene, Stage
from .drop.exact import snapped


@dataclass(frozen=True)
class Holder(Stage):
    """A level floor at z = 0, with or without walls. Lengths are in millimetres of an object at its catalogue size."""

    # The name of its item.
    name: str
    # The floor's corners, which are convex and run anticlockwise.
    outline: Sequence[Sequence[float]]
    # The wall's height at each corner; all 0 where there is none.
    heights: Sequence[float]
    # How far the walls lean out for each unit of height.
    flare: float = 0.0
    # How many times its catalogue size each object is.
    scale: float = 1.0
    # The size of its item in metres, by which a change of shape shows.
    dimensions: Sequence[float] = ()

    @property
    def metres(self) -> float:
        """The length in the scene of one of its millimetres."""
        return MILLIMETRE * self.scale

    @cached_property
    def rim(self) -> Floats:
        """The top of the wall above each corner: (n, 3)."""
        corners, heights = np.array(self.outline), np.array(self.heights)[:, None]
        return snapped(np.hstack([corners + (inset(corners, -1) - corners) * self.flare * heights, heights]))

    @cached_property
    def sides(self) -> Floats:
        """For each side, from its corner to the next, the inward unit normal and the offset of its plane."""
        corners = np.array(self.outline)
        along_x, along_y = (np.roll(corners, -1, axis=0) - corners).T
        length = np.sqrt(along_x * along_x + along_y * along_y)
        x, y = -along_y / length, along_x / length
        planes = np.column_stack([x, y, np.full_like(x, self.flare), -(x * corners[:, 0] + y * corners[:, 1])])
        return np.asarray(planes / np.sqrt(1 + self.flare * self.flare))

    @property
    def planes(self) -> Floats:
        """The floor and then the walls, as the drop takes them."""
        return np.vstack([(0.0, 0, 1, 0), self.sides[: len(self.sides) if any(self.heights) else 0]])

    def is_over_floor(self, points: Floats, margin: float = 0) -> Bools:
        """Whether each of (n, 3) points is within the sides."""
        return np.asarray(((points[:, None] * self.sides[:, :3]).sum(axis=2) + self.sides[:, 3] > -margin).all(axis=1))

    def places(self, scene: Scene) -> dict[int, Place]:
        # No support is named, so that whatever a wall hides of an object counts as hidden.
        return dict.fromkeys((obj.id for obj in scene.countable), Place())

    def trace(self, scene: Scene, operands: Mapping[str, Any]) -> dict[str, Any]:
        return {"object_scale": self.scale}

    def faults(self, scene: Scene) -> list[tuple[str, str]]:
        item = scene.find(self.name)
        if not item:
            return [(self.name, f"{self.name}, which held the pile, is gone")]
        if not np.allclose(item.dimensions, self.dimensions, rtol=0.01, atol=1e-5):
            return [(self.name, f"{self.name} has another size or shape")]
        return []
