"""Each kind of damage is found, named, and then repaired."""

import codecs
import json
import shutil

import pytest
from dataset_runs import SHORT, edit_info, edit_record, files_of, image, lines_of, report_of, set_lines, statuses
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scenetally.addon.dataset.format.files import encode_record
from scenetally.addon.dataset.format.types import as_record
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.dataset.verify import faults
from scenetally.addon.dataset.verify.duplicates import Duplicates
from scenetally.addon.errors import InputError
from scenetally.addon.png import decode_mask, encode_mask
from scenetally.addon.schema import ShapeError


def cut(path):
    path.write_bytes(path.read_bytes()[:-20])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def swap(one, other):
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])


def paint_a_stranger(folder, index):
    mask = decode_mask(image(folder, index, "masks").read_bytes())
    mask[0, 0] = 999
    image(folder, index, "masks").write_bytes(encode_mask(mask))


def borrow_an_image(folder, index):
    shutil.copy(image(folder, 0), image(folder, index))
    sha256 = json.loads(lines_of(folder)[0])["images"][0]["sha256"]
    edit_record(folder, index, lambda record: record["images"][0].update(sha256=sha256))


def editing(change):
    return lambda folder, index: edit_record(folder, index, change)


def editing_an_object(**values):
    return editing(lambda record: record["trace"]["objects"][0].update(values))


def relining(change):
    return lambda folder, index: set_lines(folder, change(lines_of(folder), index))


# The check that must fail, and how to damage a record.
DAMAGE = {
    "missing image": ("files", lambda folder, index: image(folder, index).unlink()),
    "missing mask": ("files", lambda folder, index: image(folder, index, "masks").unlink()),
    "cut image": ("files", lambda folder, index: cut(image(folder, index))),
    "cut mask": ("files", lambda folder, index: cut(image(folder, index, "masks"))),
    "flipped bit": ("files", lambda folder, index: flip_a_bit(image(folder, index))),
    "swapped images": ("files", lambda folder, index: swap(image(folder, index), image(folder, 0))),
    "image for a mask": ("files", lambda folder, index: shutil.copy(image(folder, 0), image(folder, index, "masks"))),
    "wrong size": ("files", editing(lambda record: record["images"][0].update(width=300))),
    "path outside": ("files", editing(lambda record: record.update(mask="../mask.png"))),
    "swapped masks": ("boxes", lambda folder, index: swap(image(folder, index, "masks"), image(folder, 0, "masks"))),
    "unlisted object": ("boxes", paint_a_stranger),
    "object not in the mask": ("boxes", editing_an_object(id=999)),
    "box": ("boxes", editing_an_object(bbox=[0, 0, 1, 1])),
    "pixels": ("boxes", editing_an_object(pixels=0)),
    "center": ("boxes", editing_an_object(center=[0, 0])),
    "point": ("boxes", editing_an_object(point=[-1, 0])),
    "answer": ("answers", editing(lambda record: record["answer_gt"].update(value=77))),
    "annotation": ("answers", editing(lambda record: record["annotation_gt"]["value"].pop())),
    "targets": ("answers", editing(lambda record: record["trace"]["target_ids"].pop())),
    "program": ("answers", editing(lambda record: record["trace"].update(program="7"))),
    "prompt": ("answers", editing(lambda record: record.update(prompt="How many?"))),
    "contract": ("answers", editing(lambda record: record["reward_contract"]["annotation"].update(id="other"))),
    "seed": ("recipe", editing(lambda record: record.update(instance_seed=1))),
    "params": ("recipe", editing(lambda record: record.update(params={}))),
    "id": ("recipe", editing(lambda record: record.update(instance_id="0" * 32))),
    "no trace": ("records", editing(lambda record: record.pop("trace"))),
    "misshapen": ("records", editing(lambda record: record["trace"].update(objects=7))),
    "same image": ("duplicates", borrow_an_image),
    "repeated line": ("duplicates", relining(lambda lines, index: [*lines, lines[index]])),
    "moved line": ("records", relining(lambda lines, index: [*lines[:index], *lines[index + 1 :], lines[index]])),
    "deleted line": ("complete", relining(lambda lines, index: lines[:index] + lines[index + 1 :])),
    "lost tail": ("complete", relining(lambda lines, index: lines[:index])),
    "torn tail": ("complete", relining(lambda lines, index: [*lines[:index], lines[index][:99]])),
    "not text": ("complete", relining(lambda lines, index: [*lines[:index], b"\xff\0\n", *lines[index + 1 :]])),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_is_found_and_named(cli, dataset, name):
    check_id, damage = DAMAGE[name]
    damage(dataset, 3)
    before = files_of(dataset)
    status, out, _ = cli("verify", dataset, "--json")
    (check,) = (check for check in json.loads(out)["checks"] if check["id"] == check_id)
    assert (status, check["status"]) == (1, "fail")
    assert 3 in {finding.get("record") for finding in check["findings"]} <= {0, 3}
    assert files_of(dataset) == before


@pytest.mark.parametrize(
    "names",
    [
        ("missing image", "cut mask", "answer", "same image", "torn tail"),
        ("swapped masks", "no trace", "not text", "repeated line"),
        ("moved line", "deleted line"),
    ],
)
def test_generate_repairs_it(again, dataset, pristine, names):
    for index, name in enumerate(names, 1):
        DAMAGE[name][1](dataset, index)
    (dataset / "images/0000/.partial-0123456789ab.png").touch()
    assert again()[0] == 0
    assert files_of(dataset) == files_of(pristine)


def test_only_damaged_samples_are_made_again_even_without_checksums(again, dataset):
    (dataset / "checksums.bin").unlink()
    flip_a_bit(image(dataset, 2, "masks"))
    assert "1 made now, 5 already there" in again()[1]
    assert statuses(dataset) == {}


@pytest.mark.parametrize("content", [None, "{", '{"format_version":1,"generator_version":1,"samples":6,"recipe":{}}'])
def test_dataset_json_is_restored_only_by_its_own_recipe(cli, again, dataset, pristine, content):
    info = dataset / "dataset.json"
    version = json.loads(info.read_text())["generator_version"]
    info.unlink()
    if content:
        info.write_text(content.replace('"generator_version":1', f'"generator_version":{version}'))
    assert cli("verify", dataset)[0] in (1, 2)
    assert again("--seed", 1)[0] == 2
    assert again()[0] == 0
    assert files_of(dataset) == files_of(pristine)


def test_a_lost_records_file_is_made_again(cli, again, dataset, pristine):
    (dataset / "records.jsonl").unlink()
    status, out, error = cli("verify", dataset)
    assert (status, "records 0 to 5 are missing" in out, "--set count=2..5" in error) == (1, True, True)
    assert again()[0] == 0
    assert files_of(dataset) == files_of(pristine)


def test_a_change_that_breaks_nothing_is_a_warning_and_stays(again, dataset):
    edit_record(dataset, 2, lambda record: record.update(note="mine"))
    Image.open(image(dataset, 4, "masks")).save(image(dataset, 4, "masks"), optimize=True)
    assert again()[0] == 0
    assert statuses(dataset) == {"unchanged": "warn"}
    assert [finding.record for finding in report_of(dataset)["unchanged"].findings] == [2, 4]


def test_a_copy_made_by_other_tools_is_the_same_dataset(again, dataset, pristine):
    respelt = [json.dumps(json.loads(line), sort_keys=True).encode() + b"\n" for line in lines_of(dataset)]
    set_lines(dataset, [*respelt, b"\n"])
    for name in ("records.jsonl", "dataset.json"):
        (dataset / name).write_bytes(codecs.BOM_UTF8 + (dataset / name).read_bytes().replace(b"\n", b"\r\n"))
    for litter in (".DS_Store", "images/Thumbs.db", "images/0000/._0000001.png"):
        (dataset / litter).touch()
    records = list(Dataset.open(pristine).records())
    assert statuses(dataset) == {}
    assert [Dataset.open(dataset).record(index) for index in range(SHORT)] == records
    assert "1 made now, 6 already there" in again("--samples", SHORT + 1)[1]
    assert list(Dataset.open(dataset).records())[:SHORT] == records


def test_a_dataset_of_an_older_generator_verifies(dataset, raise_version):
    raise_version("carousel.count")
    assert statuses(dataset) == {}
    DAMAGE["answer"][1](dataset, 1)
    assert statuses(dataset) == {"answers": "fail"}


def test_records_beyond_the_total_are_named(dataset):
    edit_info(dataset, samples=SHORT - 1)
    assert [finding.record for finding in report_of(dataset)["records"].findings] == [SHORT - 1]


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, inner in items:
        yield (*path, key)
        yield from places(inner, (*path, key))


def test_no_value_in_a_record_makes_a_check_raise_or_goes_unseen(pristine):
    checker, line = faults.RecordChecker(Dataset.open(pristine)), lines_of(pristine)[1]
    for *path, last in set(places(json.loads(line))) - {("index",)}:
        for value in (None, "é", [[]], {"a": 1}, -(10**400), float("nan")):
            owner = record = json.loads(line)
            for key in path:
                owner = owner[key]
            if owner[last] != value:
                owner[last] = value
                try:
                    record = as_record(record)
                except ShapeError:
                    continue
                assert checker.faults(record), (path, last, value)
                Duplicates().add(record)


@given(st.lists(st.integers(0, 300), unique=True), st.integers(0, 300))
def test_any_record_is_found_among_gaps(tmp_path_factory, pristine, indices, wanted):
    folder, record = tmp_path_factory.getbasetemp(), json.loads(lines_of(pristine)[0])
    set_lines(
        folder, [encode_record(record | {"index": each, "pad": "x" * (each % 7 * 900)}) for each in sorted(indices)]
    )
    dataset = Dataset(folder, {"samples": 301})
    assert all(dataset.record(index)["index"] == index for index in indices)
    if wanted not in indices:
        with pytest.raises(InputError, match=f"no record {wanted}"):
            dataset.record(wanted)


@pytest.mark.parametrize("name", ["not text", "repeated line"])
def test_reading_names_a_bad_line(dataset, name):
    DAMAGE[name][1](dataset, 5)
    with pytest.raises(InputError, match=r"records\.jsonl, line [67],"):
        list(Dataset.open(dataset).records())


@pytest.mark.parametrize("path", ["../a", "/etc/a", "images/../../a", "C:/a", "images\\..\\a", ".. /a", "", None])
def test_a_path_that_leaves_the_folder_is_refused(pristine, path):
    with pytest.raises(InputError, match="not inside"):
        Dataset.open(pristine).path(path)


def test_what_is_not_a_dataset_is_bad_input(cli, tmp_path):
    assert cli("verify", tmp_path, "--json") == (
        2,
        "",
        f"scenetally: {tmp_path} is not a dataset: it has no dataset.json.\n",
    )
    assert "no such folder" in cli("verify", tmp_path / "absent")[2]
