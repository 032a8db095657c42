"""Can a fixture's count be guessed without counting? Exits 1 if any shortcut is right more than 30 % of the time.

Each sample's answer is guessed from the samples that are most like it in one feature. A guesser could also learn
the variant and the image's shape from the picture, so each feature is tried again among samples that share both.
"""

import sys
from collections import Counter

import numpy as np
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.options import DEFAULT_SIZES, Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.requests import plan_sample

SAMPLES = 4000
NEIGHBORS = (1, 15)
LIMIT = 0.30


def observe(seed: int) -> tuple[int, tuple[str, tuple[int, int]], dict[str, list[float]]]:
    """The answer, the kind of picture, and its features. Boxes come from projected vertices, to spare drawing."""
    question = find_question("fixture.count")
    plan, _, answer = plan_sample(question, seed, Options())
    draw = RandomStream(question.name, seed)
    size = draw.stream("size").choice(DEFAULT_SIZES)
    scene = plan.build(size, draw.stream("attempt", 0), 0)
    pixels = np.array([scene.camera.project(obj.world_vertices) for obj in scene.countable]) / size
    low, high = pixels.min(axis=1), pixels.max(axis=1)
    cells = scene.stage.cells
    features = {
        "the grid's shape": [max(cell.row or 0 for cell in cells), max(cell.column or 0 for cell in cells), len(cells)],
        "the last element's position": list((low[-1] + high[-1]) / 2),
        "the first element's position": list((low[0] + high[0]) / 2),
        "the mean element size": list((high - low).mean(axis=0)),
    }
    return answer, (scene.stage.variant, size), features


def accuracy(features: np.ndarray, answers: np.ndarray, groups: np.ndarray) -> float:
    """Leave one out and let its nearest neighbours within its group vote; the best over NEIGHBORS."""
    right: Counter[int] = Counter()
    for index, feature in enumerate(features):
        others = np.flatnonzero(groups == groups[index])
        # Starting after the sample itself spreads ties over all the samples.
        others = np.concatenate([others[others > index], others[others < index]])
        nearest = others[np.argsort(np.abs(features[others] - feature).sum(axis=1), kind="stable")]
        for count in NEIGHBORS:
            votes = Counter(answers[nearest[:count]].tolist()).most_common(1)
            right[count] += bool(votes) and votes[0][0] == answers[index]
    return max(right.values()) / len(answers)


def main() -> int:
    answers, kinds, features = zip(*map(observe, range(SAMPLES)), strict=True)
    order = sorted(set(kinds))
    groupings = np.zeros(SAMPLES), np.array([order.index(kind) for kind in kinds])
    print(f"{SAMPLES:,} default samples; chance is {1 / len(set(answers)):.0%} and the limit {LIMIT:.0%}")
    print(f"{'Guessed from':30} {'all':>6} {'same variant and shape':>23}")
    worst = 0.0
    for name in features[0]:
        table = np.array([each[name] for each in features], float)
        overall, informed = (accuracy(table, np.array(answers), groups) for groups in groupings)
        print(f"{name:30} {overall:6.1%} {informed:23.1%}")
        worst = max(worst, overall, informed)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
