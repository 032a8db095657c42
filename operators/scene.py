"""Generate, check and relabel a counting scene."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ..addon.blender.render.image import apply_settings
from ..addon.blender.samples.relabel import relabel
from ..addon.blender.samples.sample_scene import (
    activate,
    check_sample,
    is_sample_scene,
    show_sample,
    stored_snapshot,
    user_objects,
)
from ..addon.blender.ui.reports import REPORT_KEYS, report_of, store_scene_report
from ..addon.blender.ui.viewport import leave_camera, look_through_camera
from ..addon.errors import InputError
from ..addon.files import write_report
from ..addon.report import Report
from ..addon.tasks.options import AUTO, Options, parse_words
from ..addon.tasks.registry import find_question, share_options
from ..addon.tasks.sampling import Origin, sample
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
from .choices import choice_property, questions_of, task_property
from .settings import remember_request, shared_settings

RANDOM_SEEDS = 100_000
STEPS = {
    "same": "",
    "previous": "Generate the scene of the seed before",
    "next": "Generate the scene of the next seed",
    "random": "Generate the scene of a random seed",
}


@contextmanager
def switching_to_sample(context: Any, operator: bpy.types.Operator) -> Iterator[None]:
    """Round a step that makes a sample the active scene, and that may remove the scene that was."""
    settings = shared_settings(context.scene)
    yield
    apply_settings(context.scene, settings)
    look_through_camera(context)
    if theirs := user_objects(context.scene):
        names = theirs[0].name + (f" and {len(theirs) - 1} more" if theirs[1:] else "")
        operator.report({"WARNING"}, f"Your own objects are still in this scene ({names}). Remove them, or Relabel")


class Generate(Operator):
    """Subclasses add `task`, and a property for each option in `named`."""

    bl_options = {"REGISTER", "UNDO"}
    family: ClassVar[str]
    named: ClassVar[tuple[str, ...]]

    seed: IntProperty(name="Seed", description="The same seed gives the same scene", soft_min=0, options={"SKIP_SAVE"})
    count: IntProperty(
        name="Count",
        description="The answer; -1 draws it from the seed",
        default=-1,
        soft_min=-1,
        options={"SKIP_SAVE"},
    )
    size: StringProperty(name="Size", description="WIDTHxHEIGHT in pixels", default=AUTO, options={"SKIP_SAVE"})
    options: StringProperty(name="Options", description="KEY=VALUE words", options={"SKIP_SAVE"})
    step: EnumProperty(items=[(step, step.title(), "") for step in STEPS], options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return outside_object_mode(context)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return STEPS[properties.step] or str(cls.__doc__)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("task", *self.named, "count", "seed", "size", "options"):
            layout.prop(self.properties, name)

    def run(self, context: Any) -> None:
        request: Any = self.properties
        steps = {"previous": request.seed - 1, "next": request.seed + 1, "random": random.randrange(RANDOM_SEEDS)}
        # Once only: Adjust Last Operation runs this again.
        request.seed, request.step = steps.get(request.step, request.seed), "same"
        question = questions_of(self.family)[0] if request.task == AUTO else find_question(request.task)
        seed, options = self._parse(request)
        (options,) = share_options([question], options)
        with switching_to_sample(context, self):
            show_sample(sample(question, seed, options), Origin(seed, options.params()))
        remember_request(context.scene.scenetally, request, question, self.named)

    def _parse(self, request: Any) -> tuple[int, Options]:
        """Blender's integers have 32 bits, so a record's seed comes as the option `seed`."""
        given = {key: str(getattr(request, key)).strip() for key in ("count", "size", *self.named)}
        words = [f"{key}={value}" for key, value in given.items() if value.lower() not in (AUTO, "-1", "")]
        words += [f"seed={request.seed}"] if request.seed else []
        values = parse_words([*words, *request.options.split()])
        seed = values.pop("seed", "0")
        if not re.fullmatch(r"-?[0-9]{1,30}", seed):
            raise InputError(f"The seed is a whole number, not {seed!r}.")
        return int(seed), Options.parse(values)


class GenerateFixture(Generate):
    """Build a surface with repeated elements, in a scene of its own, and label it"""

    bl_idname = "scenetally.generate_fixture"
    bl_label = "Generate Fixture"
    family = "fixture"
    named = ("variant", "layout_style")

    task: task_property(family)
    variant: choice_property(family, "variant")
    layout_style: choice_property(family, "layout_style")


class GenerateCarousel(Generate):
    """Build two conveyor belts with objects, in a scene of their own, and label them"""

    bl_idname = "scenetally.generate_carousel"
    bl_label = "Generate Carousel"
    family = "carousel"
    named = ("variant", "object_type", "belt")

    task: task_property(family)
    variant: choice_property(family, "variant")
    object_type: choice_property(family, "object_type")
    belt: choice_property(family, "belt")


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
    """From a sample's scene, the user's that they came from."""
    theirs = [each for each in bpy.data.scenes if is_sample_scene(scene) and not is_sample_scene(each)]
    return next((each for each in theirs if each.name == scene.scenetally.came_from), theirs[0] if theirs else None)


GENERATORS = {generator.family: generator for generator in (GenerateFixture, GenerateCarousel)}
CLASSES = (*GENERATORS.values(), CheckScene, Relabel, SaveReport, ViewSample, LeaveSample)
