"""The top of the sidebar: the switch between its jobs, and the way back from a sample's scene."""

from typing import Any

from ..operators.scene import LeaveSample, own_scene
from .base import SidebarPanel, main_row


class JobsPanel(SidebarPanel):
    # It keeps its header. Without one, Blender would put this tab ahead of its own.
    bl_idname = "SCENETALLY_PT_jobs"
    bl_label = "Job"
    bl_order = 0

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        if own_scene(context.scene):
            layout.operator(LeaveSample.bl_idname, icon="BACK")
            layout.separator(factor=0.5)

    def draw(self, context: Any) -> None:
        main_row(self.layout).prop(context.scene.scenetally, "job", expand=True)


CLASSES = (JobsPanel,)
