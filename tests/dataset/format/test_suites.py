"""The frozen benchmark. `make sweep` checks all of its labels."""

import hashlib
import json
import os
from collections import Counter

import pytest
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.dataset.format.record import make_record
from scenetally.addon.tasks.options import HALF
from scenetally.addon.tasks.sampling import Origin, sample_pair

SWEEP = bool(os.environ.get("SCENETALLY_SWEEP"))
# The hashes of the suite's requests, and of the labels of its first samples. Papers cite it, so never change these.
REQUESTS = "ae4751c4c483fd37"
LABELS = {40: "78a8e6e767eb120d", 1200: "901ed057ed211a35"}


def suite(seed=0):
    return Recipe.of([], seed, Engine("draft"), {}, suite="core-1")


@pytest.fixture(scope="module")
def requests():
    """The task and the params of each pair."""
    recipe = suite()
    return [(question.name, options.params()) for question, options in map(recipe.request_at, range(0, 1200, 2))]


def spread(values):
    counts = Counter(values)
    return len(counts), max(counts.values()) - min(counts.values())


def test_the_suite_and_any_first_part_of_it_are_a_fair_mix(requests):
    rows = [(task, params["level"], params.get("look")) for task, params in requests]
    assert spread(row[:2] for row in rows) == spread(row[:2] for row in rows[:120]) == (120, 0)
    assert spread(row[::2] for row in rows) == (40, 0)
    assert spread(rows) == (240, 1)
    for pairs in (6, 20, 50, 125):
        levels, looks = (spread(row[column] for row in rows[:pairs]) for column in (1, 2))
        assert (levels[0], levels[1] <= 2, looks[0], looks[1] <= 2) == (6, True, 2, True)


def test_another_seed_shares_no_scene():
    assert set(map(suite(1).seed_at, range(1200))).isdisjoint(map(suite().seed_at, range(1200)))


def test_the_requests_are_frozen(requests):
    assert hashlib.sha256(json.dumps(requests).encode()).hexdigest()[:16] == REQUESTS


@pytest.mark.parametrize("samples", [1200 if SWEEP else 40])
def test_the_labels_are_frozen(samples):
    recipe, labels = suite(), hashlib.sha256()
    for index in range(0, samples, 2):
        (question, options), seed = recipe.request_at(index), recipe.seed_at(index)
        for labelled in sample_pair(question, seed, options.changed(HALF, None)):
            record = make_record(labelled, Origin.of(question, seed, options))
            labels.update(
                json.dumps([record[key] for key in ("prompt", "answer_gt", "annotation_gt", "pair")]).encode()
            )
            labels.update(labelled.labels.mask.astype("<u2").tobytes())
    assert labels.hexdigest()[:16] == LABELS[samples]
