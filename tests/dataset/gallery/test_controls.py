"""The gallery's links, switches, keys and history, with real clicks, on a desktop's screen and a phone's."""

import copy

import pytest
import scenetally
from scenetally.addon.dataset.gallery import write_gallery
from training_samples import write_dataset

KEYS = {"ArrowRight": 39, "Escape": 27, "b": 66}
VISIBLE = "each.checkVisibility()"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Thirty records: a pair of level 1, then over and over a pair of level 2 in the natural look."""
    folder = tmp_path_factory.mktemp("gallery")
    first, second = (scenetally.make_pair("pile.count", 1, "384x384", level=level) for level in (1, 2))
    chosen = [*first, *(copy.deepcopy(half) for _ in range(14) for half in second)]
    for place, sample in enumerate(chosen[2:], 2):
        sample.record["pair"]["id"] = f"pair {place // 2}"
        sample.record["params"]["look"] = "natural"
    write_dataset(folder, chosen)
    write_gallery(folder)
    return folder / "index.html"


def press(browser, key):
    browser.press(key, KEYS[key])


def open_sample(browser, index):
    browser.click(f'.card[href$="sample={index}"]')
    wait_for_sample(browser, index)


def wait_for_sample(browser, index):
    browser.wait_for(f"byId('viewer').open && view.position === {index}")


def wait_for_grid(browser):
    browser.wait_for("!byId('viewer').open && !location.hash.includes('sample') && !view.closingTo")


def test_the_links_open_the_image_and_the_mask_in_colour(browser, page):
    browser.open(page, "#sample=0")
    browser.wait_for("document.querySelector('#viewer dd a[href^=blob]')")
    for selector, start in (("a[href*=images]", page.with_name("images").as_uri()), ("a[href^=blob]", "blob:")):
        browser.click(f"#viewer {selector}")

        def opened(start=start):
            return [tab for tab in browser.call("Target.getTargets")["targetInfos"] if tab["url"].startswith(start)]

        browser.wait_until(lambda: len(opened()), 1)
        browser.call("Target.closeTarget", targetId=opened()[0]["targetId"])
        browser.call("Page.bringToFront")
    browser.value(
        """window.mask = element("img", {src: document.querySelector("a[href^=blob]").href, onload() {
            const pen = element("canvas", {width: 384, height: 384}).getContext("2d");
            pen.drawImage(mask, 0, 0);
            window.colors = new Set(new Uint32Array(pen.getImageData(0, 0, 384, 384).data.buffer)).size;
        }}), 0"""
    )
    browser.wait_until(lambda: browser.value("window.colors"), browser.value("halves[0].sample.objects.length + 1"))


def test_labels_off_hides_the_answer_and_lasts(browser, page):
    telling = ".answer, .target, .number, .legend, .half b"
    browser.open(page)
    open_sample(browser, 0)
    assert all(browser.each("#viewer :is(.answer, .legend, .half b)", VISIBLE))
    browser.click("#viewer-labels")
    assert not any(browser.each(telling, VISIBLE))
    browser.click("#close")
    wait_for_grid(browser)
    browser.value("window.isOld = true")
    browser.call("Page.reload")
    browser.wait_for("!window.isOld && document.querySelector('.card')")
    assert not any(browser.each(telling, VISIBLE))
    assert browser.each("#labels", "each.checked") == [False]


def test_keys_do_not_change_a_menu_that_has_the_focus(browser, page):
    browser.open(page)
    browser.value("byId('variant').focus()")
    press(browser, "ArrowRight")
    press(browser, "b")
    browser.wait_until(lambda: browser.value("state()"), {"page": "2", "labels": "off"})
    assert browser.value("[document.activeElement.id, byId('variant').value]") == ["variant", ""]


def test_the_histogram_stays_under_the_pointer(browser, page):
    browser.open(page)
    browser.value("scrollTo(0, 20)")
    before = browser.each("#histogram button, select", "each.getBoundingClientRect().toJSON()")
    browser.drag(*[(before[0]["x"] + 5, before[0]["y"] + 60)] * 2)
    browser.wait_for("document.querySelectorAll('.card').length === 1")
    assert browser.each("#histogram button, select", "each.getBoundingClientRect().toJSON()") == before


def test_selecting_text_keeps_the_view_open_and_a_click_outside_closes_it(browser, page):
    browser.open(page, "#sample=0")
    wait_for_sample(browser, 0)
    question = browser.box("#viewer .question")
    start = question["x"] + 5, question["y"] + 5
    browser.drag(start, (start[0] + 150, start[1]))
    assert browser.value("getSelection().toString()")
    browser.value("getSelection().empty()")
    browser.drag(start, (1275, 500))
    assert browser.value("[byId('viewer').open, state().sample]") == [True, "0"]
    browser.drag((3, 3), (3, 3))
    wait_for_grid(browser)


def test_closed_samples_leave_no_steps_for_back(browser, page):
    browser.open(page)
    browser.enter("#level", "2")
    browser.wait_for("!document.querySelector('.card[href$=\"sample=0\"]')")
    for close in (
        lambda: browser.click("#close"),
        lambda: press(browser, "Escape"),
        lambda: browser.value("history.back()"),
    ):
        open_sample(browser, 2)
        press(browser, "ArrowRight")
        wait_for_sample(browser, 3)
        close()
        wait_for_grid(browser)
    browser.value("history.back()")
    browser.wait_for("location.hash === '' && document.querySelector('.card[href$=\"sample=0\"]')")


def test_the_panel_starts_at_its_top_and_the_grid_stays_put(browser, page):
    browser.resize(1280, 520)
    browser.open(page)
    open_sample(browser, 0)
    scrolled = browser.value("scrollY")
    for place in ((5, 300), (1100, 300), (1100, 300)):
        browser.mouse("mouseWheel", *place, deltaX=0, deltaY=2000)
    browser.wait_for("document.querySelector('aside').scrollTop > 0")
    press(browser, "ArrowRight")
    wait_for_sample(browser, 1)
    assert browser.value("[document.querySelector('aside').scrollTop, scrollY]") == [0, scrolled]


def test_filters_for_the_level_the_look_and_the_dials(browser, page):
    browser.open(page)
    assert browser.each("#level option") == ["All", "1 (2)", "2 (28)"]
    least_hidden = browser.each("#occlusion option", "each.value")[1]
    for menu, choice in (("#level", "1"), ("#look", "plain"), ("#occlusion", least_hidden)):
        browser.enter(menu, choice)
        browser.wait_until(lambda: browser.each("#total"), ["2 of 30 samples"])
        browser.click("#clear")
        browser.wait_until(lambda: browser.each("#total"), ["30 samples"])
    assert browser.each("#clutter", VISIBLE) == [False]


def test_a_pair_is_side_by_side_and_zooms_together(browser, page):
    browser.open(page)
    assert browser.each(".pair", "each.children.length") == [2] * 12
    open_sample(browser, 3)
    assert browser.each("#viewer img", "each.alt") == ["Sample 2", "Sample 3"]
    assert len(browser.each("#viewer .edit")) == 2
    browser.click("#zoom-in")
    left, right = browser.each("#viewer .frame", "each.getBoundingClientRect().toJSON()")
    assert (left["y"], left["width"]) == pytest.approx((right["y"], right["width"]), abs=0.1)
    assert left["width"] > browser.box("#viewer-picture")["width"]


def test_on_a_phone(browser, page):
    browser.resize(390, 844, phone=True)
    browser.open(page)
    browser.screenshot()
    assert browser.value("document.documentElement.scrollWidth") == 390
    assert not any(browser.each(".pair:nth-child(2) .number", VISIBLE))
    browser.click("#next-page-below")
    browser.wait_until(lambda: browser.each("#pages-below"), ["Page 2 of 2"])
    browser.resize(844, 390, phone=True)
    browser.wait_for("document.querySelector('.card[href$=\"sample=24\"]')")
    open_sample(browser, 24)
    assert browser.box("#viewer-picture")["height"] == 390
    for kind, reach in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60)):
        fingers = [{"x": 150 + side * reach, "y": 200, "id": side + 1} for side in (-1, 1)]
        browser.call("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
    browser.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
    browser.wait_for("zoom.factor > 2")
