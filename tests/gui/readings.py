"""Runs in Blender: what the steps read from the extension and from the screen."""

import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from hands import ARROWS, FOLDER, STRIDE, buttons, click, find, module, region, scene, screenshot, view, window


def snapshot():
    return module("addon.blender.samples.sample_scene").stored_snapshot(scene())


def report(subject):
    return module("addon.blender.ui.reports").report_of(scene(), subject)


def stale():
    return module("addon.blender.ui.staleness").stale(scene())


def countable():
    return sorted((each for each in scene().objects if "scenetally_id" in each), key=lambda each: each["scenetally_id"])


def on_screen(point):
    """Region pixels of a point, which must not lie behind the sidebar."""
    main = region("WINDOW")
    x, y = location_3d_to_region_2d(main, view(), point)
    assert 0 < x < region().x - main.x
    assert 0 < y < main.height
    return x, y


def dataset_run():
    return module("operators.dataset").current_run


def thumbnails_are_drawn():
    return not module("addon.blender.ui.thumbnails")._waiting


def pixels_in(color):
    """How many pixels of the viewport have the overlay's colour of that name."""
    yield from screenshot("latest")
    size, main = (window().height, window().width, 4), region("WINDOW")
    pixels = np.frombuffer((FOLDER / "latest.xwd").read_bytes()[-np.prod(size) :], np.uint8).reshape(size)
    seen = pixels[::-1, :, 2::-1][main.y : main.y + main.height, main.x : region().x]
    wanted = 255 * np.array(getattr(module("addon.blender.ui.overlay"), color)[:3])
    return int((np.abs(seen - wanted).max(axis=2) < 25).sum())


def assert_whole_report_in_view(subject):
    """Only what is on the screen can be probed. The report is at its lowest with its last list open."""
    assert (window().width, window().height) == (1600, 1000)
    assert len(window().screen.areas) == 4, "this is not Blender's usual layout"
    lists = [each for each in scene().scenetally_findings if each.subject == subject]
    arrows = dict.fromkeys(text for *_, text in (yield from buttons(ARROWS)) if "toggle_findings" in text)
    assert len(arrows) == len(lists) > 0
    last = next(each for each in lists if f'"{each.name}"' in list(arrows)[-1])
    if not last.is_open:
        yield from click("toggle_findings", last.name, across=ARROWS)
    assert [each for each in lists if each.is_open] == [last]
    yield from find("chosen")
    rows = [y for _, y, text in (yield from buttons(0.3)) if text.endswith("chosen")]
    assert min(rows) > region().y + STRIDE, "the list runs off the screen"


def assert_no_button_is_doubled(*operators):
    seen = (yield from buttons(0.3)) + (yield from buttons(0.6))
    for operator in operators:
        heights = sorted({y for _, y, text in seen if f"scenetally.{operator}(" in text})
        assert heights, operator
        assert (np.diff(heights) == STRIDE).all(), (operator, heights)
