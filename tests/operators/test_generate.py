"""The generators, the settings behind the Scene panel, and what the overlay is given."""

from pathlib import Path

import numpy as np
import pytest
import scenetally
from scenetally.addon.tasks.registry import QUESTIONS


@pytest.mark.parametrize("task", QUESTIONS)
def test_every_question_passes_its_checks_and_has_marks(bench, task):
    from scenetally.addon.blender.ui.marks import marks_of

    bench.ops.generate_scene(task=task, seed=2, size="600x400")
    assert not bench.failures()
    record = scenetally.make_sample(task, 2, "600x400").record
    assert bench.snapshot.objects == record["trace"]["objects"]

    marks, annotation = marks_of(bench.scene["scenetally_sample"]), record["annotation_gt"]
    drawn = {
        "bbox_set": lambda: marks.groups[0].boxes.tolist(),
        "bbox_set_map": lambda: {group.name: group.boxes.tolist() for group in marks.groups},
        "segment_set": lambda: marks.groups[0].segments.tolist(),
    }
    assert drawn[annotation["type"]]() == annotation["value"]


def test_the_veil_covers_once_what_no_box_does(bpy):
    from scenetally.addon.blender.ui.marks import outside

    boxes = np.array([(0, 0, 5, 5), (3, 3, 9, 8), (15, 2, 20, 10)], float)
    cover, wanted = np.zeros((10, 20), int), np.ones((10, 20), int)
    for x0, y0, x1, y1 in outside(boxes, (20, 10)).astype(int):
        cover[y0:y1, x0:x1] += 1
    for x0, y0, x1, y1 in boxes.astype(int):
        wanted[y0:y1, x0:x1] = 0
    assert (cover == wanted).all()
    assert outside(boxes[:0], (20, 10)).tolist() == [[0, 0, 20, 10]]


def test_a_records_long_seed_goes_in_the_options(bench):
    seed = 2**53 - 1
    bench.ops.generate_fixture(options=f"seed={seed} count=7", size="400x400")
    assert (
        bench.snapshot.objects
        == scenetally.make_sample("fixture.count", seed, "400x400", count=7).record["trace"]["objects"]
    )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"count": 999}, "out of range"),
        ({"count": -5}, "whole number"),
        ({"size": "10x10"}, "out of range"),
        ({"options": "cuont=3"}, "Did you mean 'count'"),
        ({"options": "belt=inner"}, "does not apply"),
        ({"options": "seed=x"}, "whole number"),
        ({"count": 4, "options": "count=5"}, "given twice"),
        ({"task": "fixture.color_count", "variant": "washer_plate"}, "does not go with"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(bench, request_, message):
    before = bench.census()
    with pytest.raises(RuntimeError, match=message):
        bench.ops.generate_fixture(**request_)
    assert bench.census() == before


def test_operators_say_why_they_cannot_run(bench):
    for name in ("check_scene", "relabel", "save_sample"):
        with pytest.raises(RuntimeError, match="has no labels"):
            getattr(bench.ops, name)()
    bench.box()
    bench.bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(RuntimeError, match="Object Mode"):
        bench.fixture()


def test_the_sidebar_follows_the_user_to_the_sample_and_back(bench):
    home = bench.scene
    home.scenetally_dataset.samples = 12
    bench.carousel(belt="outer", count=3, step="next")
    settings = bench.scene.scenetally
    assert (settings.family, settings.belt, settings.count, settings.seed) == ("carousel", "outer", 3, 2)
    assert bench.scene.scenetally_dataset.samples == 12
    bench.ops.leave_sample()
    assert bench.scene == home
    assert home.scenetally.belt == "outer"


def test_the_controls_take_over_a_request_and_give_it_back(bench):
    from scenetally.operators.controls import option_words

    options = "count=2..4 min_visible=0.6 other_count=3 belt=inner object_type=cup,key"
    bench.ops.generate_scene(task="carousel.count", size="400x300", options=options)
    settings = bench.scene.scenetally
    assert option_words(settings) == ["min_visible=0.6", "belt=inner", "other_count=3"]
    assert (settings.options, settings.size) == ("count=2..4 object_type=cup,key", "400x300")


def test_generate_scene_refuses_an_unknown_task(bench):
    with pytest.raises(RuntimeError, match=r"Did you mean 'carousel\.between'"):
        bench.ops.generate_scene(task="carousel.betwen")


def test_a_choice_that_a_question_does_not_offer_waits_for_one_that_does(bench):
    settings = bench.scene.scenetally
    settings.variant = "washer_plate"
    settings.task = "fixture.color_count"
    assert settings.variant == "auto"
    settings.task = "fixture.count"
    assert settings.variant == "washer_plate"


def test_enum_numbers_are_distinct_and_never_change(bpy):
    from scenetally.operators.choices import number

    names = {*QUESTIONS, *(name for each in QUESTIONS.values() for names in each.choices.values() for name in names)}
    assert len({number(name) for name in names} - {number("auto")}) == len(names)
    assert number("washer_plate") == 4188


@pytest.mark.parametrize(("family", "option"), [("fixture", "variant"), ("carousel", "object_type")])
def test_thumbnails_show_something(bpy, family, option):
    from scenetally.addon.blender.ui.thumbnails import SIDE, picture

    sheet = picture(family, option, "auto")
    assert sheet.shape == (SIDE, SIDE, 4)
    for quarter in sheet.reshape(2, SIDE // 2, 2, SIDE // 2, 4).swapaxes(1, 2).reshape(4, -1, 4):
        assert quarter[quarter[:, 3] > 0, :3].std() > 5


def test_text_wraps_without_losing_a_letter(bpy):
    from scenetally.panels.text import wrap

    assert wrap("no file /a/very/long/path here", lambda line: len(line) <= 8) == [
        "no file",
        "/a/very/",
        "long/pat",
        "h here",
    ]


def test_the_docs_list_every_public_operator_and_property(bpy):
    from scenetally.registration import MODULES

    page = (Path(scenetally.__file__).parent / "docs/operators.md").read_text("utf-8")
    classes = [each for module in MODULES for each in getattr(module, "CLASSES", ())]
    for operator in (each for each in classes if issubclass(each, bpy.types.Operator)):
        if "INTERNAL" not in getattr(operator, "bl_options", ()):
            name = operator.bl_idname.partition(".")[2]
            properties = getattr(bpy.ops.scenetally, name).get_rna_type().properties
            for word in (name, *(each.identifier for each in properties if not each.is_hidden)):
                assert f"`{word}" in page or word == "rna_type"
