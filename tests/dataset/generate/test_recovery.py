"""What is said when dataset.json is lost."""

from dataclasses import replace

import pytest
from dataset_runs import edit_record, files_of, set_lines
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.dataset.generate.making import make, render_draft
from scenetally.addon.dataset.generate.recovery import recover
from scenetally.addon.dataset.store.folder import describe, write_files
from scenetally.addon.errors import InputError

ADVICE = "Run generate on the folder with its original flags, which writes dataset.json again."


@pytest.mark.parametrize("content", [None, "{"])
def test_readers_say_how_to_get_it_back(cli, dataset, tmp_path, content):
    (dataset / "dataset.json").unlink()
    if content:
        (dataset / "dataset.json").write_text(content)
    for command, *rest in (["verify"], ["export", "--format", "yolo", "-o", tmp_path / "out"], ["score", "replies"]):
        status, _, error = cli(command, dataset, *rest)
        assert (status, ADVICE in error) == (2, True)


@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (("--seed", 1), "record 0 was made with another --seed."),
        (("--engine", "cycles", "--blend"), "record 0 was made with --engine draft, no --blend."),
        (("--task", "fixture.count"), "record 1 was made with --task carousel.count."),
        (("--size", "300x256"), "record 0 was made with --set count=2..5 --size 256x256."),
    ],
)
def test_other_flags_are_told_what_differs(again, dataset, flags, difference):
    (dataset / "dataset.json").unlink()
    before = files_of(dataset)
    status, _, error = again(*flags)
    assert (status, ADVICE in error, difference in error) == (2, True, True)
    assert files_of(dataset) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record["trace"].update(generator_version=0), "Record 2 is of generator version 0"),
        (lambda record: record.pop("trace"), "Record 2 of records.jsonl is damaged"),
    ],
)
def test_the_flags_are_not_blamed_for_a_record(again, dataset, change, cause):
    (dataset / "dataset.json").unlink()
    edit_record(dataset, 2, change)
    assert cause in again()[2]


def test_another_quality_is_noticed(tmp_path):
    best = Engine("cycles", "best")
    recipe = Recipe.of(["fixture.count"], 0, best, {"size": "256x256"})
    dataset, made = describe(tmp_path, recipe, 1), make(recipe, 0, best, render_draft)
    write_files(dataset, made)
    set_lines(tmp_path, [made.line])
    assert recover(tmp_path, recipe, "Lost.").info == dataset.info
    with pytest.raises(InputError, match="record 0 was made with --quality best"):
        recover(tmp_path, replace(recipe, quality=Engine.quality), "Lost.")
