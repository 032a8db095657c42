"""Several records of one picture, one for each labelled class."""

import itertools
import os
import shutil

import pytest
from dataset_runs import SMALL, edit_record, files_of, image, lines_of, report_of, set_lines, statuses
from own_classes import COUNTS, save_classes
from scenetally.addon.dataset.generate import saving
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.errors import InputError


class Killed(BaseException):
    pass


def nouns_in(folder):
    return [record["trace"]["operands"]["type"] for record in Dataset.open(folder).records()]


def test_each_class_gets_a_record_of_the_one_picture(tmp_path):
    records = save_classes(tmp_path, *COUNTS) + save_classes(tmp_path, "chair", "table", shift=0.1)
    assert list(Dataset.open(tmp_path).records()) == records
    assert [record["answer_gt"]["value"] for record in records] == [3, 2, 1, 3, 2]
    ids = [record["trace"]["picture_id"] for record in records]
    assert [ids.index(each) for each in ids] == [0, 0, 0, 3, 3]
    assert statuses(tmp_path) == {}


def test_a_class_that_is_added_later_joins_its_picture(tmp_path):
    (chair,), (table,) = save_classes(tmp_path, "chair"), save_classes(tmp_path, "chair", "table")
    assert (table["index"], table["trace"]["picture_id"]) == (1, chair["trace"]["picture_id"])
    with pytest.raises(InputError, match="already holds this sample, as records 0, 1"):
        save_classes(tmp_path, "chair", "table")


def test_a_damaged_class_is_put_back_beside_a_new_one(tmp_path):
    save_classes(tmp_path, "chair", "table")
    image(tmp_path, 0).unlink()
    assert [record["index"] for record in save_classes(tmp_path, *COUNTS)] == [0, 2]
    assert (nouns_in(tmp_path), statuses(tmp_path)) == (list(COUNTS), {})


def test_one_picture_id_for_two_pictures_fails(tmp_path):
    first, _ = save_classes(tmp_path, "chair", "table")
    save_classes(tmp_path, "lamp", shift=0.1)
    edit_record(tmp_path, 2, lambda record: record["trace"].update(picture_id=first["trace"]["picture_id"]))
    (failed,) = report_of(tmp_path).failed
    assert [each.message for each in failed.findings] == [
        "record 2: it has the picture_id of record 0, but another image"
    ]


def test_if_one_class_cannot_be_written_none_is(tmp_path):
    save_classes(tmp_path, "chair", shift=0.1)
    before = files_of(tmp_path)
    image(tmp_path, 3, "masks").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        save_classes(tmp_path, *COUNTS)
    assert files_of(tmp_path) | {"checksums.bin": b""} == before | {"checksums.bin": b""}
    assert statuses(tmp_path) == {}


@pytest.mark.parametrize("next_writer", ["save", "generate"])
def test_a_kill_at_any_step_leaves_all_classes_or_none(cli, tmp_path, monkeypatch, next_writer):
    save_classes(tmp_path / "start", "lamp", shift=0.1)
    real, outcomes = os.replace, set()
    for step in itertools.count():
        folder, calls = shutil.copytree(tmp_path / "start", tmp_path / str(step)), itertools.count()

        def replace(*paths, calls=calls, step=step):
            if next(calls) == step:
                raise Killed
            real(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            try:
                save_classes(folder, "chair", "table")
                break
            except Killed:
                pass
        if next_writer == "save":
            save_classes(folder, "lamp", shift=0.2)
        else:
            assert cli("generate", "-o", folder, *SMALL)[0] == 0
        outcomes.add(tuple(noun for noun in nouns_in(folder) if noun != "lamp"))
        assert statuses(folder) == {}
    assert outcomes == {(), ("chair", "table")}


def test_a_kill_in_the_middle_of_a_line_loses_no_class(tmp_path, monkeypatch):
    def torn(path, lines):
        set_lines(tmp_path, [*lines_of(tmp_path), lines[:-100]])
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(saving, "append_line", torn)
        save_classes(tmp_path, "chair", "table")
    with pytest.raises(InputError, match="already holds"):
        save_classes(tmp_path, "chair", "table")
    assert (nouns_in(tmp_path), statuses(tmp_path)) == (["chair", "table"], {})
