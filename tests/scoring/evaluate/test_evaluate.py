"""`evaluate`, against a mock server on loopback."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from mock_server import completion, mock_server
from scenetally import prompt_for, reply_for
from training_samples import samples, write_dataset

pytest.importorskip("openai")
pytest.importorskip("scipy")

KEY = "sk-made-up-for-this-test"
COUNT = 12


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    return folder, write_dataset(folder, samples()[:COUNT])


@pytest.fixture
def server(dataset, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with mock_server(dataset[1]) as started:
        started.respond = perfect
        yield started


def perfect(record, attempt=0):
    return completion(reply_for(record, dialect="gemini"))


@pytest.fixture
def replies(tmp_path):
    return tmp_path / "out" / "replies.jsonl"


@pytest.fixture
def command(dataset, server, replies):
    return ["evaluate", dataset[0], "--url", server.url, "--model", "mock", "-o", replies, "--dialect", "gemini"]


def ids_in(path):
    return sorted(json.loads(line)["instance_id"] for line in path.read_text().splitlines())


def all_ids(dataset):
    return sorted(record["instance_id"] for record in dataset[1])


def test_two_commands_give_a_report(cli, command, dataset, server, replies, tmp_path):
    together = threading.Barrier(3, timeout=30)
    server.respond = lambda record, attempt: (together.wait(), perfect(record))[1]
    status, output, _ = cli(*command, "--concurrency", 3, "--max-tokens", 99, "--extra-body", '{"seed": 1}')
    assert (status, server.busiest, ids_in(replies)) == (0, 3, all_ids(dataset))
    assert "scenetally score" in output
    for path, authorization, record, body in server.requests:
        assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
        assert body.pop("messages")[0]["content"][1]["text"] == prompt_for(record, dialect="gemini")
        assert body == {"model": "mock", "max_tokens": 99, "seed": 1}
    summary = json.loads(cli("score", dataset[0], replies, "--json", "--report", tmp_path / "report.html")[1])
    assert [summary[key] for key in ("model", "dialect", "overall", "suggestion")] == ["mock", "gemini", 1, None]
    assert list(replies.parent.iterdir()) == [replies]


def test_each_sample_is_answered_once_by_a_faulty_server(cli, command, dataset, server, replies):
    faults = [(429, {}), (500, {}), (200, b""), (200, {"choices": []}), (200, b"<html>"), None, completion(None, None)]
    own = {8: completion(""), 9: completion(f"{reply_for(dataset[1][9], dialect='gemini')} but", "length")}

    def respond(record, attempt):
        index = record["index"]
        if attempt == 1 and index == 7:
            return server.closing.wait() and None
        if index == 10:
            return 503, {"error": f"Overloaded for {KEY}\x1b[2J"}
        return faults[index] if attempt == 1 and index < len(faults) else own.get(index) or perfect(record)

    server.respond = respond
    status, output, errors = cli(*command, "--timeout", 3, "--retries", 2)
    assert status == 1
    assert "11 of 12" in output
    assert "cut off (they score as unanswered): 1" in output
    assert "503" in errors
    assert not {KEY, "\x1b"} & {part for part in (KEY, "\x1b") if part in errors + replies.read_text()}
    assert server.asked == {**dict.fromkeys(range(8), 2), 8: 1, 9: 1, 10: 3, 11: 1}
    summary = json.loads(cli("score", dataset[0], replies, "--json")[1])
    assert summary["missing"] == [dataset[1][10]["instance_id"]]
    assert (summary["accuracy"], summary["unanswered"], summary["cut_off"]) == (9 / 11, 2, 1)
    server.respond = perfect
    server.asked.clear()
    assert (cli(*command)[0], cli(*command)[0], server.asked, ids_in(replies)) == (0, 0, {10: 1}, all_ids(dataset))


def test_a_killed_run_goes_on_where_it_stopped(cli, command, dataset, server, replies, tmp_path):
    stalled = threading.Semaphore(0)

    def respond(record, attempt):
        if record["index"] < 5 or attempt > 1:
            return perfect(record)
        stalled.release()
        return server.closing.wait() and None

    server.respond = respond
    (tmp_path / "scenetally").symlink_to(Path(__file__).parents[3])
    arguments = [sys.executable, "-m", "scenetally", *map(str, command), "--concurrency", "2"]
    with subprocess.Popen(arguments, cwd=tmp_path, env=os.environ) as process:
        try:
            assert stalled.acquire(timeout=120)
            assert stalled.acquire(timeout=120)
            assert "Another run" in cli(*command)[2]
        finally:
            process.kill()
    with replies.open("a") as file:
        file.write('{"instance_id": "a", "response": "a line cut short at a }')
    server.respond = perfect
    assert cli(*command)[0] == 0
    assert ids_in(replies) == all_ids(dataset)
    assert server.asked == {index: 1 + (index in (5, 6)) for index in range(COUNT)}


def test_a_limit_is_the_start_of_the_dataset_and_a_file_saved_again_is_kept(cli, command, server, replies):
    assert cli(*command, "--limit", 2)[0] == 0
    replies.write_text(replies.read_text().rstrip(), "utf-16", newline="\r\n")
    assert cli(*command, "--limit", 3)[0] == 0
    assert (server.asked, len(ids_in(replies))) == ({0: 1, 1: 1, 2: 1}, 3)


def test_another_run_s_file_is_left_alone(cli, command, replies):
    cli(*command, "--limit", 1)
    for content, flags, cause in (
        (replies.read_text(), ["--model", "other"], "has the model 'mock'"),
        (replies.read_text(), ["--mode", "answer_only"], "has the mode"),
        ("my notes", [], "Cannot add replies"),
    ):
        replies.write_text(content)
        status, _, errors = cli(*command, *flags)
        assert (status, cause in errors, replies.read_text()) == (2, True, content)


def test_a_hopeless_run_stops_early(cli, command, server):
    server.respond = lambda record, attempt: (401, {"error": f"Bad key {KEY}"})
    status, _, errors = cli(*command, "--concurrency", 1)
    assert (status, server.asked.total(), "Check the key" in errors, KEY in errors) == (2, 1, True, False)
    server.respond = lambda record, attempt: (500, {})
    status, _, errors = cli(*command, "--concurrency", 1, "--retries", 0)
    assert (status, server.asked.total(), "10 samples in a row" in errors) == (1, 11, True)


def test_an_export_is_asked_in_its_own_dialect(cli, dataset, server, replies, tmp_path):
    pytest.importorskip("pyarrow")
    cli("export", dataset[0], "--format", "trl", "--dialect", "gemini", "-o", tmp_path / "trl")
    assert cli("evaluate", tmp_path / "trl", "--url", server.url, "--model", "mock", "-o", replies)[0] == 0
    summary = json.loads(cli("score", dataset[0], replies, "--json")[1])
    assert (summary["scored"], summary["overall"]) == (COUNT, 1)


def test_bad_flags_are_named(cli, command, server, replies, monkeypatch):
    assert "--url" in cli(*command[:2], *command[4:])[2]
    bad = {"--url": "127.0.0.1/v1", "--concurrency": 0, "--timeout": "nan", "--extra-body": "[]", "--key-env": KEY}
    for flag, value in bad.items():
        status, _, errors = cli(*command, flag, value)
        assert (status, flag in errors, KEY in errors) == (2, True, False)
    monkeypatch.setitem(sys.modules, "openai", None)
    assert 'pip install ".[evaluate]"' in cli(*command)[2]
    assert (server.requests, replies.exists()) == ([], False)
