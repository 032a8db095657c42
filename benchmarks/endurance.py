"""Time and memory a sample over a long run, in draft and in Cycles. Exits 1 if either drifts.

Usage: endurance.py [draft] [cycles]
"""

import resource
import sys

from _samples import draft, mean_cost, requests, verdict
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.tasks.options import Options

TIMED = 96
MAX_SLOWDOWN = 1.15
MAX_GROWTH = 1.1


def cycles(labelled, origin):
    import bpy  # noqa: F401
    from scenetally.addon.blender.samples.sample_scene import render_sample

    return render_sample(labelled, origin, Engine("cycles", device="cpu"))


# The renderer, the length of the run, and the size of the timed samples and of those between them.
RUNS = {"draft": (draft, 20_000, None, (256, 256)), "cycles": (cycles, 1000, (96, 96), (96, 96))}


def drift(render, samples, timed_size, other_size):
    """Time the same samples before and after the long run, and return the slowdown and the growth in peak memory."""

    def batch(first_seed, count, size):
        for task, seed, options in requests(first_seed, count // 2):
            yield task, seed, Options({**options.values, "size": size}) if size else options

    def timed():
        return mean_cost(batch(0, TIMED, timed_size), render), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    timed()
    before = timed()
    mean_cost(batch(1000, samples - 3 * TIMED, other_size), render)
    after = timed()
    return after[0] / before[0], after[1] / before[1]


def main():
    print("The end of a long run against its start")
    passed = []
    for name in sys.argv[1:] or RUNS:
        slowdown, growth = drift(*RUNS[name])
        passed.append(slowdown <= MAX_SLOWDOWN and growth <= MAX_GROWTH)
        figures = f"{slowdown:.2f}× the time, {growth:.2f}× the peak memory"
        print(f"  {name}, {RUNS[name][1]:,} samples: {figures} {verdict(passed[-1])}", flush=True)
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
