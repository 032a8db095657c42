"""Stacks through Blender and the commands: editing, saving, opening, verifying, exporting and scoring."""

import json
from importlib.util import find_spec

import pytest
from dataset_runs import lines_of, statuses
from scenetally import reply_for

OPTIONS = "rows=3 columns=3 height=4 count=30 variant=cartons"


def records_of(dataset):
    return [json.loads(line) for line in lines_of(dataset)]


def ids_in(bpy):
    return {each["scenetally_id"]: each for each in bpy.context.scene.objects if "scenetally_id" in each}


@pytest.fixture
def saved(bpy, tmp_path):
    """The record of a stack that is open in Blender, and is the first in the dataset `tmp_path`."""
    bpy.ops.scenetally.generate_scene(task="stack.count", seed=1, size="480x360", options=OPTIONS)
    bpy.ops.scenetally.save_sample(directory=str(tmp_path), engine="draft")
    return records_of(tmp_path)[0]


def test_deleting_a_top_lowers_its_column(bpy, saved, tmp_path):
    ops, heights = bpy.ops.scenetally, saved["trace"]["heights"]
    tops = [obj for obj in saved["trace"]["objects"] if obj["id"] in saved["trace"]["target_ids"]]
    top = max((obj for obj in tops if obj["row"] == 1), key=lambda obj: obj["layer"])
    bpy.data.objects.remove(ids_in(bpy)[top["id"]])
    with pytest.raises(RuntimeError, match="The answer is now 29, not 30"):
        ops.check_scene()
    ops.relabel()
    ops.save_sample(directory=str(tmp_path), engine="draft")
    heights[0][top["column"] - 1] -= 1
    edited = records_of(tmp_path)[1]
    assert (edited["answer_gt"]["value"], edited["trace"]["heights"]) == (29, heights)
    assert statuses(tmp_path) == {}

    ops.open_sample(directory=str(tmp_path), index=1)
    assert (ops.check_scene(), len(ids_in(bpy))) == ({"FINISHED"}, 29)


def test_deleting_a_hidden_object_fails_a_check_and_cannot_be_saved(bpy, saved, tmp_path):
    hidden = min(ids_in(bpy).keys() - {obj["id"] for obj in saved["trace"]["objects"]})
    bpy.data.objects.remove(ids_in(bpy)[hidden])
    bpy.ops.scenetally.relabel()
    with pytest.raises(RuntimeError, match="supported"):
        bpy.ops.scenetally.check_scene()
    with pytest.raises(RuntimeError, match="its column is not solid"):
        bpy.ops.scenetally.save_sample(directory=str(tmp_path), engine="draft")


def test_a_dataset_verifies_exports_and_scores_and_its_blend_hides_unseen_ids(bpy, cli, tmp_path):
    dataset, replies = tmp_path / "set", tmp_path / "replies.jsonl"
    request = ["--task", "stack.count", "--task", "stack.missing", "--size", "320x256", "--set", "height=5"]
    assert (
        cli("generate", "-o", dataset, *request, "--samples", 2, "--engine", "draft", "--blend", "--workers", 1)[0] == 0
    )
    assert statuses(dataset) == {}
    assert cli("export", dataset, "--format", "coco", "-o", tmp_path / "coco")[0] == 0
    records = records_of(dataset)
    # Scoring boxes needs scipy, which Blender does not bundle.
    mode = "answer_and_annotation" if find_spec("scipy") else "answer_only"
    lines = ({"instance_id": each["instance_id"], "response": reply_for(each, mode)} for each in records)
    replies.write_text("".join(json.dumps(line) + "\n" for line in lines))
    status, output, error = cli("score", dataset, replies, "--mode", mode)
    assert (status, "100.0%" in output) == (0, True), error

    bpy.ops.wm.open_mainfile(filepath=str(dataset / records[0]["blend"]))
    assert sorted(ids_in(bpy)) == [obj["id"] for obj in records[0]["trace"]["objects"]]
    assert len(ids_in(bpy)) < records[0]["answer_gt"]["value"]
    assert bpy.ops.scenetally.check_scene() == {"FINISHED"}
    assert len(ids_in(bpy)) == records[0]["answer_gt"]["value"]


def test_the_sidebar_has_a_thumbnail_of_each_variant_and_the_size_controls(bpy):
    from scenetally.addon.blender.ui.thumbnails import picture
    from scenetally.addon.families.stack.goods import GOODS
    from scenetally.operators.controls import controls

    assert all(picture("stack", "variant", name)[..., :3].std() > 5 for name in GOODS)
    settings = bpy.context.scene.scenetally
    settings.family = "stack"
    assert {"rows", "columns", "height"} <= {option.name for option in controls(settings)}
