"""A save reads few records, and still sees what others have done to the dataset."""

import os
import shutil

import pytest
from dataset_runs import SHORT, edit_record, files_of, lines_of, set_lines, statuses
from own_classes import COUNTS, save_classes
from scenetally.addon.dataset.gallery import page, write, write_gallery
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.dataset.store.ids import Ids
from scenetally.addon.errors import InputError


@pytest.fixture
def small_shards(monkeypatch):
    for module in (page, write):
        monkeypatch.setattr(module, "SHARD_SIZE", 4)
        monkeypatch.setattr(module, "PAGE_SIZE", 2)


def assert_as_if_written_anew(folder):
    before = files_of(folder)
    shutil.rmtree(folder / "gallery")
    write_gallery(folder)
    Ids.scan(Dataset.open(folder)).write((folder / "records.jsonl").stat())
    assert files_of(folder) == before


def test_a_save_after_a_run_or_a_save_goes_through_no_records(small_shards, again, dataset, monkeypatch):
    again()
    for number in range(5):
        with monkeypatch.context() as patch:
            patch.delattr(Dataset, "lines")
            save_classes(dataset, *list(COUNTS)[number % 3 :], shift=number / 20)
            with pytest.raises(InputError, match="already holds"):
                save_classes(dataset, "lamp", shift=number / 20)
        assert_as_if_written_anew(dataset)
    assert statuses(dataset) == {}


def test_a_first_shard_is_extended(tmp_path):
    for noun in COUNTS:
        save_classes(tmp_path, noun)
    assert_as_if_written_anew(tmp_path)


def zero(path):
    before = path.stat()
    content = path.read_bytes()
    path.write_bytes(content[:24].ljust(len(content), b"\0"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: edit_record(folder, 1, lambda record: record.update(instance_id="f" * 32)),
        lambda folder: set_lines(folder, [line.replace(b"\n", b"\r\n") for line in lines_of(folder)]),
        lambda folder: set_lines(folder, [b"".join(lines_of(folder)).rstrip()]),
        lambda folder: set_lines(folder, lines_of(folder)[:-1]),
        lambda folder: [zero(folder / name) for name in ("ids.bin", "index.html")],
        lambda folder: [(folder / name).unlink() for name in ("ids.bin", "index.html")],
        lambda folder: shutil.rmtree(folder / "gallery"),
    ],
)
def test_a_change_by_another_program_is_seen(small_shards, dataset, change):
    save_classes(dataset, "chair")
    change(dataset)
    assert [record["index"] for record in save_classes(dataset, "chair", "table")] == [SHORT + 1]
    assert_as_if_written_anew(dataset)


def test_a_copy_without_its_line_keeps_its_index(dataset, tmp_path):
    save_classes(dataset, "chair")
    other = shutil.copytree(dataset, tmp_path / "other")
    save_classes(other, "table")
    shutil.copy(other / f"saved/0000/{SHORT + 1:07d}.json", dataset / "saved/0000")
    assert save_classes(dataset, "lamp")[0]["index"] == SHORT + 2
