"""The key light's cast shadows, from a shadow map that the same rasterizer draws."""

import numpy as np

from ..geometry.arrays import Floats, Pixels, expand, unit
from ..geometry.camera import Camera
from .labels import fill_runs
from .triangles import project
from .view import SAMPLES_ACROSS, View
from .zbuffer import Grid, Rasterizer, Runs

# Shadows are tested once in each block of this many pixels a side, then smoothed.
BLOCK = 3
# Shadow-map texels for each block tested.
TEXELS_A_BLOCK = 1.5
# How far, in texels, a surface must lie behind another to be in its shadow.
BIAS = 0.35


def shadow_cover(view: View) -> Pixels | None:
    """(height, width): how much of the key light each pixel loses, from 0 to 255."""
    camera, suns = view.scene.camera, view.scene.lighting.suns
    nearness = _nearness(view.rasterizer, _block_centres(view.runs))
    if not suns or not nearness.any():
        return None
    seen = nearness > 0
    frame = _light_frame(np.array(suns[0].toward_light), camera)
    points = _unproject(np.where(seen, nearness, nearness.max()), camera, frame)
    light = _light_camera(view, frame, points)
    # Only the far sides of things are drawn, so that a lit surface cannot shade itself.
    rasterizer = Rasterizer(project(view.soup, light, backs=True))
    blocker = _nearness(rasterizer, rasterizer.runs(Grid(light.width, light.height)))

    column, row = (
        (points[axis] * np.float32(light.focal[axis]) + np.float32(light.principal[axis])).clip(-1, size)
        for axis, size in enumerate((light.width, light.height))
    )
    padded = np.pad(blocker, 1)
    texel = (row + 1).astype(np.intp) * padded.shape[1] + (column + 1).astype(np.intp)
    own = np.float32(light.far - light.world_to_camera[2, 3] + BIAS / light.focal[0]) - points[2]
    in_shadow = (padded.ravel()[texel] > own) & seen
    return _smooth(in_shadow.view(np.uint8), suns[0].softness)[: camera.height, : camera.width]


def _block_centres(runs: Runs) -> Runs:
    """Keep one sample in each block."""
    step = BLOCK * SAMPLES_ACROSS
    grid = Grid(-(-runs.grid.columns // step), -(-runs.grid.rows // BLOCK), 1 / BLOCK, BLOCK / 2, BLOCK)
    rows = np.minimum(np.arange(grid.rows) * BLOCK + BLOCK // 2, runs.grid.rows - 1)
    low, high = (np.searchsorted(runs.start, (rows + side) * runs.grid.columns) for side in (0, 1))
    block_row, run = expand(low, high - low)
    column = (runs.start[run] - (rows * runs.grid.columns)[block_row] + step // 2) // step
    start = block_row * grid.columns + column
    kept = np.flatnonzero(np.diff(start, append=grid.size))
    return Runs(grid, start[kept], runs.triangle[run[kept]])


def _nearness(rasterizer: Rasterizer, runs: Runs) -> Floats:
    """(rows, columns), with 0 where there is nothing."""
    grid = runs.grid
    along_x, along_y, constant = (np.append(part, 0)[runs.triangle] for part in rasterizer.depth_plane)
    row, column = np.divmod(runs.start, grid.columns)
    slope = along_x / grid.per_pixel
    at_start = slope * (column + 0.5) + along_y * (row * grid.row_step + grid.top) + constant
    run = fill_runs(runs.start, np.arange(len(runs.start)), grid.size)
    nearness = slope[run]
    nearness *= np.arange(grid.size, dtype=float)
    nearness += (at_start - slope * runs.start)[run]
    return nearness.astype(np.float32).reshape(grid.rows, grid.columns)


def _light_frame(toward_light: Floats, camera: Camera) -> Floats:
    """The light's axes as rows, with X as close as can be to the camera's."""
    forward = -unit(toward_light)
    down = np.cross(forward, camera.world_to_camera[0, :3])
    down = unit(down if np.abs(down).max() > 1e-3 else np.cross(forward, camera.world_to_camera[1, :3]))
    return np.array([np.cross(down, forward), down, forward])


def _unproject(nearness: Floats, camera: Camera, frame: Floats) -> list[Floats]:
    """Each block's point along the three axes of `frame`."""
    x, y = (
        (((np.arange(size) + 0.5) * BLOCK - camera.principal[axis]) / camera.focal[axis]).astype(np.float32)
        for axis, size in enumerate(nearness.shape[::-1])
    )
    turn = (frame @ camera.world_to_camera[:3, :3].T).tolist()
    origin = (frame @ camera.position).tolist()
    if camera.orthographic:
        depth = camera.far - nearness
        return [a * x + (b * y + o)[:, None] + c * depth for (a, b, c), o in zip(turn, origin, strict=True)]
    return [(a * x + (b * y + c)[:, None]) / nearness + o for (a, b, c), o in zip(turn, origin, strict=True)]


def _light_camera(view: View, frame: Floats, points: list[Floats]) -> Camera:
    """An orthographic camera on what is both in view and near enough to the middle to matter."""
    casters = frame @ view.soup.vertices
    low, high = [], []
    for axis in (0, 1):
        coarse = np.sort(points[axis][::8, ::8], axis=None)
        quarter, three_quarters = coarse[len(coarse) // 4], coarse[3 * len(coarse) // 4]
        # Ground that runs to the horizon must not use up the map.
        reach = 1.5 * (three_quarters - quarter)
        low.append(float(max(points[axis].min(), quarter - reach)))
        high.append(float(min(points[axis].max(), three_quarters + reach)))
    extent = np.maximum(np.subtract(high, low), 1e-6)
    scale = min(float(np.sqrt(TEXELS_A_BLOCK * points[0].size / extent.prod())), points[0].size / extent.max())
    width, height = np.ceil(extent * scale).astype(int).tolist()
    matrix = np.eye(4)
    matrix[:3, :3] = frame
    matrix[2, 3] = 1 - casters[2].min()
    far = float(np.ptp(casters[2])) + 2
    return Camera(width, height, (scale, scale), (-low[0] * scale, -low[1] * scale), matrix, True, 0, far)


def _smooth(in_shadow: Pixels, softness: float) -> Pixels:
    """Blur the blocks, and enlarge them to pixels by linear interpolation."""
    cover = in_shadow.astype(np.uint16) * 255
    for _ in range(1 if softness < 12 else 2):
        wide = np.pad(cover, 1, mode="edge")
        rows = wide[:, :-2] + 2 * wide[:, 1:-1] + wide[:, 2:]
        cover = (rows[:-2] + 2 * rows[1:-1] + rows[2:]) >> 4
    wide = np.pad(cover, 1, mode="edge")
    across = np.stack([wide[:, :-2] + 2 * wide[:, 1:-1], 3 * wide[:, 1:-1], 2 * wide[:, 1:-1] + wide[:, 2:]], axis=2)
    across = across.reshape(len(wide), -1)
    down = np.stack([across[:-2] + 2 * across[1:-1], 3 * across[1:-1], 2 * across[1:-1] + across[2:]], axis=1)
    down *= 28
    down >>= 8
    return down.astype(np.uint8).reshape(-1, across.shape[1])
