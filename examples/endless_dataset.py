"""An endless stream of fresh samples for PyTorch, with no disk and no Blender.

    loader = DataLoader(EndlessCounting(seed=rank, size="512x512"), batch_size=32, num_workers=8, collate_fn=collate)

Run as `python examples/endless_dataset.py`, it prints a few samples. That needs no PyTorch.
"""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import scenetally

try:
    from torch.utils.data import IterableDataset, default_collate, get_worker_info
except ImportError:
    IterableDataset, get_worker_info = object, lambda: None


class EndlessCounting(IterableDataset):
    """The same seed gives the same stream. Use another for each process of a job, and after each restart."""

    def __init__(
        self, tasks: Sequence[str] = ("fixture.count", "carousel.count"), seed: int = 0, size: str = "512x512"
    ) -> None:
        self.tasks, self.seed, self.size = tasks, seed, size

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # A loader's workers take turns along one stream, so that none repeats another.
        worker = get_worker_info()
        start, step = (worker.id, worker.num_workers) if worker else (0, 1)
        return map(self.sample, itertools.count(start, step))

    def sample(self, index: int) -> dict[str, Any]:
        draw = int.from_bytes(hashlib.sha256(f"{self.seed} {index}".encode()).digest()[:6], "big")
        sample = scenetally.make_sample(self.tasks[draw % len(self.tasks)], draw, self.size)
        record = sample.record
        return {
            "image": sample.image,
            "prompt": record["prompt"],
            "answer": record["answer_gt"]["value"],
            "record": record,
        }


def collate(items: list[dict[str, Any]]) -> dict[str, Any]:
    """Records differ in shape, so they stay a list, ready for `scenetally.score_reply`."""
    batch = default_collate([{key: item[key] for key in ("image", "prompt", "answer")} for item in items])
    return {**batch, "record": [item["record"] for item in items]}


if __name__ == "__main__":
    for item in itertools.islice(EndlessCounting(size="256x256"), 4):
        print(item["image"].shape, item["record"]["trace"]["question"], item["answer"])
