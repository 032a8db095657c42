import json

import pytest
from training_samples import perfect_reply, samples, write_records

pytest.importorskip("scipy")

BOXES = [[0, 0, 10, 10], [20, 0, 30, 10]]


def write_replies(path, replies, *, encoding="utf-8", newline="\n"):
    lines = (json.dumps({"instance_id": key, "response": text}, ensure_ascii=False) for key, text in replies)
    path.write_bytes("".join(line + newline for line in lines).encode(encoding))
    return path


@pytest.fixture
def dataset(tmp_path):
    """Records a to e. The first two are of fixture.count in another version, the others of a later release's task."""
    model = samples()[0].record
    records = [
        {
            **model,
            "index": index,
            "instance_id": name,
            "task": model["task"] if index < 2 else "task_new",
            "scene_variant": "ab"[index % 2],
            "answer_gt": {"type": "integer", "value": answer},
            "annotation_gt": {"type": "bbox_set", "value": BOXES},
            "trace": model["trace"] | {"generator_version": 0, "operands": {"color": ["of", "old"]}},
        }
        for index, (name, answer) in enumerate(zip("abcde", [2, 10, 2, 10, 2], strict=True))
    ]
    write_records(tmp_path / "set", records)
    return tmp_path / "set"


REPLIES = [
    ("c", "Voilà\u2028" + json.dumps({"annotation": BOXES[:1], "answer": 2})),
    ("a", json.dumps({"annotation": BOXES, "answer": 2})),
    ("b", '{"answer": 7}'),
    ("d", None),
    ("a", "99"),
    ("stranger\x1b[2J", "2"),
]


def test_the_figures(cli, dataset, tmp_path):
    status, output, errors = cli("score", dataset, write_replies(tmp_path / "replies.jsonl", REPLIES), "--json")
    summary = json.loads(output)
    assert (status, errors) == (0, "")
    expected = {"records": 5, "scored": 4, "accuracy": 2 / 4, "mean_absolute_error": 3 / 3, "unanswered": 1}
    expected |= {"annotation": 1.5 / 4, "format": 2 / 4, "overall": 1.75 / 4}
    expected |= {"missing": ["e"], "unknown": ["stranger\x1b[2J"], "doubled": ["a"]}
    assert {key: summary[key] for key in expected} == expected

    def grouped(name, figure):
        return [(key, figures[figure]) for key, figures in summary[name].items()]

    assert grouped("by_task", "mean_absolute_error") == [("fixture.count", 1.5), ("task_new", 0)]
    assert grouped("by_variant", "annotation") == [("a", 0.75), ("b", 0)]
    assert grouped("by_count", "accuracy") == [("2", 1), ("10", 0)]


def test_the_table(cli, dataset, tmp_path):
    strangers = [(f"x{number}", "1") for number in range(11)]
    replies = write_replies(tmp_path / "replies.jsonl", REPLIES + strangers)
    status, output, _ = cli("score", dataset, replies, "--mode", "answer_only")
    rows = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0
    assert rows[:2] == [
        "replies accuracy mean absolute error annotation format overall unanswered",
        "All 4 50.0% 1.000 0.375 0.250 0.500 1",
    ]
    assert {"By task", "By variant", "By count", "10 2 0.0% 3.000 0.000 0.500 0.000 1"} <= set(rows)
    following = {row.split(" ids ")[0]: rows[place + 1] for place, row in enumerate(rows) if " ids " in row}
    assert following == {"Missing": "e", "Unknown": "stranger\\u001b[2J", "Doubled": "a"}
    assert "and 2 more, which --json lists" in rows


def test_perfect_replies_score_one_on_every_record(cli, tmp_path):
    records = [{**sample.record, "index": index} for index, sample in enumerate(samples())]
    write_records(tmp_path, records)
    replies = write_replies(tmp_path / "replies.jsonl", [(one["instance_id"], perfect_reply(one)) for one in records])
    summary = json.loads(cli("score", tmp_path, replies, "--json")[1])
    assert (summary["scored"], summary["overall"], summary["mean_absolute_error"]) == (len(records), 1, 0)
    assert "custom.count" in summary["by_task"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r \n\n")])
def test_a_file_saved_another_way_scores_the_same(cli, dataset, tmp_path, encoding, newline):
    other = write_replies(tmp_path / "other.jsonl", REPLIES, encoding=encoding, newline=newline)
    assert cli("score", dataset, other) == cli("score", dataset, write_replies(tmp_path / "plain.jsonl", REPLIES))


def test_absurd_answers_leave_the_figures_finite(cli, dataset, tmp_path):
    replies = write_replies(tmp_path / "replies.jsonl", [("a", "9e307"), ("b", "9e307"), ("c", "NaN")])
    summary = json.loads(cli("score", dataset, replies, "--json")[1])
    assert (summary["mean_absolute_error"], summary["unanswered"]) == (None, 3)
    assert cli("score", dataset, replies)[1].splitlines()[1].split()[:4] == ["All", "3", "0.0%", "-"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        ("\n", "holds no replies"),
        ('{"instance_id": "a", "response": "2"}\n{"instance_id": b', "line 2, column 17 is not valid JSON"),
        ("[" * 100_000, "line 1 is not valid JSON"),
        ("[]", "line 1 starts a JSON array"),
        ('[{"instance_id": "a", "response": "2"}]', "line 1 starts a JSON array"),
        ('[\n  {"instance_id": "a", "response": "2"}\n]', "line 1 starts a JSON array"),
        ("2", "line 1 is not a JSON object"),
        ("{}", 'line 1 has no "instance_id"'),
        ('{"instance_id": "a", "reply": "2"}', 'line 1 has no "response"'),
        ('{"instance_id": 0, "response": "2"}', '"instance_id" must be a string'),
        ('{"instance_id": "a", "response": ["2"]}', '"response" must be'),
        ('{"instance_id": "z", "response": "2"}', "The first is 'z'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused(cli, dataset, tmp_path, content, cause):
    if content:
        (tmp_path / "replies.jsonl").write_text(content)
    status, output, errors = cli("score", dataset, tmp_path / "replies.jsonl")
    assert (status, output) == (2, "")
    assert cause in errors
    assert "replies.jsonl" in errors


def test_a_damaged_record_is_named(cli, tmp_path):
    write_records(tmp_path, [{**samples()[0].record, "index": 4, "instance_id": "a", "answer_gt": {}}])
    status, _, errors = cli("score", tmp_path, write_replies(tmp_path / "replies.jsonl", REPLIES))
    assert status == 2
    assert "Record 4" in errors
