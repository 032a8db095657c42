"""Nothing is written through a link, and a dataset that is made of links can be read and extended."""

import os
import shutil

import pytest
from dataset_runs import SHORT, SMALL, files_of, image, lines_of, set_lines, statuses
from own_classes import save_classes
from scenetally.addon import files
from scenetally.addon.dataset.store.folder import append_line, locked
from scenetally.addon.errors import InputError
from scenetally.addon.scoring.evaluate.reply_log import open_log

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows lets only some users make symbolic links")


@pytest.fixture(params=[os.symlink, os.link], ids=["cp -rs", "cp -al"])
def link(request):
    return request.param


@pytest.fixture
def original(dataset, tmp_path, link):
    """Make `dataset` a copy by links, and give the folder that they lead to."""
    moved = dataset.rename(tmp_path / "original")
    shutil.copytree(moved, dataset, copy_function=link)
    return moved


def test_a_copy_by_links_is_repaired_and_extended_alone(again, dataset, original, tmp_path, cli):
    image(original, 1).write_bytes(b"damaged")
    set_lines(original, lines_of(original)[:-1])
    before = files_of(original)
    assert again("--samples", SHORT + 1)[0] == 0
    assert files_of(original) == before
    assert (len(lines_of(dataset)), statuses(dataset)) == (SHORT + 1, {})


def test_a_copy_by_links_is_read_and_saved_into_alone(cli, dataset, original, tmp_path):
    before = files_of(original)
    assert statuses(dataset) == {}
    assert cli("export", dataset, "--format", "coco", "-o", tmp_path / "out")[0] == 0
    save_classes(dataset, "chair", "table")
    assert files_of(original) == before
    assert (len(lines_of(dataset)), statuses(dataset)) == (SHORT + 2, {})


@pytest.mark.parametrize("link", [os.link])
def test_saving_into_the_original_leaves_a_copy_by_hard_links_alone(dataset, original):
    before = files_of(dataset)
    save_classes(original, "chair")
    assert files_of(dataset) == before


@pytest.mark.parametrize("link", [os.symlink])
def test_a_copy_by_symbolic_links_has_a_lock_of_its_own(dataset, original):
    with locked(original), locked(dataset), pytest.raises(InputError, match="Another run"), locked(dataset):
        pass


def test_no_file_of_a_dataset_leads_into_another(again, dataset, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for name in ("index.html", "checksums.bin", "ids.bin", "failures.jsonl", "masks/0000/0000002.png"):
        (dataset / name).unlink(missing_ok=True)
        (dataset / name).symlink_to(notes)
    for name in (".lock", "records.jsonl", "gallery/masks-0000/0000000.js"):
        (dataset / name).unlink()
        (dataset / name).symlink_to(tmp_path / "absent")
    assert again()[0] == 0
    assert (notes.read_text(), (tmp_path / "absent").exists(), statuses(dataset)) == ("mine", False, {})


@pytest.mark.parametrize("name", ["images", "masks/0000", "gallery"])
def test_a_linked_folder_is_read_but_not_written_in(cli, dataset, tmp_path, name):
    (dataset / name).rename(tmp_path / "elsewhere")
    (dataset / name).symlink_to(tmp_path / "elsewhere")
    before = files_of(tmp_path)
    status, _, error = cli("generate", "-o", dataset, *SMALL, "--set", "count=2..5", "--samples", SHORT + 1)
    assert (status, f"{dataset / name} is a link to another folder" in error) == (2, True)
    with pytest.raises(InputError, match="is a link to another folder"):
        save_classes(dataset, "chair")
    assert (files_of(tmp_path), statuses(dataset)) == (before, {})


def test_the_folder_that_is_named_may_be_a_link(dataset, tmp_path):
    (tmp_path / "named").symlink_to(dataset)
    save_classes(tmp_path / "named", "chair")
    assert len(lines_of(dataset)) == SHORT + 1


def add_reply(path):
    with open_log(path, {"model": "m"}) as log:
        log.add("b", {"response": "2"})


@pytest.mark.parametrize(
    ("content", "write"),
    [
        ("a table", lambda path: files.write_whole(path, "another")),
        ('{"passed": true, "checks": []}', lambda path: files.write_report(path, "{}")),
        ("a line\n", lambda path: append_line(path, b"another\n")),
        ('{"instance_id": "a", "response": "1", "model": "m"}\n', add_reply),
    ],
)
def test_an_output_replaces_a_link_and_not_the_file_behind_it(tmp_path, link, content, write):
    plain, shared, linked = (tmp_path / name for name in ("plain", "shared", "linked"))
    for path in (plain, shared):
        path.write_text(content)
    link(shared, linked)
    for path in (plain, linked):
        write(path)
    assert shared.read_text() == content != linked.read_text() == plain.read_text()


def test_a_link_into_a_read_only_cache_becomes_a_file_that_can_be_written(tmp_path):
    (tmp_path / "cached").touch(0o440)
    (tmp_path / "linked").symlink_to(tmp_path / "cached")
    append_line(tmp_path / "linked", b"a line\n")
    assert [(tmp_path / name).lstat().st_mode & 0o777 for name in ("cached", "linked")] == [0o440, 0o640]


def test_a_link_among_the_devices_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_DEVICES", tmp_path.resolve(), raising=False)
    (tmp_path / "redirected").touch()
    (tmp_path / "stdout").symlink_to(tmp_path / "redirected")
    with pytest.raises(InputError, match="a folder or a device"):
        files.write_whole(tmp_path / "stdout", "a report")
    assert (tmp_path / "stdout").is_symlink()
