"""Windows refuses to replace, rename or delete a file that another program has open, as virus scanners briefly do."""

import os
import threading
from contextlib import contextmanager

import pytest
from dataset_runs import SMALL, lines_of, statuses
from scenetally.addon import files
from scenetally.addon.errors import InputError


@contextmanager
def held_for_a_moment(path, monkeypatch):
    """Keep a file open until the program has waited for it once."""
    with path.open("rb") as file:
        monkeypatch.setattr(files, "sleep", lambda seconds: file.close())
        yield
        assert file.closed, "nothing waited for it"


def test_a_run_waits_for_dataset_json(cli, tmp_path, monkeypatch):
    request = "generate", "-o", tmp_path, "--task", "fixture.count", *SMALL, "--workers", 1, "--samples"
    assert cli(*request, 1)[0] == 0
    with held_for_a_moment(tmp_path / "dataset.json", monkeypatch):
        status, _, errors = cli(*request, 2)
        assert status == 0, errors
    assert (len(lines_of(tmp_path)), statuses(tmp_path)) == (2, {})


def test_a_file_is_replaced_once_it_is_closed(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    threading.Timer(0.3, path.open("rb").close).start()
    files.write_whole(path, "new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("new", ["table.csv"])


def test_a_file_that_stays_open_is_named_and_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "sleep", lambda seconds: None)
    path = tmp_path / "table.csv"
    path.write_text("old")
    with path.open("rb"), pytest.raises(InputError, match=r"table\.csv.*Another program may have it open"):
        files.write_whole(path, "new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["table.csv"])
