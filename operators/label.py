"""The Label My Scene operator."""

from typing import Any

from bpy.props import StringProperty

from ..addon.blender.samples.label import ask_about, read_own
from ..addon.blender.samples.sample_scene import store_snapshot
from ..addon.blender.ui.reports import store_scene_report
from ..addon.blender.ui.viewport import look_through_camera
from ..addon.tasks.checks import check_scene
from ..addon.tasks.sampling import Origin
from ..addon.tasks.snapshot import Snapshot
from .base import Operator


class LabelScene(Operator):
    """Count and box the objects of a collection, or the islands of a mesh, as the scene's camera sees them"""

    bl_idname = "scenetally.label_scene"
    bl_label = "Label My Scene"
    bl_options = {"REGISTER", "UNDO"}

    collection: StringProperty(name="Collection", description="Count this collection's objects", options={"SKIP_SAVE"})
    object: StringProperty(name="Object", description="Count this mesh's islands", options={"SKIP_SAVE"})
    noun: StringProperty(
        name="Noun",
        description="What one counted object is called, such as chair",
        default="object",
        options={"SKIP_SAVE"},
    )
    plural: StringProperty(name="Plural", description="The noun's plural, if irregular", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        labelled = read_own(context.scene, ask_about(self.collection, self.object, self.noun, self.plural))
        snapshot = Snapshot.of(labelled, Origin(0, {}, labelled.query.question.version, edited=True))
        store_snapshot(context.scene, snapshot)
        report = check_scene(labelled, snapshot)
        store_scene_report(context.scene, report)
        look_through_camera(context)
        warnings = [check.message for check in report.checks if check.status == "warn"]
        if not labelled.scene.countable:
            warnings.append("None of it is rendered")
        if warnings:
            print(report.to_text())
        self.report({"WARNING" if warnings else "INFO"}, ". ".join([f"Counted {snapshot.answer:,}", *warnings]))


CLASSES = (LabelScene,)
