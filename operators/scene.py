"""Generate and check a counting scene."""

from typing import Any, ClassVar

import bpy
from bpy.props import IntProperty, StringProperty

from ..addon.blender.samples import check_sample, show_sample
from ..addon.errors import InputError
from ..addon.report import Report
from ..addon.tasks.options import AUTO, Options, parse_words
from ..addon.tasks.registry import find_question, share_options
from ..addon.tasks.sampling import Origin, sample
from .base import CheckOperator, Operator, report_path_property, strict_property
from .choices import choice_property, questions_of, task_property


class Generate(Operator):
    """Subclasses add `task`, and a property for each option in `named`."""

    bl_options = {"REGISTER", "UNDO"}
    family: ClassVar[str]
    named: ClassVar[tuple[str, ...]]

    seed: IntProperty(name="Seed", description="The same seed gives the same scene", soft_min=0, options={"SKIP_SAVE"})
    count: IntProperty(name="Count", description="The answer", default=-1, soft_min=-1, options={"SKIP_SAVE"})
    size: StringProperty(name="Size", description="WIDTHxHEIGHT, or auto", default=AUTO, options={"SKIP_SAVE"})
    options: StringProperty(name="Options", description="KEY=VALUE words", options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        given = self.properties
        question = questions_of(self.family)[0] if given.task == AUTO else find_question(given.task)
        values = {key: str(getattr(given, key)) for key in ("count", "size", *self.named)}
        words = [f"{key}={value}" for key, value in values.items() if value not in (AUTO, "-1", "")]
        (options,) = share_options([question], Options.parse(parse_words([*words, *given.options.split()])))
        if context.mode != "OBJECT":
            raise InputError("Switch to Object Mode first.")
        labelled = sample(question, given.seed, options)
        show_sample(labelled, Origin(given.seed, options.params()))


class GenerateFixture(Generate):
    """Build a surface with repeated elements, in a scene of its own, and label it"""

    bl_idname = "scenetally.generate_fixture"
    bl_label = "Generate Fixture"
    family = "fixture"
    named = ("variant", "layout_style")

    task: task_property(family)
    variant: choice_property(family, "variant", "The surface and its elements")
    layout_style: choice_property(family, "layout_style", "How the elements are arranged")


class GenerateCarousel(Generate):
    """Build two conveyor belts with objects, in a scene of their own, and label them"""

    bl_idname = "scenetally.generate_carousel"
    bl_label = "Generate Carousel"
    family = "carousel"
    named = ("variant", "belt", "object_type")

    task: task_property(family)
    variant: choice_property(family, "variant", "The station round the belts")
    belt: choice_property(family, "belt", "The belt that is asked about")
    object_type: choice_property(family, "object_type", "The type of object")


class CheckScene(CheckOperator):
    """Check the scene as it now stands against its labels"""

    bl_idname = "scenetally.check_scene"
    bl_label = "Check Scene"

    report_path: report_path_property()
    strict: strict_property()

    def check(self, context: bpy.types.Context) -> Report:
        return check_sample(context.scene)


CLASSES = (GenerateFixture, GenerateCarousel, CheckScene)
