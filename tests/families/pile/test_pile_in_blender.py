"""Piles in Blender: judged by its own geometry tools, and checked after edits."""

import json
import os

import pytest
from pile_judge import judge

PILES = [
    ("pile.count", "count=10 object_type=long_nail variant=tray occlusion=0.15"),
    ("pile.type_count", "count=4 distractors=4 object_type=toothed_washer variant=pallet occlusion=0.12"),
]
# SCENETALLY_MORE_PILES=1 adds these, which take some minutes.
MORE_PILES = [
    *(("pile.count", f"count=200 object_type={name}") for name in ("wood_screw", "long_nail", "plain_coin")),
    *(("pile.count", f"count=50 variant={name}") for name in ("dish", "bin", "drawer", "carton", "ground", "mat")),
    *((task, "") for task in ("pile.type_count", "pile.color_count", "pile.compare") for _ in range(3)),
]
JUDGED = PILES + MORE_PILES * bool(os.environ.get("SCENETALLY_MORE_PILES"))


def countable(bpy):
    return [obj for obj in bpy.context.scene.objects if "scenetally_id" in obj]


def failed_checks(bpy, folder):
    report = folder / "report.json"
    bpy.ops.scenetally.check_scene(strict=False, report_path=str(report))
    return {check["id"] for check in json.loads(report.read_text())["checks"] if check["status"] == "fail"}


@pytest.mark.parametrize("seed", range(len(JUDGED)))
def test_nothing_floats_or_passes_through(bpy, seed):
    task, options = JUDGED[seed]
    bpy.ops.scenetally.generate_scene(task=task, seed=seed, options=options)
    verdicts = judge(bpy.context.scene)
    depth, uncarried = max(each.depth for each in verdicts), max(each.uncarried for each in verdicts)
    print(f"{len(verdicts)} objects: deepest {depth:.1%}, uncarried {uncarried:.1%}")
    assert all(each.is_grounded for each in verdicts)
    assert depth <= 0.05
    assert uncarried <= 0.1


def test_the_judge_and_the_checks_both_see_a_lifted_and_a_sunken_object(bpy, tmp_path):
    options = "count=4 object_type=hex_nut occlusion=0 min_visible=1"
    bpy.ops.scenetally.generate_scene(task="pile.count", size="600x400", options=options)
    assert not failed_checks(bpy, tmp_path)
    lifted, sunken, *_ = countable(bpy)
    lifted.location.z += 0.1 * min(lifted.dimensions)
    sunken.location.z -= 0.1 * min(sunken.dimensions)
    bpy.context.view_layer.update()
    verdicts = {each.name: each for each in judge(bpy.context.scene)}
    assert verdicts[lifted.name].uncarried > 0.9
    assert verdicts[sunken.name].depth > 0.05
    assert {"supported", "overlap"} <= failed_checks(bpy, tmp_path)


def test_an_edited_pile_is_relabelled_and_checked(bpy, tmp_path):
    options = "count=8 distractors=4 object_type=plain_coin occlusion=0.15"
    bpy.ops.scenetally.generate_scene(task="pile.type_count", size="600x400", options=options)
    # Nothing can rest on the last object that fell.
    last = max(countable(bpy), key=lambda obj: obj["scenetally_id"])
    answer = 8 - last.name.startswith("Plain")
    bpy.data.objects.remove(last)
    bpy.ops.scenetally.relabel()
    assert not failed_checks(bpy, tmp_path)
    assert json.loads(bpy.context.scene["scenetally_sample"])["answer"] == answer

    lowest = [obj for obj in countable(bpy) if obj.location.z < 0.6 * min(obj.dimensions)]
    copy = lowest[0].copy()
    lowest[0].users_collection[0].objects.link(copy)
    assert "overlap" in failed_checks(bpy, tmp_path)
    for obj in (copy, *lowest):
        bpy.data.objects.remove(obj)
    assert "supported" in failed_checks(bpy, tmp_path)
