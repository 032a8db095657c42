"""Load a plug-in into this Blender."""

import sys
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.errors import InputError
from ..addon.plugins.loading import PluginFile, load_file, load_installed
from ..addon.tasks.registry import QUESTIONS
from .base import PATH_OPTIONS, Operator, resolve_path
from .settings import add_option_controls


class LoadPlugin(Operator):
    """Run a Python file that adds questions. They stay until Blender quits; load the file again after an edit"""

    bl_idname = "scenetally.load_plugin"
    bl_label = "Load Plug-in"

    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)
    filter_glob: StringProperty(default="*.py", options={"HIDDEN"})

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        path = resolve_path(self.filepath)
        tasks = load_file(PluginFile.read(path))
        add_option_controls()
        if not tasks:
            self.report({"WARNING"}, f"{path.name} adds no question")
            return
        settings = context.scene.scenetally
        settings.family, settings.chosen_task = QUESTIONS[tasks[0]].family.name, tasks[0]
        self.report({"INFO"}, f"Loaded {', '.join(tasks)}")


CLASSES = (LoadPlugin,)


def register() -> None:
    try:
        load_installed()
    except InputError as error:
        # A broken plug-in must not keep the extension from being switched on.
        print(f"scenetally: {error}", file=sys.stderr)
    add_option_controls()
