"""`add_question`, and the sampling of a question that borrows its scenes."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
import scenetally
from scenetally import InputError, add_question, make_sample
from scenetally.addon.tasks import sampling

SIZE = "256x256"


def add(select, name="mine", scenes="fixture.count", wordings=("How many {elements} of mine?",), **more):
    add_question(name, scenes=scenes, wordings=wordings, select=select, **more)


def odd_ids(trace):
    return [obj for obj in trace["objects"] if obj["id"] % 2]


def test_the_answer_the_boxes_and_the_prompt_follow_from_select():
    add(lambda trace: reversed(odd_ids(trace)), marks="odd {element}", conventions="Mine are the odd ones.")
    record = make_sample("mine", 3, SIZE, variant="washer_plate").record
    odd = odd_ids(record["trace"])
    assert record["answer_gt"]["value"] == len(odd) >= 3
    assert record["annotation_gt"] == {"type": "bbox_set", "value": [obj["bbox"] for obj in odd]}
    assert record["prompt"].startswith("How many washers of mine? Mine are the odd ones.")
    assert "each odd washer" in record["prompt"]
    assert make_sample(record["task"], record["instance_seed"], **record["params"]).record == record


@pytest.mark.parametrize("scenes", ["carousel.between", "fixture.line_color_count", "carousel.type_arithmetic"])
def test_select_sees_the_same_trace_in_the_sampler_and_in_the_stored_record(scenes):
    from scenetally.addon.dataset.verify.answers import answer_faults

    seen = []
    add(lambda trace: seen.append(trace) or [], scenes=scenes, wordings=["None?"])
    record = json.loads(json.dumps(make_sample("mine", 0, SIZE).record))
    assert not list(answer_faults(record))
    assert seen[0] == seen[-1]
    assert not {"target_ids", "program"} & seen[0].keys()


def test_select_cannot_change_the_labels():
    def meddle(trace):
        trace["objects"][0]["bbox"][0] = -5
        return trace["objects"]

    add(meddle)
    assert make_sample("mine", 0, SIZE).record["annotation_gt"]["value"][0][0] >= 0


def test_a_refused_scene_is_drawn_again():
    add(lambda trace: trace["objects"] if len(trace["objects"]) % 3 == 0 else None)
    assert all(make_sample("mine", seed, SIZE).record["answer_gt"]["value"] % 3 == 0 for seed in range(4))


def test_count_is_reached_even_beyond_the_usual_scenes():
    add(odd_ids)
    for count in (1, 5, 12):
        assert make_sample("mine", 0, "400x400", count=count).record["answer_gt"]["value"] == count


def test_the_answer_is_drawn_first_so_a_rare_one_is_as_likely():
    add(lambda trace: trace["objects"][: 1 if len(trace["objects"]) > 7 else 2])
    samples = [make_sample("mine", seed, SIZE, count="1..2", variant="hook_board") for seed in range(24)]
    assert min(Counter(each.record["answer_gt"]["value"] for each in samples)[answer] for answer in (1, 2)) >= 8


def test_an_answer_out_of_reach_gives_way_to_the_nearest_in_range(monkeypatch):
    monkeypatch.setattr(sampling, "SCENES_FOR_EXACT_ANSWER", 3)
    add(lambda trace: trace["objects"][:2])
    assert make_sample("mine", 0, SIZE, count="2..90").record["answer_gt"]["value"] == 2


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [(lambda trace: None, {}, "refused every scene"), (lambda trace: [], {"count": 3}, "from 0 to 0. Change count")],
)
def test_a_question_that_no_scene_fits_says_why(monkeypatch, select, options, message):
    monkeypatch.setattr(sampling, "BORROWED_SCENES", 3)
    add(select)
    with pytest.raises(InputError, match=message):
        make_sample("mine", 0, SIZE, **options)


@pytest.mark.parametrize(
    "select",
    [
        lambda trace: 3,
        lambda trace: "",
        lambda trace: trace["objects"][0],
        lambda trace: [obj["id"] for obj in trace["objects"]],
        lambda trace: [{"id": 999}],
        lambda trace: trace["objects"] * 2,
    ],
)
def test_a_wrong_result_is_refused_with_the_place_of_the_function(select):
    add(select)
    with pytest.raises(InputError, match=rf"select function of mine \(.*, line {select.__code__.co_firstlineno}\)"):
        make_sample("mine", 0, SIZE)


def test_an_exception_names_the_line_of_the_plug_in_and_not_of_a_library():
    def select(trace):
        return json.loads("{")

    add(select)
    line = select.__code__.co_firstlineno + 1
    with pytest.raises(InputError, match=rf"test_questions.py, line {line}, failed. JSONDecodeError"):
        make_sample("mine", 0, SIZE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "fixture.count"}, "clashes with the task fixture.count"),
        ({"name": "repeated.element-count"}, "clashes with the task fixture.count"),
        ({"name": "a,b"}, "letters, digits"),
        ({"scenes": "fixture.cuont"}, "Did you mean 'fixture.count'"),
        ({"scenes": "custom.count"}, "makes none of its own"),
        ({"wordings": []}, "one or more sentences"),
        ({"wordings": {"single": ["How many?"]}}, "one or more sentences"),
        ({"wordings": {"How many?", "Count."}}, "one or more sentences"),
        ({"conventions": None}, "one string"),
        ({"marks": ["a", "b"]}, "one string"),
        ({"select": []}, "must be a function"),
    ],
)
def test_a_bad_definition_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        add(**{"select": odd_ids, **arguments})


def test_braces_are_text_unless_they_hold_a_field():
    add(odd_ids, wordings='Reply as {"n": 1} or {}: how many {elements}?')
    assert (
        make_sample("mine", 0, SIZE, variant="hook_board").record["trace"]["question"].endswith("{}: how many hooks?")
    )
    add(odd_ids, wordings=[*["How many?"] * 20, "How many {elemnts}?"])
    with pytest.raises(InputError, match="Did you mean 'elements'"):
        make_sample("mine", 0, SIZE)


def test_a_random_select_is_refused():
    rng = random.Random(0)
    add(lambda trace: rng.sample(trace["objects"], 2))
    with pytest.raises(InputError, match="different results for one trace"):
        make_sample("mine", 0, SIZE)


def test_a_question_about_a_stack_says_that_hidden_objects_do_not_count():
    add(lambda trace: trace["objects"], scenes="stack.count", wordings=["How many?"])
    assert "nothing that is wholly hidden" in make_sample("mine", 0).record["prompt"]


def test_the_plug_in_in_the_docs_works():
    page = (Path(scenetally.__file__).parent / "docs/extending.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    record = make_sample("carousel.warm_count", 0, SIZE).record
    warm = [obj for obj in record["trace"]["objects"] if obj["color"] in ("red", "orange", "yellow")]
    assert record["answer_gt"]["value"] == len(warm)
