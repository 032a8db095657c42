"""Retake the screenshots of docs/sidebar.md, in a real Blender under Xvfb.

Usage: PYTHONPATH=tests sidebar_pictures.py BLENDER
"""

import json
import sys
import tempfile
from pathlib import Path

from gui.desktop import ROOT, read_screenshot, run_with_window

WINDOW = 1440, 960
MAX_BYTES = 150_000


def retake(blender: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _, console = run_with_window(blender, ROOT / "tests/gui/pose.py", folder, WINDOW)
        for dump in folder.glob("sidebar*.xwd"):
            picture = ROOT / "docs/images" / f"{dump.stem}.jpg"
            for quality in range(90, 40, -4):
                read_screenshot(dump).save(picture, quality=quality, optimize=True)
                if picture.stat().st_size < MAX_BYTES:
                    break
        jobs = json.loads((folder / "results.json").read_text())
        if errors := "".join(error for steps in jobs.values() for error in steps.values()):
            sys.exit(console + errors)


if __name__ == "__main__":
    retake(sys.argv[1])
