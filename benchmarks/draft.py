"""The draft engine against Workbench, and how its cost grows. Exits 1 if a target is missed."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
from _samples import cpu_seconds, mean_cost, requests, verdict, whole_sample

TARGET = 12


def draft_cost():
    """Shapes are built once a process, so a first round warms them up."""
    mean_cost(requests(1000, 96))
    return mean_cost([request for seed in (0, 100, 200, 300) for request in requests(seed)])


def workbench_cost():
    import bpy  # noqa: F401
    from scenetally.addon.blender.samples.sample_scene import render_sample
    from scenetally.addon.dataset.format.engine import Engine

    def render(labelled, origin):
        return render_sample(labelled, origin, Engine("workbench"))

    mean_cost(requests(1000, 1), render)
    return mean_cost(requests(), render)


def growth():
    """Cost against pixels and against triangles, each as (how much more work, how much more time)."""
    usual = [(task, seed, replace(options, size=(1200, 800))) for task, seed, options in requests()]
    larger = [(task, seed, replace(options, size=(3600, 2400))) for task, seed, options in usual]
    yield "pixels", 9, mean_cost(larger) / mean_cost(usual)

    def with_count(count):
        batch = [(task, seed, replace(options, count=range(count, count + 1))) for task, seed, options in usual[:24]]
        triangles = sum(whole_sample(*request).view.instances.triangle_count for request in batch)
        return np.array([triangles, sum(cpu_seconds(whole_sample, *request) for request in batch)])

    yield "triangles (count 100 against 10)", *(with_count(100) / with_count(10))


def main():
    if "--draft-only" in sys.argv:
        print(np.__version__, draft_cost())
        return 0
    costs = {np.__version__: draft_cost()}
    if other_python := os.environ.get("SCENETALLY_NUMPY2_PYTHON"):
        version, cost = subprocess.check_output([other_python, __file__, "--draft-only"], text=True).split()
        costs[version] = float(cost)
    growths = list(growth())
    workbench = workbench_cost()
    print(f"Whole samples, in CPU time\n  Workbench, FXAA and shadows: {1000 * workbench:.0f} ms")
    for version, cost in costs.items():
        ratio = workbench / cost
        print(f"  draft, numpy {version}: {1000 * cost:.0f} ms, {ratio:.1f}× of {TARGET}×", verdict(ratio >= TARGET))
    for what, work, cost in growths:
        print(f"  {work:.1f}× the {what}: {cost:.1f}× the time {verdict(cost <= work)}")
    return int(max(costs.values()) * TARGET > workbench or any(cost > work for _, work, cost in growths))


if __name__ == "__main__":
    sys.exit(main())
