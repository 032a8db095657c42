"""The draft engine on both back ends against release 0.1, in CPU time within one run. Exits 1 if a target is missed."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from _samples import verdict

RELEASE = "b3694a6"
ROOT = Path(__file__).resolve().parent.parent
TASKS = "fixture.count", "carousel.count"
SEEDS = range(16)
ROUNDS = 3


class Timer:
    """A process that runs the package in `folder` on one core."""

    def __init__(self, folder, backend):
        settings = {"PYTHONPATH": str(folder), "SCENETALLY_BACKEND": backend, "OPENBLAS_NUM_THREADS": "1"}
        command, pipe = [sys.executable, ROOT / "benchmarks/_timer.py"], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)

    def ask(self, *job):
        print(json.dumps(job), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def mean_costs(timers, jobs):
    """The timers take turns, so that a slow minute slows them all. Each job counts with its best round."""
    rounds = [[[timer.ask(*job) for timer in timers] for job in jobs] for _ in range(ROUNDS)]
    best = [[min(costs) for costs in zip(*job, strict=True)] for job in zip(*rounds, strict=True)]
    return [sum(costs) / len(jobs) for costs in zip(*best, strict=True)]


def measure(folder):
    """Yield each figure's name and value, and the least and the most that it may be."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", "--prefix=old/scenetally/", RELEASE])
    with tarfile.open(fileobj=io.BytesIO(archive)) as release:
        release.extractall(folder, filter="data")
    (folder / "scenetally").symlink_to(ROOT)
    timers = Timer(folder / "old", "numpy"), Timer(folder, "numba"), Timer(folder, "numpy")

    def costs(name, jobs, timers=timers):
        found = mean_costs(timers, jobs)
        print(f"{name} (0.1, numba, numpy):", ", ".join(f"{1000 * cost:,.0f} ms" for cost in found), flush=True)
        return found

    requests = [(task, seed) for seed in SEEDS for task in TASKS]
    old, default, plain = costs("A default sample, written", [("whole", *each) for each in requests])
    yield "0.1 / numba", old / default, 2.2, None
    yield "numpy / 0.1", plain / old, None, 4
    old, new = costs("make_sample at 512×512", [("small", *each) for each in requests], timers[:2])
    yield "0.1 / numba", old / new, 3, None
    old, _, plain = costs("Labels alone", [("labels", *each) for each in requests[:24]])
    yield "numpy / 0.1", plain / old, None, 1
    old, new, _ = costs("11 copies of 50,000 triangles", [("scene", "large_meshes")])
    yield "numba / 0.1", new / old, None, 0.1
    _, new, _ = costs("500 objects of 2,000 triangles", [("scene", "heap")])
    yield "numba / a default sample", new / default, None, 5
    costs("2,000 boxes", [("scene", "stack")])
    print("Peak memory at 4096×4096")
    yield "numpy, in GB", Timer(folder, "numpy").ask("memory", "carousel.count", 0) / 1e9, None, 1


def main():
    passed = []
    with tempfile.TemporaryDirectory() as folder:
        for name, value, least, most in measure(Path(folder)):
            passed.append(value >= least if least else value <= most)
            target = f"at least {least}" if least else f"at most {most}"
            print(f"  {name}: {value:.2f}, of {target} {verdict(passed[-1])}", flush=True)
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
