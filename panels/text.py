"""Wrap text to fit the sidebar, since Blender's labels cut off long text."""

from collections.abc import Callable
from typing import Any

from ..addon.blender.ui.pen import text_width, ui_scale

# In pixels at a resolution scale of 1: the tabs and a panel's padding, a box's padding, and an icon.
PANEL_MARGIN = 58
BOX_MARGIN = 12
ICON_WIDTH = 22
LINE_HEIGHT = 0.8


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break text into lines. A word, such as a path, is split only if it is too long for a line of its own."""
    lines = [""]
    for word in text.split():
        if lines[-1] and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        lines += [""] if lines[-1] else []
        for part in [word] if fits(word) else word:
            lines += [""] if lines[-1] and not fits(lines[-1] + part) else []
            lines[-1] += part
    return lines


def lines_of(context: Any, text: str, inset: int) -> list[str]:
    """Wrap text to the sidebar's width. `inset` is the width that boxes, lists and icons take up beside it."""
    size = context.preferences.ui_styles[0].widget.points
    width = context.region.width - ui_scale() * (PANEL_MARGIN + inset)
    return wrap(text, lambda line: text_width(line, size) <= width)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE", inset: int = 0) -> Any:
    column = layout.column(align=True)
    column.scale_y = LINE_HEIGHT
    for number, line in enumerate(lines_of(context, text, inset + ICON_WIDTH * (icon != "NONE"))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column


def spell_per(per: str) -> str:
    return "per connected part" if per == "connected" else f"per {per}"
