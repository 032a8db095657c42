"""The cells of a `color` column."""

import re
from collections.abc import Sequence

import numpy as np

from .cuboids import Floats

CLAY = "#A5523A"
# As in CSS.
NAMED_COLORS = {
    "black": "#000000",
    "white": "#FFFFFF",
    "gray": "#808080",
    "grey": "#808080",
    "red": "#FF0000",
    "green": "#008000",
    "blue": "#0000FF",
    "yellow": "#FFFF00",
    "orange": "#FFA500",
    "purple": "#800080",
    "brown": "#A52A2A",
    "cyan": "#00FFFF",
    "magenta": "#FF00FF",
    "maroon": "#800000",
    "pink": "#FFC0CB",
    "beige": "#F5F5DC",
    "tan": "#D2B48C",
}
HEX_COLOR = re.compile(r"#([0-9a-f]{3})|#?([0-9a-f]{6})(?:[0-9a-f]{2})?", re.IGNORECASE)


def read_colors(cells: Sequence[str]) -> Floats:
    """Linear (RGBA, N); NaN where a cell is no colour. An empty cell is plain clay."""
    code_of = {cell: _code(cell) for cell in set(cells)}
    codes = np.array([code_of[cell] for cell in cells], np.int64)
    srgb = np.stack([codes >> 16 & 255, codes >> 8 & 255, codes & 255, np.full(len(codes), 255)]) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return np.where(codes < 0, np.nan, linear)


def _code(cell: str) -> int:
    text = cell.strip().lower() or CLAY
    match = HEX_COLOR.fullmatch(NAMED_COLORS.get(text, text))
    return int(match[2] or "".join(2 * digit for digit in match[1]), 16) if match else -1
