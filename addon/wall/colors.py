"""Bricks' colours, as a table writes them and as Blender holds them."""

import re
from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats
from .bricks import quoted

CLAY = "#A5523A"
_CSS_COLORS = (
    "black#000000 white#FFFFFF gray#808080 grey#808080 red#FF0000 green#008000 blue#0000FF yellow#FFFF00 "
    "orange#FFA500 purple#800080 brown#A52A2A cyan#00FFFF magenta#FF00FF maroon#800000 silver#C0C0C0 navy#000080 "
    "lime#00FF00 teal#008080 olive#808000 aqua#00FFFF fuchsia#FF00FF pink#FFC0CB beige#F5F5DC tan#D2B48C "
)
NAMED_COLORS = dict(re.findall(r"(\w+)(#\w+)", _CSS_COLORS))
HEX_COLOR = re.compile(r"#([0-9a-f]{3})|#?([0-9a-f]{6})(?:[0-9a-f]{2})?", re.IGNORECASE)
_DECIMAL = re.compile(r"[1-9][0-9]*")


def read_colors(cells: Sequence[str]) -> Floats:
    """Parse cells into linear (RGBA, N), with NaN where a cell is not a colour. An empty cell is plain clay."""
    texts = {cell: cell.strip() for cell in set(cells)}
    # Digits alone may be a decimal number, unless a cell like them can only be hexadecimal.
    hex_lengths = {len(text) for text in texts.values() if _is_bare_hex(text) and not _DECIMAL.fullmatch(text)}
    code_of = {
        cell: -1 if _DECIMAL.fullmatch(text) and len(text) not in hex_lengths else _code(text)
        for cell, text in texts.items()
    }
    codes = np.array([code_of[cell] for cell in cells], np.int64)
    srgb = np.stack([codes >> 16 & 255, codes >> 8 & 255, codes & 255, np.full(len(codes), 255)]) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return np.where(codes < 0, np.nan, linear)


def why_no_color(cell: str) -> str:
    text = cell.strip()
    if _DECIMAL.fullmatch(text) and _is_bare_hex(text):
        decimal = f", or #{int(text):06X} if it is decimal" if int(text) < 1 << 24 else ""
        return f"{quoted(text)} is ambiguous: write #{text} if it is hexadecimal{decimal}"
    return f"{quoted(cell)} is not a colour such as {CLAY} or red"


def _is_bare_hex(text: str) -> bool:
    return not text.startswith("#") and bool(HEX_COLOR.fullmatch(text))


def _code(cell: str) -> int:
    text = cell.strip().lower() or CLAY
    match = HEX_COLOR.fullmatch(NAMED_COLORS.get(text, text))
    return int(match[2] or "".join(2 * digit for digit in match[1]), 16) if match else -1


def color_codes(linear: Floats) -> list[str]:
    """Write (linear RGBA, N) colours as `#RRGGBB`."""
    rgb = np.clip(linear[:3], 0, 1)
    srgb = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return [f"#{red:02X}{green:02X}{blue:02X}" for red, green, blue in np.round(255 * srgb.T).astype(np.int64).tolist()]
