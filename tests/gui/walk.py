"""Runs in Blender: click through the jobs that jobs.json names, as a user would. Each has a module in jobs/."""

import json
import sys
from importlib import import_module
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import FOLDER, area, perform

# Software rendering is slow, and smooth edges and the grid would cost several passes a frame.
bpy.context.preferences.system.viewport_aa = "OFF"
overlay = area().spaces.active.overlay
overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = False
perform({job: import_module(f"jobs.{job}").STEPS for job in json.loads((FOLDER / "jobs.json").read_text())})
