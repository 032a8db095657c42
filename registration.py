"""Switch the extension on and off.

Each module in `MODULES` may have a `CLASSES` tuple, and `register` and `unregister` functions for
what is not a class (properties, menu entries, handlers).
"""

import atexit
import sys
from contextlib import ExitStack

import bpy

from .addon.blender.ui import overlay, reports, staleness, thumbnails
from .addon.cli.main import main
from .operators import assets, controls, generate, plugins, settings, wall_export, wall_properties
from .operators import dataset as dataset_operators
from .operators import label as label_operators
from .operators import scene as scene_operators
from .operators import wall as wall_operators
from .panels import assets as assets_panel
from .panels import base as panel_base
from .panels import checks as checks_panel
from .panels import dataset as dataset_panel
from .panels import jobs as jobs_panel
from .panels import labels as labels_panel
from .panels import own_scene as own_scene_panel
from .panels import scene as scene_panel
from .panels import wall as wall_panel

MODULES: tuple[object, ...] = (
    *(controls, settings, reports, staleness, thumbnails, overlay),
    *(wall_properties, wall_operators, wall_export),
    *(generate, assets, plugins, scene_operators, label_operators, dataset_operators),
    *(panel_base, checks_panel, jobs_panel, wall_panel, scene_panel, own_scene_panel, labels_panel),
    *(dataset_panel, assets_panel),
)

_undo = ExitStack()


def register() -> None:
    global _undo
    unregister()
    # Should a step fail, leaving the block undoes the steps before it.
    with ExitStack() as undo:
        for module in MODULES:
            for blender_class in getattr(module, "CLASSES", ()):
                bpy.utils.register_class(blender_class)
                undo.callback(bpy.utils.unregister_class, blender_class)
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                undo.callback(module.unregister)
        command = bpy.utils.register_cli_command("scenetally", main)  # type: ignore[func-returns-value]
        undo.callback(bpy.utils.unregister_cli_command, command)
        _undo = undo.pop_all()


def unregister() -> None:
    _undo.close()


def _before_exit() -> None:
    """Unregister everything and drop all references to bpy, or the 4.x bpy wheels crash at exit.

    Those wheels never release a property's callbacks, whose globals would keep bpy alive.
    """
    unregister()
    packages = f"{__package__}.operators.", f"{__package__}.panels."
    for module in (*MODULES, *(module for name, module in sys.modules.items() if name.startswith(packages))):
        vars(module).clear()


if not bpy.app.binary_path:
    atexit.register(_before_exit)
