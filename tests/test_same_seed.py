"""A seed gives the same labels in every process and on every numpy and Blender that the tests run on."""

import hashlib
import json

import pytest
from scenetally import make_sample
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import GENERATOR_VERSION

# Never edit a released entry. If a change is meant to alter what seeds give, raise GENERATOR_VERSION and add one.
FINGERPRINTS = {1: {"questions": "eadcf74705b4d394", "variants": "5a2106b6473d5b04", "objects": "da7070edb0eb2e19"}}

REQUESTS = {
    "questions": [(task, {}) for task in QUESTIONS],
    "variants": [("fixture.count", {"variant": name}) for name in QUESTIONS["fixture.count"].choices["variant"]],
    "objects": [
        ("carousel.count", {"object_type": name, "size": "384x256"})
        for name in QUESTIONS["carousel.count"].choices["object_type"]
    ],
}


@pytest.mark.parametrize("group", REQUESTS)
def test_seeds_give_the_records_of_this_generator_version(group):
    digest = hashlib.sha256()
    for seed, (task, options) in enumerate(REQUESTS[group]):
        made = make_sample(task, seed, **options)
        digest.update(json.dumps(made.record).encode() + made.mask.astype("<u2").tobytes())
    assert digest.hexdigest()[:16] == FINGERPRINTS[GENERATOR_VERSION][group]
