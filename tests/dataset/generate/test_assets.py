"""A dataset's own copy of its assets."""

import json
import shutil

import pytest
from made_up_assets import write_library
from scenetally import make_sample
from scenetally.addon.scenes.assets.library import open_library

FLAGS = "--task", "carousel.count,stack.count", "--engine", "draft", "--size", "320x256", "--workers", 1
CHOICE = "--set", "object_type=parcel,berry"


def records(folder):
    return [json.loads(line) for line in (folder / "records.jsonl").read_text().splitlines()]


def test_a_dataset_outlives_its_library(cli, tmp_path):
    library, folder = write_library(tmp_path / "library"), tmp_path / "set"
    command = "generate", "-o", folder, *FLAGS, *CHOICE, "--assets"
    assert cli(*command, library, "--samples", 2)[0] == 0
    assert list(open_library(folder).by_name) == ["berry", "parcel"]
    assert len(list((folder / "assets/models").iterdir())) == 2
    for name in ("records.jsonl", "dataset.json", "assets/assets.toml"):
        assert tmp_path.name not in (folder / name).read_text()

    # Damage to the copy is found, and the library mends it.
    next((folder / "assets/models").iterdir()).write_bytes(b"")
    status, output, _ = cli("verify", folder)
    assert status == 1
    assert "is missing or damaged" in output
    assert cli(*command, library)[0] == 0

    # A change to an asset that it uses is noticed, and a change to another is none.
    manifest = library / "assets.toml"
    manifest.write_text(manifest.read_text().replace("tinnies", "tins"))
    assert cli(*command, library)[0] == 0
    changed = shutil.copytree(library, tmp_path / "changed")
    (changed / "assets.toml").write_text(manifest.read_text().replace('noun = "berry"', 'noun = "cherry"'))
    status, _, error = cli(*command, changed)
    assert status == 2
    assert "the library of assets is" in error

    gone, library = library, library.rename(tmp_path / "moved")
    status, _, error = cli(*command, gone, "--samples", 3)
    assert status == 0
    assert "own copy" in error
    assert cli("verify", folder)[0] == 0
    for record in records(folder):
        for assets in (folder, library):
            again = make_sample(record["task"], record["instance_seed"], assets=assets, **record["params"]).record
            assert (again["instance_id"], again["trace"]) == (record["instance_id"], record["trace"])

    assert cli("export", folder, "--format", "coco", "-o", tmp_path / "coco")[0] == 0
    assert "parcel: Parcel, CC0" in (tmp_path / "coco/CREDITS.txt").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--task", "fixture.count"), "nothing that fixture.count can use"),
        (("--task", "carousel.count,stack.count", "--set", "object_type=berry"), "stack.count: the asset berry is not"),
        (("--task", "stack.count", "--set", "without=parcel,tin"), "No asset of the library suits stack.count"),
        (("--set", "object_type=duck.glb"), "scenetally assets add"),
    ],
)
def test_a_request_that_would_ignore_its_assets_is_refused(cli, tmp_path, flags, cause):
    status, _, error = cli("generate", "-o", tmp_path / "set", "--assets", write_library(tmp_path / "library"), *flags)
    assert status == 2
    assert cause in error
    assert not (tmp_path / "set").exists()
