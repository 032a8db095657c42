import json
from functools import partial

import pytest
from scenetally import InputError, compute_score, easyr1_reward, trl_reward
from scenetally.addon.scoring.truth import ground_truth
from training_samples import samples


def test_rewards_are_exact_unless_graded():
    record = samples()[0].record
    answer = record["answer_gt"]["value"]
    near, truth = json.dumps({"answer": answer - 1}), ground_truth(record, "answer_only")
    for reward in (
        lambda **graded: compute_score("any", near, truth, **graded),
        lambda **graded: easyr1_reward({"response": near, "ground_truth": truth}, **graded)["overall"],
        lambda **graded: trl_reward([""], [near], [[]], ground_truth=[truth], **graded)[0],
    ):
        assert (reward(), reward(graded=True)) == (0, pytest.approx(1 - 1 / answer))
    parts = [{"role": "assistant", "content": [{"type": "text", "text": near}]}]
    assert trl_reward(completions=[parts], record=[record], graded=True) == pytest.approx([(1 - 1 / answer) / 2])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(trl_reward, [""], ["2"]), "needs a `ground_truth` for each"),
        (partial(easyr1_reward, "2"), "takes a dict"),
        (partial(easyr1_reward, {"response": "2", "ground_truth": "2"}), "is not one that"),
    ],
)
def test_missing_labels_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
