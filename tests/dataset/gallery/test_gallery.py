"""The gallery, opened from the disk in headless Chromium and used with mouse and keys."""

import shutil
import tracemalloc

import numpy as np
import pytest
from scenetally import InputError
from scenetally.addon.dataset.format.record import task_name
from scenetally.addon.dataset.gallery import write, write_gallery
from training_samples import ODD_NOUN, samples, write_dataset, write_records

PAGE_SIZE = 24
ESCAPE = 27


def requested(browser):
    return [event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery") / "a set #1 100% é"
    records = write_dataset(folder)
    write_gallery(folder)
    return folder / "index.html", records


def many(count, answer=lambda index: index % 7):
    """Small records. Every hundredth is of a rare variant."""
    model = samples()[0].record
    trace = {**model["trace"], "target_ids": [], "objects": []}
    for index in range(count):
        yield {
            **model,
            "index": index,
            "scene_variant": "common" if index % 100 else "rare",
            "prompt": "",
            "answer_gt": {"type": "integer", "value": answer(index)},
            "annotation_gt": {"type": "bbox_set", "value": []},
            "trace": trace,
        }


def gallery_of(folder, records):
    write_records(folder, records)
    write_gallery(folder)
    return folder / "index.html"


def wait_for_cards(browser, indices):
    browser.wait_until(lambda: browser.each(".caption", "parseInt(each.textContent.slice(1))"), list(indices))


def wait_for_viewer(browser, index):
    browser.wait_until(lambda: browser.each("#viewer[open] img", "each.alt"), [f"Sample {index}"])


def test_each_card_has_its_image_question_and_answer(browser, small):
    page, records = small
    browser.open(page)
    assert browser.each(".question") == [record["trace"]["question"] for record in records]
    assert browser.each(".answer") == [str(record["answer_gt"]["value"]) for record in records]
    browser.each("img", "each.loading = 'eager'")
    widths = [record["images"][0]["width"] for record in records]
    browser.wait_until(lambda: browser.each("img", "each.naturalWidth"), widths)


def test_labels_are_drawn_where_the_record_has_them(browser, small):
    page, records = small
    browser.open(page)
    for place, record in enumerate(records, 1):
        card, image, marks = f".card:nth-child({place})", record["images"][0], record["annotation_gt"]["value"]

        def edges(selector, card=card):
            read = "(({left, top, right, bottom}) => [left, top, right, bottom])(each.getBoundingClientRect())"
            return np.reshape(browser.each(f"{card} {selector}", read), (-1, 2, 2))

        ((corner, far_corner),) = edges("img")
        scale = image["width"] / (far_corner - corner)[0]
        assert (far_corner - corner)[1] * scale == pytest.approx(image["height"], abs=0.2)
        groups = list(marks.values()) if isinstance(marks, dict) else [marks]
        drawn = edges(".segment" if record["annotation_gt"]["type"] == "segment_set" else ".target")
        expected = np.sort(np.reshape([mark for group in groups for mark in group], (-1, 2, 2)), axis=1)
        assert (drawn - corner) * scale == pytest.approx(expected, abs=0.2)
        trace = record["trace"]
        others = [obj["bbox"] for obj in trace["objects"] if obj["id"] not in trace["target_ids"]]
        assert (edges(".other") - corner) * scale == pytest.approx(np.reshape(others, (-1, 2, 2)), abs=0.2)
        assert browser.each(f"{card} .number") == [str(rank + 1) for group in groups for rank in range(len(group))]


def test_labels_switch_off_and_on(browser, small):
    browser.open(small[0])
    visible = "each.checkVisibility()"
    assert set(browser.each(".target, .other, .number, .segment", visible)) == {True}
    browser.click("#labels")
    assert set(browser.each(".target, .other, .number, .overlay svg", visible)) == {False}
    browser.press("b")
    assert set(browser.each(".target", visible)) == {True}


def test_filters_and_the_histogram(browser, small):
    page, records = small
    browser.open(page)

    def assert_shown(keep):
        kept = list(filter(keep, records))
        wait_for_cards(browser, [record["index"] for record in kept])
        answers = [record["answer_gt"]["value"] for record in kept]
        bars = [title.split()[:2] for title in browser.each("#histogram :enabled", "each.title")]
        assert bars == [[f"{answer}:", str(answers.count(answer))] for answer in sorted(set(answers))]

    assert_shown(lambda record: True)
    browser.enter("#task", "fixture.count")
    assert_shown(lambda record: task_name(record) == "fixture.count")
    browser.click("#histogram button")
    zeros = [one for one in records if (task_name(one), one["answer_gt"]["value"]) == ("fixture.count", 0)]
    wait_for_cards(browser, [record["index"] for record in zeros])
    browser.click("#clear")
    assert_shown(lambda record: True)
    browser.enter("#variant", "custom")
    assert_shown(lambda record: record["scene_variant"] == "custom")
    assert browser.each("#task option") == ["All", "custom.count (1)"]
    browser.value("history.back()")
    assert_shown(lambda record: True)


def test_the_larger_view(browser, small):
    page, records = small
    browser.open(page)
    browser.click(".card:nth-child(2)")
    wait_for_viewer(browser, 1)
    assert {records[1]["prompt"], records[1]["instance_id"]} < set(browser.each("#viewer dd"))
    assert browser.each("#viewer img", "each.width")[0] > 2 * browser.each(".card img", "each.width")[1]
    browser.press("ArrowRight")
    wait_for_viewer(browser, 2)
    browser.press("Escape", ESCAPE)
    browser.wait_for("!document.querySelector('#viewer[open]') && !location.hash.includes('sample')")
    browser.click(".card:nth-child(3)")
    wait_for_viewer(browser, 2)
    browser.click("#close")
    browser.wait_for("!document.querySelector('#viewer[open]')")


def test_users_text_stays_text(browser, small):
    page, records = small
    browser.open(page, f"#sample={len(records) - 1}")
    wait_for_viewer(browser, len(records) - 1)
    assert browser.each("#viewer .question") == [f"How many {ODD_NOUN} are there?"]
    assert any(title.endswith(ODD_NOUN) for title in browser.each("#viewer .target", "each.title"))
    assert browser.value("[document.title, document.images.length]") == ["Scene Tally", len(records) + 1]


def test_light_and_dark(browser, small):
    browser.open(small[0])
    for scheme, is_dark in (("dark", True), ("light", False)):
        browser.prefer(scheme)
        text, background = (
            browser.value(f"parseInt(getComputedStyle(document.body).{name}.slice(4))")
            for name in ("color", "backgroundColor")
        )
        assert (text - background if is_dark else background - text) > 180


def test_only_the_shards_on_show_are_loaded(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(write, "FILES_A_FOLDER", 4)
    monkeypatch.setattr("scenetally.addon.dataset.gallery.page.FILES_A_FOLDER", 4)
    browser.open(gallery_of(tmp_path, many(1500)))
    wait_for_cards(browser, range(PAGE_SIZE))
    assert browser.each("#total") == ["1,500 samples"]
    browser.enter("#page", "999")
    wait_for_cards(browser, range(1500 - 1500 % PAGE_SIZE, 1500))
    assert sum(address.endswith(".js") for address in requested(browser)) == 1
    browser.click("#previous-page")
    wait_for_cards(browser, range(1464, 1488))
    browser.enter("#variant", "rare")
    wait_for_cards(browser, range(0, 1500, 100))
    assert browser.each("#total") == ["15 of 1,500 samples"]


def test_a_wide_range_of_answers_shares_bars(browser, tmp_path):
    browser.open(gallery_of(tmp_path, many(96, answer=lambda index: 100 * index)))
    assert len(browser.each("#histogram button")) == 48
    browser.click("#histogram button:last-child")
    wait_for_cards(browser, [94, 95])


def test_nothing_to_show_is_explained(browser, tmp_path):
    page = gallery_of(tmp_path, many(200))
    shutil.rmtree(tmp_path / "gallery")
    for fragment, notice in (("#page=7", "Cannot read gallery/"), ("#task=x&answer=y&page=z", "No sample passes")):
        browser.open(page, fragment)
        assert browser.each("#notice")[0].startswith(notice)
    browser.open(gallery_of(tmp_path, []))
    assert browser.each("#notice") == ["No samples yet."]


def test_writing_again_keeps_unchanged_shards_and_drops_stale_ones(tmp_path):
    def shards(count):
        gallery_of(tmp_path, many(count))
        return [path.stat().st_ino for path in sorted(tmp_path.rglob("*.js"))]

    (full, partial), extended = shards(300), shards(400)
    assert (len(extended), extended[0]) == (3, full)
    assert extended[1] != partial
    assert shards(100) == []


def test_a_damaged_record_leaves_the_earlier_page(tmp_path):
    page = gallery_of(tmp_path, many(2))
    before = page.read_bytes()
    *sound, last = many(3)
    del last["images"]
    with pytest.raises(InputError, match=r"Record 2 of .* has no images"):
        gallery_of(tmp_path, [*sound, last])
    assert page.read_bytes() == before


def test_memory_does_not_grow_with_the_dataset(tmp_path):
    def peak(count):
        write_records(tmp_path, many(count))
        tracemalloc.start()
        try:
            write_gallery(tmp_path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2400) < 1.3 * peak(480)
