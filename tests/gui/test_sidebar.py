"""The built zip in a real Blender with a window. `walk.py` does the clicking; this judges what came of it."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gui.desktop import read_screenshot, run_with_window

# Tall enough for all four panels, so that nothing has to be scrolled.
WINDOW = 600, 1750
EXIT_SECONDS = 30


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    blender = os.environ.get("SCENETALLY_BLENDER") or pytest.fail("Run these tests with `make test-gui`.")
    folder = tmp_path_factory.mktemp("walk")
    status, console = run_with_window(blender, Path(__file__).with_name("walk.py"), folder, WINDOW)
    assert status == 0, console
    return SimpleNamespace(folder=folder, console=console, steps=json.loads((folder / "results.json").read_text()))


def test_every_step_works(walk):
    for step, error in walk.steps.items():
        assert not error, f"{step} failed; {walk.folder / step}.xwd shows the window.\n{error}"
    assert list(walk.steps)[-1] == "quits_while_it_runs"


def test_the_console_shows_no_error(walk):
    for sign in ("Traceback", "Error:", "bpy.rna", "rna_uiItem", "ResourceWarning"):
        assert sign not in walk.console, walk.console


def test_each_box_is_drawn_where_its_label_says(walk):
    seen = json.loads((walk.folder / "boxes.json").read_text())
    pixels = np.asarray(read_screenshot(walk.folder / "boxes.xwd"), int)[::-1]
    is_line = np.abs(pixels - (115, 255, 140)).max(axis=2) < 60
    (left, bottom), (right, top) = np.min(seen["frame"], axis=0), np.max(seen["frame"], axis=0)
    for x0, y0, x1, y1 in seen["boxes"]:
        for across, down in ((x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2), ((x0 + x1) / 2, y1)):
            x, y = round(left + across * (right - left)), round(top + down * (bottom - top))
            assert is_line[y - 2 : y + 2, x - 2 : x + 2].any()
    assert is_line[int(bottom) : int(top), int(left) : int(right)].mean() < 0.2


def is_alive(pid):
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return False
    # A zombie has ended, and only waits for someone to notice.
    return state != "Z"


def test_no_run_outlives_blender(walk):
    runs = (walk.folder / "processes.txt").read_text().split()
    assert len(runs) == 3
    deadline = time.monotonic() + EXIT_SECONDS
    while any(map(is_alive, runs)) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert not any(map(is_alive, runs))
