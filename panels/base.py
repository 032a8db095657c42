"""What every panel shares."""

from typing import Any

import bpy

MAIN_BUTTON_HEIGHT = 1.4


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Scene Tally"

    def split_layout(self) -> Any:
        """With each field's name in a column of its own."""
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout


def main_row(layout: Any) -> Any:
    row = layout.row(align=True)
    row.scale_y = MAIN_BUTTON_HEIGHT
    return row
