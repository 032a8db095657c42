"""`make_sample` and its options."""

import json

import numpy as np
import pytest
import scenetally
from cycles_truth import box_of
from scenetally import InputError, make_sample
from scenetally.addon.errors import unknown_name
from scenetally.addon.families.carousel.variants import CAROUSEL_VARIANTS
from scenetally.addon.families.fixture.variants import VARIANTS
from scenetally.addon.scenes.nouns import plural
from scenetally.addon.scenes.objects import OBJECT_TYPES
from scenetally.addon.tasks.options import Options, parse_words
from scenetally.addon.tasks.registry import QUESTIONS, share_options
from scenetally.addon.tasks.requests import plan_sample
from scenetally.addon.tasks.sampling import sample


def test_a_sample_holds_arrays_that_agree_with_its_record():
    made = make_sample("fixture.count", 0, size=(384, 256), variant="washer_plate", count=7)
    assert (made.image.shape, made.image.dtype, made.mask.shape) == ((256, 384, 3), np.uint8, (256, 384))
    assert made.record["answer_gt"] == {"type": "integer", "value": 7}
    assert made.record["annotation_gt"]["value"] == [box_of(made.mask == number) for number in range(1, 8)]
    assert "washers" in made.record["prompt"]


def test_a_record_rebuilds_its_sample():
    record = json.loads(json.dumps(make_sample("carousel.count", 2**52, "256x256", belt="Inner", count="2..4").record))
    assert record["params"] == {"belt": "inner", "count": "2..4", "size": [256, 256]}
    assert make_sample(record["task"], record["instance_seed"], **record["params"]).record == record


def test_the_plain_carousel_count_names_neither_type_nor_colour():
    record = make_sample("carousel.count", 1, "300x300", object_type="torus", belt="outer", other_count=0).record
    assert record["trace"]["object_type"] == "torus"
    assert record["trace"]["program"] == "count(filter(objects, belt=outer))"
    assert record["trace"]["internal_query_id"] == "belt_total_count"
    assert len(record["trace"]["objects"]) == record["answer_gt"]["value"]
    assert not any(word in record["prompt"] for word in ("tor", "#"))


def test_equal_requests_have_one_spelling():
    one = Options.parse(parse_words(["count=5..5", "variant=hook_board,LOCKER_BANK", "belt=auto", "size=300X300"]))
    other = Options.parse({"count": np.int64(5), "variant": ["locker_bank", "hook_board"], "size": (300, 300)})
    assert one.params() == other.params()


def test_an_option_goes_to_the_tasks_that_have_it():
    questions = [QUESTIONS["fixture.count"], QUESTIONS["carousel.count"]]
    options = Options.parse({"variant": "hook_board", "belt": "inner", "count": 3, "other_count": 2})
    assert [each.params() for each in share_options(questions, options)] == [
        {"count": 3, "variant": "hook_board"},
        {"belt": "inner", "count": 3, "other_count": 2},
    ]


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("fixture.cont", {}, "Did you mean 'fixture.count'"),
        ("custom.count", {}, "cannot be generated"),
        ("fixture.count", {"varient": "x"}, "Did you mean 'variant'"),
        ("fixture.count", {"variant": "lockers"}, "Did you mean 'locker_bank'"),
        ("fixture.count", {"variant": "hook"}, "Did you mean 'hook_board'"),
        ("fixture.count", {"variant": "banana"}, r"'banana'\. Choose from: compartment_tray, "),
        ("fixture.count", {"shade": "red"}, r"'shade'\. Choose from: count, "),
        ("fixture.count", {"engine": "draft"}, r"'engine'\. Choose from: count, "),
        ("fixture.sum", {}, r"'fixture.sum'\. Choose from: fixture.count, "),
        ("carousel.between", {"count": 17}, r"which takes 1\.\.16\.$"),
        ("fixture.line_color_count", {"count": 17}, r"which takes 0\.\.16\.$"),
        ("fixture.count", {"belt": "inner"}, "does not apply"),
        ("fixture.count", {"count": 201}, "takes 0..200"),
        ("fixture.count", {"count": "9..3"}, "rising range"),
        ("fixture.count", {"count": 2.5}, "whole number"),
        ("fixture.count", {"min_visible": "nan"}, "from 0 to 1"),
        ("fixture.count", {"size": "100x100"}, "256 to 4096"),
        ("fixture.count", {"size": "256x600"}, "2:1"),
        ("fixture.count", {"size": 512}, "WIDTHxHEIGHT"),
        ("fixture.count", {"variant": "locker_bank", "layout_style": "panel_scatter"}, "No fixture has"),
        ("fixture.color_count", {"variant": "washer_plate"}, "does not go with"),
        ("carousel.count", {"belt": "inner", "count": 101}, "0..100 with belt=inner"),
        ("carousel.count", {"count": 120, "other_count": 120}, "other_count=120 is out of range"),
    ],
)
def test_a_bad_request_names_its_cause(task, options, message):
    with pytest.raises(InputError, match=message):
        make_sample(task, 0, **options)


def test_a_long_list_of_choices_is_cut_short():
    assert str(unknown_name("object", "seed", map(str, range(1040)))).endswith("38, 39 and 1,000 more.")
    assert str(unknown_name("object", "seed", [])) == "Unknown object 'seed'."


def test_an_impossible_request_says_what_to_relax():
    with pytest.raises(InputError, match=r"no fair scene at 4x4 in 40 tries .* Lower min_visible or count"):
        sample(QUESTIONS["fixture.count"], 0, Options({"size": (4, 4), "count": range(20, 21)}))


@pytest.mark.parametrize("words", [["count"], ["=3"], ["count=3", "count=4"]])
def test_malformed_words_are_refused(words):
    with pytest.raises(InputError):
        parse_words(words)


def test_plurals():
    words = ["mailbox", "drive_bay", "u_bolt", "trophy", "key", "dice", "leaf", "torus"]
    assert list(map(plural, words)) == [
        "mailboxes",
        "drive bays",
        "U-bolts",
        "trophies",
        "keys",
        "dice",
        "leaves",
        "tori",
    ]


def test_every_public_name_exists():
    assert all(callable(getattr(scenetally, name)) for name in scenetally.__all__)


def test_list_shows_what_exists(cli):
    status, text, _ = cli("list")
    listed = json.loads(cli("list", "--json")[1])
    assert status == 0
    catalogues = {
        "tasks": (QUESTIONS, 14),
        "fixture_variants": (VARIANTS, 24),
        "carousel_variants": (CAROUSEL_VARIANTS, 3),
        "object_types": (OBJECT_TYPES, 71),
    }
    for key, (catalogue, least) in catalogues.items():
        names = [entry if isinstance(entry, str) else entry["name"] for entry in listed[key]]
        assert sorted(names) == sorted(catalogue)
        assert len(names) >= least
    assert all(entry["name"] in text for entry in listed["tasks"] + listed["fixture_variants"])
    tasks = {entry["name"]: entry for entry in listed["tasks"]}
    assert tasks["carousel.count"]["options"]["count"] == "inner 0..100, outer 0..150"


@pytest.mark.parametrize(
    ("belt", "other_count", "crowded"),
    [("inner", 10, False), ("inner", 11, True), ("outer", 8, False), ("outer", 9, True)],
)
def test_the_other_belt_is_crowded_by_its_own_range(belt, other_count, crowded):
    options = Options.parse({"belt": belt, "other_count": other_count})
    assert plan_sample(QUESTIONS["carousel.count"], 0, options)[1].crowded == crowded


def test_a_list_of_tasks_is_refused():
    with pytest.raises(InputError, match="task"):
        make_sample(["fixture.count"], 0)
