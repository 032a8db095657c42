"""Read each export back with the library that its users would."""

import json
import re
import runpy
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from scenetally import compute_score, prompt_for, reply_for, score_reply, trl_reward
from scenetally.addon.dataset.exports import tables
from scenetally.addon.dataset.exports.splits import SPLITS, split_of
from scenetally.addon.dataset.format.rle import compressed, run_lengths
from training_samples import ODD_NOUN, perfect_reply, samples, write_dataset

VAL_FRACTION = 0.5


@pytest.fixture
def records(tmp_path):
    return write_dataset(tmp_path / "set")


@pytest.fixture
def export(cli, tmp_path, records):
    def run(name, *options):
        folder = tmp_path / name
        arguments = "--format", name, "-o", folder, "--val-fraction", VAL_FRACTION, *options
        assert cli("export", tmp_path / "set", *arguments)[::2] == (0, "")
        return folder

    return run


@pytest.fixture
def load_rows(monkeypatch, tmp_path):
    pytest.importorskip("pyarrow")
    for name in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(tables, "GROUP_ROWS", 3)

    def load(folder):
        loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
        return list(chain(loaded["train"], loaded["validation"]))

    return load


def in_split(records, *splits):
    return [record for split in splits for record in records if split_of(record["instance_id"], VAL_FRACTION) == split]


def assert_same_image(file, record):
    with Image.open(file) as image:
        assert np.array_equal(image, samples()[record["index"]].image)


def assert_same_picture(row, record):
    assert np.array_equal(row["images"][0], samples()[record["index"]].image)


def test_coco(export, records):
    coco_api = pytest.importorskip("pycocotools.coco")
    masks = pytest.importorskip("pycocotools.mask")
    folder = export("coco")
    coco = coco_api.COCO(folder / "annotations.json")
    assert len(coco.imgs) == len(records)
    for record, sample in zip(records, samples(), strict=True):
        image = coco.imgs[record["index"]]
        assert image["instance_id"] == record["instance_id"]
        assert_same_image(folder / image["file_name"], record)
        found = coco.loadAnns(coco.getAnnIds(image["id"]))
        for annotation, obj in zip(found, record["trace"]["objects"], strict=True):
            x, y, width, height = annotation["bbox"]
            assert [x, y, x + width, y + height] == obj["bbox"]
            assert np.array_equal(coco.annToMask(annotation), sample.mask == obj["id"])
            assert masks.toBbox(annotation["segmentation"]).tolist() == annotation["bbox"]
            assert masks.area(annotation["segmentation"]) == annotation["area"]
            assert coco.cats[annotation["category_id"]]["name"] == obj["type"]
            assert annotation["is_target"] == (obj["id"] in record["trace"]["target_ids"])
    for split in SPLITS:
        part = coco_api.COCO(folder / f"annotations_{split}.json")
        assert list(part.imgs) == [record["index"] for record in in_split(records, split)]
        assert list(part.anns.values()) == coco.loadAnns(coco.getAnnIds(list(part.imgs)))
        assert part.cats == coco.cats


@given(
    arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.sampled_from([0, 1, 65535])),
    st.integers(1, 40),
)
def test_run_lengths_are_those_of_pycocotools(small, scale):
    masks = pytest.importorskip("pycocotools.mask")
    mask = small.repeat(scale, 0).repeat(scale, 1)
    expected = {
        owner: masks.encode(np.asfortranarray(mask == owner, np.uint8))["counts"].decode()
        for owner in set(small.ravel().tolist()) - {0}
    }
    assert {owner: compressed(lengths) for owner, lengths in run_lengths(mask).items()} == expected


def test_yolo(export, records):
    supervision = pytest.importorskip("supervision")
    yaml = pytest.importorskip("yaml")
    folder = export("yolo")
    settings = yaml.safe_load((folder / "data.yaml").read_text())
    assert {ODD_NOUN, "no"} < set(settings["names"])
    for split in SPLITS:
        paths = folder / settings[split], folder / "labels" / split, folder / "data.yaml"
        loaded = supervision.DetectionDataset.from_yolo(*map(str, paths))
        for path, record in zip(sorted(loaded.image_paths), in_split(records, split), strict=True):
            found, countable = loaded.annotations[path], record["trace"]["objects"]
            assert_same_image(path, record)
            assert found.xyxy == pytest.approx(np.reshape([obj["bbox"] for obj in countable], (-1, 4)), abs=1e-3)
            assert [loaded.classes[number] for number in found.class_id] == [obj["type"] for obj in countable]


def test_parquet(load_rows, export, records):
    rows = load_rows(export("parquet"))
    names = ["instance_id", "domain", "task", "scene_id", "query_id", "scene_variant"]
    encoded = ["answer_gt", "annotation_gt", "reward_contract"]
    prompts = {"prompt_answer": "answer_only", "prompt_answer_and_annotation": "answer_and_annotation"}
    for row, record in zip(rows, in_split(records, *SPLITS), strict=True):
        assert list(row)[:14] == ["images", "image_sizes", *prompts, *encoded, *names, "trace_ref"]
        assert_same_picture(row, record)
        assert row["image_sizes"] == [{key: record["images"][0][key] for key in ("width", "height")}]
        assert [row[key] for key in names] == [record[key] for key in names]
        assert [json.loads(row[key]) for key in encoded] == [record[key] for key in encoded]
        for column, mode in prompts.items():
            assert row[column] == "<image>" + record["prompt_variants"][mode].replace("<image>", "<image >")
        assert json.loads(row["trace_ref"]) == {"shard_id": "records.jsonl", "line_index": record["index"]}
        assert score_reply(perfect_reply(record), row).overall == 1


@pytest.mark.parametrize(
    ("options", "mode", "bare_score"),
    [((), "answer_and_annotation", 0.5), (("--mode", "answer_only"), "answer_only", 1)],
)
def test_verl(load_rows, export, records, options, mode, bare_score):
    rows = load_rows(export("verl", *options))
    for row, record in zip(rows, in_split(records, *SPLITS), strict=True):
        assert list(row) == ["data_source", "prompt", "images", "ability", "reward_model", "extra_info"]
        text = record["prompt_variants"][mode].replace("<image>", "<image >")
        assert row["prompt"] == [{"role": "user", "content": f"<image>{text}"}]
        assert_same_picture(row, record)
        assert row["extra_info"]["instance_id"] == record["instance_id"]
        given = {key: row[key] for key in ("data_source", "extra_info")}
        answer, truth = record["answer_gt"]["value"], row["reward_model"]["ground_truth"]
        for reply, score in ((perfect_reply(record), 1), (f"{answer}", bare_score), (f"{answer + 1}", 0)):
            assert compute_score(solution_str=reply, ground_truth=truth, **given) == score


def test_trl(load_rows, export, records):
    rows, records = load_rows(export("trl", "--dialect", "gemini")), in_split(records, *SPLITS)
    assert [row["prompt"][0]["content"] for row in rows] == [
        prompt_for(record, dialect="gemini").replace("<image>", "<image >") for record in records
    ]
    for row, record in zip(rows, records, strict=True):
        assert_same_picture(row, record)
        assert row["difficulty"] == record["trace"]["difficulty"]
        assert [samples()[record["index"]].mask[y, x] for x, y in row["points"]] == record["trace"]["target_ids"]
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "prompt"}
    replies = [[{"role": "assistant", "content": reply_for(record, dialect="gemini")}] for record in records]
    assert trl_reward(prompts=[], completions=replies, completion_ids=[], trainer_state=None, **columns) == [1] * len(
        rows
    )


def test_sft(load_rows, export, records):
    for row in load_rows(export("sft", "--dialect", "qwen2.5", "--max-pixels", 200 * 200)):
        assert json.loads(row["ground_truth"])["mode"] == "answer_and_points"
        assert trl_reward(completions=[row["completion"]], ground_truth=[row["ground_truth"]]) == [1]
        assert score_reply(row["completion"][0]["content"], row).overall == 1
        if row["task_name"] == "fixture.color_after_steps":
            assert re.fullmatch(
                r"```json.*point_2d.*```\nAs pictured: .* = (\d+)\.\nAnswer: \1", row["completion"][0]["content"], re.S
            )


def test_easyr1(load_rows, export, records):
    folder = export("easyr1", "--mode", "answer_only")
    module, rows = runpy.run_path(str(folder / "reward.py")), load_rows(folder)
    assert all(row["problem"].count("<image>") == len(row["images"]) == 1 for row in rows)
    batch = [
        {"response": reply_for(record, "answer_only"), "response_length": 5, "ground_truth": row["answer"]}
        for row, record in zip(rows, in_split(records, *SPLITS), strict=True)
    ]
    assert module["REWARD_TYPE"] == "batch"
    assert module["compute_score"](batch) == [{"overall": 1, "format": 1, "accuracy": 1}] * len(rows)


def test_lmms_eval(load_rows, export, records):
    yaml = pytest.importorskip("yaml")
    folder = export("lmms-eval", "--dialect", "plain")
    functions = runpy.run_path(str(folder / "scenetally_task.py"))

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("!function", lambda loader, node: functions[node.value.removeprefix("scenetally_task.")])
    task = yaml.load((folder / "scenetally_all.yaml").read_text(), Loader)
    assert task["dataset_kwargs"]["data_files"][task["test_split"]] == ["train.parquet", "val.parquet"]
    for row in load_rows(folder):
        assert task["doc_to_visual"](row)[0].mode == "RGB"
        assert "JSON" not in row[task["doc_to_text"]]
        # lmms-eval takes the pictures out before it scores.
        del row["images"]
        assert task["process_results"](row, [row[task["doc_to_target"]]]) == {
            each["metric"]: 1 for each in task["metric_list"]
        }


def test_max_pixels_resizes_pictures_labels_and_prompts_together(load_rows, export, records):
    for row, record in zip(
        load_rows(export("parquet", "--max-pixels", 128 * 128)), in_split(records, *SPLITS), strict=True
    ):
        (width, height), before = row["images"][0].size, record["images"][0]
        assert 126 * 126 < width * height <= 128 * 128
        assert row["image_sizes"] == [{"width": width, "height": height}]
        assert (f"the {width}x{height} image" in row["prompt"]) == (record["scene_variant"] != "custom")
        new, old = (labels["value"] for labels in (json.loads(row["annotation_gt"]), record["annotation_gt"]))
        new, old = ([*chain(*marks.values())] if isinstance(marks, dict) else marks for marks in (new, old))
        scale = width / before["width"], height / before["height"]
        assert np.reshape(new, (-1, 2)) == pytest.approx(np.reshape(old, (-1, 2)) * scale, abs=1)
        assert score_reply(reply_for(row, "answer_and_points"), row, "answer_and_points").overall == 1


def test_coco_resized(export, records):
    masks = pytest.importorskip("pycocotools.mask")
    folder = export("coco", "--max-pixels", 200 * 200)
    coco = json.loads((folder / "annotations.json").read_text())
    assert len(coco["annotations"]) == sum(len(record["trace"]["objects"]) for record in records)
    for each in coco["annotations"]:
        assert masks.toBbox(each["segmentation"]).tolist() == each["bbox"]
        assert masks.area(each["segmentation"]) == each["area"]
    with Image.open(folder / coco["images"][0]["file_name"]) as image:
        assert list(image.size) == coco["annotations"][0]["segmentation"]["size"] == [200, 200]


@pytest.mark.parametrize("name", ["parquet", "verl", "easyr1"])
def test_an_export_scores_as_its_dataset_does(cli, export, records, tmp_path, name):
    pytest.importorskip("pyarrow")
    lines = [
        {"instance_id": one["instance_id"], "response": perfect_reply(records[one["index"] // 2])} for one in records
    ]
    (tmp_path / "replies").write_text("\n".join(map(json.dumps, lines)))
    folder = export(name)
    found, expected = (
        cli("score", each, tmp_path / "replies", "--report", tmp_path / "report") for each in (folder, tmp_path / "set")
    )
    assert found == expected
    assert f"| All | {len(in_split(records, 'train'))} |" in (folder / "README.md").read_text()
    (folder / "val.parquet").write_text("cut")
    assert "Cannot read" in cli("score", folder / "val.parquet", tmp_path / "replies")[2]
