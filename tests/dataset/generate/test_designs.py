"""Datasets in pairs, and balanced ones."""

import json
from collections import Counter

import pytest
from scenetally import make_sample
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.tasks.sampling import sample

PAIRS = (
    "--task=fixture.count,carousel.count",
    "--engine=draft",
    "--size=320x320",
    "--workers=1",
    "--pairs",
    "--balanced",
)


def records(directory):
    return [json.loads(line) for line in (directory / "records.jsonl").read_text().splitlines()]


def params_of(recipe, samples):
    return [recipe.request_at(index)[1].params() for index in range(samples)]


def spread(values):
    counts = Counter(values)
    return len(counts), max(counts.values()) - min(counts.values())


@pytest.fixture
def paired(cli, tmp_path):
    assert cli("generate", "-o", tmp_path / "set", *PAIRS, "--samples", 4)[0] == 0
    return tmp_path / "set"


def test_pairs_follow_each_other_and_extend_as_one_run_would(cli, paired, tmp_path):
    assert cli("generate", "-o", paired, *PAIRS, "--samples", 8)[0] == 0
    assert cli("generate", "-o", tmp_path / "whole", *PAIRS, "--samples", 8)[0] == 0
    made = records(paired)
    assert made == records(tmp_path / "whole")
    assert [record["params"]["half"] for record in made] == [0, 1] * 4
    assert [record["scene_id"] for record in made[:4]] == ["surface_fixture"] * 2 + ["carousel"] * 2
    assert [each["pair"] for each in made[::2]] == [each["pair"] for each in made[1::2]]
    assert len({each["pair"]["id"] for each in made}) == 4
    assert (
        make_sample(made[3]["task"], made[3]["instance_seed"], **made[3]["params"]).record["trace"] == made[3]["trace"]
    )
    status, output, _ = cli("verify", paired, "--json")
    assert (status, {each["id"]: each["status"] for each in json.loads(output)["checks"]}["pairs"]) == (0, "pass")


@pytest.mark.parametrize(
    ("change", "halves", "fault"),
    [({"bbox": [0, 0, 1, 1]}, [0, 1], "differ outside pair.bbox"), ({"id": "other"}, [1], "is not that of record 0")],
)
def test_verify_finds_a_wrong_pair(cli, paired, change, halves, fault):
    made = records(paired)
    for half in halves:
        made[half]["pair"] |= change
    (paired / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in made))
    status, output, _ = cli("verify", paired)
    assert (status, fault in output) == (1, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--pairs", "--samples=5"), "even number of samples"),
        (("--pairs", "--set=half=1"), "makes both halves"),
        (("--suite=core-1", "--task=pile.count"), "has its own tasks and options"),
        (("--suite=core-1", "--samples=1202"), "has 1,200 samples"),
        (("--suite=core1",), "Did you mean 'core-1'"),
        (("--task=pile.count", "--set=level=1..6", "--size=256x256"), "of pile.count sets count="),
    ],
)
def test_a_design_that_cannot_be_is_refused(cli, tmp_path, flags, message):
    status, _, error = cli("generate", "-o", tmp_path / "set", "--engine=draft", *flags)
    assert (status, message in error, (tmp_path / "set").exists()) == (2, True, False)


def test_a_dataset_in_pairs_is_not_extended_without_them(cli, paired):
    status, _, error = cli("generate", "-o", paired, *PAIRS[:-2], "--samples", 8)
    assert (status, "--pairs is on there and off here" in error, "--pairs --balanced" in error) == (2, True, True)


@pytest.mark.parametrize("samples", [10, 48, 101])
def test_a_balanced_run_is_as_even_as_its_length_allows(samples):
    params = params_of(Recipe.of(["fixture.count"], 3, Engine("draft"), {}, balanced=True), samples)
    assert spread(each["answer"] for each in params) == (10, samples % 10 > 0)
    assert spread(each["variant"] for each in params) == (min(samples, 24), samples > 24 and samples % 24 > 0)


def test_levels_are_balanced_and_so_are_the_answers_within_each():
    params = params_of(Recipe.of(["pile.count"], 0, Engine("draft"), {"level": "1..3"}, balanced=True), 75)
    assert spread(each["level"] for each in params) == (3, 0)
    answers = ([each["answer"] for each in params if each["level"] == level] for level in (1, 2, 3))
    assert list(map(spread, answers)) == [(5, 0), (10, 1), (25, 0)]


def test_balanced_pairs_cover_the_answers_evenly_with_both_halves():
    recipe = Recipe.of(["fixture.count"], 0, Engine("draft"), {"size": "320x320"}, pairs=True, balanced=True)
    answers = [
        sample(recipe.request_at(each)[0], recipe.seed_at(each), recipe.request_at(each)[1]) for each in range(10)
    ]
    assert sorted(labelled.result.answer for labelled in answers) == list(range(6, 16))
