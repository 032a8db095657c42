"""Runs in Blender: enable, use and disable the installed extension twice, and record all that is registered.

Usage: blender --background --factory-startup --python switch_on_and_off.py -- TABLE STATES.json
"""

import gc
import json
import sys
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.scenetally"


def is_ours(obj):
    return str(getattr(obj, "__module__", "")).startswith(MODULE)


def registered():
    for name in dir(bpy.types):
        blender_type = getattr(bpy.types, name)
        if isinstance(blender_type, type) and issubclass(blender_type, bpy.types.ID | bpy.types.WindowManager):
            yield from (
                f"property {name}.{each.identifier}" for each in blender_type.bl_rna.properties if each.is_runtime
            )
        for entry in getattr(getattr(blender_type, "draw", None), "_draw_funcs", ()):
            if is_ours(entry):
                yield f"menu entry {name} {entry.__name__}"
    for name in dir(bpy.app.handlers):
        if isinstance(handlers := getattr(bpy.app.handlers, name), list):
            yield from (f"handler {name} {handler.__name__}" for handler in handlers if is_ours(handler))
    # Blender lists neither timers nor property groups, so ask about every function and class of ours.
    for obj in gc.get_objects():
        if isinstance(obj, type) and is_ours(obj) and getattr(obj, "is_registered", False):
            yield f"class {obj.bl_rna.identifier}"
        elif type(obj) is type(is_ours) and is_ours(obj) and bpy.app.timers.is_registered(obj):
            yield f"timer {obj.__name__}"


table, output = sys.argv[-2:]
states = [sorted(registered())]
for wall in ("First", "Second"):
    bpy.ops.preferences.addon_enable(module=MODULE)
    bpy.ops.scenetally.import_wall(filepath=table, name=wall)
    bpy.ops.scenetally.generate_fixture(seed=1)
    states.append(sorted(registered()))
    bpy.ops.preferences.addon_disable(module=MODULE)
    states.append(sorted(registered()))
Path(output).write_text(json.dumps(states))
