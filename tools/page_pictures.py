"""Retake the screenshots of the gallery and of a report's failure, in Chromium.

Usage: PYTHONPATH=tests/support page_pictures.py [REPORT.html]

With a report of a real model, its top is taken too.
"""

import io
import json
import random
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from browser import Browser
from PIL import Image
from scenetally.addon.cli.main import main

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
TASKS = "carousel.color_count,fixture.count,pile.type_count,stack.count"


def generate(folder: Path, flags: str) -> Path:
    assert main(["generate", "-o", str(folder), "--engine", "draft", "--workers", "1", *flags.split()]) == 0
    return folder / "index.html"


def mock_report(dataset: Path) -> Path:
    """Report on a reply that passes over the least visible objects, and has a few marks too many."""
    record, draws = json.loads((dataset / "records.jsonl").read_text()), random.Random(1)
    objects = sorted(record["trace"]["objects"], key=lambda obj: obj["visible_fraction"])
    points = [obj["point"] for obj in objects[14:] + draws.sample(objects[14:], 4)]
    points += [[min(x for x, _ in points) - 30, 420], [max(x for x, _ in points) + 30, 560]]
    reply = json.dumps({"points": sorted(points, key=lambda point: point[::-1]), "answer": len(points)})
    replies, report = dataset / "mock model.jsonl", dataset / "report.html"
    replies.write_text(json.dumps({"instance_id": record["instance_id"], "response": reply}))
    assert main(["score", str(dataset), str(replies), "--mode", "answer_and_points", "--report", str(report)]) == 0
    return report


def save(browser: Browser, name: str) -> None:
    # Time for the pictures to load, and for the numbers to find their places.
    time.sleep(4)
    Image.open(io.BytesIO(browser.screenshot())).convert("RGB").save(IMAGES / f"{name}.jpg", quality=82, optimize=True)


def retake(folder: Path, browser: Browser) -> None:
    browser.call("Emulation.setScrollbarsHidden", hidden=True)
    browser.resize(1440, 1000)
    flags = (
        f"--task {TASKS} --set level=2..3 --set look=natural --size 800x600 --pairs --balanced --samples 32 --seed 5"
    )
    browser.open(generate(folder / "mixed", flags))
    save(browser, "gallery")
    browser.resize(1440, 860)
    pile = generate(
        folder / "pile", "--task pile.count --set count=260 --set object_type=hex_nut --size 1200x960 --samples 1"
    )
    browser.open(pile, "#sample=0")
    save(browser, "gallery-pile")
    browser.open(mock_report(pile.parent))
    browser.click(".card")
    save(browser, "report-failure")
    for report in sys.argv[1:]:
        browser.resize(1440, 960)
        browser.open(Path(report).resolve())
        save(browser, "report")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Browser(shutil.which("chromium"), Path(name, "profile"))) as chromium,
    ):
        retake(Path(name), chromium)
