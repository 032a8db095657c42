"""Add the user's own models to a library, and choose one to count."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ..addon.blender.assets.adding import SUFFIXES, Outcome, add_sources, find_sources
from ..addon.blender.assets.selection import add_objects, has_geometry, is_swapped
from ..addon.blender.samples.sample_scene import stored_snapshot
from ..addon.errors import InputError
from ..addon.scenes.assets.manifest import MANIFEST_FILE
from ..addon.tasks.options import AUTO, OBJECT_TYPE, SIZE
from ..addon.tasks.registry import QUESTIONS, choices_of
from .base import PATH_OPTIONS, Operator, outside_object_mode, resolve_path, without_labels


def _library_property() -> Any:
    options: Any = {"SKIP_SAVE", *PATH_OPTIONS}
    return StringProperty(name="Library", description="The library's folder", subtype="DIR_PATH", options=options)


def _noun_property() -> Any:
    description = "What questions call each of them. Left empty, it comes from each one's name"
    return StringProperty(name="Noun", description=description, options={"SKIP_SAVE"})


def _values(noun: str) -> dict[str, str]:
    return {"noun": noun.strip()} if noun.strip() else {}


def _tell(operator: bpy.types.Operator, outcomes: list[Outcome]) -> None:
    """Report what was added, with every warning. It is an error if nothing was."""
    added = [each for each in outcomes if each.status != "refused"]
    faults = [f"{each.name} was not added. {each.converted.error}" for each in outcomes if each.status == "refused"]
    if not added:
        raise InputError("\n".join(faults))
    faults += [f"{each.name}: {warning}" for each in added for warning in each.converted.warnings]
    news = ", ".join(f"{each.name} ({each.status})" for each in added)
    operator.report({"INFO"}, f"In the library: {news}")
    for fault in faults:
        operator.report({"WARNING"}, fault)


class LibraryOperator(Operator):
    """An operator that adds to a library. Its button asks for a folder if the panel has none."""

    directory: _library_property()
    noun: _noun_property()

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if self.directory:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def add(self, context: Any, objects: list[Any]) -> list[Outcome]:
        outcomes = add_objects(objects, resolve_path(self.directory), _values(self.noun))
        _tell(self, outcomes)
        context.scene.scenetally.assets = self.directory
        return outcomes


class AddAssets(LibraryOperator):
    """Add each selected object, with its children, to the library. Your file stays as it is"""

    bl_idname = "scenetally.add_assets"
    bl_label = "Add Selected"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        is_chosen = any(map(has_geometry, context.view_layer.objects.selected))
        return outside_object_mode(context) or (None if is_chosen else "Select the objects to add")

    def run(self, context: Any) -> None:
        self.add(context, list(context.view_layer.objects.selected))


class CountMesh(LibraryOperator):
    """Add the mesh that you gave this object to the library, and generate the same seed again to count it"""

    bl_idname = "scenetally.count_mesh"
    bl_label = "Count This Mesh"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        if reason := without_labels(context):
            return reason
        return None if is_swapped(context.view_layer.objects.active) else "The active object has no mesh of your own"

    def run(self, context: Any) -> None:
        stored = stored_snapshot(context.scene)
        question = stored.query.question
        if not question.assets:
            raise InputError(f"{question.name} cannot show assets. Use Label My Scene, or a carousel, pile or stack.")
        (outcome,) = self.add(context, [context.view_layer.objects.active])
        params = stored.origin.params | {OBJECT_TYPE.name: outcome.name}
        words = [f"{key}={'x'.join(map(str, value)) if key == SIZE.name else value}" for key, value in params.items()]
        operators: Any = bpy.ops
        try:
            operators.scenetally.generate_scene(
                task=question.name, options=" ".join([f"seed={stored.origin.seed}", *words]), assets=self.directory
            )
        except RuntimeError as error:
            raise InputError(str(error).removeprefix("Error: ").strip()) from error


class ImportAssets(Operator):
    """Add model files or environment maps to the library. With no file chosen, the whole folder is added"""

    bl_idname = "scenetally.import_assets"
    bl_label = "Add Files"

    library: StringProperty(name="Library", options={"SKIP_SAVE", "HIDDEN"})
    noun: _noun_property()
    directory: StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE", "HIDDEN", *PATH_OPTIONS})
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SUFFIXES), options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        folder = resolve_path(self.directory)
        paths: list[Path] = [folder / each.name for each in self.files if each.name] or [folder]
        _tell(self, add_sources(find_sources(paths), resolve_path(self.library), _values(self.noun)))
        context.scene.scenetally.assets = self.library


class ChooseAsset(Operator):
    """Count this asset in the next scene"""

    bl_idname = "scenetally.choose_asset"
    bl_label = "Choose Asset"
    bl_options = {"INTERNAL", "UNDO"}

    name: StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        asset = context.scene.scenetally.library.by_name.get(properties.name)
        return f'{asset.name}: a "{asset.noun}", {asset.size:g} m long. Count it in the next scene' if asset else ""

    def run(self, context: Any) -> None:
        settings = context.scene.scenetally
        questions = (settings.question, *settings.questions, *QUESTIONS.values())
        suited = (each for each in questions if self.name in choices_of(each, OBJECT_TYPE.name, settings.library))
        question = next(suited, settings.question)
        is_chosen = settings.chosen_object_type == self.name and question is settings.question
        settings.family, settings.chosen_task = question.family.name, question.name
        settings.chosen_object_type = AUTO if is_chosen else self.name


class EditManifest(Operator):
    """Open the library's manifest, which has each asset's noun, plural, size, look-alikes and credit"""

    bl_idname = "scenetally.edit_manifest"
    bl_label = "Edit Manifest"
    bl_options = {"INTERNAL"}

    def run(self, context: Any) -> None:
        path = resolve_path(context.scene.scenetally.assets) / MANIFEST_FILE
        if not path.is_file():
            raise InputError(f"{path.parent} has no {MANIFEST_FILE} yet. Add an asset first.")
        bpy.ops.wm.path_open(filepath=str(path))


CLASSES = (AddAssets, CountMesh, ImportAssets, ChooseAsset, EditManifest)
