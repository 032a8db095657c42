"""The draft engine: shade the runs that made the labels. No bpy and no GL.

A pixel travels as one 32-bit integer: red, green, blue, and how much of its light a shadow would take.
"""

import numpy as np

from ...geometry.arrays import Floats, Ints, Pixels, expand, fill_runs
from ...geometry.material import linear_rgb, srgb
from ..visibility import view as visibility
from .shading import LEVELS, corner_light, ramps, wardrobe
from .shadows import shadow_cover
from .smoothing import smooth_shallow_edges
from .view import SAMPLES_ACROSS, View, at_centres, look_at

# While samples are summed, each channel has 16 bits of an int64, so that one addition serves all four.
CHANNELS = 1 << 16 * np.arange(4, dtype=np.int64)
# A run is cut into pieces that differ by about this many ramp levels, but none shorter than MIN_PIECE samples.
LEVEL_STEP = 3
MIN_PIECE = 2 * SAMPLES_ACROSS
# By how many ramp levels the light falls off: away from the key light's side, and toward the bottom.
SIDE_FALLOFF = 7
DOWN_FALLOFF = 7


def draft_image(seen: visibility.View) -> Pixels:
    """(height, width, 3) sRGB."""
    view = look_at(seen.scene)
    width, height = view.scene.camera.width, view.scene.camera.height
    start, color = _pieces(view)
    first, central = at_centres(start, color, width * height)
    pixels = fill_runs(first, _packed(central.view(np.uint16)), width * height)
    triangle = view.triangle_map()
    pixel, mean = _mean_of_samples(start, color)
    before = pixels[pixel]
    smooth_shallow_edges(pixels, triangle, view.rasterizer.screen)
    # Smoothing a pixel both ways would notch the edge.
    pixels[pixel] = np.where(pixels[pixel] == before, mean, pixels[pixel])
    cover = shadow_cover(view, triangle)
    if cover is not None:
        _darken(pixels, cover.ravel())
    channels = pixels.view(np.uint8).reshape(height, width, 4)
    image = np.empty((height, width, 3), np.uint8)
    for channel in range(3):
        image[..., channel] = channels[..., channel]
    return image


def _pieces(view: View) -> tuple[Ints, Ints]:
    """Cut the runs into pieces of one colour: the first sample of each, and that colour."""
    level_plane, ramp, shadowed, table = _paint(view)
    start, triangle, length = view.runs.start, view.runs.triangle, view.runs.lengths
    row = start // view.runs.grid.columns
    slope, along_y, constant = (part[triangle] for part in level_plane)
    at_start = slope * (start - row * view.runs.grid.columns) + along_y * row + constant

    pieces = (np.minimum(np.abs(slope) / LEVEL_STEP, 1 / MIN_PIECE) * length).astype(np.intp) + 1
    run, piece = expand(np.zeros_like(pieces), pieces)
    piece_length = (length / pieces)[run]
    along = piece * piece_length
    level = (at_start[run] + slope[run] * (along + piece_length / 2)).astype(np.intp)
    triangle = triangle[run]
    color = table[ramp[triangle] + np.minimum(np.maximum(level, 0), LEVELS - 1)] + shadowed[triangle]
    return start[run] + along.astype(np.intp), color


def _paint(view: View) -> tuple[list[Floats], Ints, Ints, Ints]:
    """For each screen triangle, and last for the sky: the plane of its ramp level over (sample, row), where its
    ramp starts, and its fourth channel. Then the colours of all ramps."""
    scene, screen = view.scene, view.rasterizer.screen
    materials, worn = wardrobe(scene.items)
    material = worn[screen.source]
    level, shadowed = corner_light(view, materials, material)
    toward_light = scene.lighting.suns[0].toward_light if scene.lighting.suns else (0, 0, 0)
    side = np.sign(scene.camera.world_to_camera[0, :3] @ toward_light)
    along_x, along_y, constant = screen.plane(level)
    plane = (
        (along_x + side * SIDE_FALLOFF / screen.width) / SAMPLES_ACROSS,
        along_y - DOWN_FALLOFF / screen.height,
        constant + (along_y + DOWN_FALLOFF - side * SIDE_FALLOFF) / 2,
    )
    sky = np.rint(srgb(linear_rgb(scene.lighting.sky_color) * scene.lighting.sky_strength) * 255).astype(np.int64)
    table = np.append(ramps(materials, scene.lighting) @ CHANNELS[:3], np.full(LEVELS, sky @ CHANNELS[:3]))
    # Pixels are sRGB, in which a loss of light looks smaller.
    lost = ((1 - (1 - shadowed.clip(0, 0.95)) ** (1 / 2.2)) * 255).astype(np.int64)
    ramp = np.append(material, len(materials)) * LEVELS
    return [np.append(part, 0) for part in plane], ramp, np.append(lost * CHANNELS[3], 0), table


def _mean_of_samples(start: Ints, color: Ints) -> tuple[Ints, Ints]:
    """The pixels in which a piece starts, which alone have samples that differ, and their colours."""
    pixel = start // SAMPLES_ACROSS
    last = np.flatnonzero(np.diff(pixel, append=-1) != 0)
    # The pixel's earlier samples keep the colour from before the piece.
    lag = np.cumsum(np.diff(color, prepend=0) * (start - pixel * SAMPLES_ACROSS))[last]
    sums = color[last] * SAMPLES_ACROSS - np.diff(lag, prepend=0)
    return pixel[last], _packed(sums.view(np.uint16) // SAMPLES_ACROSS)


def _packed(channels: Ints) -> Ints:
    return channels.astype(np.uint8).view(np.uint32)


def _darken(pixels: Ints, cover: Pixels) -> None:
    where = np.flatnonzero(cover > 0)
    color = pixels[where]
    left = 256 - ((color >> 24) * cover[where] >> 8)
    pixels[where] = ((color & 0xFF00FF) * left & 0xFF00FF00 | (color & 0xFF00) * left & 0xFF0000) >> 8
