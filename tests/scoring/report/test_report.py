"""The report of two models, opened in Chromium."""

import base64
import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import scenetally
from PIL import Image
from scenetally.addon.cli.main import main
from training_samples import ODD_NOUN, samples, write_dataset

pytest.importorskip("scipy")

ODD_NAME = f"=a_b&c% /* CSV */{ODD_NOUN}"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The first model makes one mistake of each kind on sample 0. The second is wrong on all the others."""
    folder = tmp_path_factory.mktemp("report")
    records = write_dataset(folder / "set")
    first = [scenetally.reply_for(record, "answer_and_points") for record in records]
    points = [obj["point"] for obj in records[0]["trace"]["objects"]]
    first[0] = json.dumps({"points": [*points[1:], points[1], [1, 1]], "answer": len(points) + 1})
    second = [str(records[0]["answer_gt"]["value"]), *[f"{ODD_NOUN} Answer: 999"] * (len(records) - 1)]
    for name, replies, settings in (
        ("a", first, {"model": "pointer", "mode": "answer_and_points", "dialect": "trace"}),
        ("b", second, {"model": ODD_NAME, "mode": "answer_only", "dialect": "plain"}),
    ):
        lines = (
            {"instance_id": one["instance_id"], "response": text} for one, text in zip(records, replies, strict=True)
        )
        (folder / name).write_text("".join(json.dumps(line | settings) + "\n" for line in lines))
    command = ["score", *(str(folder / name) for name in ("set", "a", "b")), "--report"]
    (alone := folder / "elsewhere").mkdir()
    assert main([*command, str(alone / "report.html")]) == 0
    return alone / "report.html", command, records


def test_the_mistakes_are_painted_on_their_objects(browser, made):
    browser.open(made[0])
    browser.enter("#fault", "Counted one twice")
    assert browser.each(".card .chip") == ["1 missed", "1 counted twice", "1 invented"]
    browser.click(".card")
    (address,) = browser.each("#viewer .overlay img", "each.src")
    painted = np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGBA"))[..., :3]
    missed, doubled = (samples()[0].mask == obj["id"] for obj in made[2][0]["trace"]["objects"][:2])
    assert np.array_equal((painted == (255, 45, 85)).all(axis=2), missed)
    assert np.array_equal((painted == (255, 216, 61)).all(axis=2), doubled)
    assert browser.each(
        "#viewer path.invented:not(.halo)", "each.getBBox().x + each.getBBox().width / 2"
    ) == pytest.approx([1])
    browser.click("#viewer-labels")
    assert not any(browser.each(".overlay", "each.checkVisibility()"))
    browser.click("#viewer dd button:last-child")
    assert browser.each("#viewer pre") == [str(made[2][0]["answer_gt"]["value"])]


def test_pages_keys_and_a_phone(browser, made):
    browser.resize(390, 844, phone=True)
    browser.open(made[0])
    assert browser.value("document.documentElement.scrollWidth") == 390
    browser.click("#next-page")
    assert len(browser.each(".card")) == len(made[2]) - 12
    browser.click(".card")
    browser.press("ArrowLeft", 37)
    browser.click("#close")
    browser.wait_until(lambda: browser.each("#pages"), ["Page 1 of 2"])
    browser.wait_for("[...document.images].every((each) => each.naturalWidth)")


def test_replies_and_names_stay_text(browser, made):
    browser.open(made[0])
    browser.click(".card:nth-child(2)")
    assert browser.each("#viewer pre") == [f"{ODD_NOUN} Answer: 999"]
    assert browser.each("tbody .model") == ["pointer", ODD_NAME]
    assert browser.value("[document.title, document.querySelector('img[src=x]')]") == ["Scene Tally report: set", None]


def test_the_tables_and_plots_are_saved(browser, made, tmp_path):
    browser.open(made[0])
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    names = ["results.csv", "results.tex", "accuracy-by-task.svg"]
    for name in names:
        browser.click(f"[id='{name.removesuffix('.svg')}'] .save")
        browser.wait_until(lambda name=name: (tmp_path / name).exists() and (tmp_path / name).stat().st_size > 0, True)
    table, latex, plot = ((tmp_path / name).read_text("utf-8") for name in names)
    rows = [row for row in csv.DictReader(io.StringIO(table)) if row["grouping"] == "all"]
    count = len(made[2])
    assert [float(row["accuracy"]) for row in rows] == pytest.approx([1 - 1 / count, 1 / count], abs=1e-5)
    assert rows[1]["model"].startswith("'=a_b")
    assert r"=a\_b\&c\%" in latex
    assert f"pointer & {count} & ${100 - 100 / count:.1f}$" in latex
    assert "fixture.count" in "".join(ElementTree.fromstring(plot).itertext())


def test_few_pictures_still_show_each_model(browser, made, tmp_path):
    assert main([*made[1], str(tmp_path / "few.html"), "--failures", "3"]) == 0
    browser.open(tmp_path / "few.html")
    assert browser.each("#shown")[0].startswith(f"3 of the {len(made[2])} samples")
    assert set(browser.each(".card .model")) == {"pointer", ODD_NAME}
