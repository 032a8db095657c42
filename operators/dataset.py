"""Generate a dataset in the background, and save and open single samples."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..addon.blender.blendfile import save_blend
from ..addon.blender.render.engines import gpu_choice
from ..addon.blender.render.jpeg import jpeg_encoder
from ..addon.blender.samples.open_sample import open_sample
from ..addon.blender.samples.sample_scene import snapshot_or_none
from ..addon.blender.samples.save_sample import save_sample
from ..addon.blender.ui.viewport import redraw
from ..addon.cli.background import BackgroundRun, RunStatus, generate_command
from ..addon.dataset.format.engine import Engine
from ..addon.dataset.format.layers import LAYERS, layer_names
from ..addon.dataset.format.outputs import Outputs
from ..addon.dataset.format.recipe import Recipe
from ..addon.dataset.store.assets import library_for
from ..addon.errors import InputError
from ..addon.plugins.loading import LOADED_FILES
from ..addon.tasks.options import AUTO, parse_words
from ..addon.tasks.registry import find_question
from ..addon.variations.kinds import KINDS, kind_names
from .base import PATH_OPTIONS, Operator, outside_object_mode, resolve_path, without_labels
from .choices import engine_property
from .generate import switching_to_sample
from .settings import image_format_property

POLL_SECONDS = 0.25
GALLERY = "index.html"


@dataclass
class DatasetRun:
    """The one dataset that this Blender is making, or made last."""

    run: BackgroundRun | None = None
    status: RunStatus = field(default_factory=RunStatus)
    cancelling: bool = False
    # Holds the copy of the open file that the run varies.
    scratch: ExitStack = field(default_factory=ExitStack)

    @property
    def is_running(self) -> bool:
        return self.run is not None and self.status.state == "running"

    def start(self, command: list[str]) -> None:
        self.run, self.status, self.cancelling = BackgroundRun(command), RunStatus(), False

    def cancel(self) -> None:
        if self.run and self.is_running:
            self.run.cancel()
            self.cancelling = True

    def abandon(self) -> None:
        """Ask the run to stop, and forget it without waiting for its end."""
        self.cancel()
        if self.run:
            self.run.wait(POLL_SECONDS)
        self.run = None
        self.scratch.close()

    def outcome(self) -> str:
        progress = self.status.progress
        if self.status.state == "cancelled":
            return (
                f"Stopped at {progress.done:,} of {progress.total:,}. Make Dataset resumes"
                if progress.total
                else "Stopped"
            )
        return self.status.error or ". ".join(
            [f"Done: {progress.total:,} in the folder", *(note.rstrip(".") for note in self.status.notes)]
        )


current_run = DatasetRun()


def _directory_property() -> Any:
    return StringProperty(
        name="Folder", description="The dataset's folder", subtype="DIR_PATH", options={"SKIP_SAVE", *PATH_OPTIONS}
    )


def _layers_property() -> Any:
    return StringProperty(name="Layers", description=f"Any of {','.join(LAYERS)}", options={"SKIP_SAVE"})


def _engine(request: Any) -> Engine:
    return Engine(request.engine, outputs=Outputs(request.image_format, layer_names(request.layers), jpeg_encoder()))


class FolderOperator(Operator):
    """An operator on a dataset's folder. Its button asks for a folder if the panel has none."""

    directory: _directory_property()
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if self.directory:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def folder(self, context: Any) -> Path:
        path = resolve_path(self.directory)
        context.scene.scenetally_dataset.directory = self.directory
        return path


class GenerateDataset(FolderOperator):
    """Make a dataset in the background. The same settings resume it, and more samples extend it"""

    bl_idname = "scenetally.generate_dataset"
    bl_label = "Generate Dataset"
    _timer: Any = None

    tasks: StringProperty(name="Questions", description="Names with commas between", options={"SKIP_SAVE"})
    samples: IntProperty(name="Samples", description="The total; -1 is as before", default=-1, options={"SKIP_SAVE"})
    seed: IntProperty(name="Seed", options={"SKIP_SAVE"})
    engine: engine_property(options={"SKIP_SAVE"})
    size: StringProperty(name="Size", description="WIDTHxHEIGHT in pixels", default=AUTO, options={"SKIP_SAVE"})
    options: StringProperty(name="Options", description="KEY=VALUE words", options={"SKIP_SAVE"})
    workers: IntProperty(name="Workers", description="0 goes by the engine and the cores", options={"SKIP_SAVE"})
    blend: BoolProperty(name="Save .blend Files", options={"SKIP_SAVE"})
    pairs: BoolProperty(name="Pairs", options={"SKIP_SAVE"})
    balanced: BoolProperty(name="Balanced", options={"SKIP_SAVE"})
    layers: _layers_property()
    image_format: image_format_property(options={"SKIP_SAVE"})
    assets: StringProperty(name="Assets", description="A library's folder", options={"SKIP_SAVE"})
    own_scene: BoolProperty(name="Own Scene", description="Vary the open, labelled scene", options={"SKIP_SAVE"})
    scene: StringProperty(name="Scene", description="A .blend file whose labelled scene to vary", options={"SKIP_SAVE"})
    vary: StringProperty(name="Vary", description=f"Any of {','.join(KINDS)}; empty is all", options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return "A dataset is being made. Wait for it, or cancel it" if current_run.is_running else None

    def execute(self, context: Any) -> set[Any]:
        outcome = super().execute(context)
        if not current_run.is_running:
            return outcome
        self._timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        request, directory = self.properties, self.folder(context)
        with ExitStack() as scratch:
            current_run.start(self._command(request, directory, self._scene_file(context, scratch)))
            current_run.scratch = scratch.pop_all()
        if bpy.app.background or not context.window:
            try:
                current_run.status = current_run.run.wait() if current_run.run else current_run.status
            finally:
                current_run.abandon()
            self._tell()

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if event.type == "TIMER" and current_run.run and (status := current_run.run.poll()) != current_run.status:
            current_run.status = status
            redraw()
        if current_run.is_running:
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        self._tell()
        return {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Stop the run. Blender calls this on quitting, on opening another file, and when no folder is chosen."""
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            current_run.abandon()

    def _tell(self) -> None:
        status = current_run.status
        current_run.scratch.close()
        level: Any = "ERROR" if status.state == "failed" else "WARNING" if status.notes else "INFO"
        self.report({level}, current_run.outcome())

    def _scene_file(self, context: Any, scratch: ExitStack) -> Path | None:
        """Give the file to vary, if any. The open scene is taken as it stands, saved or not."""
        if not self.own_scene:
            return resolve_path(self.scene) if self.scene else None
        if self.scene:
            raise InputError("Vary either the open scene or a file, not both.")
        if reason := outside_object_mode(context):
            raise InputError(f"{reason}.")
        if (stored := snapshot_or_none(context.scene)) is None or stored.stage:
            raise InputError("Only a scene that Label My Scene has labelled can be varied.")
        folder = scratch.enter_context(tempfile.TemporaryDirectory(prefix="scenetally-", ignore_cleanup_errors=True))
        save_blend(path := Path(folder, "open.blend"))
        return path

    @staticmethod
    def _command(request: Any, directory: Path, scene: Path | None) -> list[str]:
        tasks = [name for name in map(str.strip, request.tasks.split(",")) if name and name != AUTO]
        words = request.options.split() + ([] if request.size.strip() in ("", AUTO) else [f"size={request.size}"])
        assets = resolve_path(request.assets) if request.assets.strip() else None
        engine, options = _engine(request), parse_words(words)
        # What is wrong with the request shows at once, not after another Blender has started.
        if scene:
            recipe = Recipe.for_scene(request.seed, engine, options)
        else:
            recipe = Recipe.of(tasks, request.seed, engine, options, library=library_for(directory, assets))
        return generate_command(
            directory,
            tasks=tasks,
            samples=None if request.samples == -1 else request.samples,
            seed=request.seed,
            engine=request.engine,
            size=options.pop("size", None),
            options=[f"{key}={value}" for key, value in options.items()],
            plugins=LOADED_FILES,
            blend=request.blend,
            assets=assets,
            pairs=request.pairs,
            balanced=request.balanced,
            layers=recipe.layers,
            image_format=recipe.image_format,
            workers=request.workers or None,
            scene=scene,
            vary=kind_names([request.vary]),
            gpus=gpu_choice(),
        )


class CancelDataset(Operator):
    """Stop, and keep every finished sample"""

    bl_idname = "scenetally.cancel_dataset"
    bl_label = "Cancel"

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return (
            "No dataset is being made"
            if not current_run.is_running
            else "It is stopping"
            if current_run.cancelling
            else None
        )

    def run(self, context: Any) -> None:
        current_run.cancel()


class ToggleTask(Operator):
    """Ask this question in the dataset, or leave it out"""

    bl_idname = "scenetally.toggle_task"
    bl_label = "Question"
    bl_options = {"INTERNAL", "UNDO"}

    task: StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return find_question(properties.task).summary

    def run(self, context: Any) -> None:
        settings = context.scene.scenetally_dataset
        chosen = set(settings.chosen_tasks) ^ {self.task}
        if not chosen:
            raise InputError("A dataset needs at least one question.")
        settings.tasks = ",".join(sorted(chosen))


class SaveSample(FolderOperator):
    """Render this scene, and add it to the dataset as one more record"""

    bl_idname = "scenetally.save_sample"
    bl_label = "Save This Sample"

    engine: engine_property(options={"SKIP_SAVE"})
    # A dataset that was generated has its own layers and image format, which override these.
    layers: _layers_property()
    image_format: image_format_property(options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return without_labels(context)

    def run(self, context: Any) -> None:
        records, report = save_sample(context.scene, self.folder(context), _engine(self))
        context.scene.scenetally_dataset.index = records[0]["index"]
        doubts = [check.message for check in report.checks if check.status in ("fail", "warn")]
        saved = f"Saved as record{'s' * (len(records) > 1)} {', '.join(str(each['index']) for each in records)}"
        self.report({"WARNING" if doubts else "INFO"}, ". ".join([saved, *doubts]))


class OpenSample(FolderOperator):
    """Bring back this record's scene, beside your own"""

    bl_idname = "scenetally.open_sample"
    bl_label = "Open Sample"
    bl_options = {"REGISTER", "UNDO"}

    index: IntProperty(name="Index", description="The record's index, from 0", soft_min=0, options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return outside_object_mode(context)

    def run(self, context: Any) -> None:
        directory = self.folder(context)
        context.scene.scenetally_dataset.index = self.index
        with switching_to_sample(context, self):
            open_sample(directory, self.index)


class OpenGallery(FolderOperator):
    """Show the dataset's images, questions and boxes in a web browser"""

    bl_idname = "scenetally.open_gallery"
    bl_label = "Open Gallery"

    def run(self, context: Any) -> None:
        page = self.folder(context) / GALLERY
        if not page.is_file():
            raise InputError(f"{page.parent} has no gallery yet. Generate a dataset, or save a sample.")
        bpy.ops.wm.url_open(url=page.as_uri())


CLASSES = (GenerateDataset, CancelDataset, ToggleTask, SaveSample, OpenSample, OpenGallery)


def _forget_run(*_: Any) -> None:
    """A run belongs to the file that started it, and so does its status."""
    current_run.abandon()


def register() -> None:
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_forget_run))


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_forget_run)
    current_run.abandon()
