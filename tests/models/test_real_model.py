"""A real model, through a real server and TRL's real trainers. `make test-models` runs these."""

import json
import math
import runpy
from pathlib import Path

import pytest
import scenetally
from small_model import save_model, serving
from training_samples import write_dataset

EXAMPLE = Path(__file__).parents[2] / "examples/trl_training.py"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    write_dataset(folder, [scenetally.make_sample("pile.count", seed, "512x512", level=1) for seed in range(8)])
    return folder


@pytest.fixture
def train(cli, dataset, model, tmp_path):
    def run(method, *flags, **settings):
        flags = *flags, "--max-pixels", 384 * 384, "--val-fraction", 0
        assert cli("export", dataset, "-o", tmp_path / "data", *flags)[0] == 0
        paths = map(str, (model, tmp_path / "data", tmp_path / "trained"))
        log = runpy.run_path(str(EXAMPLE))["train"](method, *paths, **settings)
        return [step for step in log if "loss" in step]

    return run


def test_it_is_evaluated_through_a_server(cli, dataset, model, tmp_path):
    replies, report = tmp_path / "replies.jsonl", tmp_path / "report.html"
    with serving(model) as url:
        flags = "--dialect", "plain", "--max-tokens", 24, "--temperature", 0, "--concurrency", 1
        assert cli("evaluate", dataset, "--url", url, "--model", model.name, "-o", replies, *flags)[0] == 0
    summary = json.loads(cli("score", dataset, replies, "--json", "--report", report)[1])
    print(replies.read_text())
    assert (summary["scored"], summary["dialect"], summary["model"]) == (8, "plain", model.name)
    assert summary["unanswered"] <= 1
    assert summary["off_by_one_accuracy"] >= 0.5
    assert model.name in report.read_text()


def test_sft_lowers_the_loss(train):
    steps = train("sft", "--format", "sft", "--dialect", "molmo2", steps=3)
    print(steps)
    assert len(steps) == 3
    assert 0 < steps[-1]["loss"] < steps[0]["loss"] < math.inf


def test_grpo_gets_rewards_that_tell_its_replies_apart(train):
    steps = train("grpo", "--format", "trl", "--dialect", "plain", steps=2, max_tokens=12)
    print(steps)
    assert len(steps) == 2
    assert all(0 <= step["rewards/trl_reward/mean"] <= 1 for step in steps)
    assert any(step["reward_std"] > 0 and step["grad_norm"] > 0 for step in steps)
