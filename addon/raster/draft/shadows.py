"""The key light's cast shadows, from a shadow map that the same rasterizer draws."""

import numpy as np

from ...geometry.arrays import Floats, Ints, Pixels, fill_runs, unit
from ...geometry.camera import Camera
from .triangles import project
from .view import View
from .zbuffer import Grid, Rasterizer

# Shadows are tested once in each block of this many pixels a side, then smoothed.
BLOCK = 3
# Shadow-map texels for each block tested.
TEXELS_A_BLOCK = 2.5
# How far, in texels, a surface must lie behind another to be in its shadow.
BIAS = 0.05
# More for a two-sided mesh, whose lit side is drawn too.
TWO_SIDED_BIAS = 1.5
# Enlarging multiplies by nine, which must fit in a byte.
FULL_COVER = 28
# Fainter cover is dropped: a shadow thinner than a block would show as a row of blots.
FAINT = 12
# A light at least this wide, in degrees, gets one more blur.
SOFT = 12


def shadow_cover(view: View, triangle: Ints) -> Pixels | None:
    """(height, width): how much of the key light each pixel loses, from 0 to 255. `triangle` is the view's map."""
    camera, suns = view.scene.camera, view.scene.lighting.suns
    middles = triangle.reshape(camera.height, camera.width)[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK]
    nearness = _nearness(view.rasterizer, middles.astype(np.intp), BLOCK)
    if not suns or not nearness.any():
        return None
    seen = nearness > 0
    frame = _light_frame(np.array(suns[0].toward_light), camera)
    points = _unproject(np.where(seen, nearness, nearness.max()), camera, frame)
    light = _light_camera(view, frame, points)
    # Only the far sides of things are drawn, so that a lit surface cannot shade itself.
    rasterizer = Rasterizer(project(view.soup, light, backs=True))
    runs = rasterizer.runs(Grid(light.width, light.height))
    blocker = fill_runs(runs.start, runs.triangle, runs.grid.size)

    column, row = (points[axis] * light.focal[axis] + light.principal[axis] for axis in (0, 1))
    on_map = (column >= 0) & (column < light.width) & (row >= 0) & (row < light.height) & seen
    blocker = blocker[(row.astype(np.intp) * light.width + column.astype(np.intp)) * on_map]
    # The blocker's own plane, at the very point, is exact where the texel's centre would not be.
    along_x, along_y, constant = rasterizer.depth_plane
    allowance = np.abs(along_x) + np.abs(along_y) + TWO_SIDED_BIAS / light.focal[0]
    plane = along_x, along_y, constant - allowance * view.soup.two_sided[rasterizer.screen.source]
    along_x, along_y, constant = (np.append(part, 0).astype(np.float32)[blocker] for part in plane)
    own = float(light.far - light.world_to_camera[2, 3] + BIAS / light.focal[0]) - points[2]
    in_shadow = (along_x * column + along_y * row + constant > own) & on_map
    return _smooth(in_shadow.view(np.uint8), suns[0].softness, camera.width, camera.height)


def _nearness(rasterizer: Rasterizer, triangle: Ints, step: int) -> Floats:
    """At the middle of each block of `step` pixels a side, given the (rows, columns) triangle there; 0 for none."""
    along_x, along_y, constant = (np.append(part, 0)[triangle] for part in rasterizer.depth_plane)
    along_x *= (np.arange(triangle.shape[1]) + 0.5) * step
    along_y *= (np.arange(triangle.shape[0])[:, None] + 0.5) * step
    constant += along_x
    constant += along_y
    return constant.astype(np.float32)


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
    depths = np.einsum("k,kn->n", frame[2], view.soup.vertices)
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
    matrix[2, 3] = 1 - depths.min()
    far = float(np.ptp(depths)) + 2
    return Camera(width, height, (scale, scale), (-low[0] * scale, -low[1] * scale), matrix, True, 0, far)


def _smooth(in_shadow: Pixels, softness: float, width: int, height: int) -> Pixels:
    """Blur the blocks, and enlarge them to pixels by linear interpolation."""
    cover = in_shadow.astype(np.uint16) * (FULL_COVER + 2 * FAINT)
    for _ in range(2 if softness < SOFT else 3):
        wide = np.pad(cover, 1, mode="edge")
        rows = wide[:, :-2] + 2 * wide[:, 1:-1] + wide[:, 2:]
        cover = (rows[:-2] + 2 * rows[1:-1] + rows[2:] + 8) >> 4
    # One block more, for an image whose side is no multiple of three.
    blocks = np.pad((cover.clip(FAINT, FULL_COVER + FAINT) - FAINT).astype(np.uint8), (1, 2), mode="edge")
    return _thirds(np.ascontiguousarray(_thirds(blocks.T.copy())[:width].T))[:height]


def _thirds(blocks: Pixels) -> Pixels:
    """Three rows for each but the first and last, and three times the values."""
    twice = 2 * blocks[1:-1]
    return np.stack([blocks[:-2] + twice, blocks[1:-1] + twice, blocks[2:] + twice], axis=1).reshape(
        -1, blocks.shape[1]
    )
