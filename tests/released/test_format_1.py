"""format_1/ was written by release 0.1, with Blender 4.2. It must always open, so never regenerate it."""

import json
import shutil
from pathlib import Path

import pytest
from training_samples import perfect_reply

KEPT = Path(__file__).parent / "format_1"
RECORDS = [json.loads(line) for line in (KEPT / "records.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def dataset(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "dataset")


def test_it_verifies(cli, dataset):
    status, output, _ = cli("verify", dataset, "--json")
    assert (status, {check["status"] for check in json.loads(output)["checks"]}) == (0, {"pass"})


@pytest.mark.parametrize("kind", ["coco", "yolo", "parquet", "verl"])
def test_it_exports(cli, dataset, tmp_path, kind):
    parquet = pytest.importorskip("pyarrow.parquet") if kind in ("parquet", "verl") else None
    assert cli("export", dataset, "--format", kind, "-o", tmp_path / kind, "--val-fraction", 0)[0] == 0
    if parquet:
        assert parquet.read_metadata(tmp_path / kind / "train.parquet").num_rows == 5
    else:
        assert len(list((tmp_path / kind).rglob("*.png"))) == 5


def test_it_scores(cli, dataset, tmp_path):
    pytest.importorskip("scipy")
    replies = [{"instance_id": record["instance_id"], "response": perfect_reply(record)} for record in RECORDS]
    (tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    summary = json.loads(cli("score", dataset, tmp_path / "replies.jsonl", "--json")[1])
    assert (summary["scored"], summary["overall"]) == (5, 1)


def test_its_edited_scene_opens_and_passes_its_checks(bpy, dataset):
    bpy.ops.scenetally.open_sample(directory=str(dataset), index=4)
    assert sum("scenetally_id" in each for each in bpy.context.scene.objects) == 5
    assert bpy.ops.scenetally.check_scene() == {"FINISHED"}
