"""Piles: their cost, their failed seeds, and whether a count can be guessed. Exits 1 if a target is missed.

Usage: piles.py [speed] [failures] [guessing] [--seeds N] [--task NAME]...

For speed, SCENETALLY_0_1 names a checkout of release 0.1, in a folder called `scenetally`.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import scenetally
from scenetally.addon.compiled import backend
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import NoFairScene, sample

# For each count, the most that a sample may cost, in default samples of release 0.1.
COSTS = {30: 2, 400: 20}
LIMITS = {"pile.count": 500, "pile.type_count": 250, "pile.color_count": 250, "pile.compare": 50}
NEIGHBOURS = (1, 15, 50)
# A whole sample: its scene, labels, record, picture, and both PNG files. This runs in either release.
TIMING = """
import sys, time
from _samples import whole_sample
from scenetally.addon.tasks.options import Options
for line in sys.stdin:
    task, seed, count = line.split()
    start = time.process_time()
    whole_sample(task, int(seed), Options.parse({"count": count}))
    print(time.process_time() - start, flush=True)
"""


class Timer:
    """A process that makes samples with the release in one folder, so that two can take turns."""

    def __init__(self, package):
        paths = os.pathsep.join([os.path.dirname(package), os.path.join(package, "benchmarks")])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", TIMING],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": paths},
        )

    def cost(self, task, seed, count="auto"):
        """The CPU seconds of the second of two samples. The first builds the shapes."""
        for _ in range(2):
            print(task, seed, count, file=self.process.stdin, flush=True)
            seconds = float(self.process.stdout.readline())
        return seconds


def speed(seeds, _):
    old, new = Timer(os.environ["SCENETALLY_0_1"]), Timer(os.path.dirname(scenetally.__file__))
    missed = False
    for count, target in COSTS.items():
        costs = []
        for seed in range(seeds // (5 if count < 100 else 10)):
            before = [old.cost(task, seed) for task in ("fixture.count", "carousel.count")]
            costs.append((np.mean(before), new.cost("pile.count", seed, count)))
        before, now = 1000 * np.mean(costs, axis=0)
        print(f"A pile of {count}: {now:.0f} ms against {before:.0f} ms, {now / before:.1f}× of at most {target}×")
        missed |= now > target * before
    with backend("numpy"):
        for count, repeats in (("auto", 6), (400, 1)):
            start = time.process_time()
            for seed in range(repeats):
                sample(QUESTIONS["pile.count"], seed, Options.parse({"count": count}))
            print(f"Scene and labels with numpy alone, count={count}: {(time.process_time() - start) / repeats:.1f} s")
    return missed


def failures(seeds, tasks):
    missed = False
    for task in tasks:
        limit = LIMITS[task]
        for count, tries in (("auto", seeds), (f"1..{limit}", seeds // 8), (limit, seeds // 8)):
            failed = tries
            for seed in range(tries):
                with suppress(NoFairScene):
                    sample(QUESTIONS[task], seed, Options.parse({"count": count}))
                    failed -= 1
            print(f"{task} count={count}: {failed} of {tries} seeds fail", flush=True)
            missed |= failed >= 0.01 * tries
    return missed


def accuracy(values, answers):
    """Leave each sample out, and guess the commonest answer among those nearest in value. The best of NEIGHBOURS."""
    distances = np.abs(values[:, None] - values) + np.diag(np.full(len(values), np.inf))
    nearest = answers[np.argsort(distances, axis=1, kind="stable")]
    votes = [[np.bincount(row[:count]).argmax() for row in nearest] for count in NEIGHBOURS]
    return np.mean(np.array(votes) == answers, axis=1).max()


def guessing(seeds, tasks):
    missed = False
    for task in tasks:
        rows = []
        for seed in range(4 * seeds):
            made = sample(QUESTIONS[task], seed, Options())
            objects = made.facts["objects"]
            sides = np.diff(np.array([obj["unoccluded_bbox"] for obj in objects]).reshape(-1, 2, 2), axis=1)
            counted = sum(obj["pixels"] for obj in objects if obj["id"] in made.result.target_ids)
            rows.append((made.result.answer, np.count_nonzero(made.labels.mask), counted, sides.max(axis=2).mean()))
        answers, *features = np.array(rows).T
        chance = 1 / len(QUESTIONS[task].cases[0].answers)
        area, counted_area, size = (accuracy(np.log(values), answers.astype(int)) for values in features)
        print(
            f"{task}: chance {chance:.1%}; from the covered area {area:.1%}, from that of the counted "
            f"objects {counted_area:.1%}, from their size {size:.1%} ({len(rows)} samples)",
            flush=True,
        )
        missed |= max(area, counted_area, size) > 2 * chance
    return missed


def main():
    parts = {part.__name__: part for part in (speed, failures, guessing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--task", action="append", choices=LIMITS)
    arguments = parser.parse_args()
    return int(sum(parts[name](arguments.seeds, arguments.task or list(LIMITS)) for name in arguments.parts) > 0)


if __name__ == "__main__":
    sys.exit(main())
