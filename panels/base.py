"""What every panel shares."""

from typing import Any

import bpy

from ..operators.jobs import JOBS

MAIN_BUTTON_HEIGHT = 1.4


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Scene Tally"
    # The jobs in which it is shown.
    jobs: tuple[str, ...] = tuple(JOBS)

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.scene.scenetally.job in cls.jobs

    def split_layout(self) -> Any:
        """Return the panel's layout, set to put the fields' names in a column of their own."""
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout


class Unavailable(bpy.types.Operator):
    """A placeholder for an operator that cannot run with the panel's fields, which its `poll` cannot see."""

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
