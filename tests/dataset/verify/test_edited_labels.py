"""`export` and `score` hold each record's labels against its trace."""

import json

import pytest
from dataset_runs import edit_record
from training_samples import samples, write_dataset


@pytest.fixture(params=["export", "score"])
def use(request, cli, tmp_path):
    records = write_dataset(tmp_path / "set", samples()[:2])
    (tmp_path / "replies").write_text(json.dumps({"instance_id": records[0]["instance_id"], "response": "1"}))
    rest = {"export": ["--format", "yolo", "-o", tmp_path / "out"], "score": [tmp_path / "replies"]}[request.param]
    return lambda: cli(request.param, tmp_path / "set", *rest)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record["answer_gt"].update(value=99), "its answer is 99, and its trace gives"),
        (lambda record: record["annotation_gt"]["value"].pop(), "its annotation is not"),
        (lambda record: record["trace"]["target_ids"].pop(), "its target_ids are"),
        (lambda record: record["trace"].pop("operands"), "has no trace.operands"),
    ],
)
def test_an_edited_label_is_refused(use, tmp_path, change, cause):
    edit_record(tmp_path / "set", 1, change)
    status, output, errors = use()
    assert (status, output, "Record 1 of" in errors, cause in errors) == (2, "", True, True)
    assert not (tmp_path / "out").exists()


def test_an_older_version_is_held_to_what_can_still_be_run(use, tmp_path, raise_version):
    folder = tmp_path / "set"
    raise_version("fixture.count")
    raise_version("fixture.color_count")
    edit_record(folder, 0, lambda record: record["trace"].update(program="spelt another way"))
    edit_record(folder, 1, lambda record: record["trace"].update(operands={"color": ["of", "old"]}))
    assert use()[0] == 0
    edit_record(folder, 0, lambda record: record["answer_gt"].update(value=99))
    assert "Record 0 of" in use()[2]
