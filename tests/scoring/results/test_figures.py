"""The figures and their intervals, and what `score` makes of several models, exports and misread replies."""

import json

import numpy as np
import pytest
from scenetally import make_pair, reply_for
from scenetally.addon.scoring.results.figures import mean, share
from training_samples import samples, write_dataset

stats = pytest.importorskip("scipy.stats")


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    return folder, write_dataset(folder)


def write_replies(path, records, replies):
    lines = ({"instance_id": one["instance_id"], "response": text} for one, text in zip(records, replies, strict=False))
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_the_intervals_are_those_of_scipy():
    names = list(map(str, range(20)))
    for right in (0, 7, 20):
        expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
        assert share([1] * right + [0] * (20 - right), names)[1] == pytest.approx(expected, abs=1e-6)
    for count in (5, 20):
        values = np.sin(np.arange(count)).tolist()
        assert mean(values, names[:count])[1] == pytest.approx(
            stats.ttest_1samp(values, 0).confidence_interval(), rel=0.01
        )
    assert mean([1, 2], names[:2]) == (1.5, None)


def test_halves_that_agree_are_worth_one_sample():
    values, names = [1, 0, 0, 1, 0, 1, 1], list("abcdefg")
    assert share(values * 2, names * 2)[1] == pytest.approx(share(values, names)[1])
    assert mean(values * 2, names * 2)[1] == pytest.approx(mean(values, names)[1])


def test_bias_off_by_one_pairs_and_levels(cli, tmp_path):
    halves = [
        half for seed, level in enumerate((1, 1, 2)) for half in make_pair("pile.count", seed, "384x384", level=level)
    ]
    records = write_dataset(tmp_path / "set", halves)
    errors = [0, 0, 0, -1, 4]
    replies = [str(record["answer_gt"]["value"] + error) for record, error in zip(records, errors, strict=False)]
    first, second = (
        write_replies(tmp_path / "a.jsonl", records, replies),
        write_replies(tmp_path / "b.jsonl", records, ["?"] * 6),
    )
    arguments = "score", tmp_path / "set", first, second, "--dialect", "plain"
    one, other = json.loads(cli(*arguments, "--json", "--per-sample", tmp_path / "rows")[1])["models"]
    keys = "model", "accuracy", "off_by_one_accuracy", "bias", "mean_absolute_error", "pairs", "pair_accuracy"
    assert [one[key] for key in keys] == ["a", 3 / 5, 4 / 5, 3 / 5, 1, 2, 1 / 2]
    assert (one["median_error"], one["wild"]) == (0, 0)
    assert {level: figures["bias"] for level, figures in one["by_level"].items()} == {"1": -1 / 4, "2": 4}
    assert (other["versus_first"]["shared"], other["versus_first"]["accuracy_difference"]) == (5, -3 / 5)
    rows = [json.loads(line) for line in (tmp_path / "rows").read_text().splitlines()]
    assert [row["error"] for row in rows if row["model"] == "a"] == errors
    assert "did not reply to the same samples" in cli(*arguments, "--per-sample", tmp_path / "rows")[1]


def test_occlusion_and_size_are_worked_out_for_older_records(cli, dataset, tmp_path):
    older = write_dataset(tmp_path / "old")
    text = "".join(json.dumps({**one, "trace": {**one["trace"], "difficulty": None}}) + "\n" for one in older[:-3])
    (tmp_path / "old/records.jsonl").write_text(text.replace('"difficulty": null, ', ""))
    replies = write_replies(tmp_path / "r.jsonl", older[:-3], ["2"] * len(older))
    new, old = (json.loads(cli("score", folder, replies, "--json")[1]) for folder in (dataset[0], tmp_path / "old"))
    assert (old["by_occlusion"], old["by_size"]) == (new["by_occlusion"], new["by_size"])
    assert len(old["by_occlusion"]) > 1


@pytest.mark.parametrize(
    ("dialect", "mode"),
    [
        ("gemini", "answer_and_annotation"),
        ("qwen3", "answer_and_points"),
        ("internvl", "answer_and_annotation"),
        ("molmo2", "answer_and_points"),
        ("plain", "answer_only"),
        ("trace", "answer_only"),
    ],
)
def test_a_better_reading_is_named(cli, dataset, tmp_path, dialect, mode):
    folder, records = dataset
    replies = write_replies(tmp_path / "r.jsonl", records, [reply_for(one, mode, dialect) for one in records[:8]])
    assert f"much better with --dialect {dialect} --mode {mode}" in cli("score", folder, replies)[2]
    assert cli("score", folder, replies, "--dialect", dialect, "--mode", mode)[2] == ""


def test_boxes_on_another_scale_are_noticed_and_poor_ones_are_not(cli, dataset, tmp_path):
    folder, records = dataset[0], dataset[1][:4]

    def warning(change):
        labels = (
            (change(np.array(one["annotation_gt"]["value"])).tolist(), one["answer_gt"]["value"]) for one in records
        )
        replies = [json.dumps({"annotation": boxes, "answer": answer}) for boxes, answer in labels]
        return cli("score", folder, write_replies(tmp_path / "r.jsonl", records, replies))[2]

    assert "--dialect qwen3 --mode answer_and_annotation" in warning(lambda boxes: np.round(boxes * 1000 / 256))
    assert warning(lambda boxes: boxes + 9) == ""


def test_a_wild_answer_is_pointed_out(cli, dataset, tmp_path):
    folder, records = dataset
    replies = write_replies(tmp_path / "r.jsonl", records, ["6000000000", *map(reply_for, records[1:3])])
    assert "which sway the means but not the median: 1" in cli("score", folder, replies, "--report", tmp_path / "r")[1]
    assert r"$+0.0$ & $2.0 \times 10^{9}$" in (tmp_path / "r").read_text("utf-8").replace("&amp;", "&")


def test_no_other_file_is_replaced(cli, dataset, tmp_path):
    folder, records = dataset
    replies = write_replies(tmp_path / "r.jsonl", records, ["2"])
    before = replies.read_text()
    for flag in ("--report", "--per-sample"):
        assert [cli("score", folder, replies, flag, tmp_path / flag)[0] for _ in range(2)] == [0, 0]
        assert (cli("score", folder, replies, flag, replies)[0], replies.read_text()) == (2, before)
    assert "given twice" in cli("score", folder, replies, replies)[2]


def test_a_file_that_mixes_dialects_is_refused(cli, dataset, tmp_path):
    lines = [
        {"instance_id": samples()[0].record["instance_id"], "response": "", "dialect": name}
        for name in ("glm", "plain")
    ]
    (tmp_path / "r.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert "mixes the dialects 'glm' and 'plain'" in cli("score", dataset[0], tmp_path / "r.jsonl")[2]
