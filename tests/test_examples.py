"""The examples run as their docstrings say, with no bpy."""

import itertools
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from scenetally.addon.scoring.truth import ground_truth
from training_samples import perfect_reply, samples

ROOT = Path(__file__).resolve().parents[1]

pytest.importorskip("scipy")


def run_alone(name, folder):
    """In a Python of its own, in which bpy and PyTorch cannot be imported."""
    (folder / "scenetally").symlink_to(ROOT)
    code = (
        "import runpy, sys; sys.modules.update(bpy=None, torch=None); runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    command = [sys.executable, "-c", code, ROOT / "examples" / name]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def test_the_reward_example_runs(tmp_path):
    lines = run_alone("verl_reward.py", tmp_path)
    assert [json.loads(line.split(": ", 1)[1].replace("'", '"'))["score"] for line in lines] == [1, 0.75, 0]


def test_the_reward_example_takes_what_verl_passes():
    reward = runpy.run_path(str(ROOT / "examples/verl_reward.py"))["compute_score"]
    record = samples()[0].record
    truth = ground_truth(record, "answer_only")
    scores = reward(data_source="any", solution_str=perfect_reply(record), ground_truth=truth, extra_info={}, newer=1)
    assert scores == {"score": 1, "acc": 1, "annotation": 1, "format": 0}


def test_the_curriculum_example_raises_the_levels(tmp_path):
    assert run_alone("curriculum_loop.py", tmp_path)[-1].startswith("step 40: {'pile.count': ")
    levels = [task["level"] for task in json.loads((tmp_path / "curriculum.json").read_text())["tasks"].values()]
    assert min(levels) > 1


def test_the_endless_example_runs(tmp_path):
    assert [line.startswith("(256, 256, 3) ") for line in run_alone("endless_dataset.py", tmp_path)] == [True] * 4


@pytest.fixture
def endless():
    return runpy.run_path(str(ROOT / "examples/endless_dataset.py"))


def first_ids(items, count):
    return [item["record"]["instance_id"] for item in itertools.islice(items, count)]


def test_a_seed_fixes_the_endless_stream(endless):
    one, again, other = (first_ids(endless["EndlessCounting"](seed=seed, size="256x256"), 2) for seed in (0, 0, 1))
    assert one == again
    assert len({*one, *other}) == 4


def test_a_loader_s_workers_share_the_endless_stream(endless):
    data = pytest.importorskip("torch.utils.data")
    stream = endless["EndlessCounting"](size="256x256")
    loader = data.DataLoader(stream, 2, num_workers=2, collate_fn=endless["collate"], multiprocessing_context="fork")
    batches = list(itertools.islice(loader, 2))
    assert batches[0]["image"].shape == (2, 256, 256, 3)
    assert {record["instance_id"] for batch in batches for record in batch["record"]} == set(first_ids(stream, 4))
