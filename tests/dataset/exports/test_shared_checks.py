"""An export refuses what `verify` fails, in the same words."""

import json
import shutil

import pytest
from dataset_runs import edit_info, edit_record, image, lines_of, report_of
from own_classes import save_classes


def other(folder):
    return json.loads(lines_of(folder)[0])


def edited(change):
    return lambda folder: edit_record(folder, 1, change)


def borrowed(*keys):
    return lambda folder: edit_record(
        folder, 1, lambda record: record.update({key: other(folder)[key] for key in keys})
    )


def bystander(**values):
    def change(record):
        trace = record["trace"]
        next(obj for obj in trace["objects"] if obj["id"] not in trace["target_ids"]).update(values)

    return edited(change)


DAMAGE = {
    "another's image": borrowed("images"),
    "another's mask": lambda folder: shutil.copy(image(folder, 0, "masks"), image(folder, 1, "masks")),
    "another's prompt": borrowed("prompt", "prompt_variants"),
    "another's id": borrowed("instance_id"),
    "another's seed": borrowed("instance_seed"),
    "a wrong box": bystander(bbox=[1, 2, 3, 4]),
    "a box of NaN": bystander(bbox=[float("nan")] * 4),
    "NaN in a family's key": bystander(order=float("nan")),
    "a surrogate in a type": bystander(type="cup\ud800"),
    "a surrogate in the id": edited(lambda record: record.update(instance_id="\udc00")),
    "a surrogate in the variant": edited(lambda record: record.update(scene_variant="\ud83e")),
    "a surrogate in a key": edited(lambda record: record["trace"].update({"\ud800": 1})),
}


@pytest.fixture
def export(cli, dataset, tmp_path):
    return lambda name="yolo": cli("export", dataset, "--format", name, "-o", tmp_path / "out")


@pytest.mark.parametrize("damage", DAMAGE)
def test_what_verify_fails_is_not_exported(export, dataset, tmp_path, damage):
    DAMAGE[damage](dataset)
    faults = [each.message.partition(": ")[2] for check in report_of(dataset).failed for each in check.findings]
    status, _, errors = export()
    assert (status, "Record 1 of" in errors, any(fault in errors for fault in faults)) == (2, True, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("damage", ["another's prompt", "another's id", "a surrogate in the variant"])
def test_replies_are_not_scored_against_it(cli, dataset, tmp_path, damage):
    (tmp_path / "replies").write_text(json.dumps({"instance_id": other(dataset)["instance_id"], "response": "1"}))
    DAMAGE[damage](dataset)
    status, _, errors = cli("score", dataset, tmp_path / "replies")
    assert (status, "Record 1 of" in errors) == (2, True)


def test_records_are_compared_with_each_other(export, dataset):
    first, second = save_classes(dataset, "chair") + save_classes(dataset, "chair", shift=0.1)
    picture_id = first["trace"]["picture_id"]
    edit_record(dataset, second["index"], lambda record: record["trace"].update(picture_id=picture_id))
    assert "but another image" in export()[2]


def test_a_dataset_may_lack_what_no_export_needs(export, dataset):
    save_classes(dataset, "chair")
    shutil.rmtree(dataset / "blends")
    edit_info(dataset, recipe=None)
    assert {check.id for check in report_of(dataset).failed} == {"files", "recipe"}
    assert export("coco")[0] == 0
