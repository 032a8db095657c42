"""The draft engine: shade the runs that made the labels. No bpy and no GL.

A pixel is a weighted mean of nine samples: three across on its centre line, which the labels
already have, and three on each of its upper and lower edges, which it shares with its neighbours.
Colours travel as one integer with 16 bits a channel, so that one addition serves all channels.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Ints, Pixels, expand
from ..geometry.material import linear_rgb, srgb
from .shading import LEVELS, corner_light, ramps, wardrobe
from .shadows import shadow_cover
from .view import SAMPLES_ACROSS, View
from .zbuffer import Grid, Runs

CHANNELS = 1 << 16 * np.arange(4, dtype=np.int64)
# Two edge rows and the doubled centre row, of three samples each, times 21 is 252: nearly a byte's shift.
TO_HIGH_BYTE = 256 / (4 * SAMPLES_ACROSS)
# A run is cut into pieces that differ by at most this many ramp levels.
LEVEL_STEP = 1.5
# The light falls off by this many ramp levels from the left or right edge to the other, and toward the top and bottom.
SIDE_FALLOFF = 10
VIGNETTE = 8
ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class Paint:
    """For each screen triangle, and last for the sky: the plane of its ramp level, and its ramp's place in `table`."""

    level: tuple[Floats, ...]
    ramp: Ints
    shadowed: Ints
    table: Ints


def draft_image(view: View) -> Pixels:
    """(height, width, 3) sRGB."""
    width, height = view.scene.camera.width, view.scene.camera.height
    paint = _paint(view)
    centres = _steps(view.runs, paint)
    edges = _steps(view.rasterizer.runs(Grid(view.runs.grid.columns, height + 1, SAMPLES_ACROSS, top=0)), paint)
    cover = shadow_cover(view)
    image = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, ROWS_AT_ONCE):
        bottom = min(top + ROWS_AT_ONCE, height)
        upper_and_lower = _rows(*edges, top, bottom + 1, width)
        total = _rows(*centres, top, bottom, width)
        total += total
        total += upper_and_lower[:-width]
        total += upper_and_lower[width:]
        channels = total.view(np.uint8).reshape(-1, 8)[:, 1::2]
        if cover is not None:
            _darken(total, channels[:, 3], cover[top:bottom].ravel())
        for channel in range(3):
            image[top:bottom].reshape(-1, 3)[:, channel] = channels[:, channel]
    return image


def _paint(view: View) -> Paint:
    scene, screen = view.scene, view.rasterizer.screen
    materials, worn = wardrobe(scene.items)
    material = worn[screen.source]
    level, shadowed = corner_light(view, materials, material)
    along_x, along_y, constant = screen.plane(level)
    if scene.lighting.suns:
        light_on_right = np.sign(scene.camera.world_to_camera[0, :3] @ scene.lighting.suns[0].toward_light)
        along_x += light_on_right * SIDE_FALLOFF / screen.width
        constant -= light_on_right * SIDE_FALLOFF / 2
    sky = srgb(linear_rgb(scene.lighting.sky_color) * scene.lighting.sky_strength) * 255
    colors = np.concatenate([ramps(materials, scene.lighting), np.broadcast_to(sky, (1, LEVELS, 3))])
    # The encoded value that is left in full shadow is the share of light left, under sRGB's gamma.
    lost = (1 - (1 - shadowed.clip(0, 0.95)) ** (1 / 2.2)) * 255
    return Paint(
        tuple(np.append(part, 0) for part in (along_x, along_y, constant)),
        np.append(material, len(materials)) * LEVELS,
        np.append(_fixed(lost) * CHANNELS[3], 0),
        (_fixed(colors) @ CHANNELS[:3]).ravel(),
    )


def _fixed(values: Floats | Ints) -> Ints:
    return ((values + 0.5) * TO_HIGH_BYTE).astype(np.int64)


def _steps(runs: Runs, paint: Paint) -> tuple[Ints, Ints, Ints]:
    """Cut the runs into pieces of one colour. Gives the changes along each row, which sum to its pixels.

    For each pixel in which pieces start: its index, and the change that it and the next pixel take.
    """
    grid, triangle, length = runs.grid, runs.triangle, runs.lengths
    along_x, along_y, constant = (part[triangle] for part in paint.level)
    row = runs.start // grid.columns
    y = np.arange(grid.rows) + grid.top
    vignette = VIGNETTE * (0.4 - (2 * y / grid.rows - 1) ** 2)
    slope = along_x / SAMPLES_ACROSS
    offset = along_y * y[row] + constant + vignette[row] + slope * (runs.start - row * grid.columns)
    pieces = np.minimum(np.abs(slope) * (length / LEVEL_STEP), length / (2 * SAMPLES_ACROSS)).astype(np.intp) + 1
    run, piece = expand(np.zeros_like(pieces), pieces)
    piece_length = (length / pieces)[run]
    along = piece * piece_length
    level = (offset[run] + slope[run] * (along + piece_length / 2)).clip(0, LEVELS - 1).astype(np.intp)
    triangle = triangle[run]
    color = paint.table[paint.ramp[triangle] + level] + paint.shadowed[triangle]

    start = runs.start[run] + along.astype(np.intp)
    pixel = start // SAMPLES_ACROSS
    # The pixel's earlier samples keep the colour before the piece.
    lag = np.cumsum(np.diff(color, prepend=0) * (start - pixel * SAMPLES_ACROSS))
    last = np.flatnonzero(np.diff(pixel, append=-1))
    return pixel[last], color[last] * SAMPLES_ACROSS, np.diff(lag[last], prepend=0)


def _rows(pixel: Ints, color: Ints, lag: Ints, top: int, bottom: int, width: int) -> Ints:
    """The sum of each pixel's samples, on the rows [top, bottom)."""
    part = slice(*np.searchsorted(pixel, (top * width, bottom * width)))
    where = pixel[part] - top * width
    sums = np.zeros((bottom - top) * width, np.int64)
    sums[where[1:]] = color[part][1:] - color[part][:-1]
    sums[0] = color[part][0]
    np.cumsum(sums, out=sums)
    sums[where] -= lag[part]
    return sums


def _darken(total: Ints, loses: Pixels, cover: Pixels) -> None:
    where = np.flatnonzero(cover > 0)
    left = 256 - (loses[where].astype(np.int64) * cover[where] >> 8)
    total[where] = (total[where] >> 8 & 0x00FF00FF00FF) * left
