"""The grid on the pallet as a stage: which cell and layer each object is in, judged by its position alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints
from ...scenes.scene import Item, Place, Scene, Stage
from .goods import GOODS, Goods

PALLET = "Pallet"
# How far an object may be from the middle of its cell, and its foot or top from its layer's, as shares of the pitch.
OFF_CENTER, OFF_LEVEL = 0.2, 0.05
# By how much an object may be wider or narrower than its goods, which allows for a slight turn.
OFF_SIZE = 0.2


@dataclass(frozen=True)
class Stack(Stage):
    """A grid that is centred on the pallet's origin, which is on its deck. Rows run along the pallet's X axis."""

    rows: int
    columns: int
    # For a stack of an asset: the fields in which its goods differ from cartons.
    own_goods: Mapping[str, Any] | None = None

    @cached_property
    def goods(self) -> Goods:
        return replace(GOODS["cartons"], **self.own_goods) if self.own_goods else GOODS[self.variant]

    @property
    def footprint(self) -> tuple[float, float]:
        return self.columns * self.goods.pitch[0], self.rows * self.goods.pitch[1]

    def to_pallet(self, points: Floats) -> Floats:
        """Convert grid coordinates to the pallet's. In them a cell and a layer are 1 wide, and start from 0."""
        return np.asarray((points - (self.columns / 2, self.rows / 2, 0)) * self.goods.pitch)

    def to_grid(self, points: Floats) -> Floats:
        return np.asarray(points / self.goods.pitch + (self.columns / 2, self.rows / 2, 0))

    def places(self, scene: Scene) -> dict[int, Place]:
        grid, places = grid_of(scene), {}
        for obj, seated, (column, row, layer) in zip(scene.countable, grid.seated, grid.slots.tolist(), strict=True):
            if seated:
                below = grid.objects.get((row, column, layer - 1))
                support = below.name if below else None if layer else PALLET
                places[obj.id] = Place(support, {"row": row + 1, "column": column + 1, "layer": layer + 1})
            else:
                places[obj.id] = Place(None, {"row": None, "column": None, "layer": None})
        return places

    def trace(self, scene: Scene, operands: Mapping[str, Any]) -> dict[str, Any]:
        return {"heights": grid_of(scene).heights.tolist()}

    def faults(self, scene: Scene) -> list[tuple[str, str]]:
        return [] if scene.find(PALLET) else [(PALLET, "The pallet is missing")]


@dataclass(frozen=True, eq=False)
class Grid:
    """A scene's objects, sorted into the cells and layers of its stack. Indices start from 0."""

    stack: Stack
    countable: Sequence[Item]
    # From the pallet's axes to the world's.
    matrix: Floats
    # (objects, 3): the box round each object, in grid coordinates.
    low: Floats
    high: Floats

    @cached_property
    def slots(self) -> Ints:
        """The column, row and layer that each object's middle is in."""
        return np.asarray(np.floor(((self.low + self.high) / 2).clip(-1, 1e6)), np.int64)

    @cached_property
    def seated(self) -> Bools:
        """Whether each object fills its cell and layer, as it was built to."""
        goods, slots = self.stack.goods, self.slots
        inside = (slots >= 0).all(axis=1) & (slots[:, :2] < (self.stack.columns, self.stack.rows)).all(axis=1)
        centered = np.abs((self.low + self.high) / 2 - slots - 0.5) <= OFF_CENTER
        sized = np.abs((self.high - self.low) * goods.pitch / goods.size - 1) <= OFF_SIZE
        level = np.maximum(np.abs(self.low - slots), np.abs(self.high - slots - 1))[:, 2] <= OFF_LEVEL
        return np.asarray(inside & level & (centered & sized).all(axis=1))

    @cached_property
    def objects(self) -> dict[tuple[int, int, int], Item]:
        """The seated objects, by row, column and layer."""
        placed = zip(self.countable, self.seated, self.slots.tolist(), strict=True)
        return {(row, column, layer): obj for obj, seated, (column, row, layer) in placed if seated}

    @cached_property
    def heights(self) -> Ints:
        """(rows, columns): how many objects are seated in each cell."""
        heights = np.zeros((self.stack.rows, self.stack.columns), np.int64)
        column, row, _ = self.slots[self.seated].T
        np.add.at(heights, (row, column), 1)
        return heights

    @cached_property
    def tops(self) -> dict[tuple[int, int], tuple[int, Item]]:
        """The layer of the highest object, and that object, by row and column."""
        return {(row, column): (layer, self.objects[row, column, layer]) for row, column, layer in sorted(self.objects)}


@lru_cache(maxsize=1)
def grid_of(scene: Scene) -> Grid:
    stack, pallet, countable = scene.stage, scene.find(PALLET), scene.countable
    assert isinstance(stack, Stack)
    # Without a pallet everything shrinks to a point, and so nothing is seated.
    matrix = pallet.matrix if pallet else np.zeros((4, 4))
    placements = np.linalg.pinv(matrix) @ np.array([obj.matrix for obj in countable]).reshape(-1, 4, 4)
    bounds = np.array([obj.mesh.bounds for obj in countable]).reshape(-1, 2, 3)
    middle = np.einsum("nij,nj->ni", placements[:, :3, :3], bounds.mean(axis=1)) + placements[:, :3, 3]
    axes = np.abs(placements[:, :3, :3]) * (bounds[:, 1:] - bounds[:, :1]) / 2
    reach = (np.hypot(axes[..., 0], axes[..., 1]) if stack.goods.round else axes[..., 0] + axes[..., 1]) + axes[..., 2]
    return Grid(stack, countable, matrix, stack.to_grid(middle - reach), stack.to_grid(middle + reach))
