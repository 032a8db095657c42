"""Time and memory a sample over 1,000 samples, in draft and in Cycles. Exits 1 if either drifts."""

import resource
import sys
from dataclasses import replace

import bpy  # noqa: F401
from _samples import draft, mean_cost, requests, verdict
from scenetally.addon.blender.samples.sample_scene import render_sample
from scenetally.addon.dataset.format.engine import Engine

SAMPLES = 1000
MAX_SLOWDOWN = 1.15
MAX_GROWTH = 1.1
CYCLES_SIZE = (96, 96)


def cycles(labelled, origin):
    return render_sample(labelled, origin, Engine("cycles", device="cpu"))


def drift(render, size):
    """The same 96 samples are timed before and after the long run: (slowdown, growth in peak memory)."""

    def batch(first_seed, count):
        return [(task, seed, replace(it, size=size or it.size)) for task, seed, it in requests(first_seed, count // 2)]

    mean_cost(batch(0, 96), render)
    before = mean_cost(batch(0, 96), render), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    mean_cost(batch(1000, SAMPLES - 3 * 96), render)
    after = mean_cost(batch(0, 96), render), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return after[0] / before[0], after[1] / before[1]


def main():
    print(f"The end of {SAMPLES:,} samples against the start")
    passed = []
    for name, render, size in (("draft", draft, None), ("Cycles", cycles, CYCLES_SIZE)):
        slowdown, growth = drift(render, size)
        passed.append(slowdown <= MAX_SLOWDOWN and growth <= MAX_GROWTH)
        print(f"  {name}: {slowdown:.2f}× the time, {growth:.2f}× the peak memory {verdict(passed[-1])}", flush=True)
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
