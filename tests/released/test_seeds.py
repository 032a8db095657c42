"""Each task's seeds give the records and masks that each release gave, on every numpy and Blender.

Never edit a seeds.json. To change what a task's seeds give, raise that question's `version` and pin the new one.
"""

import json
from pathlib import Path

import pytest
from release_capture import fingerprint
from scenetally import make_sample

PINNED = {path.parent.name: json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("*/seeds.json"))}
TASKS = dict.fromkeys((release, task) for release, pinned in PINNED.items() for task, *_ in pinned["samples"])


@pytest.mark.parametrize(("release", "task"), TASKS)
def test_seeds_give_the_released_records_and_masks(release, task):
    keys = set(PINNED[release]["keys"])
    for name, seed, options, expected in PINNED[release]["samples"]:
        if name == task:
            assert fingerprint(make_sample(task, seed, **options), keys) == expected, (seed, options)
