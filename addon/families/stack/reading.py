"""What a patient person can read from the picture of a stack, found by looking up points of it in the mask.

A column's height is known against a neighbour's where a line across their shared edge shows unbroken: over the lower
top, up every layer of the step between them, and onto the higher top. Beyond the grid the neighbour is the pallet.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, unit
from ...geometry.transform import transform
from ...tasks.labelled import Labelled
from .stage import PALLET, Grid, grid_of

# The least distance in the picture from one seam to the next.
MIN_STEP_PX = 7
# Points on a top, from (0, 0) to (1, 1) across its cell. They leave out the corners, which a round top lacks.
TOP_PROBES = 0.5 + np.array([at for at in product(np.linspace(-0.375, 0.375, 6), repeat=2) if np.hypot(*at) < 0.45])
# Where lines cross an edge, from its middle; how far inside each top they start; and where they meet each layer.
ALONG_EDGE = np.array((-0.3, -0.15, 0, 0.15, 0.3))
INSIDE_TOP = 0.2
UP_LAYER = (0.25, 0.75)
# A side that is seen more nearly edge on than this cosine shows no seams.
LEAST_FACING = 0.15

Cell = tuple[int, int]


@dataclass(frozen=True)
class Reading:
    labelled: Labelled

    @property
    def grid(self) -> Grid:
        return grid_of(self.labelled.scene)

    def top_shares(self) -> dict[Cell, float]:
        """Give the share that shows of each column's top face, or of the deck in an empty cell."""
        cells = list(np.ndindex(self.grid.heights.shape))
        corners = np.array([(column, row, self._levels[row + 1, column + 1]) for row, column in cells])
        points = corners[:, None] + np.column_stack([TOP_PROBES, np.zeros(len(TOP_PROBES))])
        shows = self._shows(points, corners[:, None] - np.array((0, 0, 1)))
        return {(row, column): float(share) for (row, column), share in zip(cells, shows.mean(axis=1), strict=True)}

    def least_steps(self) -> dict[Cell, float]:
        """Give for each column the shortest that a layer, or an edge of its top, is in the picture, in pixels."""
        cells = list(self.grid.tops)
        tops = np.array([(column + 0.5, row + 0.5, self._levels[row + 1, column + 1]) for row, column in cells])
        tops = tops.reshape(-1, 1, 3)
        feet = tops * (1, 1, 0)
        starts = np.concatenate([tops, tops, tops, feet], axis=1)
        ends = starts + np.array([(1, 0, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)])
        lengths = np.linalg.norm(self._pixels(ends) - self._pixels(starts), axis=-1)
        return dict(zip(cells, lengths.min(axis=1).tolist(), strict=True))

    def unreadable(self) -> list[Cell]:
        """List the cells from which no chain of readable edges leads to the pallet."""
        rows, columns = self.grid.heights.shape
        cells = list(product(range(rows), range(columns)))
        around = [
            cell
            for cell in product(range(-1, rows + 1), range(-1, columns + 1))
            if cell[0] in (-1, rows) or cell[1] in (-1, columns)
        ]
        neighbours: dict[Cell, list[Cell]] = {cell: [] for cell in (*cells, *around)}
        for one, other in self._readable_edges(cells):
            neighbours[one].append(other)
            neighbours[other].append(one)
        waiting = around + [cell for cell, share in self.top_shares().items() if share and cell not in self.grid.tops]
        known = set(waiting)
        while waiting:
            found = set(neighbours[waiting.pop()]) - known
            known |= found
            waiting += found
        return [cell for cell in cells if cell not in known]

    def _readable_edges(self, cells: list[Cell]) -> list[tuple[Cell, Cell]]:
        """List the pairs of a column and a neighbour, no higher than it, along whose edge some line shows."""
        steps = np.array([(0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0)])
        upper = np.array([(column, row, 0) for row, column in cells]).repeat(4, axis=0)
        outward = np.tile(steps, (len(cells), 1))
        lower = upper + outward
        for slots in (upper, lower):
            slots[:, 2] = self._levels[slots[:, 1] + 1, slots[:, 0] + 1] - 1
        kept = (upper[:, 2] >= 0) & (upper[:, 2] >= lower[:, 2])
        upper, lower, outward = (each[kept, None] for each in (upper, lower, outward))

        sideways = outward[..., (1, 0, 2)] * ALONG_EDGE[:, None]
        reach = np.sqrt(0.25 - ALONG_EDGE**2)[:, None] if self.grid.stack.goods.round else 0.5
        side = sideways + reach * outward
        normal = side if self.grid.stack.goods.round else outward
        onto_top = np.array((0.5, 0.5, 1)) + side * (1 - INSIDE_TOP)
        shows = self._shows(upper + onto_top, upper)
        # The deck shows where the lowest layer does, and may have a gap between its boards just there.
        shows &= self._shows(lower + onto_top - 2 * (1 - INSIDE_TOP) * reach * outward, lower) | (lower[..., 2] < 0)
        for layer in range(int(upper[..., 2].max(initial=-1)) + 1):
            edge = np.flatnonzero((lower[:, 0, 2] < layer) & (layer <= upper[:, 0, 2]))
            slots = upper[edge] * (1, 1, 0) + (0, 0, layer)
            for up in UP_LAYER:
                points = slots + np.array((0.5, 0.5, up)) + side[edge] * self._fill
                shows[edge] &= self._shows(points, slots) & self._facing(points, normal[edge])
        pairs = np.concatenate([upper, lower], axis=1)[shows.any(axis=1)].tolist()
        return [((one[1], one[0]), (other[1], other[0])) for one, other in pairs]

    @cached_property
    def _fill(self) -> Floats:
        """The share of its cell that an object fills, along each axis."""
        return np.asarray(np.divide(self.grid.stack.goods.size, self.grid.stack.goods.pitch))

    @cached_property
    def _levels(self) -> Ints:
        """The level of each top, by row and column, with a border of zeros for the deck."""
        levels = np.zeros(np.add(self.grid.heights.shape, 2), np.int64)
        for (row, column), (layer, _) in self.grid.tops.items():
            levels[row + 1, column + 1] = layer + 1
        return levels

    @cached_property
    def _items(self) -> Ints:
        """The index of the item in each column, row and layer, each plus 1. Layer -1 is the pallet; -2 is none."""
        index_of = {item.name: index for index, item in enumerate(self.labelled.scene.items)}
        items = np.full((*self._levels.T.shape, self._levels.max() + 1), -2, np.int64)
        items[..., 0] = index_of.get(PALLET, -2)
        for (row, column, layer), obj in self.grid.objects.items():
            items[column + 1, row + 1, layer + 1] = index_of[obj.name]
        return items

    def _world(self, points: Floats) -> Floats:
        return transform(self.grid.matrix, self.grid.stack.to_pallet(points))

    def _pixels(self, points: Floats) -> Floats:
        return self.labelled.scene.camera.project(self._world(points).reshape(-1, 3)).reshape(*points.shape[:-1], 2)

    def _shows(self, points: Floats, slots: Ints) -> Bools:
        """Tell whether the picture shows, at each point, the item that is in the point's column, row and layer."""
        seen = self.labelled.view.item_map
        x, y = np.moveaxis(np.floor(self._pixels(points).clip(-1, max(seen.shape))).astype(np.int64), -1, 0)
        inside = (x >= 0) & (x < seen.shape[1]) & (y >= 0) & (y < seen.shape[0])
        wanted = self._items[slots[..., 0] + 1, slots[..., 1] + 1, slots[..., 2] + 1]
        return np.asarray(inside & (seen[y * inside, x * inside] == wanted))

    def _facing(self, points: Floats, normals: Floats | Ints) -> Bools:
        camera, world = self.labelled.scene.camera, self._world(points)
        toward = -camera.world_to_camera[2, :3] if camera.orthographic else camera.position - world
        return np.asarray((unit(self._world(points + normals) - world) * unit(toward)).sum(axis=-1) >= LEAST_FACING)
