"""Check and relabel a counting scene, and leave it."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..addon.blender.render.image import apply_settings
from ..addon.blender.samples.relabel import relabel
from ..addon.blender.samples.sample_scene import (
    activate,
    check_sample,
    is_sample_scene,
    stored_snapshot,
)
from ..addon.blender.samples.seat import seat_objects
from ..addon.blender.ui.reports import REPORT_KEYS, report_of, store_scene_report, toggle_findings
from ..addon.blender.ui.viewport import leave_camera, look_through_camera
from ..addon.errors import InputError
from ..addon.files import write_report
from ..addon.report import Report
from .base import (
    PATH_OPTIONS,
    CheckOperator,
    Operator,
    outside_object_mode,
    report_path_property,
    resolve_path,
    strict_property,
    without_labels,
)
from .settings import shared_settings


class CheckScene(CheckOperator):
    """Check the scene as it now stands against its labels"""

    bl_idname = "scenetally.check_scene"
    bl_label = "Check Scene"
    subject = "scene"

    report_path: report_path_property()
    strict: strict_property()

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    def make_report(self, context: Any) -> Report:
        report = check_sample(context.scene)
        store_scene_report(context.scene, report)
        return report


class Relabel(Operator):
    """Accept the scene as it now stands, and work out its answer and boxes again"""

    bl_idname = "scenetally.relabel"
    bl_label = "Relabel"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    def run(self, context: Any) -> None:
        changed, report = relabel(context.scene)
        store_scene_report(context.scene, report)
        answer = stored_snapshot(context.scene).answer
        news = f"{'Relabelled' if changed else 'Nothing has changed'}: the answer is {answer}"
        self.report({"INFO" if report.passed else "WARNING"}, news if report.passed else f"{news}. {report.summary()}")


class SeatObjects(Operator):
    """Put the selected objects on their panel or belt, keeping their place in the picture"""

    bl_idname = "scenetally.seat_objects"
    bl_label = "Seat Objects"
    bl_options = {"REGISTER", "UNDO"}

    unsupported: BoolProperty(
        name="All Unsupported",
        description="Seat every object that is off its support, instead of the selected ones",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return str(cls.__doc__).replace("the selected", "these" if properties.unsupported else "the selected")

    def run(self, context: Any) -> None:
        scene = context.scene
        moved, refused = seat_objects(scene, None if self.unsupported else set(context.view_layer.objects.selected))
        if refused and not moved:
            raise InputError(". ".join(refused))
        if moved and report_of(scene, "scene"):
            store_scene_report(scene, check_sample(scene))
        news = moved if len(moved) == 1 else [f"{len(moved):,} objects have moved" if moved else "Nothing had to move"]
        self.report({"WARNING" if refused else "INFO"}, ". ".join([*news, *refused]))


class SaveReport(Operator):
    """Write this report to a JSON file"""

    bl_idname = "scenetally.save_report"
    bl_label = "Save Report"

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE", *PATH_OPTIONS})
    subject: EnumProperty(items=[(name, name.title(), "") for name in REPORT_KEYS], options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        self.filepath = self.filepath or f"{self.subject}_report.json"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        report = report_of(context.scene, self.subject)
        if report is None:
            raise InputError(f"There is no {self.subject} report. Run Check {self.subject.title()} first.")
        path = resolve_path(self.filepath)
        write_report(path, report.dumps())
        self.report({"INFO"}, f"Saved {path.name}")


class ToggleFindings(Operator):
    """Show or hide what this check found"""

    bl_idname = "scenetally.toggle_findings"
    bl_label = "Findings"
    bl_options = {"INTERNAL"}

    name: StringProperty()

    def run(self, context: Any) -> None:
        toggle_findings(context.scene, self.name)


class ViewSample(Operator):
    """Look through the camera, where the boxes are"""

    bl_idname = "scenetally.view_sample"
    bl_label = "Look Through Camera"
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return None if context.scene.camera else "The scene has no camera"

    def run(self, context: Any) -> None:
        look_through_camera(context)


class LeaveSample(Operator):
    """Go back to your own scene. The sample stays in its scene"""

    bl_idname = "scenetally.leave_sample"
    bl_label = "Back to My Scene"
    bl_options = {"INTERNAL", "UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return outside_object_mode(context) if own_scene(context.scene) else "There is no scene to go back to"

    def run(self, context: Any) -> None:
        target = own_scene(context.scene)
        apply_settings(target, shared_settings(context.scene))
        activate(target)
        leave_camera(context)


def own_scene(scene: Any) -> Any:
    """Find the user's own scene to go back to from a sample's scene, preferring the one that they came from."""
    theirs = [each for each in bpy.data.scenes if is_sample_scene(scene) and not is_sample_scene(each)]
    return next((each for each in theirs if each.name == scene.scenetally.came_from), theirs[0] if theirs else None)


CLASSES = (CheckScene, Relabel, SeatObjects, SaveReport, ToggleFindings, ViewSample, LeaveSample)
