"""The What to Count panel, which labels a scene that the user made."""

from typing import Any

from ..operators.base import outside_object_mode
from ..operators.jobs import OWN, job_of_labels
from ..operators.label import LabelScene
from .base import SidebarPanel, greyed_button, main_row


def _obstacle(context: Any, settings: Any) -> str | None:
    if not context.scene.camera:
        return "The scene has no camera"
    if not getattr(settings, settings.source):
        return "Choose what to count"
    return "Choose the attribute" if settings.per == "attribute" and not settings.attribute else None


def _label_button(layout: Any, context: Any, text: str, *, add: bool) -> None:
    settings, icon = context.scene.scenetally_label, "ADD" if add else "NONE"
    if reason := outside_object_mode(context) or _obstacle(context, settings):
        greyed_button(layout, reason, text, icon)
        return
    button = layout.operator(LabelScene.bl_idname, text=text, icon=icon)
    button.noun, button.plural, button.per, button.add = settings.noun, settings.plural, settings.per, add
    button.attribute = settings.attribute if settings.per == "attribute" else ""
    setattr(button, settings.source, getattr(settings, settings.source))


class OwnScenePanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_own_scene"
    bl_label = "What to Count"
    bl_order = 1
    jobs = (OWN,)

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally_label, self.split_layout()
        source = layout.column(align=True)
        source.use_property_split = False
        source.row(align=True).prop(settings, "source", expand=True)
        if settings.source == "collection":
            source.prop_search(settings, "collection", context.blend_data, "collections", text="")
        else:
            source.prop_search(settings, "object", context.scene, "objects", text="")
        fields = layout.column()
        fields.prop(settings, "per", text="One Per")
        if settings.per == "attribute":
            fields.prop(settings, "attribute")
        elif (settings.source, settings.per) == ("object", "object"):
            fields.label(text="Each island counts as one", icon="INFO")
        fields.prop(settings, "noun")
        fields.prop(settings, "plural", placeholder="Auto")
        buttons = layout.column(align=True)
        _label_button(main_row(buttons), context, LabelScene.bl_label, add=False)
        if job_of_labels(context.scene) == OWN:
            _label_button(buttons, context, "Add as Another Class", add=True)


CLASSES = (OwnScenePanel,)
