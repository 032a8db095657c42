"""Label My Scene, and the operators that change a labelled class."""

from collections.abc import Sequence
from typing import Any

from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..addon.blender.own.classes import find_class, label_classes, noun_of, with_class
from ..addon.blender.own.queries import ask_about
from ..addon.blender.own.reading import Request
from ..addon.blender.samples.sample_scene import SNAPSHOT_KEY, keep_classes, store_snapshot, stored_snapshot
from ..addon.blender.ui.reports import list_findings, store_scene_report
from ..addon.blender.ui.viewport import look_through_camera
from ..addon.families.custom.grouping import DEFAULT_PER, PER
from .base import Operator, without_labels


def per_property(**options: Any) -> Any:
    items = [(name, name.title(), tooltip) for name, tooltip in PER.items()]
    return EnumProperty(
        name="Per", description="What one counted object is", items=items, default=DEFAULT_PER, **options
    )


def _noun_property() -> Any:
    return StringProperty(name="Noun", description="The noun of a labelled class", options={"SKIP_SAVE"})


class LabelOperator(Operator):
    bl_options = {"REGISTER", "UNDO"}

    def label(self, context: Any, requests: Sequence[Request]) -> None:
        snapshot, report = label_classes(context.scene, requests)
        store_snapshot(context.scene, snapshot)
        store_scene_report(context.scene, report)
        look_through_camera(context)
        warnings = [check.message for check in report.checks if check.status == "warn"]
        if not warnings and not all(each.answer for each in snapshot.classes):
            warnings.append("None of it is rendered")
        if warnings:
            print(report.to_text())
        counts = [f"{each.answer:,}" + (f" ({noun_of(each)})" if snapshot.others else "") for each in snapshot.classes]
        self.report({"WARNING" if warnings else "INFO"}, ". ".join([f"Counted {', '.join(counts)}", *warnings]))


class LabelScene(LabelOperator):
    """Count and box what a collection or an object holds, as the scene's camera sees it"""

    bl_idname = "scenetally.label_scene"
    bl_label = "Label My Scene"

    collection: StringProperty(name="Collection", description="Count this collection's objects", options={"SKIP_SAVE"})
    object: StringProperty(name="Object", description="Count what this object is made of", options={"SKIP_SAVE"})
    noun: StringProperty(
        name="Noun",
        description="What one counted object is called, such as chair",
        default="object",
        options={"SKIP_SAVE"},
    )
    plural: StringProperty(name="Plural", description="The noun's plural, if irregular", options={"SKIP_SAVE"})
    per: per_property(options={"SKIP_SAVE"})
    attribute: StringProperty(
        name="Attribute", description="The mesh attribute whose values tell the objects apart", options={"SKIP_SAVE"}
    )
    add: BoolProperty(
        name="Add", description="Label this class beside those that are already labelled", options={"SKIP_SAVE"}
    )

    def run(self, context: Any) -> None:
        query = ask_about(self.collection, self.object, self.noun, self.plural, self.per, self.attribute)
        stored = stored_snapshot(context.scene) if self.add and SNAPSHOT_KEY in context.scene else None
        self.label(context, with_class(stored, query))


class Regroup(LabelOperator):
    """Count this class again, with another idea of what one object is"""

    bl_idname = "scenetally.regroup"
    bl_label = "Count Another Way"

    noun: _noun_property()
    per: per_property(options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    def run(self, context: Any) -> None:
        stored = stored_snapshot(context.scene)
        given = find_class(stored, self.noun).query.operands
        same = (given.get(key, "") for key in ("collection", "object", "type", "plural"))
        attribute = given.get("attribute", "") if self.per == "attribute" else ""
        self.label(context, with_class(stored, ask_about(*same, per=self.per, attribute=attribute)))  # type: ignore[misc]


class RemoveClass(Operator):
    """Stop counting this class"""

    bl_idname = "scenetally.remove_class"
    bl_label = "Remove Class"
    bl_options = {"REGISTER", "UNDO"}

    noun: _noun_property()

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    def run(self, context: Any) -> None:
        stored = stored_snapshot(context.scene)
        removed = find_class(stored, self.noun)
        keep_classes(context.scene, [each for each in stored.classes if each != removed])
        list_findings(context.scene, "scene")


CLASSES = (LabelScene, Regroup, RemoveClass)
