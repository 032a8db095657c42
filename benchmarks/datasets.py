"""Time `generate`: two workers against one, and the end of a long run against its start. Exits 1 on a miss.

These are wall-clock ratios within one run, so they need two idle cores. A run's progress is read from the size of
its checksums.bin, which grows by four bytes a sample, so start-up is left out and watching costs almost nothing.
"""

import argparse
import bisect
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from scenetally.addon.dataset.format.files import CHECKSUM_SIZE
from scenetally.addon.dataset.store.checksums import CHECKSUMS_FILE
from scenetally.addon.launch import own_command

WATCH_SECONDS = 0.02
SMALL = ("--size", "256x256")


@dataclass
class Trace:
    """How far a run was at each moment, and the megabytes that it and its workers held."""

    times: list[float]
    counts: list[int]
    megabytes: list[float]

    def rate(self, first: int, last: int) -> float:
        start, end = (bisect.bisect_left(self.counts, count) for count in (first, last))
        return (self.counts[end] - self.counts[start]) / (self.times[end] - self.times[start])

    def peak(self, first: int, last: int) -> float:
        return max(self.megabytes[bisect.bisect_left(self.counts, first) : bisect.bisect_left(self.counts, last) + 1])


def resident_megabytes(pid: int) -> float:
    """Of a process and its children. 0 where there is no /proc."""
    try:
        children = [
            child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
        ]
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6
    except OSError:
        return 0
    return own + sum(resident_megabytes(int(child)) for child in children)


def generate_command(folder: Path, samples: int, workers: int, *flags: str) -> list[str]:
    counts = "--samples", str(samples), "--workers", str(workers)
    return own_command("generate", "-o", str(folder), "--engine", "draft", *counts, *flags)


def watch(folder: Path, samples: int, workers: int, *flags: str) -> Trace:
    trace, checksums = Trace([], [], []), folder / CHECKSUMS_FILE
    command = generate_command(folder, samples, workers, *flags)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        megabytes, running = 0.0, True
        while running:
            time.sleep(WATCH_SECONDS)
            running = run.poll() is None
            count = checksums.stat().st_size // CHECKSUM_SIZE if checksums.exists() else 0
            if not trace.counts or count > trace.counts[-1]:
                megabytes = resident_megabytes(run.pid) if len(trace.counts) % 10 == 0 else megabytes
                trace.times.append(time.monotonic())
                trace.counts.append(count)
                trace.megabytes.append(megabytes)
    if run.returncode:
        sys.exit(f"generate ended with status {run.returncode}: {' '.join(command)}")
    return trace


def seconds(command: list[str]) -> float:
    start = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=20_000, help="of the long run; the others shrink with it")
    long = parser.parse_args().samples
    if long < 400:
        parser.error("--samples is at least 400")
    stretch, short = long // 20, max(long // 50, 40)
    with tempfile.TemporaryDirectory() as scratch:
        one, two = (watch(Path(scratch, str(n)), short, n).rate(short // 10, short) for n in (1, 2))
        if len({Path(scratch, name, "records.jsonl").read_bytes() for name in "12"}) != 1:
            sys.exit("One worker and two gave different records.")
        folder = Path(scratch, "long")
        trace = watch(folder, long, 2, *SMALL)
        resuming = seconds(generate_command(folder, long, 2, *SMALL))
        verifying = seconds(own_command("verify", str(folder)))

    first, last = (1, stretch), (long - stretch, long)
    results = [
        (f"two workers / one, {short:,} samples of the default sizes", two, one, "/s", ">=", 1.7),
        (
            f"last / first {stretch:,} of {long:,} samples at 256x256",
            trace.rate(*last),
            trace.rate(*first),
            "/s",
            ">=",
            0.9,
        ),
    ]
    if trace.peak(*first):
        results.append(
            ("memory of all processes, last / first", trace.peak(*last), trace.peak(*first), "MB", "<=", 1.25)
        )
    missed = False
    for label, above, below, unit, relation, target in results:
        ratio = above / below
        met = ratio >= target if relation == ">=" else ratio <= target
        missed |= not met
        verdict = f"{relation} {target} {'' if met else 'MISSED'}"
        print(f"{label:<54}{above:7.1f} / {below:6.1f} {unit} = {ratio:4.2f}x  {verdict}")
    print(f"{'resuming the finished long run':<54}{long / resuming:7.0f} samples/s")
    print(f"{'verifying it':<54}{long / verifying:7.0f} samples/s")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
