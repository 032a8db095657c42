"""Generate a counting scene of any family."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..addon.blender.render.image import apply_settings
from ..addon.blender.samples.sample_scene import show_sample, user_objects
from ..addon.blender.ui.viewport import look_through_camera
from ..addon.errors import InputError
from ..addon.families import DEFAULT_TASKS
from ..addon.scenes.assets.library import NO_ASSETS, open_library
from ..addon.tasks.options import AUTO, COUNT, OPTIONS, SIZE, Options, parse_words
from ..addon.tasks.question import Question
from ..addon.tasks.registry import FAMILIES, QUESTIONS, find_question, questions_of, share_options, why_no_assets
from ..addon.tasks.sampling import Origin, sample
from .base import PATH_OPTIONS, Operator, outside_object_mode, resolve_path
from .choices import choice_items, question_items, title
from .controls import show_options
from .settings import add_option_controls, shared_settings

RANDOM_SEEDS = 100_000
STEPS = {
    "same": "",
    "previous": "Generate the scene of the seed before",
    "next": "Generate the scene of the next seed",
    "random": "Generate the scene of a random seed",
}


@contextmanager
def switching_to_sample(context: Any, operator: bpy.types.Operator) -> Iterator[None]:
    """Wrap a step that makes a sample the active scene, and carry the sidebar's settings over to it."""
    add_option_controls()
    settings = shared_settings(context.scene)
    yield
    apply_settings(context.scene, settings)
    # The sidebar turns to the job that the sample belongs to.
    context.scene.scenetally.chosen_job = ""
    look_through_camera(context)
    if theirs := user_objects(context.scene):
        names = theirs[0].name + (f" and {len(theirs) - 1} more" if theirs[1:] else "")
        operator.report({"WARNING"}, f"Your own objects are still in this scene ({names}). Remove them, or Relabel")


class Generate(Operator):
    """What the generators share. A subclass adds `task`, and a property for each option in `option_properties`."""

    bl_options = {"REGISTER", "UNDO"}
    option_properties: ClassVar[tuple[str, ...]] = ()
    default_task: ClassVar[str] = DEFAULT_TASKS[0]

    seed: IntProperty(name="Seed", description="The same seed gives the same scene", soft_min=0, options={"SKIP_SAVE"})
    size: StringProperty(name="Size", description=SIZE.help, default=AUTO, options={"SKIP_SAVE"})
    options: StringProperty(name="Options", description="KEY=VALUE words", options={"SKIP_SAVE"})
    assets: StringProperty(
        name="Assets", description="A library's folder", subtype="DIR_PATH", options={"SKIP_SAVE", *PATH_OPTIONS}
    )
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
        for name in ("task", *self.option_properties, "seed", "size", "options", "assets"):
            layout.prop(self.properties, name)

    def run(self, context: Any) -> None:
        request: Any = self.properties
        steps = {"previous": request.seed - 1, "next": request.seed + 1, "random": random.randrange(RANDOM_SEEDS)}
        # The step is taken once only, because Adjust Last Operation runs this again.
        request.seed, request.step = steps.get(request.step, request.seed), "same"
        question = find_question(self.default_task if request.task in (AUTO, "") else request.task)
        values = self._values(request)
        seed = values.get("seed", "0")
        if not re.fullmatch(r"-?[0-9]{1,30}", seed):
            raise InputError(f"The seed is a whole number, not {seed!r}.")
        folder = resolve_path(request.assets) if request.assets.strip() else None
        asked = Options.parse(
            {key: values[key] for key in values if key != "seed"}, open_library(folder) if folder else NO_ASSETS
        )
        (options,) = share_options([question], asked)
        with switching_to_sample(context, self):
            show_sample(sample(question, int(seed), options), Origin.of(question, int(seed), options), library=folder)
        if reason := why_no_assets(question, asked):
            self.report({"WARNING"}, f"{reason} The scene shows built-in objects")
        if folder:
            context.scene.scenetally.assets = request.assets
        _show_request(context.scene.scenetally, request.seed, question, options, values)

    def _values(self, request: Any) -> dict[str, str]:
        """Gather all options as text. Blender's integers have 32 bits, so a longer seed comes as the option `seed`."""
        given = {key: str(getattr(request, key)).strip() for key in (SIZE.name, *self.option_properties)}
        words = [f"{key}={value}" for key, value in given.items() if value.lower() not in (AUTO, "-1", "")]
        words += [f"seed={request.seed}"] if request.seed else []
        return parse_words([*words, *request.options.split()])


def _show_request(settings: Any, seed: int, question: Question, options: Options, values: dict[str, str]) -> None:
    """Show in the sidebar what a generator was asked for, by a script or in Adjust Last Operation."""
    settings.family, settings.chosen_task, settings.seed = question.family.name, question.name, seed
    left = [key for key in show_options(settings, options) if key != SIZE.name]
    left += ["seed"] if "seed" in values and not seed else []
    settings.size = values[SIZE.name] if options.get(SIZE) else ""
    settings.options = " ".join(f"{key}={values[key]}" for key in left)


class GenerateScene(Generate):
    """Build a counting scene, in a Blender scene of its own, and label it"""

    bl_idname = "scenetally.generate_scene"
    bl_label = "Generate Scene"

    task: StringProperty(
        name="Question",
        description="The task's name, such as carousel.count",
        default=AUTO,
        search=lambda operator, context, typed: [(name, each.summary) for name, each in QUESTIONS.items()],
        options={"SKIP_SAVE"},
    )


def _task_property(family: str) -> Any:
    items = [(AUTO, "Auto", "The plain count", "NONE", 0), *question_items(questions_of(FAMILIES[family]))]
    return EnumProperty(name="Question", description="What is asked", items=items, options={"SKIP_SAVE"})


def _name_property(family: str, key: str) -> Any:
    items = choice_items(questions_of(FAMILIES[family]), key)
    return EnumProperty(name=title(key), description=OPTIONS[key].help, items=items, options={"SKIP_SAVE"})


def _count_property() -> Any:
    description = f"{COUNT.help}; -1 draws it from the seed"
    return IntProperty(name="Count", description=description, default=-1, soft_min=-1, options={"SKIP_SAVE"})


class GenerateFixture(Generate):
    """Build a surface with repeated elements, in a scene of its own, and label it"""

    bl_idname = "scenetally.generate_fixture"
    bl_label = "Generate Fixture"
    default_task = "fixture.count"
    option_properties = ("variant", "layout_style", "count")

    task: _task_property("fixture")
    variant: _name_property("fixture", "variant")
    layout_style: _name_property("fixture", "layout_style")
    count: _count_property()


class GenerateCarousel(Generate):
    """Build two conveyor belts with objects, in a scene of their own, and label them"""

    bl_idname = "scenetally.generate_carousel"
    bl_label = "Generate Carousel"
    default_task = "carousel.count"
    option_properties = ("variant", "object_type", "belt", "count")

    task: _task_property("carousel")
    variant: _name_property("carousel", "variant")
    object_type: _name_property("carousel", "object_type")
    belt: _name_property("carousel", "belt")
    count: _count_property()


CLASSES = (GenerateScene, GenerateFixture, GenerateCarousel)
