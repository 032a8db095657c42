"""Time saving a sample into a large dataset against a small one, in CPU time. Exits 1 if it takes over twice as long.

The large dataset repeats the records and masks of a short run under new ids, since a save reads no image. Only the
dataset's side is timed: a render, which the sidebar adds, would bring the ratio nearer to 1.
"""

import argparse
import copy
import hashlib
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from scenetally.addon.cli.main import main as command
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.files import encode_record
from scenetally.addon.dataset.format.paths import MASK, SAVED
from scenetally.addon.dataset.generate.saving import NewSample, append_samples
from scenetally.addon.dataset.store.dataset import RECORDS_FILE, Dataset
from scenetally.addon.dataset.store.folder import describe, write_info
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample

MODELS, SMALL, MOST = 56, 5, 2


def fill(folder: Path, models: Dataset, samples: int) -> None:
    """Write a dataset as if each sample had been saved, with answers so varied that the gallery has many kinds."""
    records, answers = list(models.records()), random.Random(0)
    write_info(describe(folder, None, samples))
    with (folder / RECORDS_FILE).open("wb") as file:
        for index in range(samples):
            record = copy.deepcopy(records[index % len(records)])
            mask, saved = folder / MASK.path(index), folder / SAVED.path(index)
            for path in (mask, saved):
                path.parent.mkdir(parents=True, exist_ok=True)
            os.link(models.path(record["mask"]), mask)
            record["answer_gt"]["value"] = answers.randrange(100)
            record["index"], record["instance_id"] = index, hashlib.sha256(b"%d" % index).hexdigest()[:32]
            file.write(line := encode_record(record))
            saved.write_bytes(line)


def save(folder: Path, seed: int) -> float:
    options = Options.parse({"size": "256x256"})
    labelled = sample(QUESTIONS["fixture.count"], seed, options)
    new, picture = NewSample(labelled, Origin(seed, options.params())), draft_image(labelled.view)
    start = time.process_time()
    append_samples(folder, [new], Engine("draft"), picture)
    return 1000 * (time.process_time() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10_000, help="in the large dataset")
    large = parser.parse_args().samples
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        command(["generate", "-o", f"{root}/models", f"--samples={MODELS}", "--engine=draft", "--size=256x256"])
        models = Dataset.open(root / "models")
        fill(root / "large", models, large)
        print(f"The first save, after another program has written {large:,} records: {save(root / 'large', 0):.0f} ms")
        rounds = []
        # As many rounds as the gallery has samples on a page, since a save writes the last page's masks again.
        for seed in range(1, 25):
            fill(root / str(seed), models, SMALL - 1)
            save(root / str(seed), 0)
            rounds.append((save(root / str(seed), seed), save(root / "large", seed)))
    few, many = map(statistics.median, zip(*rounds, strict=True))
    print(f"A save takes {few:.1f} ms at {SMALL} samples and {many:.1f} ms at {large:,}: {many / few:.2f}x")
    return int(many > MOST * few)


if __name__ == "__main__":
    sys.exit(main())
