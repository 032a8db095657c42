"""What the sidebar's fields hold. Each scene has its own, and a sample's scene takes over those of the one before."""

from functools import lru_cache
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..addon.blender.samples.sample_scene import is_sample_scene
from ..addon.blender.ui import thumbnails
from ..addon.blender.ui.viewport import redraw
from ..addon.tasks.options import AUTO, DEFAULT_SIZES
from ..addon.tasks.question import Question
from ..addon.tasks.registry import DEFAULT_TASKS, QUESTIONS
from .base import PATH_OPTIONS
from .choices import OPTION_NOTES, EnumItem, choice_items, engine_property, question_items, questions_of, title

# Blender does not copy the strings of a dynamic enum, so one list of each content is kept alive.
_kept = lru_cache(maxsize=256)(lambda items: list(items))


def _remembered_by_name(key: str, name: str, description: str, items_of: Any) -> Any:
    """An enum whose items follow other settings. While a choice is not on offer, it reads as the first."""

    def get(settings: Any) -> int:
        items = items_of(settings, with_icons=False)
        return int(next((item for item in items if item[0] == getattr(settings, f"chosen_{key}")), items[0])[4])

    def choose(settings: Any, value: int) -> None:
        items = items_of(settings, with_icons=False)
        setattr(settings, f"chosen_{key}", next(item[0] for item in items if item[4] == value))

    def items(settings: Any, context: Any) -> Any:
        return _kept(tuple(items_of(settings, with_icons=True)))

    return EnumProperty(name=name, description=description, items=items, get=get, set=choose, options=set())


def _task_items(settings: Any, with_icons: bool) -> list[EnumItem]:
    return question_items(questions_of(settings.family))


def _option_property(key: str) -> Any:
    def items_of(settings: Any, with_icons: bool) -> list[EnumItem]:
        items = choice_items([settings.question], key)
        if not with_icons or len(items) == 1:
            return items
        return [(*item[:3], thumbnails.icon(settings.family, key, item[0]) or "NONE", item[4]) for item in items]

    return _remembered_by_name(key, title(key), OPTION_NOTES[key], items_of)


def _size_property() -> Any:
    return StringProperty(
        name="Size",
        description="The image's WIDTHxHEIGHT in pixels. Left empty, it is drawn from the seed",
        search=lambda settings, context, typed: [f"{width}x{height}" for width, height in DEFAULT_SIZES],
    )


def _options_property() -> Any:
    return StringProperty(name="Options", description="KEY=VALUE words, such as count=5..20 min_visible=0.6")


class SceneSettings(bpy.types.PropertyGroup):
    family: EnumProperty(
        name="Kind",
        items=[
            ("fixture", "Fixture", "A surface with repeated elements", "MESH_GRID", 0),
            ("carousel", "Carousel", "Objects on two conveyor belts", "MESH_TORUS", 1),
        ],
        options=set(),
    )
    task: _remembered_by_name("task", "Question", "What is asked", _task_items)
    variant: _option_property("variant")
    layout_style: _option_property("layout_style")
    belt: _option_property("belt")
    object_type: _option_property("object_type")
    chosen_task: StringProperty()
    chosen_variant: StringProperty()
    chosen_layout_style: StringProperty()
    chosen_belt: StringProperty()
    chosen_object_type: StringProperty()
    use_count: BoolProperty(name="Set Count", description="Choose the answer yourself", options=set())
    count: IntProperty(name="Count", description="The answer", default=8, min=0, soft_max=200, options=set())
    seed: IntProperty(name="Seed", description="The same seed gives the same scene", soft_min=0, options=set())
    size: _size_property()
    options: _options_property()
    show_boxes: BoolProperty(
        name="Show Boxes",
        description="Box and number the counted things in the viewport, and dim the rest",
        default=True,
        update=lambda settings, context: redraw(),
        options=set(),
    )
    # The scene that the user was in before the first sample was shown.
    came_from: StringProperty()

    @property
    def question(self) -> Question:
        questions = questions_of(self.family)
        return next((each for each in questions if each.name == self.chosen_task), questions[0])


class LabelSettings(bpy.types.PropertyGroup):
    source: EnumProperty(
        name="Count",
        items=[
            ("collection", "Objects", "Count the objects of a collection"),
            ("object", "Islands", "Count the loose parts of one mesh, such as the bricks of a wall"),
        ],
        options=set(),
    )
    collection: StringProperty(name="Collection", description="Count this collection's objects")
    object: StringProperty(name="Mesh", description="Count this mesh's islands")
    noun: StringProperty(name="Noun", description="What the question calls one of them", default="object")
    plural: StringProperty(name="Plural", description="Needed only where it is irregular")


class DatasetSettings(bpy.types.PropertyGroup):
    directory: StringProperty(
        name="Folder", description="The dataset's folder", subtype="DIR_PATH", options=PATH_OPTIONS
    )
    tasks: StringProperty(name="Questions", default=",".join(DEFAULT_TASKS))
    samples: IntProperty(
        name="Samples", description="The total, spread evenly over the questions", default=100, min=1, options=set()
    )
    engine: engine_property(options=set())
    seed: IntProperty(name="Seed", description="Runs with different seeds share no sample", soft_min=0, options=set())
    size: _size_property()
    options: _options_property()
    workers: IntProperty(
        name="Workers",
        description="How many processes make samples; 0 goes by the engine and the cores",
        min=0,
        soft_max=16,
        options=set(),
    )
    blend: BoolProperty(name="Save .blend Files", description="Also keep each sample's scene", options=set())
    index: IntProperty(name="Index", description="The record to open, from 0", min=0, options=set())

    @property
    def chosen_tasks(self) -> list[str]:
        return [name for name in QUESTIONS if name in self.tasks.split(",")]


GROUPS = {"scenetally": SceneSettings, "scenetally_label": LabelSettings, "scenetally_dataset": DatasetSettings}


def shared_settings(scene: Any) -> dict[str, Any]:
    """What the sidebar keeps across a switch to or from a sample's scene, by path from the scene."""
    values: dict[str, Any] = {}
    for group in ("scenetally", "scenetally_dataset"):
        names = GROUPS[group].__annotations__
        stored = (name for name in names if f"chosen_{name}" not in names)
        values |= {f"{group}.{name}": getattr(getattr(scene, group), name) for name in stored}
    return values if is_sample_scene(scene) else values | {"scenetally.came_from": scene.name}


def remember_request(settings: Any, request: Any, question: Question, named: tuple[str, ...]) -> None:
    """Show in the sidebar what a generator was asked for, by a script or in Adjust Last Operation."""
    settings.family, settings.chosen_task = question.family.name, question.name
    settings.seed, settings.options = request.seed, request.options
    settings.size = "" if request.size == AUTO else request.size
    settings.use_count = request.count >= 0
    if settings.use_count:
        settings.count = request.count
    for key in named:
        setattr(settings, f"chosen_{key}", getattr(request, key))


CLASSES = tuple(GROUPS.values())


def register() -> None:
    for name, group in GROUPS.items():
        setattr(bpy.types.Scene, name, PointerProperty(type=group))  # type: ignore[func-returns-value]


def unregister() -> None:
    for name in GROUPS:
        delattr(bpy.types.Scene, name)
