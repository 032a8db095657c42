"""Text that fits the sidebar. Blender's labels do not wrap; they cut."""

from collections.abc import Callable
from typing import Any

import blf

# In pixels at a resolution scale of 1: the tabs and a panel's padding, a box's padding, and an icon.
PANEL_MARGIN = 52
BOX_MARGIN = 12
ICON_WIDTH = 22
LINE_HEIGHT = 0.8


def wrap(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break between words, and inside a word, such as a path, only if it is too long for a line of its own."""
    lines = [""]
    for word in text.split():
        if lines[-1] and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        lines += [""] if lines[-1] else []
        for piece in [word] if fits(word) else word:
            lines += [""] if lines[-1] and not fits(lines[-1] + piece) else []
            lines[-1] += piece
    return lines


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE", inset: int = 0) -> Any:
    """`inset` is the width that boxes and lists round it take up."""
    preferences = context.preferences
    scale = preferences.system.ui_scale or 1
    width = context.region.width - scale * (PANEL_MARGIN + inset + ICON_WIDTH * (icon != "NONE"))
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    column = layout.column(align=True)
    column.scale_y = LINE_HEIGHT
    for number, line in enumerate(wrap(text, lambda line: blf.dimensions(0, line)[0] <= width)):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column
