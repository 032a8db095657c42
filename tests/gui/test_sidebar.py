"""The built zip in a real Blender with a window. `jobs/` does the clicking; this judges what came of it."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gui.desktop import read_screenshot, run_with_window

WINDOW = 1600, 1000
# The last one quits Blender in the middle of a run.
JOBS = "wall", "generated", "own_scene", "assets", "dataset"
EXIT_SECONDS = 30


@pytest.fixture(scope="module")
def walk(request, tmp_path_factory):
    """One Blender does the jobs of all the tests that were selected, so `-k wall` is quick."""
    blender = os.environ.get("SCENETALLY_BLENDER") or pytest.fail("Run these tests with `make test-gui`.")
    folder = tmp_path_factory.mktemp("walk")
    selected = {item.callspec.params.get("job") for item in request.session.items if hasattr(item, "callspec")}
    (folder / "jobs.json").write_text(json.dumps([job for job in JOBS if job in selected] or JOBS))
    status, console = run_with_window(blender, Path(__file__).with_name("walk.py"), folder, WINDOW)
    print(console)
    assert status == 0
    return SimpleNamespace(folder=folder, console=console, steps=json.loads((folder / "results.json").read_text()))


@pytest.mark.parametrize("job", JOBS)
def test_every_step_works(walk, job):
    assert walk.steps[job]
    for step, error in walk.steps[job].items():
        assert error == "", f"{step} failed; {walk.folder / step}.xwd shows the window.\n{error}"


def test_the_console_shows_no_error(walk):
    for sign in ("Traceback", "Error:", "bpy.rna", "rna_uiItem", "ResourceWarning"):
        assert sign not in walk.console, walk.console


@pytest.mark.parametrize("job", ["generated"])
def test_each_box_is_drawn_where_its_label_says(walk, job):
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


@pytest.mark.parametrize("job", ["dataset"])
def test_no_run_outlives_blender(walk, job):
    runs = (walk.folder / "processes.txt").read_text().split()
    assert len(runs) == 3
    deadline = time.monotonic() + EXIT_SECONDS
    while any(map(is_alive, runs)) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert not any(map(is_alive, runs))
