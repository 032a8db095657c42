"""What all exports promise: a stable split, a whole folder or none, and no loss of other files."""

import errno
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from scenetally.addon.dataset.exports.export import FORMATS
from scenetally.addon.dataset.exports.splits import split_of
from scenetally.addon.png import encode_mask
from training_samples import samples, write_dataset, write_records


@pytest.fixture
def records(tmp_path):
    return write_dataset(tmp_path / "set", samples()[:3])


@pytest.fixture
def export(cli, tmp_path, records):
    def run(name="coco", *options, output=tmp_path / "out"):
        return cli("export", tmp_path / "set", "--format", name, "-o", output, *options)

    return run


@pytest.fixture(params=FORMATS)
def each_format(request):
    if FORMATS[request.param].is_table:
        pytest.importorskip("pyarrow.parquet")
    return request.param


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def assert_refused(export, tmp_path):
    def check(cause, *arguments, **settings):
        before = contents(tmp_path)
        status, output, errors = export(*arguments, **settings)
        assert (status, output) == (2, "")
        assert cause in errors
        assert contents(tmp_path) == before

    return check


def test_the_split_never_changes():
    # SHA-256 of "abc" begins ba7816bf, which is 0.72839 of the way through its range.
    assert [split_of("abc", share) for share in (0, 0.7283, 0.7285, 1)] == ["train", "train", "val", "val"]
    assert sum(split_of(f"{number:032x}", 0.1) == "val" for number in range(10_000)) == pytest.approx(1000, abs=100)


def test_extending_a_dataset_moves_no_sample(export, tmp_path):
    def images():
        assert export("yolo", "--val-fraction", 0.5)[0] == 0
        return set((tmp_path / "out").rglob("*.png"))

    before = images()
    write_dataset(tmp_path / "set")
    after = images()
    assert before < after
    assert len(after) == len(samples())


def test_an_earlier_export_is_replaced_whole(export, tmp_path, each_format):
    (tmp_path / "out").mkdir()
    assert export("yolo")[0] == 0
    (tmp_path / "out/labels/train.cache").write_text("Ultralytics makes this again")
    (tmp_path / "link").symlink_to(tmp_path / "out")
    assert export(each_format, output=tmp_path / "link")[0] == 0
    assert export(each_format, output=tmp_path / "new/deep")[0] == 0
    assert contents(tmp_path / "out") == contents(tmp_path / "new/deep")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "new", "out", "set"]


@pytest.mark.parametrize("name", ["notes.txt", "images/train/mine.png", "data.yaml"])
def test_work_added_to_an_export_is_kept(export, assert_refused, tmp_path, name):
    export("yolo")
    (tmp_path / "out" / name).write_text("mine")
    assert_refused(f"holds {name}, which was added or changed")


def test_work_added_during_an_export_is_kept(export, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    late = replace(FORMATS["coco"], write=lambda source, folder: (tmp_path / "out/late.txt").write_text("mine"))
    monkeypatch.setitem(FORMATS, "coco", late)
    assert export()[0] == 2
    assert contents(tmp_path / "out") == {Path("late.txt"): b"mine"}


def test_nothing_else_is_overwritten(assert_refused, tmp_path, monkeypatch):
    assert_refused("holds dataset.json, which is not from an export", output=tmp_path / "set")
    assert_refused("is not from an export", output=tmp_path)
    assert_refused("it is a file", output=tmp_path / "set/records.jsonl")
    assert_refused("Cannot write", output=tmp_path / "set/records.jsonl/out")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert_refused("in use as the current folder", output=".")


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_full_disk_keeps_the_earlier_export(export, assert_refused, monkeypatch, step):
    export("yolo")
    real = getattr(Path, step)

    def failing(path, argument):
        if ".partial-" in str(path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, argument)

    monkeypatch.setattr(Path, step, failing)
    assert_refused("No space left on device")


def test_a_swapped_or_missing_image_stops_the_export(assert_refused, tmp_path, records, each_format):
    first, _, last = (tmp_path / "set" / record["images"][0]["path"] for record in records)
    last.write_bytes(first.read_bytes())
    assert_refused("images/0000/0000002.png is not this record's image", each_format)
    last.unlink()
    assert_refused("images/0000/0000002.png is missing", each_format)


def with_stranger(mask):
    changed = mask.copy()
    changed.flat[mask.argmin()] = 999
    return encode_mask(changed)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda mask: encode_mask(mask)[:-20], "masks/0000/0000001.png is cut short"),
        (lambda mask: encode_mask(mask[1:]), "is 256x255, not 256x256"),
        (lambda mask: encode_mask(samples()[0].mask), "and the mask gives"),
        (with_stranger, "the mask shows object 999"),
    ],
)
def test_a_wrong_mask_stops_the_export(assert_refused, tmp_path, records, damage, cause):
    (tmp_path / "set" / records[1]["mask"]).write_bytes(damage(samples()[1].mask))
    assert_refused(cause, "yolo")


def test_damaged_records_stop_the_export(assert_refused, tmp_path, records):
    for changes, cause in (
        ({"trace": {}}, "has no trace.program"),
        ({"images": None}, "has a wrong value"),
        ({"mask": "../elsewhere.png"}, "it names ../elsewhere.png in place of"),
    ):
        write_records(tmp_path / "set", [{**records[0], **changes}])
        assert_refused(cause)
    write_records(tmp_path / "set", [])
    assert_refused("has no records")


def test_bad_options_are_refused(assert_refused):
    for share in ("-0.1", "10", "nan"):
        assert_refused(f"from 0 to 1, such as 0.1, not {share}", "coco", f"--val-fraction={share}")
    assert_refused("does not apply to coco", "coco", "--mode", "answer_only")
    assert_refused("does not apply to yolo", "yolo", "--dialect", "qwen3")
    assert_refused("The dialect molmo has no mode", "trl", "--dialect", "molmo", "--mode", "answer_and_annotation")
    assert_refused("width times height", "coco", "--max-pixels", 512)


@pytest.mark.parametrize("name", ["parquet", "verl"])
def test_missing_pyarrow_names_the_extra(assert_refused, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert_refused('pip install ".[parquet]"', name)


def test_an_empty_split_and_an_unfinished_dataset_are_pointed_out(export, tmp_path, each_format):
    assert export(each_format, "--val-fraction", 0)[::2] == (0, "")
    info = tmp_path / "set/dataset.json"
    info.write_text(json.dumps({**json.loads(info.read_text()), "samples": 5}))
    status, output, errors = export(each_format, "--val-fraction", 1e-12)
    assert status == 0
    assert "3 train, 0 val" in output
    assert "only 3 of its 5 samples" in errors
    assert "No sample fell into the val split" in errors
