"""Layers and crowded pictures in the gallery, judged by what Chromium puts on the screen."""

import io
import os
import shutil

import numpy as np
import pytest
import scenetally
from PIL import Image
from scenetally.addon.cli.main import main
from scenetally.addon.dataset.gallery import write_gallery
from scenetally.addon.dataset.store.dataset import Dataset

COUNT = 300
EDGES = "(({left, top, right, bottom}) => [left, top, right, bottom])(each.getBoundingClientRect())"


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    """A dataset of one pile, with more objects than 8 bits can tell apart; and the same sample's arrays."""
    folder = tmp_path_factory.mktemp("pile") / "set"
    flags = f"--task pile.count --set count={COUNT} --set object_type=sphere --size 800x800 --engine draft --workers 1"
    assert main(["generate", "-o", str(folder), "--samples=1", "--layers=depth,normal,amodal", *flags.split()]) == 0
    record = Dataset.open(folder).record(0)
    return folder, scenetally.make_sample(
        "pile.count", record["instance_seed"], layers="depth,normal,amodal", **record["params"]
    )


@pytest.fixture
def copy(pile, tmp_path):
    return shutil.copytree(pile[0], tmp_path / "set")


def open_viewer(browser, folder, layer="image"):
    browser.open(folder / "index.html", f"#sample=0&layer={layer}")
    browser.wait_for("halves[0]?.ids && halves[0].amodal && halves[0].frame.style.getPropertyValue('--type')")


def on_screen(browser, points):
    (left, top, right, _), points = browser.each("#viewer .frame", EDGES)[0], np.array(points) + 0.5
    return points * (right - left) / 800 + (left, top)


def colors_at(browser, points):
    """The colours on the screen at these pixels of the sample, with the labels off."""
    browser.value("chooseLabels(false)")
    browser.wait_for("[...document.querySelectorAll('#viewer img')].every((each) => each.naturalWidth)")
    browser.wait_for("!document.querySelector('#viewer canvas:not(.painted)')")
    screen = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
    x, y = on_screen(browser, points).astype(int).T
    return np.asarray(screen)[y, x].astype(int)


def points_of(sample):
    """A pixel well inside each object that shows enough."""
    return np.array([obj["point"] for obj in sample.record["trace"]["objects"] if obj["visible_fraction"] > 0.7])


def test_the_switch_shows_each_layer_in_color(browser, pile):
    folder, sample = pile
    open_viewer(browser, folder)
    assert browser.each("#viewer .layers button") == ["image", "mask", "depth", "normal", "amodal"]
    points, shown = points_of(sample), {}
    x, y = points.T
    for layer in ("mask", "depth", "normal", "amodal"):
        browser.click(f"#viewer .layers [value={layer}]")
        browser.wait_for(f"document.querySelector('#viewer .layer-{layer}')")
        shown[layer] = colors_at(browser, points)
    expected = np.array(browser.value(f"{sample.mask[y, x].tolist()}.map(colorOf)"))
    assert np.abs(shown["mask"] - expected).max() <= 2
    # The tint lies over a grey copy of the image, so only the hues can agree, and only where no hatching covers it.
    covers = sample.layers["amodal"].sum(axis=0)
    alone = np.array([covers[row - 2 : row + 3, column - 2 : column + 3].max() == 1 for column, row in points])
    assert alone.sum() > 50
    hues = [(colors - colors.mean(axis=1, keepdims=True))[alone].ravel() for colors in (shown["amodal"], expected)]
    assert np.corrcoef(*hues)[0, 1] > 0.9
    assert np.median(np.abs(shown["normal"] - (sample.layers["normal"][y, x] + 1) * 127.5)) < 3
    assert np.corrcoef(shown["depth"].sum(axis=1), sample.layers["depth"][y, x])[0, 1] < -0.97
    assert len(np.unique(shown["depth"], axis=0)) > 60
    browser.click("#close")
    browser.wait_for("document.querySelector('.card .layer-amodal .painted')")
    browser.press("1")
    browser.wait_for("document.querySelector('.card .layer-image')")


def test_amodal_masks_are_decoded_as_they_were_made(browser, pile):
    folder, sample = pile
    open_viewer(browser, folder)
    for obj, whole in list(zip(sample.record["trace"]["objects"], sample.layers["amodal"], strict=True))[::30]:
        assert sorted(browser.value(f"pixelsOf(halves[0].amodal[{obj['id']}])")) == np.flatnonzero(whole).tolist()


def test_a_mask_saved_again_and_a_depth_without_its_preview_still_show(browser, pile, copy):
    Image.fromarray(pile[1].mask).save(copy / "masks/0000/0000000.png", optimize=True)
    (copy / "normal/0000/0000000.png").unlink()
    shutil.rmtree(copy / "gallery")
    write_gallery(copy)
    open_viewer(browser, copy, "depth")
    assert browser.value("[...halves[0].ids]") == pile[1].mask.ravel().tolist()
    x, y = points_of(pile[1]).T
    assert np.corrcoef(colors_at(browser, points_of(pile[1])).sum(axis=1), pile[1].layers["depth"][y, x])[0, 1] < -0.8
    shutil.rmtree(copy / "gallery")
    browser.open(copy / "index.html", "#layer=mask")
    browser.wait_until(lambda: browser.each(".missing"), ["Cannot show masks/0000/0000000.png"])


def test_numbers_stand_by_their_objects_and_never_cover_each_other(browser, pile):
    folder, sample = pile
    trace = sample.record["trace"]
    points = [next(obj["point"] for obj in trace["objects"] if obj["id"] == each) for each in trace["target_ids"]]
    browser.resize(900, 500)
    open_viewer(browser, folder)
    for zooms, is_complete in ((0, False), (4, True)):
        for _ in range(zooms):
            browser.press("+")
        browser.wait_until(lambda: browser.each("#unnumbered") == [""], is_complete)
        browser.call("Page.captureScreenshot")
        tags = np.array(browser.each("#viewer .number", EDGES))
        shown = tags[:, 2] > tags[:, 0]
        assert browser.each("#unnumbered") == ["" if shown.all() else f"Zoom in for {(~shown).sum()} more numbers"]
        low, high = tags[shown, :2], tags[shown, 2:]
        assert ((low[:, None] < high) & (high[:, None] > low)).all(axis=2).sum() == shown.sum()
        assert np.abs((low + high) / 2 - on_screen(browser, points)[shown]).max(initial=0) < 50
    assert np.median(np.abs((low + high) / 2 - on_screen(browser, points))) < 1
    assert browser.each("#viewer .number") == [str(rank + 1) for rank in range(COUNT)]
    browser.resize(1280, 900)


def test_zoom_pan_and_the_object_under_the_pointer(browser, pile):
    folder, sample = pile
    open_viewer(browser, folder)
    obj = max(
        sample.record["trace"]["objects"], key=lambda obj: obj["pixels"] - np.abs(np.subtract(obj["point"], 400)).sum()
    )
    (place,), (fitted,) = on_screen(browser, [obj["point"]]), browser.each("#viewer .frame", EDGES)
    for _ in range(3):
        browser.mouse("mouseWheel", *place, deltaX=0, deltaY=-120)
    browser.wait_for("zoom.factor > 3")
    assert on_screen(browser, [obj["point"]])[0] == pytest.approx(place, abs=4)
    (place,) = on_screen(browser, [obj["point"]])
    moved = np.add(place, (60, -40))
    for kind, where in (("mousePressed", place), ("mouseMoved", moved), ("mouseReleased", moved)):
        browser.mouse(kind, *where, button="left", clickCount=1)
    assert on_screen(browser, [obj["point"]])[0] == pytest.approx(moved, abs=1)
    browser.mouse("mouseMoved", 1200, 400)
    browser.wait_for("!document.querySelector('.highlight')")
    browser.mouse("mouseMoved", *moved)
    browser.wait_for("document.querySelector('.highlight')")
    rank = sample.record["trace"]["target_ids"].index(obj["id"]) + 1
    assert browser.each("#pointed")[0].startswith(f"No. {rank} · id {obj['id']}:")
    outline = "(({x, y, width, height}) => [x, y, x + width, y + height])(each.getBBox())"
    assert browser.each(".highlight .shown", outline) == [obj["bbox"]]
    assert browser.each(".highlight .hidden", outline) == [obj["unoccluded_bbox"]]
    browser.click("#zoom-fit")
    assert browser.each("#viewer .frame", EDGES) == [fitted]


def test_masks_are_copied_again_only_when_they_change(copy):
    script, mask = copy / "gallery/masks-0000/0000000.js", copy / "masks/0000/0000000.png"
    os.utime(script, (script.stat().st_mtime + 1,) * 2)
    before, inode = script.read_bytes(), script.stat().st_ino
    write_gallery(copy)
    assert script.stat().st_ino == inode
    mask.write_bytes(mask.read_bytes()[::-1])
    os.utime(mask, (script.stat().st_mtime + 1,) * 2)
    write_gallery(copy)
    assert script.read_bytes() != before
    (copy / "records.jsonl").write_text("")
    write_gallery(copy)
    assert not script.exists()
