"""How many seeds of a stack fail, and whether its count can be guessed. Exits 1 if 1 % of any request's seeds fail."""

import sys
import time

import numpy as np
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import NoFairScene, sample
from shortcuts import accuracy

REQUESTS = (
    ("stack.count", {}, 1000),
    ("stack.missing", {}, 200),
    ("stack.count", {"count": "5..2016"}, 110),
    ("stack.missing", {"rows": 12, "columns": 14, "height": 12, "count": "0..1837"}, 110),
)
MOST_FAILURES = 0.01


def observe(task: str, options: Options, seed: int) -> tuple[int, str, dict[str, list[float]]] | None:
    """Give a sample's answer, its kind of picture and its features, or None if the seed fails."""
    try:
        labelled = sample(find_question(task), seed, options)
    except NoFairScene:
        return None
    pixels = [obj["pixels"] for obj in labelled.facts["objects"]]
    whole = np.median(
        [obj["pixels"] / obj["visible_fraction"] for obj in labelled.facts["objects"] if obj["pixels"] > 99]
    )
    features = {
        "the footprint": list(np.shape(labelled.facts["heights"])),
        "the covered area": [sum(pixels)],
        "an object's size": [whole],
        "the area over the size": [sum(pixels) / whole],
    }
    return labelled.result.answer, f"{labelled.scene.stage.variant} {labelled.labels.mask.shape}", features


def print_shortcuts(observations: list) -> None:
    answers, kinds, features = zip(*observations, strict=True)
    print(f"  Chance is {1 / len(set(answers)):.1%}. Right when guessed, overall and within a variant and shape, from")
    for name in features[0]:
        table = np.array([each[name] for each in features], float)
        scores = (accuracy(table, np.array(answers), groups) for groups in (np.zeros(len(kinds)), np.array(kinds)))
        print(f"  {name:24}", *(f"{score:6.1%}" for score in scores))


def main() -> int:
    worst = 0.0
    observe("stack.count", Options(), 0)
    for task, options, seeds in REQUESTS:
        start = time.process_time()
        made = list(filter(None, (observe(task, Options.parse(options), seed) for seed in range(seeds))))
        each = 1000 * (time.process_time() - start) / seeds
        print(f"{task} {options}: {seeds - len(made)} of {seeds} seeds fail; {each:.0f} ms of CPU each", flush=True)
        worst = max(worst, 1 - len(made) / seeds)
        if task == "stack.count" and not options:
            print_shortcuts(made)
    return int(worst >= MOST_FAILURES)


if __name__ == "__main__":
    sys.exit(main())
