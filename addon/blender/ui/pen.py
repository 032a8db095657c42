"""Draw lines, boxes and numbered tags on the GPU, for draw handlers."""

from typing import Any

import blf as blf_module
import bpy
import gpu as gpu_module
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...geometry.arrays import Floats, Ints

# The stubs say that their functions return nothing.
blf: Any = blf_module
gpu: Any = gpu_module

Color = tuple[float, float, float, float]

INK: Color = (0.02, 0.02, 0.02, 1)
FONT = 0
FONT_SIZE = 11
DASH = 6


def ui_scale() -> float:
    context: Any = bpy.context
    return float(context.preferences.system.ui_scale or 1)


def lines(ends: Floats, color: Color, width: float) -> None:
    """Draw a line between pairs of points, in two or three dimensions."""
    points = ends.reshape(-1, ends.shape[-1])
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * ui_scale())
    _draw(shader, "LINES", points, color)


def edged_lines(ends: Floats, color: Color, width: float = 2) -> None:
    """Draw lines with a dark edge, so that they show on any colour."""
    lines(ends, (0, 0, 0, min(0.35 * width, 0.7) * color[3]), 2 * width + 0.5)
    lines(ends, color, width)


def triangles(corners: Floats, color: Color) -> None:
    _draw(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", corners.reshape(-1, corners.shape[-1]), color)


def fill(boxes: Floats, color: Color) -> None:
    triangles(boxes[:, [0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]].reshape(-1, 2), color)


def box_sides(boxes: Floats) -> Floats:
    return boxes[:, [0, 1, 2, 1, 2, 1, 2, 3, 2, 3, 0, 3, 0, 3, 0, 1]].reshape(-1, 2)


def dashes(ends: Floats) -> Floats:
    """Break lines into dashes, with one at each end. Zooming in far stretches them, so that they stay few."""
    starts, stops = ends[::2], ends[1::2]
    counts = (np.linalg.norm(stops - starts, axis=1) / (2 * DASH * ui_scale())).clip(1, 40).astype(np.int64) + 1
    lines = [np.linspace(start, stop, 2 * count) for start, stop, count in zip(starts, stops, counts, strict=True)]
    return np.concatenate([ends[:0], *lines])


def text_width(text: str, size: float) -> float:
    blf.size(FONT, size * ui_scale())
    return float(blf.dimensions(FONT, text)[0])


def number_sizes(numbers: Ints, size: float) -> Floats:
    """Give the width and the height (n, 2) of the tag of each number. All digits are equally wide."""
    digits = np.floor(np.log10(numbers + 0.5)) + 1
    widths = np.ceil(digits * text_width("0", size) + size / 3 * ui_scale())
    return np.stack([widths, np.full(len(numbers), round(1.15 * size * ui_scale()))], axis=1)


def tags(texts: list[str], centres: Floats, sizes: Floats, size: float, patch: Color, ink: Color = INK) -> None:
    """Draw each text, in type of this size, on a patch of colour."""
    corners = np.rint(centres - sizes / 2)
    fill(np.hstack([corners, corners + sizes]), patch)
    blf.size(FONT, size * ui_scale())
    blf.color(FONT, *ink)
    height = blf.dimensions(FONT, "0")[1]
    for text, (x, y) in zip(texts, (corners + sizes / 2).tolist(), strict=True):
        blf.position(FONT, round(x - blf.dimensions(FONT, text)[0] / 2), round(y - height / 2), 0)
        blf.draw(FONT, text)


def note(text: str, left: float, bottom: float, color: Color) -> float:
    """Draw a line of text on a patch of colour, and give its width."""
    sizes = np.array([(text_width(text, FONT_SIZE) + 8 * ui_scale(), (FONT_SIZE + 6) * ui_scale())])
    tags([text], sizes / 2 + (left, bottom), sizes, FONT_SIZE, color)
    return float(sizes[0, 0])


def _draw(shader: Any, kind: str, points: Floats, color: Color) -> None:
    if len(points):
        in_space = np.zeros((len(points), 3), np.float32)
        in_space[:, : points.shape[1]] = points
        gpu.state.blend_set("ALPHA")
        shader.uniform_float("color", color)
        batch_for_shader(shader, kind, {"pos": in_space}).draw(shader)
        gpu.state.blend_set("NONE")
