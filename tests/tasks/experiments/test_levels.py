"""Levels and dials. `make sweep` runs the first test over many seeds of every level."""

import os
from collections import Counter
from itertools import pairwise
from statistics import mean

import pytest
from brute_force import solve
from scenetally import InputError, make_sample
from scenetally.addon.tasks.checks import check_scene
from scenetally.addon.tasks.experiments.difficulty import difficulty_of
from scenetally.addon.tasks.options import COUNT, LEVELS, Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import draw_answer, resolved
from scenetally.addon.tasks.sampling import NoFairScene, Origin, sample
from scenetally.addon.tasks.snapshot import Snapshot

BUILT_IN_TASKS = list(QUESTIONS)
SWEEP = bool(os.environ.get("SCENETALLY_SWEEP"))
# Outside a sweep, each task is tried at one level, and each level by several tasks.
TRIED = [
    (task, level) for place, task in enumerate(BUILT_IN_TASKS) for level in LEVELS if SWEEP or level == place % 6 + 1
]


def made(task, seed=0, **options):
    return sample(QUESTIONS[task], seed, Options.parse(options))


@pytest.mark.parametrize(("task", "level"), TRIED)
def test_a_level_gives_what_it_promises_and_another_solver_agrees(task, level):
    preset, failed = Options.parse(QUESTIONS[task].levels[level - 1]).values, 0
    for seed in (seeds := range(200 if SWEEP else 1)):
        try:
            labelled = made(task, seed, level=level, look="plain,natural")
        except NoFairScene:
            failed += 1
            continue
        result, reached = labelled.result, difficulty_of(labelled, level)
        assert result.answer in preset["count"]
        assert reached["distractors"] in preset.get("distractors", [0])
        assert abs(reached["occlusion"] - preset.get("occlusion", reached["occlusion"])) <= 0.05 + 1e-9
        if task.startswith(("fixture", "carousel")) and labelled.scene.camera.film is None:
            assert solve(labelled.scene, task, labelled.query.operands) == (result.answer, sorted(result.target_ids))
    assert failed < 0.01 * len(seeds)


@pytest.mark.parametrize("task", BUILT_IN_TASKS)
def test_each_level_has_larger_answers_and_draws_them_evenly(task):
    question, means = QUESTIONS[task], []
    for level in LEVELS:
        options = resolved(question, Options(), level)
        answers = options.get(COUNT)
        drawn = [draw_answer(question, seed, options)[2] for seed in range(2000 if SWEEP else 60)]
        means.append(mean(answers))
        halves = Counter((answer > means[-1]) - (answer < means[-1]) for answer in drawn)
        assert set(drawn) <= set(answers)
        assert abs(halves[1] - halves[-1]) < 4 * len(drawn) ** 0.5
    assert all(lower < higher for lower, higher in pairwise(means))


def test_a_record_states_the_difficulty_that_its_objects_show():
    trace = make_sample("fixture.count", 1, level=3, distractors=5, count=20, size="600x600").record["trace"]
    counted = [obj for obj in trace["objects"] if obj["type"] == trace["operands"]["type"]]
    sizes = sorted(max(x1 - x0, y1 - y0) for x0, y0, x1, y1 in (obj["bbox"] for obj in counted))
    assert trace["difficulty"] == {
        "level": 3,
        "objects": 25,
        "distractors": 5,
        "occlusion": pytest.approx(1 - mean(obj["visible_fraction"] for obj in counted), abs=1e-4),
        "least_visible": min(obj["visible_fraction"] for obj in counted),
        "median_size_px": mean(sizes[9:11]),
    }
    assert make_sample("fixture.count", 1, size="256x256").record["trace"]["difficulty"]["level"] is None


@pytest.mark.parametrize("task", ["fixture.color_count", "carousel.count", "carousel.between"])
@pytest.mark.parametrize("occlusion", [0.12, 0.4])
def test_the_occlusion_that_is_asked_for_is_reached_and_the_scene_checks_pass(task, occlusion):
    labelled = made(task, occlusion=occlusion, clutter=0.5)
    assert difficulty_of(labelled, None)["occlusion"] == pytest.approx(occlusion, abs=0.05)
    origin = Origin(0, {"clutter": 0.5, "occlusion": occlusion})
    assert not check_scene(labelled, Snapshot.loads(Snapshot.of(labelled, origin).dumps())).failed


def test_an_occlusion_that_min_visible_forbids_is_refused_and_not_eased():
    with pytest.raises(InputError, match="Change occlusion or min_visible"):
        made("fixture.count", occlusion=0.3, min_visible=0.9, size="300x300")


@pytest.mark.parametrize("task", ["fixture.count", "carousel.count"])
def test_clutter_has_no_id_and_hides_nothing_that_counts(task):
    clear, cluttered = made(task, 2), made(task, 2, clutter=1)
    assert len([item for item in cluttered.scene.items if item.name.startswith("Clutter") and not item.id]) >= 10
    assert (clear.labels.mask == cluttered.labels.mask).all()


@pytest.mark.parametrize("task", ["fixture.line_color_count", "carousel.count", "carousel.color_transfer"])
def test_with_distractors_the_question_names_the_type_that_counts(task):
    record = make_sample(task, 3, distractors=4, size="600x600").record
    operands, objects = record["trace"]["operands"], record["trace"]["objects"]
    look_alikes = {obj["id"] for obj in objects if obj["type"] == operands["look_alike"]}
    assert len(look_alikes) == 4
    assert operands["type"] != operands["look_alike"]
    assert look_alikes.isdisjoint(record["trace"]["target_ids"])
    assert "Do not count " in record["prompt"]


def test_a_crowded_belt_refuses_objects_too_small_to_tell_apart():
    with pytest.raises(InputError, match="are needed to tell its type"):
        made("carousel.type_count", count=20, belt="inner", size="300x256")


@pytest.mark.parametrize(("task", "seed"), [("carousel.type_pairs", 0), ("pile.compare", 15)])
def test_the_last_level_asks_for_no_more_than_can_be_fair(task, seed):
    assert made(task, seed, level=6, look="plain,natural").result.answer in Options.parse(
        QUESTIONS[task].levels[-1]
    ).get(COUNT)


def test_a_marker_does_not_make_a_high_min_visible_fail():
    objects = made("carousel.between", 6, min_visible=0.97).facts["objects"]
    assert min(obj["visible_fraction"] for obj in objects) >= 0.97


def test_count_and_level_take_lists():
    question, options = QUESTIONS["fixture.count"], Options.parse({"count": "20,5,10"})
    assert {draw_answer(question, seed, options)[2] for seed in range(30)} == {5, 10, 20}
    assert Options.parse({"count": [3, 1, 2], "level": "1,5..6"}).params() == {"count": "1..3", "level": "1,5,6"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 7}, "The option level takes 1..6, not 7"),
        ({"count": "5,,6"}, "a rising range or a list"),
        ({"count": "1,2..999999"}, "at most 10,000 numbers"),
        ({"level": 6, "size": "256x256"}, "Level 6 of pile.count sets count=221..450 occlusion=0.25"),
        ({"answer": 99}, "answer=99 is none of the answers of this request, 6..30"),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        make_sample("pile.count", 0, **options)
