"""What is said when dataset.json is lost."""

import pytest
from dataset_runs import edit_record, files_of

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
