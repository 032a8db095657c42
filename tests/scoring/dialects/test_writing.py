"""Prompts and perfect replies, for every task in every dialect and mode."""

import json
import re

import numpy as np
import pytest
from scenetally import InputError, prompt_for, reply_for, score_reply
from scenetally.addon.scoring.dialects.replies import reading_order
from scenetally.addon.scoring.dialects.table import DIALECTS
from training_samples import samples

pytest.importorskip("scipy")

READINGS = [(mode, name) for name, dialect in DIALECTS.items() for mode in dialect.modes]


def record_of(ending):
    return next(sample.record for sample in samples() if sample.record["task"].endswith(ending))


@pytest.mark.parametrize(("mode", "dialect"), READINGS)
def test_a_perfect_reply_scores_full_marks_and_an_echo_none(mode, dialect):
    for sample in samples():
        record, prompt = sample.record, prompt_for(sample.record, mode, dialect)
        reply, worked = reply_for(record, mode, dialect), reply_for(record, mode, dialect, steps=True)
        for text, mask in ((reply, None), (worked, sample.mask), (f"{prompt}\n{reply}", sample.mask)):
            score = score_reply(text, record, mode, dialect, mask=mask)
            found = score.overall, score.format, score.closeness, score.missed, score.doubled, score.invented
            assert found == (1, 1, 1, [], [], 0), text
        assert prompt.startswith(record["trace"]["question"])
        assert score_reply(prompt, record, mode, dialect).count is None, prompt
        assert score_reply(f"<think>{reply} but wait", record, mode, dialect).count is None


def test_the_prompts():
    record = record_of("type_count_arithmetic_value")
    assert {mode: prompt_for(record, mode) for mode in record["prompt_variants"]} == record["prompt_variants"]
    assert prompt_for(record, dialect="plain") == record["prompt_variants"]["answer_only"].split("\n")[0]
    assert prompt_for(record, dialect="gemini").split("\n")[1] == (
        'Locate each key, and output a JSON list of entries like {"box_2d": [ymin, xmin, ymax, xmax], "label": "name"}.'
        ' Coordinates run from 0 to 1000. End your reply with "Answer: N", where N is an integer.'
    )
    for sample in samples()[:-1]:
        assert not re.search('under "|object that counts|segment', prompt_for(sample.record, dialect="molmo"))
    with pytest.raises(InputError, match="has no prompt_variants"):
        prompt_for({key: value for key, value in record.items() if key != "prompt_variants"})


def test_every_sum_in_the_steps_is_right():
    sums = 0
    for sample in samples():
        worked = reply_for(sample.record, dialect="plain", steps=True)
        equations = re.findall(r"(\d[\d +x-]*) = (\d+)", worked)
        assert all(eval(left.replace("x", "*")) == int(right) for left, right in equations)
        assert not equations or int(equations[-1][1]) == sample.record["answer_gt"]["value"]
        sums += bool(equations)
    assert sums >= 7


def test_points_come_in_reading_order():
    centres = np.array([[50, 12], [10, 14], [30, 9], [40, 50], [20, 53.0]])
    assert reading_order(centres, np.hstack([centres - 10, centres + 10])) == [1, 2, 0, 4, 3]
    sample = samples()[0]
    points = json.loads(reply_for(sample.record, "answer_and_points"))["points"]
    cells = {obj["id"]: (obj["row"], obj["column"]) for obj in sample.record["trace"]["objects"]}
    visited = [cells[sample.mask[y, x]] for x, y in points]
    assert visited == sorted(cells.values())
