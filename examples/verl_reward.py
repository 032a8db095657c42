"""A reward function for verl, which also logs the parts of each score.

    scenetally export DIR --format verl --max-pixels 400000 -o OUT_DIR

Then give the trainer:

    data.train_files=OUT_DIR/train.parquet data.val_files=OUT_DIR/val.parquet data.max_prompt_length=1024
    reward.custom_reward_function.path=examples/verl_reward.py

Run as `python examples/verl_reward.py`, it scores three replies to a fresh sample.
"""

import json
from typing import Any

import scenetally


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None, graded: bool = False, **unused: Any
) -> dict[str, float]:
    """verl trains on `score`, and logs the other values."""
    truth = json.loads(ground_truth)
    score = scenetally.score_reply(solution_str, truth, truth["mode"])
    reward = score.graded if graded else score.overall
    return {"score": reward, "acc": score.answer, "annotation": score.annotation, "format": score.format}


if __name__ == "__main__":
    record = scenetally.make_sample("carousel.count", seed=1, size="384x256", count=4).record
    ground_truth = json.dumps({**record, "mode": "answer_and_annotation"})
    boxes = record["annotation_gt"]["value"]
    replies = {
        "perfect": json.dumps({"annotation": boxes, "answer": 4}),
        "half of the boxes": json.dumps({"annotation": boxes[:2], "answer": 4}),
        "wrong answer": json.dumps({"annotation": boxes, "answer": 5}),
    }
    for name, reply in replies.items():
        print(f"{name}: {compute_score('scenetally/carousel.count', reply, ground_truth)}")
