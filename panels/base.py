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


class Unavailable(bpy.types.Operator):
    """Stands in for an operator that the panel's fields do not allow to run, which its `poll` cannot know."""

    bl_idname = "scenetally.unavailable"
    bl_label = "Unavailable"
    bl_options = {"INTERNAL"}

    reason: bpy.props.StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return str(properties.reason)


def greyed_button(layout: Any, reason: str, text: str, icon: str = "NONE") -> None:
    row = layout.row(align=True)
    row.enabled = False
    row.operator(Unavailable.bl_idname, text=text, icon=icon).reason = reason


def main_row(layout: Any) -> Any:
    row = layout.row(align=True)
    row.scale_y = MAIN_BUTTON_HEIGHT
    return row


CLASSES = (Unavailable,)
