"""Each scoring rule, worked by hand, and replies that must neither raise nor hang."""

import json
import math
import sys
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenetally import InputError, compute_score, score_reply
from scenetally.addon.scoring.truth import ground_truth
from training_samples import perfect_reply, samples

pytest.importorskip("scipy")

A, B = [0, 0, 10, 10], [20, 0, 30, 10]
SEGMENT = [[100, 100], [200, 100]]
TRUTHS = {"bbox_set": [A, B], "bbox_set_map": {"inner": [A], "outer": [B]}, "segment_set": [SEGMENT]}


def record_of(kind="bbox_set", truth=(A, B), answer=2, size=(800, 600)):
    return {
        "answer_gt": {"type": "integer", "value": answer},
        "annotation_gt": {"type": kind, "value": truth},
        "images": [{"width": size[0], "height": size[1]}],
    }


def annotation_score(kind, given, truth, **settings):
    return score_reply(json.dumps({"annotation": given, "answer": 2}), record_of(kind, truth, **settings)).annotation


def test_a_perfect_reply_scores_one_on_every_question():
    assert {sample.record["annotation_gt"]["type"] for sample in samples()} == set(TRUTHS)
    for record in (sample.record for sample in samples()):
        reply, answer = perfect_reply(record), json.dumps({"answer": record["answer_gt"]["value"]})
        assert astuple(score_reply(reply, record)) == (1, 1, 1, 1)
        assert astuple(score_reply(answer, record, "answer_only")) == (1, 0, 1, 1)
        assert compute_score("any", reply, record) == compute_score("any", reply, json.dumps(record)) == 1
        assert compute_score("any", answer, ground_truth(record, "answer_only")) == 1
        assert compute_score("any", answer, ground_truth(record, "answer_and_annotation")) == 0.5


@pytest.mark.parametrize(
    ("reply", "answer", "form"),
    [
        ('{"answer": 2}', 1, 1),
        ('{"answer": "2"}', 1, 1),
        ('{"answer": " 2.0 "}', 1, 1),
        ('{"answer": 2.0}\n\n', 1, 1),
        ('Let me see.\n```json\n{\n  "answer": 2\n}\n```', 1, 1),
        ('```python\nlen(x)\n```\n```\r\n{"answer": 2}\r\n```', 1, 1),
        ("{'answer': 2,}", 1, 1),
        ('First {"answer": 3}, but no: {"answer": 2}', 1, 1),
        ('A 5" pipe. {"answer": 2}', 1, 1),
        ('It\'s the set {a, "b and so: {"answer": 2}', 1, 1),
        ('\\boxed{"answer": 2}', 1, 1),
        ("2", 1, 0),
        (" 2.\n", 1, 0),
        ('<answer>{"answer": 2}</answer>', 1, 0),
        ("<think>3?</think><ANSWER> 2 </ANSWER>", 1, 0),
        ('{"answer": 2} is my reply.', 1, 0),
        ('{"answer": 2} of the {5" pipes} :}', 1, 0),
        ('{"answer": 2} {"sure": true}', 1, 0),
        ('{"answer": 2} or {"answer": three}', 1, 0),
        ('{"answer": 2, "why": "a } and a \\"{\\", \\\\"}', 1, 0),
        ('{"answer": 2, "first guess": {"answer": 3}}', 1, 0),
        ('<think>Format: {"answer": 3}. I count 2.</think><answer>2</answer>', 1, 0),
        ('<think>maybe {"answer": 2}? no, 3</think><answer>3</answer>', 0, 0),
        ('<think>maybe {"answer": 2}? no</think>3', 0, 0),
        ('<think>maybe {"answer": 2}? no</think>There are 3.', 0, 0),
        ('<think><answer>2</answer>? no</think>{"annotation": []}', 0, 0),
        ("<think>ok</think>\n2", 1, 0),
        ('{"answer": 3}? <answer>3</answer>? no</THINKING> 2', 1, 0),
        ("<think>3</think>3<think>no</think>2", 1, 0),
        ('<think>{"answer": 3}</think>{"answer": 2}', 1, 1),
        ('<think>a {</think>{"answer": 2} :}', 1, 0),
        ('<think>{"answer": 2}</think>\n', 1, 0),
        ('{"answer": 3} no: <answer>2</answer>', 1, 0),
        ('{"answer": 2} no: <answer>three</answer>', 0, 0),
        ('<answer>3</answer> no: {"answer": 2}', 1, 1),
        ('<answer>2</answer> no: {"answer": null}', 0, 1),
        ('<answer>2</answer> {"annotation": []}', 1, 0),
        ('{"answer": 2} needs no <answer> </answer>', 1, 0),
        ('{"answer": 2, "why": "</think><answer>3</answer>"}', 1, 0),
        ('{"answer": 2, "why": "<think>"}', 1, 0),
        ('<think>so far {"answer": 2} but wait', 0, 0),
        ('<think>{"answer": 2}', 0, 0),
        ("<think>3</think><think>or <answer>2</answer>", 0, 0),
        ('Example of the format: {"answer": 2}', 0, 0),
        ('**Example of the format:**\n```json\n{\n "answer": 2\n}\n```', 0, 0),
        ('{"annotation":[[10,20,50,70],[90,30,140,80]],"answer":2}', 0, 0),
        ('Example of the format: {"answer": 2}\n{"answer": 2}', 1, 1),
        ('{"answer": 3}', 0, 1),
        ('{"answer": 2.5}', 0, 1),
        ('{"answer": [2]}', 0, 1),
        ('{"answer": "two"}', 0, 1),
        ('{"answer": null}', 0, 1),
        ('{"answer": NaN}', 0, 1),
        ('{"answer": 2} {"answer": 3}', 0, 1),
        ('{"answer": 2} {"annotation": []}', 0, 0),
        ('{"result": {"answer": 2}}', 0, 0),
        ('{"Answer": 2}', 0, 0),
        ('{"answer": 2', 0, 0),
        ("There are 2.", 0, 0),
        ("", 0, 0),
        (None, 0, 0),
    ],
)
def test_reading_the_answer(reply, answer, form):
    score = score_reply(reply, record_of(), "answer_only")
    assert (score.answer, score.format, score.overall) == (answer, form, answer)


def test_an_annotation_counts_only_after_the_reasoning():
    draft = json.dumps({"annotation": [A, B], "answer": 3})
    assert astuple(score_reply(f"<think>{draft}</think><answer>2</answer>", record_of())) == (1, 0, 0, 0.5)
    assert astuple(score_reply(f"<think></think>{draft}<answer>2</answer>", record_of())) == (1, 1, 0, 1)


def test_compute_score_ignores_further_keywords():
    truth = ground_truth(samples()[0].record, "answer_only")
    assert compute_score("any", perfect_reply(samples()[0].record), truth, extra_info={}, reward_router_address="") == 1


@pytest.mark.parametrize(("reply", "truth"), [('{"answer": true}', 1), ('{"answer": "True"}', 1), ("false", 0)])
def test_a_boolean_is_no_count(reply, truth):
    assert score_reply(reply, record_of(answer=truth)).answer == 0


@pytest.mark.parametrize(
    ("given", "truth", "expected"),
    [
        ([B, A], [A, B], 1),
        ([[5, 0, 15, 10]], [A], 50 / 150),
        ([[9, 9, 19, 19]], [A], 1 / 199),
        ([[10, 0, 20, 10]], [A], 0),
        ([A], [A, B], 1 / 2),
        ([A, A, A], [A], 1 / 3),
        # Taking the best pair first (8/10) would leave a pair that shares nothing.
        ([A, [0, 0, 4, 10]], [[0, 0, 8, 10], [4, 0, 10, 10]], (4 / 8 + 6 / 10) / 2),
        ([], [], 1),
        ([], [A], 0),
        ([A], [], 0),
        (None, [], 0),
        (A, [A], 1),
        ([[10, 10, 0, 0]], [A], 1),
        ([[0, 10, 10, 0]], [A], 1),
        ({"bboxes": [A]}, [A], 1),
        ("[(0, 0, 10, 10)]", [A], 1),
        *(([A, bad], [A, B], 0) for bad in ([20, 0, 20, 10], [20, 0, 30], [20, 0, 30, "10"], [20, 0, 30, True], None)),
        *(([A, [20, 0, 30, bad]], [A, B], 0) for bad in (math.nan, math.inf, 10**400)),
        ([A, [-1e300, -1e300, 1e300, 1e300]], [A, B], 1 / 2),
        ([A] * 10_001, [A], 1 / 10_001),
        ([A] * 10_002, [A], 0),
    ],
)
def test_box_sets(given, truth, expected):
    assert annotation_score("bbox_set", given, truth) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"outer": [], "inner": [A, B]}, 1),
        ({" inner ": [A, B], "outer": []}, 1),
        ({"inner": A, "outer": []}, (1 / 2 + 1) / 2),
        ({"inner": [A, B]}, 1 / 2),
        ({"inner": [A, B], "outer": [], "other": []}, 2 / 3),
        ({"inner": [], "outer": [A, B]}, 0),
        ({"inner": [A, B], "outer": [[1, 2]]}, 0),
        ({"inner": [A, B], "inner ": [], "outer": []}, 0),
        ({"inner": [A, B], "outer": [], "": []}, 0),
        ({"inner": [A, B], "outer": [], **{key: [] for key in range(998)}}, 2 / 1000),
        ({"inner": [A, B], "outer": [], **{key: [] for key in range(999)}}, 0),
        ([A, B], 0),
        ({}, 0),
    ],
)
def test_box_set_maps(given, expected):
    assert annotation_score("bbox_set_map", given, {"inner": [A, B], "outer": []}) == pytest.approx(expected)


def shifted(pixels):
    return [[x, y + pixels] for x, y in SEGMENT]


@pytest.mark.parametrize(
    ("given", "truth", "expected"),
    [
        ([SEGMENT[::-1]], [SEGMENT], 1),
        ([shifted(35)], [SEGMENT], 1 / 2),
        ([shifted(70)], [SEGMENT], 1 / 16),
        ([[[221, 128], [100, 105]]], [SEGMENT], 1 / 2),
        ([SEGMENT, shifted(300)], [SEGMENT], 1 / 2),
        ([], [], 1),
        ([], [SEGMENT], 0),
        (SEGMENT, [SEGMENT], 0),
        ([SEGMENT, [100, 100, 200, 100]], [SEGMENT], 0),
        ([SEGMENT, [[1e300, 0], [0, -1e300]]], [SEGMENT], 1 / 2),
    ],
)
def test_segment_sets(given, truth, expected):
    """The image's diagonal is 1000, so 35 pixels halve the credit."""
    assert annotation_score("segment_set", given, truth) == pytest.approx(expected)


def test_segments_are_matched_for_the_least_distance_not_the_most_credit():
    def point(x, y):
        return [[x, y], [x, y]]

    # Pairs at 10 and 350 would earn 0.47, but 170 and 170 are shorter in all.
    given, truth = [point(0, 0), point(180, 0)], [point(170, 0), point(350, 0)]
    assert annotation_score("segment_set", given, truth) == pytest.approx(2 ** -((170 / 35) ** 2))


@pytest.mark.parametrize(("size", "pixels"), [((256, 256), 20), ((800, 600), 35), ((4000, 3000), 80)])
def test_the_distance_that_halves_a_segment_s_credit(size, pixels):
    assert annotation_score("segment_set", [shifted(pixels)], [SEGMENT], size=size) == pytest.approx(1 / 2)


@pytest.mark.parametrize(
    ("reply", "mode", "expected"),
    [
        ({"annotation": [A], "answer": 2}, "answer_and_annotation", (1, 0.5, 1, 0.75)),
        ({"annotation": [A, B], "answer": 3}, "answer_and_annotation", (0, 1, 1, 0)),
        ({"answer": 2}, "answer_and_annotation", (1, 0, 0, 0.5)),
        ({"annotation": [A, B], "answer": 2, "sure": True}, "answer_and_annotation", (1, 1, 0, 1)),
        ({"annotation": [A], "answer": 2}, "answer_only", (1, 0.5, 0, 1)),
    ],
)
def test_format_and_overall(reply, mode, expected):
    assert astuple(score_reply(json.dumps(reply), record_of(), mode)) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: score_reply("2", record_of(), "answer"), "Did you mean 'answer_only'"),
        (lambda: score_reply(record_of(), "2"), "is of type dict"),
        (lambda: score_reply(2, record_of()), "is of type int"),
        (lambda: score_reply("2", json.dumps(record_of())), "A record is a dict"),
        (lambda: score_reply("2", samples()[0]), "pass `sample.record`"),
        (lambda: compute_score("any", "2", samples()[0]), "pass `sample.record`"),
        (lambda: score_reply("2", {}), "has no answer_gt"),
        (lambda: score_reply("2", record_of(answer="many")), "wrong value at answer_gt.value"),
        (lambda: score_reply("2", record_of("point_set")), "wrong value at annotation_gt.type"),
        (lambda: score_reply("2", record_of(truth=[[1, 2]])), "wrong value at annotation_gt.value"),
        (lambda: compute_score("gsm8k", "2", "2"), "ground truth of 'gsm8k'"),
    ],
)
def test_the_caller_s_mistakes_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_missing_scipy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    assert score_reply("2", record_of(), "answer_only").overall == 1
    with pytest.raises(InputError, match=r"needs scipy.*pip"):
        annotation_score("bbox_set", [A], [A])


def assert_is_scored(reply, kinds=TRUTHS):
    for kind in kinds:
        assert all(
            type(part) is float and 0 <= part <= 1
            for part in astuple(score_reply(reply, record_of(kind, TRUTHS[kind])))
        )


PIECES = [*"{}[]()\"'\\:,\n\0 -.e", '"answer"', "'annotation'", "```", "<answer>", "</answer>", "2", "1e999", "\ud800"]
PIECES += ["<think>", "</think>"]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
numbers = st.floats() | st.integers() | st.integers(0, 40)
points = st.lists(numbers, min_size=2, max_size=2)
marks = st.lists(numbers, min_size=4, max_size=4) | st.lists(points, min_size=2, max_size=2)
values = st.recursive(
    st.none() | st.booleans() | numbers | noise | st.lists(marks, max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["inner", "outer", "bboxes"]), inner),
    max_leaves=5,
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=100)
@given(noise, values, values, st.sampled_from([json.dumps, repr]))
def test_no_reply_raises(text, answer, annotation, spell):
    assert_is_scored(text)
    assert_is_scored(spell({"annotation": annotation, "answer": answer}) + text)


@settings(max_examples=150)
@given(noise, noise, st.sampled_from(["{}", "```json\n{}\n```"]), st.sampled_from([json.dumps, repr]))
def test_no_reasoning_hides_the_final_object(reasoning, remark, frame, spell):
    reasoning += "</think>" * ("<think>" in reasoning)
    final = frame.format(spell({"annotation": [A, B], "remark": remark, "answer": 2}))
    assert score_reply(reasoning + final, record_of()).overall == 1


@given(st.lists(st.tuples(*[st.integers(0, 50)] * 2, *[st.integers(51, 99)] * 2), max_size=8), st.randoms())
def test_the_order_of_boxes_does_not_matter(boxes, random):
    assert annotation_score("bbox_set", random.sample(boxes, len(boxes)), boxes) == 1


# Work that grew with the square of the length would take hours on any of these.
FLOODS = {
    "opening braces": lambda: "{" * 5_000_000,
    "closing braces": lambda: "}" * 2_000_000,
    "empty objects": lambda: "{}" * 100_000,
    "broken objects": lambda: '{"answer": x}' * 200_000,
    "nested objects": lambda: '{"answer":' * 50_000 + "2" + "}" * 50_000,
    "nested lists": lambda: '{"annotation":' + "[" * 40_000 + "]" * 40_000 + "}",
    "escaped quotes": lambda: '\\", ' * 250_000 + "}",
    "backslashes": lambda: "\\" * 1_000_000 + '"}',
    "spaces": lambda: "," + " " * 900_000 + "}",
    "tags and fences": lambda: "<answer>```" * 100_000,
    "ends of reasoning": lambda: "</think>" * 120_000 + "x",
    "spaces in a tag": lambda: "<answer>" + " " * 900_000 + "x",
    "digits": lambda: '{"answer": ' + "9" * 900_000 + "}",
    "hexadecimal digits": lambda: "{'annotation': {0x" + "f" * 40_000 + ": []}, 'answer': 0x" + "f" * 40_000 + "}",
    "f-strings": lambda: ("{'answer': f'" + "{a}" * 30_000 + "'}") * 10,
    "powers": lambda: "9**9**9**9",
    "sums": lambda: "1+" * 40_000 + "1",
    "signs": lambda: "-" * 90_000 + "1",
    "boxes": lambda: json.dumps({"annotation": [[n % 7, 0, 30, 10] for n in range(9000)], "answer": 2}),
    "segments": lambda: json.dumps({"annotation": [SEGMENT] * 9000, "answer": 2}),
}
KIND_FLOODED = {"hexadecimal digits": "bbox_set_map", "segments": "segment_set"}


@pytest.mark.parametrize("name", FLOODS)
def test_no_flood_hangs(name):
    flood = FLOODS[name]()
    assert_is_scored(flood, [KIND_FLOODED.get(name, "bbox_set")])
    assert score_reply(flood + '{"answer": 2}', record_of()).answer == 1


@pytest.mark.parametrize(
    ("reply", "limit"),
    [
        (lambda size: '{"answer": 2}'.ljust(size, "."), 1_000_000),
        (lambda size: "{'answer': 2".ljust(size - 1) + "}", 100_000),
        (lambda size: "{'answer': 2, 'braces': '" + "{" * (size - 1) + "'}", 100),
        (lambda size: '{"answer": 2}' + '{"answer": ?}' * size, 999),
    ],
)
def test_the_limits_on_a_reply(reply, limit):
    assert [score_reply(reply(size), record_of()).answer for size in (limit, limit + 1)] == [1, 0]


def test_a_scene_of_a_thousand_things():
    boxes = [[x, y, x + 10, y + 10] for x in range(0, 400, 10) for y in range(0, 250, 10)]
    halves = [[x0, y0, x0 + 5, y1] for x0, y0, _, y1 in reversed(boxes)]
    assert annotation_score("bbox_set", halves, boxes) == pytest.approx(1 / 2)
