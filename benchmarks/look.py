"""What a sample costs in the natural look with the draft engine. Exits 1 if that is over twice a plain one."""

import sys

from _samples import cpu_seconds, verdict, whole_sample
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import generated_families, questions_of

SEEDS, ROUNDS = range(24), 2
MOST = 2.0


def costs(task: str) -> list[float]:
    """Give the mean CPU seconds of a plain and a natural sample. They take turns, and the best round counts."""
    looks = [Options.parse({"look": look}) for look in ("plain", "natural")]
    best = [[float("inf")] * len(SEEDS) for _ in looks]
    # The first round also paints the patterns and builds the props, which a process does once.
    for _ in range(1 + ROUNDS):
        for seed in SEEDS:
            for own, options in zip(best, looks, strict=True):
                own[seed] = min(own[seed], cpu_seconds(whole_sample, task, seed, options))
    return [sum(own) / len(own) for own in best]


def main() -> int:
    ratios = []
    for family in generated_families():
        task = questions_of(family)[0].name
        plain, natural = costs(task)
        ratios.append(natural / plain)
        figures = f"plain {1000 * plain:.0f} ms, natural {1000 * natural:.0f} ms: {ratios[-1]:.2f}×"
        print(f"{task:16} {figures} (at most {MOST:g}×) {verdict(ratios[-1] <= MOST)}", flush=True)
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
