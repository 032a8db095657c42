"""What every operator shares: bad input becomes an error report, and paths are resolved."""

from pathlib import Path
from typing import Any

import bpy

from ..addon.blender.samples.sample_scene import SNAPSHOT_KEY
from ..addon.blender.ui import staleness
from ..addon.blender.ui.reports import list_findings
from ..addon.errors import InputError
from ..addon.files import write_report
from ..addon.report import Report

# From 4.5 on, Blender marks a path such as //bricks.csv red unless the property says it can take one.
PATH_OPTIONS: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class Operator(bpy.types.Operator):
    """The base operator. Subclasses define `run`, whose InputError goes to the status bar or raises in a script."""

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        """Say why the operator cannot run now, or return None. The reason is the tooltip of its greyed button."""
        return None

    @classmethod
    def poll(cls, context: Any) -> bool:
        reason = cls.obstacle(context)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            self.run(context)
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        staleness.refresh()
        return {"FINISHED"}


class CheckOperator(Operator):
    """The base of the check operators. Subclasses define `make_report`, which also stores the report."""

    # Which of the scene's two reports it makes: "wall" or "scene".
    subject = "wall"

    def make_report(self, context: bpy.types.Context) -> Report:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        report = self.make_report(context)
        list_findings(context.scene, self.subject)
        print(report.to_text())
        if self.properties.report_path:
            write_report(resolve_path(self.properties.report_path), report.dumps())
        if report.passed:
            self.report({"INFO"}, report.summary())
        elif self.properties.strict:
            self.report({"ERROR"}, "\n".join([report.summary(), *(check.message for check in report.failed)]))
        else:
            self.report({"WARNING"}, report.summary())


def outside_object_mode(context: Any) -> str | None:
    return None if context.mode == "OBJECT" else "Switch to Object Mode first"


def without_labels(context: Any) -> str | None:
    if SNAPSHOT_KEY not in context.scene:
        return "This scene has no labels. Generate a scene, or use Label My Scene"
    return outside_object_mode(context)


def report_path_property() -> Any:
    return bpy.props.StringProperty(
        name="Report",
        description="Also write the report to this JSON file",
        subtype="FILE_PATH",
        options={"SKIP_SAVE", *PATH_OPTIONS},
    )


def strict_property() -> Any:
    return bpy.props.BoolProperty(
        name="Strict", description="Raise an error when a check fails", default=True, options={"SKIP_SAVE"}
    )


def resolve_path(text: str) -> Path:
    """Turn a path as Blender's fields hold it (perhaps `//` or `~`) into an absolute one."""
    if not text.strip():
        raise InputError("No path is given.")
    if text.startswith("//") and not bpy.data.filepath:
        raise InputError(
            f"{text} is relative to the .blend file, which is not saved yet. Save it, or give a full path."
        )
    return Path(bpy.path.abspath(text)).expanduser().absolute()
