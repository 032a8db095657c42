"""Every task gives the same records and masks on every system, numpy and back end.

fingerprints.json was written on Linux, with a pair of samples for each task, look and level. `make sweep` checks them
all there. After a deliberate change to what some tasks' seeds give, pin those again on Linux:

    PYTHONPATH=tests/support .venvs/default/bin/python tests/windows/test_fingerprints.py TASK...
"""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from release_capture import fingerprint
from scenetally.addon.compiled import BACKENDS, backend
from scenetally.addon.dataset.format.record import make_record
from scenetally.addon.tasks.options import HALF, Options
from scenetally.addon.tasks.registry import find_question, share_options
from scenetally.addon.tasks.sampling import Origin, sample_pair

FILE = Path(__file__).with_name("fingerprints.json")
PINNED = json.loads(FILE.read_text())
KEYS = set(PINNED["keys"])
TASKS = list(dict.fromkeys(task for task, *_ in PINNED["pairs"]))


def chosen():
    """Without SCENETALLY_SWEEP, each back end makes one pair of each task, in the look that the other does not."""
    for turn, name in enumerate(BACKENDS):
        for task, look, level, seed, expected in PINNED["pairs"]:
            place = TASKS.index(task)
            # numpy takes several seconds to drop a large pile.
            levels = 3 if name == "numpy" else 6
            is_its_turn = (look, level) == (("plain", "natural")[(place + turn) % 2], (place + place // 6) % levels + 1)
            if is_its_turn or os.environ.get("SCENETALLY_SWEEP"):
                yield pytest.param(name, task, look, level, seed, expected, id=f"{name}-{task}-{look}-{level}")


def fingerprints(task, look, level, seed):
    question = find_question(task)
    (options,) = share_options([question], Options.parse({"look": look, "level": level}))
    for half, labelled in enumerate(sample_pair(question, seed, options)):
        record = make_record(labelled, Origin.of(question, seed, options.changed(HALF, (half,))))
        yield fingerprint(SimpleNamespace(record=record, mask=labelled.labels.mask), KEYS)


@pytest.mark.parametrize(("name", "task", "look", "level", "seed", "expected"), list(chosen()))
def test_a_pair_has_the_records_and_masks_that_it_has_on_linux(name, task, look, level, seed, expected):
    with backend(name):
        assert list(fingerprints(task, look, level, seed)) == expected


if __name__ == "__main__":
    pairs = [[*row, list(fingerprints(*row)) if row[0] in sys.argv else old] for *row, old in PINNED["pairs"]]
    lines = ",\n".join(map(json.dumps, pairs))
    FILE.write_text(f'{{"keys": {json.dumps(PINNED["keys"])},\n"pairs": [\n{lines}\n]}}\n')
