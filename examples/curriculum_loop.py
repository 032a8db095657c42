"""A live training loop whose questions get harder as the model learns. Put your own model in place of `Learner`."""

import json
from pathlib import Path

import scenetally

STEPS = 40
STATE = Path("curriculum.json")


class Learner:
    """Stands in for a model. It can count up to a limit, which grows a little with each update."""

    def __init__(self):
        self.limit = 4.0

    def reply(self, sample):
        return json.dumps({"answer": min(sample.record["answer_gt"]["value"], int(self.limit))})

    def update(self, sample, reward):
        self.limit += 0.25


def main():
    model = Learner()
    curriculum = scenetally.Curriculum(["pile.count", "carousel.count"], window=8, level="1..3", size="512x512")
    if STATE.exists():
        curriculum.load(STATE)
    for step in range(1, STEPS + 1):
        sample = curriculum.next()
        score = scenetally.score_reply(model.reply(sample), sample.record, "answer_only")
        model.update(sample, score.closeness)
        curriculum.report(sample, correct=score.closeness == 1)
        if step % 20 == 0:
            curriculum.save(STATE)
            print(f"step {step}: {curriculum.levels}")


if __name__ == "__main__":
    main()
