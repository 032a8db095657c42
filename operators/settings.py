"""What the sidebar's fields hold. Each scene has its own, and a sample's scene takes over those of the one before."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..addon.blender.samples.sample_scene import is_sample_scene
from ..addon.blender.ui.viewport import redraw
from ..addon.dataset.format.layers import LAYERS
from ..addon.dataset.store.folder import contents
from ..addon.errors import InputError
from ..addon.families import DEFAULT_TASKS
from ..addon.scenes.assets.library import NO_ASSETS, Library, open_library
from ..addon.tasks.options import DEFAULT_SIZES, OBJECT_TYPE, OPTIONS, UNLISTED
from ..addon.tasks.question import Question
from ..addon.tasks.registry import FAMILIES, QUESTIONS, choices_of, generated_families, questions_of
from ..addon.variations.kinds import KINDS
from .base import PATH_OPTIONS, resolve_path
from .choices import engine_property, family_items, question_items
from .controls import kept, menu_property, option_properties
from .jobs import job_property
from .label import per_property


def _size_property() -> Any:
    return StringProperty(
        name="Size",
        description="The image's WIDTHxHEIGHT in pixels. Left empty, it is drawn from the seed",
        search=lambda settings, context, typed: [f"{width}x{height}" for width, height in DEFAULT_SIZES],
    )


def _options_property() -> Any:
    return StringProperty(name="Options", description="KEY=VALUE words, such as count=5..20 min_visible=0.6")


def library_at(directory: str) -> Library:
    """Open the library that a field names. An empty field, or a folder that is yet to be filled, has no assets."""
    if not directory.strip():
        return NO_ASSETS
    path = resolve_path(directory)
    return open_library(path) if path.is_file() or contents(path) else NO_ASSETS


class SceneSettings(bpy.types.PropertyGroup):
    """The Scene panel's fields. `add_option_controls` adds those of the options."""

    job: job_property()
    chosen_job: StringProperty()
    show_passed: BoolProperty(name="Show All Checks", description="List the checks that passed too", options=set())
    family: EnumProperty(name="Kind", items=lambda settings, context: kept(tuple(family_items())), options=set())
    task: menu_property("task", "Question", "What is asked", lambda settings, **_: question_items(settings.questions))
    chosen_task: StringProperty()
    seed: IntProperty(name="Seed", description="The same seed gives the same scene", soft_min=0, options=set())
    size: _size_property()
    options: _options_property()
    show_boxes: BoolProperty(
        name="Show Boxes",
        description="Box and number the counted objects in the viewport, and dim the rest",
        default=True,
        update=lambda settings, context: redraw(),
        options=set(),
    )
    assets: StringProperty(
        name="Assets",
        description="A library of your own models, which carousels, piles and stacks then show",
        subtype="DIR_PATH",
        options=PATH_OPTIONS,
    )
    asset_noun: StringProperty(name="Noun", description="What questions call the assets that you add next")
    asset_search: StringProperty(name="Search", options={"TEXTEDIT_UPDATE"})
    # The scene that the user was in before the first sample was shown.
    came_from: StringProperty()

    @property
    def library(self) -> Library:
        """The library, or none if it cannot be read. The Assets panel says why."""
        with suppress(InputError, OSError):
            return library_at(self.assets)
        return NO_ASSETS

    def choices(self, key: str) -> list[str]:
        """List the names that an option takes for the chosen question."""
        with suppress(InputError):
            return choices_of(self.question, key, self.library if key == OBJECT_TYPE.name else NO_ASSETS)
        return list(self.question.choices.get(key, ()))

    @property
    def questions(self) -> list[Question]:
        # A file may name the family of a plug-in that is not loaded.
        return questions_of(FAMILIES.get(self.family) or generated_families()[0])

    @property
    def question(self) -> Question:
        return next((each for each in self.questions if each.name == self.chosen_task), self.questions[0])


def _attribute_names(settings: Any, context: Any, typed: str) -> list[str]:
    """List the attributes of what is to be counted, with those that its modifiers make."""
    if settings.source == "collection":
        objects = getattr(bpy.data.collections.get(settings.collection), "all_objects", ())
    else:
        objects = filter(None, [context.scene.objects.get(settings.object)])
    depsgraph = context.evaluated_depsgraph_get()
    meshes = (each.evaluated_get(depsgraph).data for each in objects if each.type == "MESH")
    return sorted({each.name for mesh in meshes for each in mesh.attributes if not each.is_internal} - {"position"})


class LabelSettings(bpy.types.PropertyGroup):
    source: EnumProperty(
        name="Count In",
        items=[
            ("collection", "Collection", "Count what a collection holds"),
            ("object", "Object", "Count what one object is made of, such as the bricks of a wall"),
        ],
        options=set(),
    )
    collection: StringProperty(name="Collection", description="Count what this collection holds")
    object: StringProperty(name="Object", description="Count what this object is made of")
    per: per_property(options=set())
    attribute: StringProperty(
        name="Attribute", description="The mesh attribute whose values tell the objects apart", search=_attribute_names
    )
    noun: StringProperty(name="Noun", description="What the question calls one of them", default="object")
    plural: StringProperty(name="Plural", description="Needed only where it is irregular")


def image_format_property(**more: Any) -> Any:
    items = [("png", "PNG", "Lossless"), ("jpeg", "JPEG", "Smaller files, with a colour for every pixel")]
    return EnumProperty(name="Images", description="The format of the image files", items=items, **more)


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
    pairs: BoolProperty(name="Pairs", description="Make samples in pairs that differ by one object", options=set())
    balanced: BoolProperty(name="Balanced", description="Spread answers, levels and variants evenly", options=set())
    use_assets: BoolProperty(
        name="Use Assets", description="Count the models of the Assets panel's library", default=True, options=set()
    )
    image_format: image_format_property(options=set())
    layers: EnumProperty(
        name="Layers",
        description="What to save beside each image and its mask. Shift-click to choose several",
        items=[(name, name.title(), layer.summary) for name, layer in LAYERS.items()],
        options={"ENUM_FLAG"},
    )
    index: IntProperty(name="Index", description="The record to open, from 0", min=0, options=set())

    @property
    def chosen_tasks(self) -> list[str]:
        return [name for name in QUESTIONS if name in self.tasks.split(",")]

    @property
    def varied(self) -> list[str]:
        return [kind for kind in KINDS if getattr(self, f"vary_{kind}")]


DatasetSettings.__annotations__ |= {
    f"vary_{kind}": BoolProperty(name=kind.title(), description=tooltip, default=True, options=set())  # type: ignore[func-returns-value]
    for kind, tooltip in KINDS.items()
}


GROUPS = {"scenetally": SceneSettings, "scenetally_label": LabelSettings, "scenetally_dataset": DatasetSettings}


def shared_settings(scene: Any) -> dict[str, Any]:
    """What the sidebar keeps across a switch to or from a sample's scene, by path from the scene."""
    values: dict[str, Any] = {}
    for group in ("scenetally", "scenetally_dataset"):
        settings = getattr(scene, group)
        names = [each.identifier for each in settings.bl_rna.properties if not each.is_readonly]
        stored = (name for name in names if f"chosen_{name}" not in names)
        values |= {f"{group}.{name}": getattr(settings, name) for name in stored}
    values["scenetally.family"] = scene.scenetally.question.family.name
    return values if is_sample_scene(scene) else values | {"scenetally.came_from": scene.name}


def add_option_controls() -> None:
    """Give each registered option its properties, unless it has them. A plug-in may bring options at any time."""
    settings: Any = SceneSettings
    for option in OPTIONS.values():
        if option.name not in (*UNLISTED, *settings.bl_rna.properties.keys()):
            for name, declared in option_properties(option).items():
                setattr(settings, name, declared)


CLASSES = tuple(GROUPS.values())


def register() -> None:
    add_option_controls()
    for name, group in GROUPS.items():
        setattr(bpy.types.Scene, name, PointerProperty(type=group))  # type: ignore[func-returns-value]


def unregister() -> None:
    for name in GROUPS:
        delattr(bpy.types.Scene, name)
