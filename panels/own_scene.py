"""The What to Count panel, which labels a scene that the user made."""

from typing import Any

from ..operators.base import outside_object_mode
from ..operators.jobs import OWN
from ..operators.label import LabelScene
from .base import SidebarPanel, greyed_button, main_row


def _cannot_label(scene: Any, chosen: str) -> str | None:
    return "The scene has no camera" if not scene.camera else None if chosen else "Choose what to count"


class OwnScenePanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_own_scene"
    bl_label = "What to Count"
    bl_order = 1
    jobs = (OWN,)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_label, self.split_layout()
        layout.row().prop(settings, "source", expand=True)
        if settings.source == "collection":
            layout.prop_search(settings, "collection", context.blend_data, "collections")
        else:
            layout.prop_search(settings, "object", context.scene, "objects")
        layout.prop(settings, "noun")
        layout.prop(settings, "plural", placeholder="Auto")
        chosen = getattr(settings, settings.source)
        row = main_row(layout)
        if reason := outside_object_mode(context) or _cannot_label(context.scene, chosen):
            greyed_button(row, reason, LabelScene.bl_label)
        else:
            button = row.operator(LabelScene.bl_idname)
            button.noun, button.plural = settings.noun, settings.plural
            setattr(button, settings.source, chosen)


CLASSES = (OwnScenePanel,)
