"""Runs in Blender: label a scene of the user's own, and make a dataset from it."""

import json

from hands import ARROWS, FOLDER, choose_job, click, fill_in, here, new_file, scene, screenshot, until
from readings import assert_whole_report_in_view, dataset_run, report, snapshot
from still_life import build_still_life

DATASET = FOLDER / "variations"


def answers():
    return {each.query.operands["type"]: each.answer for each in snapshot().classes}


def labels_a_collection_and_takes_the_suggestion():
    with here():
        build_still_life()
    yield from choose_job("own")
    fill_in("scenetally_label", collection="Monkeys", noun="monkey")
    yield from click("label_scene")
    assert answers() == {"monkey": 1}
    yield from click("regroup", "instance")
    assert answers() == {"monkey": 4}


def adds_a_class_and_hears_of_a_mirror():
    material = scene().objects["Plane"].active_material
    material.use_nodes = True
    surface = material.node_tree.nodes["Principled BSDF"].inputs
    surface["Metallic"].default_value, surface["Roughness"].default_value = 1, 0
    fill_in("scenetally_label", collection="Rings", noun="ring", per="connected")
    yield from click("label_scene", "add=True", "connected")
    assert answers() == {"monkey": 4, "ring": 5}
    assert "Plane" in report("scene")["agreement"].message
    yield from screenshot("own")
    yield from assert_whole_report_in_view("scene")
    surface["Metallic"].default_value, surface["Roughness"].default_value = 0, 1


def removes_a_class():
    yield from click("remove_class", "monkey", across=ARROWS + 0.02)
    assert answers() == {"ring": 5}


def makes_variations_whose_status_stays_with_the_file():
    fill_in("scenetally_dataset", directory=str(DATASET), engine="draft", samples=2, workers=1)
    fill_in("scenetally_dataset", vary_seed=False, vary_frame=False)
    yield from click("vary_presence", across=0.44)
    yield from click("generate_dataset", "own_scene=True", '"camera,lights"')
    yield from until(lambda: not dataset_run().is_running)
    yield from screenshot("variations")
    assert dataset_run().status.state == "done", dataset_run().outcome()
    records = map(json.loads, (DATASET / "records.jsonl").read_text().splitlines())
    assert [record["answer_gt"]["value"] for record in records] == [5, 5]
    yield from new_file()
    assert not dataset_run().run


STEPS = (
    new_file,
    labels_a_collection_and_takes_the_suggestion,
    adds_a_class_and_hears_of_a_mirror,
    removes_a_class,
    makes_variations_whose_status_stays_with_the_file,
)
