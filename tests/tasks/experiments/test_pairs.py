"""Minimal pairs. `make sweep` tries every level."""

import os
from collections import Counter

import numpy as np
import pytest
from scenetally import make_pair, make_sample
from scenetally.addon.tasks.checks import check_scene
from scenetally.addon.tasks.fairness import violations
from scenetally.addon.tasks.options import LEVELS, Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample_pair
from scenetally.addon.tasks.snapshot import Snapshot

BUILT_IN_TASKS = list(QUESTIONS)
SWEEP = bool(os.environ.get("SCENETALLY_SWEEP"))
EDITED_KEYS = ("type", "color", "location")


def edit_between(first, second):
    """Work out from two lists of objects which one was edited, and how."""
    before, after = ({obj["id"]: [obj[key] for key in EDITED_KEYS] for obj in each} for each in (first, second))
    changed = [key for key in before.keys() & after.keys() if before[key] != after[key]]
    if not changed:
        return (
            "add"
            if max(after.keys() - before.keys(), default=0) > max(before.keys() - after.keys(), default=0)
            else "remove"
        )
    (key,) = changed
    return next(
        name
        for name, one, other in zip(("retype", "recolor", "move"), before[key], after[key], strict=True)
        if one != other
    )


@pytest.mark.parametrize("task", BUILT_IN_TASKS)
@pytest.mark.parametrize("level", LEVELS if SWEEP else [2])
def test_the_halves_differ_by_one_object_and_pass_every_check(task, level):
    for seed in range(20 if SWEEP else 1):
        params = {"level": level, "look": "natural,plain", **({} if SWEEP else {"size": "720x720"})}
        first, second = halves = sample_pair(QUESTIONS[task], seed, Options.parse(params))
        assert abs(first.result.answer - second.result.answer) == 1
        assert (first.prompts["answer_only"], first.camera) == (second.prompts["answer_only"], second.camera)
        assert first.scene.lighting is second.scene.lighting
        if not task.startswith("stack"):
            assert first.pair.edit == edit_between(first.facts["objects"], second.facts["objects"])
        y, x = np.nonzero(first.labels.mask != second.labels.mask)
        x0, y0, x1, y1 = first.pair.bbox
        assert ((x0 <= x) & (x < x1) & (y0 <= y) & (y < y1)).all()
        for half, labelled in enumerate(halves):
            report = check_scene(labelled, Snapshot.of(labelled, Origin(seed, params | {"half": half})))
            assert {check.status for check in report.checks} == {"pass"}


def test_either_half_may_be_the_larger_and_every_kind_of_edit_occurs():
    options = Options.parse({"size": "480x480", "level": 1})
    pairs = [sample_pair(QUESTIONS["carousel.color_type_count"], seed, options) for seed in range(24)]
    assert min(Counter(first.result.answer > second.result.answer for first, second in pairs).values()) in range(6, 13)
    assert {first.pair.edit for first, _ in pairs} == {"add", "remove", "recolor", "retype", "move"}
    assert {half.result.answer for pair in pairs for half in pair} == {1, 2, 3}


def test_make_sample_gives_each_half_back_from_its_record():
    pair = make_pair("fixture.color_count", 5, "320x320")
    assert pair[0].record["pair"] == pair[1].record["pair"]
    assert pair[0].record["instance_id"] != pair[1].record["instance_id"]
    for half, each in enumerate(pair):
        assert each.record["params"] == {"half": half, "size": [320, 320]}
        again = make_sample(each.record["task"], each.record["instance_seed"], **each.record["params"])
        assert (again.record, again.image.tobytes()) == (each.record, each.image.tobytes())


@pytest.mark.parametrize("count", range(5))
def test_the_reversed_neighbours_give_away_neither_answer(count):
    for half in sample_pair(QUESTIONS["carousel.color_pairs"], 0, Options.parse({"count": count, "size": "480x480"})):
        assert not list(violations(half, half.query.question.decoys))


def test_a_count_of_zero_is_paired_with_one():
    assert {each.record["answer_gt"]["value"] for each in make_pair("fixture.count", 0, "320x320", count=0)} == {0, 1}


@pytest.mark.parametrize("look", ["plain", "natural"])
def test_a_removed_locker_takes_its_carcass_along(look):
    options = Options.parse({"variant": "locker_bank", "look": look, "size": "320x320"})
    fewer, more = sorted(sample_pair(QUESTIONS["fixture.count"], 0, options), key=lambda half: half.result.answer)
    assert len(fewer.scene.find("Panel").mesh.triangles) < len(more.scene.find("Panel").mesh.triangles)
