"""Each task's seeds give the records and masks that release 0.1 gave, on every numpy and Blender.

Never edit seeds.json. To change what a task's seeds give, raise that question's `version` and pin the new one.
"""

import json
from pathlib import Path

import pytest
from release_capture import fingerprint
from scenetally import make_sample

PINNED = json.loads((Path(__file__).parent / "0.1/seeds.json").read_text())
KEYS = set(PINNED["keys"])


@pytest.mark.parametrize("task", dict.fromkeys(task for task, *_ in PINNED["samples"]))
def test_seeds_give_the_released_records_and_masks(task):
    for name, seed, options, expected in PINNED["samples"]:
        if name == task:
            assert fingerprint(make_sample(task, seed, **options), KEYS) == expected, (seed, options)
