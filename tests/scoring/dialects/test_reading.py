"""Replies as each family of models writes them, typed out with their coordinates worked by hand."""

import json
import math
import random
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally import InputError, score_reply
from scenetally.addon.scoring.dialects.table import DIALECTS, qwen_size

pytest.importorskip("scipy")

ANSWER, BOXES, POINTS = "answer_only", "answer_and_annotation", "answer_and_points"
A, B, OTHER = [120, 80, 240, 240], [600, 400, 840, 720], [1000, 100, 1100, 200]


def record_of(boxes=(A, B), answer=None, program="count(objects)"):
    """A record of 1200×800, whose targets have the ids 11, 12 and so on."""
    objects = [
        {"id": 11 + place, "bbox": box, "point": [(box[0] + box[2]) // 2, (box[1] + box[3]) // 2]}
        for place, box in enumerate([*boxes, OTHER])
    ]
    return {
        "answer_gt": {"type": "integer", "value": len(boxes) if answer is None else answer},
        "annotation_gt": {"type": "bbox_set", "value": list(boxes)},
        "images": [{"width": 1200, "height": 800}],
        "trace": {"program": program, "objects": objects, "target_ids": [obj["id"] for obj in objects[:-1]]},
    }


def count_in(reply, dialect="plain"):
    return score_reply(reply, record_of(), ANSWER, dialect).count


SEVENS = [
    *("7", "7.", " 7.0\n", "Seven.", "7 objects.", "There are seven bolts.", "There are **7** bolts in the tray."),
    *(r"\boxed{7}", r"The total is $\boxed{7}$.", r"\[ \boxed{\text{7}} \]", r"First \boxed{6}. Wait, no: \boxed{7}"),
    *("**Answer:** 7", "**Answer**: 7 bolts", "Answer: seven", "FINAL: 7", "Final answer:\n7", "### Answer\n7"),
    *("<answer>7</answer>", "<count> 7 </count>", "<answer>There are 7 bolts.</answer>", "The answer is 7. I saw 2."),
    *('{"answer": 7}', '{"count": "7"}', "{'total': 7,}", '```json\n{"Count": 7, "rows": 2}\n```'),
    *('{"count": 3, "answer": 7}', '{"answer": 7, "why": "I counted 3 twice"}', "Answer: 3 + 4 = 7", "10 - 3 = 7"),
    "<think>6 or 8?</think><answer><|begin_of_box|>7<|end_of_box|></answer>",
    "I see 3 on the left and 4 on the right, so there are 7.",
    "There are 7 bolts: 3 on the left and 4 on the right.",
    "There are 7 bolts, one of which is partly hidden.",
    "There are 7 red (#E63232) buttons in column 2.",
    "The tray holds 7 six-sided nuts, lying on one another.",
    "There are 7 lockers in 2 rows.",
    "Row 1 has 3.\nRow 2 has 4.\nTotal: 7",
    "1. A bolt at the left\n2. A bolt at the top\n\nThat makes 7 bolts in total.",
    "It could be 6 or 7. Looking again, the total is 7.",
    "After removing 2 vents and adding 3, there would be 7 vents.",
    *("7 hooks (4 per row)", "There are 7 hooks, not 6.", "图中有7个螺栓。"),
    "There are 10 cups on the outer belt and 3 on the inner belt. The difference is 7.",
    "There are about 7 bolts.",
    "Answer: 7\n\nNote that 2 of them overlap.",
    "The count is 7. There are no nuts.",
]
NO_ANSWER = [
    *("[6, 7]", "Answer: (6, 7)", "So 3 and 4 are there.", "There are 1,2 things"),
    *("", "I cannot tell.", "There is no image.", "6 or 7", "Six or seven bolts.", "6-7", "6 to 7", "6, 7, 8", "6/7"),
    *(
        "between 6 and 8",
        "at least 7",
        "more than 7",
        "7+",
        "7 or more",
        "There are 7 bolts, maybe 8.",
        "1 2 3 4 5 6 7",
    ),
    *("Answer: 6 or 7", "Answer: 7 (or 8)", "Answer: 6-7", "Answer: 6\nAnswer: 7", r"\boxed{6} or \boxed{7}"),
    *(
        r"\boxed{7} or 8",
        r"\boxed{6, 7}",
        "<answer>6 or 7</answer>",
        '{"answer": [6, 7]}',
        '{"answer": 6} {"answer": 7}',
    ),
    *(
        "There are 6 bolts. There are 7 bolts.",
        "Answer: 7. Or maybe 8.",
        "It is not 7.",
        "7, 3, 4",
        "The total is 6 or 7.",
    ),
    *("<think>There are 7, but wait", '<think>so far {"answer": 7} but wait', 'Example of the format: {"answer": 2}'),
]


@pytest.mark.parametrize("dialect", ["plain", "qwen3"])
def test_a_count_in_any_ordinary_form(dialect):
    assert {reply: count_in(reply, dialect) for reply in SEVENS} == dict.fromkeys(SEVENS, 7)


def test_a_reply_that_hedges_has_no_count():
    assert {reply: count_in(reply) for reply in NO_ANSWER} == dict.fromkeys(NO_ANSWER)


def test_other_counts():
    counts = {"There are none.": 0, "There are no jars on the belt.": 0, "None.": 0, "zero": 0, "One.": 1, "-3": -3}
    counts |= {"There is one jar.": 1, "twenty-one": 21, "Two hundred and five": 205, "1,204 bolts": 1204, "7.5": 7.5}
    assert {reply: count_in(reply) for reply in counts} == counts


TYPED = [
    ("trace", POINTS, '{"points": [[180, 160], [720, 560]], "answer": 2}'),
    ("plain", ANSWER, "There are two bolts."),
    # The processor brings 1200×800 to 1204×812.
    ("qwen2.5", BOXES, '[{"bbox_2d": [120, 81, 241, 244], "label": "a"}, {"bbox_2d": [602, 406, 843, 731]}]'),
    ("qwen2.5", POINTS, '```json\n[{"point_2d": [181, 162], "label": "bolt 1"}, {"point_2d": [722, 568]}]\n```'),
    ("qwen3", BOXES, '[{"bbox_2d": [100, 100, 200, 300], "label": "9"}, {"bbox_2d": [500, 500, 700, 900]}]'),
    ("qwen3", POINTS, 'I see two.\n[{"point_2d": [150, 200]}, {"point_2d": [600, 700]}]'),
    (
        "qwen3",
        POINTS,
        '```json\n[{"point_2d": [1, 2]}]\n```No:```[{"point_2d": [150, 200]}, {"point_2d": [600, 700]}]```',
    ),
    ("gemini", BOXES, '{"boxes": [{"box_2d": [100, 100, 300, 200], "label": "a"}, {"box_2d": [500, 500, 900, 700]}]}'),
    ("gemini", POINTS, '[{"point": [200, 150], "label": "bolt"}, {"point": [700, 600], "label": "bolt"}]'),
    ("molmo", POINTS, ' <points x1="15.0" y1="20.0" x2="60.0" y2="70.0" alt="bolts">bolts</points>'),
    ("molmo", POINTS, '<point x="15.0" y="20.0" alt="bolt 1">bolt 1</point> <point x="60" y="70" alt="b">b</point>'),
    ("molmo2", POINTS, 'Counting the <points coords="1 1 150 200 2 600 700">bolts</points> shows a total of 2.'),
    ("internvl", BOXES, "<ref>bolt</ref><box>[[100, 100, 200, 300], [500, 500, 700, 900]]</box>"),
    ("glm", BOXES, "<answer><|begin_of_box|>[[100,100,200,300],[500,500,700,900]]<|end_of_box|></answer>"),
    ("glm", ANSWER, "<think>3?</think>\n<answer>There are <|begin_of_box|>2<|end_of_box|> of the 5.</answer>"),
]


@pytest.mark.parametrize(("dialect", "mode", "reply"), TYPED)
def test_a_typed_reply_scores_full_marks(dialect, mode, reply):
    score = score_reply(reply, record_of(), mode, dialect)
    assert (score.overall, score.format, score.missed, score.doubled, score.invented) == (1, 1, [], [], 0)


def test_the_boxes_are_where_supervision_reads_them():
    supervision = pytest.importorskip("supervision")
    for dialect, name, key in (
        ("qwen2.5", "qwen_2_5_vl", "bbox_2d"),
        ("qwen3", "qwen_3_vl", "bbox_2d"),
        ("gemini", "gemini_2_5", "box_2d"),
    ):
        reply = f"```json\n{json.dumps([{key: [31, 102, 333, 704], 'label': 'bolt'}])}\n```"
        sizes = {"resolution_wh": (1200, 800)} | ({"input_wh": (1204, 812)} if dialect == "qwen2.5" else {})
        theirs = supervision.Detections.from_vlm(name, reply, **sizes).xyxy
        assert score_reply(reply, record_of(), BOXES, dialect).match.marks == pytest.approx(theirs, abs=1e-3)


def test_the_sizes_of_qwen_s_processor():
    sizes = {(1200, 800): (1204, 812), (30, 30): (56, 56), (8000, 4000): (5068, 2520), (70, 98): (56, 112)}
    assert {size: qwen_size(size) for size in sizes} == sizes


def test_a_list_s_length_is_the_answer_only_if_it_is_whole_and_what_was_asked():
    listed = '[{"point_2d": [150, 200]}, {"point_2d": [600, 700]}]'
    assert count_in(listed, "qwen3") == 2
    assert count_in("[]", "qwen3") == 0
    assert count_in(listed + " Answer: 3", "qwen3") == 3
    assert count_in(listed + " 2 or 3", "qwen3") is None
    assert count_in(listed[:-1] + ', {"point_2d": [2', "qwen3") is None
    assert count_in('<points x1="15.0" y1="20.0" x2="60.0" y2="70.0" x3="2', "molmo") is None
    after_steps = record_of(program="count(objects) - 1 + 1")
    assert astuple(score_reply(listed, after_steps, POINTS, "qwen3")) == (0, 1, 0, 0)


def mistakes(marks, mode, record=None, **more):
    score = score_reply(json.dumps({"annotation": marks, "answer": 2}), record or record_of(), mode, **more)
    return pytest.approx(score.annotation), score.missed, score.doubled, score.invented


def test_missed_doubled_and_invented():
    assert mistakes([[130, 90], [230, 230], [1050, 150], [5, 5]], POINTS) == (1 / 4, [12], [11], 2)
    assert mistakes([A, [120, 80, 240, 200], OTHER], BOXES) == (1 / 3, [12], [11], 1)
    assert mistakes([], POINTS) == mistakes("none", BOXES) == (0, [11, 12], [], 0)
    assert mistakes([[5, 5]], POINTS, record_of([])) == (0, [], [], 1)
    assert mistakes([A], ANSWER) == (1 / 2, [], [], 0)


def test_points_go_by_the_mask_where_there_is_one():
    inner = [130, 90, 170, 130]
    record, mask = record_of([A, inner]), np.zeros((800, 1200), np.uint16)
    mask[150:240, 120:240], mask[90:130, 130:170] = 11, 12
    # Both are in the large box, so the one that is also in the small box must go to that.
    assert mistakes([[165, 125], [230, 90]], POINTS, record) == (1, [], [], 0)
    assert mistakes([[165, 125], [230, 90]], POINTS, record, mask=mask) == (1 / 2, [11], [], 1)
    assert mistakes([[165, 125], [135, 95], [-9, 1e300]], POINTS, record, mask=mask) == (1 / 3, [11], [12], 1)
    with pytest.raises(InputError, match="shape"):
        mistakes([], POINTS, mask=mask.T)


@pytest.mark.parametrize(
    ("given", "true", "closeness"), [(270, 300, 0.9), (330, 300, 0.9), (9, 4, 0), (1, 0, 0), ("?", 4, 0)]
)
def test_closeness(given, true, closeness):
    assert score_reply(str(given), record_of(answer=true), ANSWER).closeness == pytest.approx(closeness)


def test_the_mode_follows_the_dialect_unless_it_is_named():
    assert score_reply("2.", record_of(), dialect="plain").overall == 1
    with pytest.raises(InputError, match="plain has no mode answer_and_annotation"):
        score_reply("2.", record_of(), BOXES, "plain")
    with pytest.raises(InputError, match="Did you mean 'gemini'"):
        score_reply("2.", record_of(), dialect="Gemini")


def test_no_hedge_or_spray_beats_guessing():
    """Each policy is blind, on scenes of 1 to 10 objects, where the best guess is right one time in ten."""
    draws, cells = random.Random(1), [(x, y) for x in range(0, 1000, 100) for y in range(0, 800, 100)]
    records = [record_of([[x + 10, y + 10, x + 90, y + 90] for x, y in draws.sample(cells, n)]) for n in range(1, 11)]
    forms = "{}", "Answer: {}", r"\boxed{{{}}}", "<answer>{}</answer>", '{{"answer": {}}}', "There are {} bolts."
    hedges = [
        joint.join(form.format(n) for n in range(1, 11)) for form in forms for joint in (" ", "\n", " or ", " no ")
    ]
    grid = [(x, y) for x in range(25, 1000, 50) for y in range(25, 1000, 50)]
    sprays = {POINTS: [list(point) for point in grid], BOXES: [[x - 33, y - 50, x + 33, y + 50] for x, y in grid]}
    for dialect in ("trace", "qwen3"):
        for reply in hedges:
            assert sum(score_reply(reply, record, ANSWER, dialect).overall for record in records) <= 1, reply
        for mode, marks in [*sprays.items(), (BOXES, [[0, 0, 1200, 1000]] * 5), (POINTS, [[500, 400]] * 5)]:
            reply = json.dumps({"annotation": marks, "answer": 5})
            scores = [score_reply(reply, record, mode, dialect) for record in records]
            assert sum(score.annotation for score in scores) / 10 < 0.03
            assert sum(score.overall for score in scores) / 10 < 0.07


PIECES = [*'{}[]()"<>,:\n -.=', "7", "1e9", "or", "one", "answer", "total", "```", r"\boxed{", "<point", " x1=", " y1="]
PIECES += ['"1"', "coords=", "<answer>", "</answer>", "<think>", "[1,2]", "[1,2,3,4]", "[0,0,0,0]", "٣", "²", "\ud800"]


@pytest.mark.filterwarnings("error")
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_reply_raises(reply):
    for dialect in DIALECTS:
        score = score_reply(reply, record_of(), dialect=dialect)
        assert all(0 <= part <= 1 and math.isfinite(part) for part in (*astuple(score), score.closeness))


@pytest.mark.parametrize(
    "piece",
    [
        "1 ",
        "9",
        "[1,",
        "<point ",
        "answer: ",
        '"count": [',
        "total ",
        "1 or ",
        " ",
        "\n",
        '"label": "',
        "```",
        "<ref>",
        "1,",
        "or ",
        "1 + ",
    ],
)
def test_no_flood_hangs(piece):
    assert count_in("1 " + piece * (200_000 // len(piece)) + "x\nI am sure now. <answer>7</answer>", "qwen3") == 7
