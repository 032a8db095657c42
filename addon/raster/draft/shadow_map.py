"""Draw the scene's depth as the key light sees it."""

import math

import numpy as np

from ...compiled import kernel
from ...geometry.arrays import Floats, fill_runs, unit
from ..formulas import F, clamp, larger, smaller, whole
from ..visibility import projection, projection_kernel
from ..visibility.cutouts import Cutouts, find_cutouts, is_solid
from ..visibility.screen import NOTHING, PLANE, Lens, Screen, X, Y, edge_line
from ..visibility.view import View
from ..visibility.zbuffer import bands
from ..workspace import work_array
from .grid import CELL_SIZE, NORMAL, POINT, Grid

TEXELS_A_CELL = 3
LONGEST_SIDE = 4096
# Every so many cells decide what the map must cover.
SPARSE = 8
# A floor that runs to the horizon must not take the whole map: it reaches this many quartile ranges past a quartile.
REACH = 2.0
# Around what it must cover, the map has this share more.
BORDER = 0.04
EMPTY = -1e9


def draw_shadow_map(view: View, grid: Grid) -> tuple[Floats, Floats, float, float] | None:
    """Return the nearness to the light in texels, the map's frame, its texels a metre, and a typical cell's size.

    Return None where there is no key light, or nothing for it to fall on.
    """
    suns = view.scene.lighting.suns
    cells = grid.inner[: CELL_SIZE + 1, ::SPARSE, ::SPARSE].reshape(CELL_SIZE + 1, -1)
    if not cells[NORMAL : NORMAL + 3].any():
        cells = grid.inner[: CELL_SIZE + 1].reshape(CELL_SIZE + 1, -1)
    cells = cells[:, cells[NORMAL : NORMAL + 3].any(axis=0)].astype(np.float64)
    if not suns or not cells.size:
        return None
    world_to_camera = view.scene.camera.world_to_camera
    axes = _axes(unit(world_to_camera[:3, :3] @ np.array(suns[0].toward_light, float)))
    count = cells.shape[1]
    cell_size = float(np.sort(cells[CELL_SIZE])[count // 2])
    places = np.sort(np.einsum("ij,jn->in", axes, cells[POINT : POINT + 3]), axis=1)
    lower, upper = places[:, count // 4], places[:, 3 * count // 4]
    reach = REACH * (upper - lower).max()
    low, high = np.maximum(places[:, 0], lower - reach), np.minimum(places[:, -1], upper + reach)
    border = BORDER * (high - low) + 2 * SPARSE * cell_size
    low, extent = low - border, high - low + 2 * border
    texels = TEXELS_A_CELL * grid.rows * grid.columns
    scale = min(math.sqrt(texels / (extent[0] * extent[1])), LONGEST_SIDE / extent[:2].max())
    width, height = (math.ceil(side * scale) for side in extent[:2])

    # The light looks down its own Z axis at the nearness that is wanted, so the far plane is at 0.
    frame = np.vstack([axes, -low * scale])
    to_light = np.column_stack([axes * scale, frame[3]]) * ((1,), (1,), (-1,))
    matrices = view.instances.matrices(to_light @ world_to_camera)
    lens = Lens(width, height, 1.0, 1.0, 0.0, 0.0, -1e12, float(extent[2] * scale), True)
    project = projection_kernel.project if view.compiled else projection.project
    screen, _ = project(view.instances, matrices, lens, 1)
    cutouts = find_cutouts(view.instances, matrices, lens, screen)
    nearness = work_array("shadow map", (height, width), F)
    nearness.fill(EMPTY)
    (_draw_each if view.compiled else _draw)(screen, cutouts, lens, nearness)
    # What lies off the map reads its rim, and is lit.
    nearness[[0, -1]] = nearness[:, [0, -1]] = EMPTY
    return nearness, frame, scale, cell_size


def _axes(toward_light: Floats) -> Floats:
    """Return the map's axes as rows, with X as close as can be to the camera's, and Y down as the light sees it."""
    across = np.eye(3)[int(abs(toward_light[0]) > 0.999)]
    across = unit(across - toward_light * (across @ toward_light))
    (a, b, c), (d, e, f) = toward_light.tolist(), across.tolist()
    return np.array([across, (c * e - b * f, a * f - c * d, b * d - a * e), toward_light])


def _draw(screen: Screen, cutouts: Cutouts, lens: Lens, nearness: Floats) -> None:
    planes = [np.append(part, empty) for part, empty in zip(screen.table.T[PLANE:], (0, 0, EMPTY), strict=True)]
    planes[2] -= lens.far
    for band in bands(screen, cutouts, lens, 1):
        rows = slice(band.first // lens.width, band.last // lens.width)
        triangle = fill_runs(band.start - band.first, band.triangle, band.last - band.first).reshape(-1, lens.width)
        x, y = np.arange(lens.width) + 0.5, np.arange(rows.start, rows.stop)[:, None] + 0.5
        nearness[rows] = planes[0][triangle] * x + planes[1][triangle] * y + planes[2][triangle]


@kernel
def _draw_each(screen: Screen, cutouts: Cutouts, lens: Lens, nearness: Floats) -> None:
    table = screen.table
    for triangle in range(len(table)):
        x0, x1, x2 = table[triangle, X], table[triangle, X + 1], table[triangle, X + 2]
        y0, y1, y2 = table[triangle, Y], table[triangle, Y + 1], table[triangle, Y + 2]
        a, b, c = table[triangle, PLANE], table[triangle, PLANE + 1], table[triangle, PLANE + 2] - lens.far
        long, upper, lower = edge_line(x0, y0, x2, y2), edge_line(x0, y0, x1, y1), edge_line(x1, y1, x2, y2)
        cutout = cutouts.row[triangle] if len(cutouts.row) else NOTHING
        for row in range(np.uint32(screen.rows[triangle, 0]), np.uint32(screen.rows[triangle, 1])):
            y = row + 0.5
            one, other = long[0] * y + long[1], upper[0] * y + upper[1] if y < y1 else lower[0] * y + lower[1]
            start = np.uint32(whole(clamp(np.ceil(smaller(one, other) - 0.5), 0.0, lens.width + 0.0)))
            end = np.uint32(whole(clamp(np.ceil(larger(one, other) - 0.5), 0.0, lens.width + 0.0)))
            first, slope = F(a * (start + 0.5) + b * y + c), F(a)
            if cutout == NOTHING:
                for x in range(start, end):
                    nearness[row, x] = larger(first + slope * F(np.int32(x - start)), nearness[row, x])
            else:
                for x in range(start, end):
                    if is_solid(cutouts, cutout, x + 0.5, y):
                        nearness[row, x] = larger(first + slope * F(np.int32(x - start)), nearness[row, x])
