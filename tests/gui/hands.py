"""Runs in Blender: find the sidebar's buttons by hovering, and click them with simulated events.

Steps are generators, and each `yield` lets Blender handle its events and draw.
"""

import json
import os
import shutil
import sys
import time
import traceback
from itertools import groupby
from pathlib import Path

import bpy

FOLDER = Path(os.environ["SCENETALLY_GUI_FOLDER"])
MODULE = "bl_ext.user_default.scenetally"
ROW = 20
STRIDE = 8
SWEEPS = 4
# How far across the sidebar each job's button is.
JOB_BUTTONS = {"generated": 0.2, "own": 0.46, "wall": 0.74}
# How far across it the arrows are that open a list.
ARROWS = 0.81
PROBE_KEY, REDO_KEY = "F19", "F18"
TIMEOUT_SECONDS = 150

_probed = []


def window():
    return bpy.context.window_manager.windows[0]


def scene():
    return window().scene


def area():
    return next(each for each in window().screen.areas if each.type == "VIEW_3D")


def region(kind="UI"):
    return next(each for each in area().regions if each.type == kind)


def view():
    return area().spaces.active.region_3d


def here(kind="WINDOW"):
    return bpy.context.temp_override(window=window(), area=area(), region=region(kind))


def module(name):
    return sys.modules[f"{MODULE}.{name}"]


def fill_in(group, **values):
    for name, value in values.items():
        setattr(getattr(scene(), group), name, value)
    region().tag_redraw()


def settle(turns=3):
    for _ in range(turns):
        yield


def until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        yield 0.05


def move(x, y):
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield


def press(key, x, y, **modifiers):
    yield from move(x, y)
    for value in ("PRESS", "RELEASE"):
        window().event_simulate(key, value, x=x, y=y, **modifiers)
        yield
    yield from settle(2)


def drag(x, y, across):
    yield from move(x, y)
    window().event_simulate("LEFTMOUSE", "PRESS", x=x, y=y)
    for step in (1, 2, 3):
        yield from move(x + across * step // 3, y)
    window().event_simulate("LEFTMOUSE", "RELEASE", x=x + across, y=y)
    yield from settle()


def idle_spot():
    """In the viewport, clear of every button."""
    main = region("WINDOW")
    return main.x + 80, main.y + main.height // 4


def key(name, **modifiers):
    yield from press(name, *idle_spot(), **modifiers)


class Probe(bpy.types.Operator):
    """Note the operator call, or the property's path, of the button under the pointer."""

    bl_idname = "wm.probe_button"
    bl_label = "Probe"

    def invoke(self, context, event):
        for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
            if copy.poll():
                copy()
                _probed.append((event.mouse_y, context.window_manager.clipboard))
                break
        return {"FINISHED"}


def buttons(across, heights=None):
    """(x, y, text) down one line of the sidebar. The whole sweep is queued at once, so nothing is drawn meanwhile."""
    yield
    bar = region()
    x = bar.x + int(bar.width * across)
    _probed.clear()
    for y in heights or range(bar.y + bar.height - STRIDE, bar.y, -STRIDE):
        # The first move leaves the last button, and the second enters this one.
        for event in (("MOUSEMOVE", "NOTHING"), ("MOUSEMOVE", "NOTHING"), (PROBE_KEY, "PRESS"), (PROBE_KEY, "RELEASE")):
            window().event_simulate(*event, x=x, y=y)
    yield from settle(2)
    return [(x, y, text) for y, text in _probed]


def find(*words, across=0.3):
    """The middle of the first button whose call or path has all the words, once it has come to rest.

    When a panel changes height, those below it slide for a moment, and a click would miss.
    """
    for _ in range(SWEEPS):
        seen = yield from buttons(across)
        runs = (list(run) for text, run in groupby(seen, key=lambda each: each[2]) if all(w in text for w in words))
        run = next(runs, [])[: ROW // STRIDE + 1]
        yield 0.1
        if run:
            heights = range(run[0][1] + STRIDE, run[-1][1] - 1, -STRIDE)
            again = yield from buttons(across, heights)
            if [each for each in again if each[2] == run[0][2]] == run:
                return run[len(run) // 2][:2]
    raise AssertionError(f"no button has {words} among {sorted({text for *_, text in seen})}")


def click(*words, **where):
    yield from press("LEFTMOUSE", *(yield from find(*words, **where)))


def click_below(pixels, *words, **where):
    """Click what cannot be probed, such as a panel's header, by how far below a button it is."""
    x, y = yield from find(*words, **where)
    yield from press("LEFTMOUSE", x, y - pixels)


def choose_job(job):
    yield from click("scenetally.job", across=JOB_BUTTONS[job])
    assert scene().scenetally.job == job


def scroll(notches):
    """Turn the wheel over the sidebar's edge. Positive is down."""
    bar = region()
    for _ in range(abs(notches)):
        window().event_simulate(
            "WHEELDOWNMOUSE" if notches > 0 else "WHEELUPMOUSE", "PRESS", x=bar.x + 14, y=bar.y + bar.height - 15
        )
    yield from settle()


def fill_the_window():
    with here():
        bpy.ops.screen.screen_full_area()
    yield from settle()


def new_file():
    bpy.ops.wm.read_homefile(load_ui=False)
    yield from settle()


def open_sidebar():
    yield from settle()
    bpy.utils.register_class(Probe)
    keymaps = bpy.context.window_manager.keyconfigs.addon.keymaps
    keymaps.new("User Interface").keymap_items.new(Probe.bl_idname, PROBE_KEY, "PRESS")
    # What Adjust Last Operation runs after a change. Called from Python, it would push no undo step.
    keymaps.new("Window").keymap_items.new("ed.undo_redo", REDO_KEY, "PRESS")
    area().spaces.active.show_region_ui = True
    yield from settle(4)
    region().active_panel_category = "Scene Tally"
    region().tag_redraw()
    yield from settle()


def screenshot(name, rest=True):
    if rest:
        yield from move(*idle_spot())
    yield from settle()
    yield 0.3
    shutil.copy(FOLDER / "Xvfb_screen0", FOLDER / f"{name}.xwd")


def perform(jobs):
    """Run each job's steps in turn, write what became of each to results.json, and quit."""
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = preferences.view.use_save_prompt = False
    preferences.view.smooth_view = 0
    preferences.use_preferences_save = False

    first = next(iter(jobs))
    jobs = jobs | {first: (open_sidebar, *jobs[first])}

    def all_steps():
        results = {job: {step.__name__: "It never ran." for step in steps} for job, steps in jobs.items()}
        for job, step in ((job, step) for job, steps in jobs.items() for step in steps):
            if any(error.startswith("Traceback") for error in results[job].values()):
                continue
            start = time.monotonic()
            try:
                yield from step()
                results[job][step.__name__] = ""
            except Exception:
                results[job][step.__name__] = traceback.format_exc()
                yield from screenshot(step.__name__)
            print(f"{step.__name__}: {time.monotonic() - start:.1f} s", flush=True)
            (FOLDER / "results.json").write_text(json.dumps(results))
        with here():
            bpy.ops.wm.quit_blender()

    running = all_steps()
    bpy.app.timers.register(lambda: next(running, 1) or 0.001, first_interval=0.2, persistent=True)
