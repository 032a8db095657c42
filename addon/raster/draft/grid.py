"""The visible surface at every few pixels, where the light that reaches it is worked out."""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats
from ..formulas import F, Value, smaller
from ..visibility.screen import SAMPLES, Runs
from ..visibility.view import View
from ..workspace import work_array
from .faces import DEPTH, FLAT_NORMAL, SKY_DEPTH, Faces, on_plane, three_of
from .light import Light, ray, scale_and_depth

# About how many cells a large picture has, and how many more for each object: many objects are small ones.
CELLS, CELLS_AN_OBJECT = 52_000, 700
# The margin of empty cells, and so the reach of ambient occlusion, as a share of the picture's mean side.
REACH = 0.055
# The layers of `Grid.cells`. A point and a normal take three each. Openness and sunlight are the shares
# of the sky and of the key light that reach a cell. The weights are those of a pixel's colours in sun and in shade.
POINT, NORMAL, CELL_SIZE, OPENNESS, SUNLIGHT, SUN_WEIGHT, SHADE_WEIGHT, TRIANGLE, LAYERS = 0, 3, 6, 7, 8, 9, 10, 11, 12


class Grid(NamedTuple):
    """Cell (row, column), counted within the margin, is the centre of pixel (row · step, column · step)."""

    cells: Floats
    step: int
    margin: int
    rows: int
    columns: int

    @property
    def inner(self) -> Floats:
        """The cells without the margin."""
        return self.cells[:, self.margin : -self.margin, self.margin : -self.margin]


def sample_surface(view: View, faces: Faces, light: Light) -> Grid:
    """Return a grid with its points, flat normals and cell sizes, in metres and in the camera's axes."""
    width, height = view.lens.width, view.lens.height
    step = max(2, round(math.sqrt(width * height / (CELLS + CELLS_AN_OBJECT * len(view.scene.countable)))))
    margin = max(2, round(REACH * math.sqrt(width * height) / step))
    # One more than fits, so that every pixel has cells on both sides.
    rows, columns = (height - 1) // step + 2, (width - 1) // step + 2
    cells = work_array("cells", (LAYERS, rows + 2 * margin, columns + 2 * margin), F)
    grid = Grid(cells, step, margin, rows, columns)
    for rim in (cells[:, :margin], cells[:, -margin:], cells[:, :, :margin], cells[:, :, -margin:]):
        rim[POINT : POINT + 3] = SKY_DEPTH
        rim[OPENNESS : SUNLIGHT + 1] = 0
    if view.compiled:
        _sample_each(view.runs, faces.numbers, light, width, height, grid)
        return grid
    row, column = np.arange(rows)[:, None], np.arange(columns)
    y, x = np.minimum(row * step, height - 1), np.minimum(column * step, width - 1)
    run = np.searchsorted(view.runs.start, (y * width + x) * SAMPLES + SAMPLES // 2, side="right") - 1
    cell = slice(margin, margin + rows), slice(margin, margin + columns)
    x, y = F(x) + F(0.5), F(y) + F(0.5)
    _copy_face(faces.numbers, view.runs.triangle[run], x, y, grid.cells, *cell)
    _place(light, x, y, grid, *cell)
    return grid


@formula
def vector_at(cells: Floats, layer: Value, row: Value, column: Value) -> tuple[Value, Value, Value]:
    return cells[layer, row, column], cells[layer + 1, row, column], cells[layer + 2, row, column]


@kernel
def _sample_each(runs: Runs, numbers: Floats, light: Light, width: int, height: int, grid: Grid) -> None:
    first, index = 0, np.uint64
    for row in range(grid.rows):
        y = smaller(row * grid.step, height - 1)
        while runs.start[index(first + 1)] <= y * width * SAMPLES:
            first += 1
        run, middle, own_row = first, F(y + 0.5), index(grid.margin + row)
        for column in range(grid.columns):
            x = smaller(column * grid.step, width - 1)
            while runs.start[index(run + 1)] <= (y * width + x) * SAMPLES + SAMPLES // 2:
                run += 1
            triangle = runs.triangle[index(run)]
            _copy_face(numbers, triangle, F(x) + F(0.5), middle, grid.cells, own_row, index(grid.margin + column))
        for column in range(grid.columns):
            place = smaller(F(np.int32(column)) * F(grid.step), F(width - 1)) + F(0.5)
            _place(light, place, middle, grid, own_row, index(grid.margin + column))


@formula
def _copy_face(numbers: Floats, triangle: Value, x: Value, y: Value, cells: Floats, row: Value, column: Value) -> None:
    cells[POINT + 2, row, column] = on_plane(three_of(numbers, triangle, DEPTH), x, y)
    cells[TRIANGLE, row, column], normal = triangle, three_of(numbers, triangle, FLAT_NORMAL)
    cells[NORMAL, row, column], cells[NORMAL + 1, row, column], cells[NORMAL + 2, row, column] = normal


@formula
def _place(light: Light, x: Value, y: Value, grid: Grid, row: Value, column: Value) -> None:
    """Turn the value of its face's DEPTH plane, which a cell holds at first, into its point and its size."""
    cells, (ray_x, ray_y) = grid.cells, ray(light, x, y)
    scale, cells[POINT + 2, row, column] = scale_and_depth(light, cells[POINT + 2, row, column])
    cells[POINT, row, column], cells[POINT + 1, row, column] = ray_x * scale, ray_y * scale
    cells[CELL_SIZE, row, column] = scale * light.ray_x[0] * F(grid.step)
