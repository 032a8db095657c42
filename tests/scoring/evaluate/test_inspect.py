"""`inspect eval`, with Inspect's mock model, finding the task by the entry point that pyproject.toml declares."""

import importlib.util
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from scenetally import prompt_for, reply_for
from training_samples import samples, write_dataset

ROOT = Path(__file__).parents[3]
# The mock counts tokens with a table that it would download, unless each of its outputs states a usage.
PROGRAM = """
import json
from inspect_ai._cli.main import main
from inspect_ai.model import ModelOutput, ModelUsage
from inspect_ai.model._providers.mockllm import MockLLM

def reply(input, *unused):
    text, stop_reason = json.load(open("replies.json"))[input[0].text]
    output = ModelOutput.from_content("mockllm", text, stop_reason)
    output.usage = ModelUsage()
    return output

start = MockLLM.__init__
MockLLM.__init__ = lambda self, **settings: start(self, **settings, custom_outputs=reply)
main()
"""


@pytest.mark.skipif(not importlib.util.find_spec("inspect_ai"), reason="needs inspect_ai")
def test_inspect_runs_the_task(tmp_path):
    records = write_dataset(tmp_path / "set", samples()[:4])
    replies = [[reply_for(record, dialect="molmo"), "stop"] for record in records]
    replies[2][1], replies[3][0] = "max_tokens", f"{records[3]['answer_gt']['value']}."
    prompts = [prompt_for(record, dialect="molmo") for record in records]
    (tmp_path / "replies.json").write_text(json.dumps(dict(zip(prompts, replies, strict=True))))
    # This checkout as an installed package, whichever one the environment holds.
    (tmp_path / "scenetally").symlink_to(ROOT)
    (info := tmp_path / "scenetally-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: scenetally\nVersion: 0\n")
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["inspect_ai"]
    (info / "entry_points.txt").write_text(f"[inspect_ai]\nscenetally = {declared['scenetally']}\n")
    flags = "eval scenetally/counting -T dataset=set -T dialect=molmo --model mockllm/model"
    flags += " --log-format json --display none"
    settings = {**os.environ, "PYTHONPATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "data")}
    subprocess.run([sys.executable, "-c", PROGRAM, *flags.split()], cwd=tmp_path, env=settings, check=True, timeout=300)
    log = json.loads(next(tmp_path.glob("logs/*counting*.json")).read_text())
    assert log["status"] == "success", log.get("error")
    means = {score["name"]: score["metrics"]["mean"]["value"] for score in log["results"]["scores"]}
    assert means == {"accuracy": 3 / 4, "closeness": 3 / 4, "annotation": 2 / 4, "overall": 2.5 / 4}
