"""What the tests of `generate` and `verify` share."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from scenetally.addon import launch
from scenetally.addon.dataset.format.files import encode_record
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.dataset.verify.checks import verify

EXAMPLE_PLUGIN = Path(__file__).parents[2] / "examples/left_half.py"
FAULTY_WORKERS = Path(__file__).with_name("faulty_workers.py")
SMALL = ("--engine", "draft", "--size", "256x256")
# The length of the reference dataset, and of its short start.
LONG, SHORT = 36, 6

needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="finds processes through /proc")


def lines_of(directory):
    path = directory / "records.jsonl"
    return path.read_bytes().splitlines(keepends=True) if path.exists() else []


def finished(directory):
    """The indices that a run has written, in turn or not."""
    return {json.loads(line)["index"] for line in lines_of(directory) if line.endswith(b"\n")} | {
        int(path.stem) for path in directory.glob("pending/*/0*.json")
    }


def set_lines(directory, lines):
    (directory / "records.jsonl").write_bytes(b"".join(lines))


def edit_record(directory, index, change):
    lines = lines_of(directory)
    record = json.loads(lines[index])
    change(record)
    set_lines(directory, [*lines[:index], encode_record(record), *lines[index + 1 :]])


def edit_info(directory, **values):
    path = directory / "dataset.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


def image(directory, index, kind="images"):
    return directory / kind / "0000" / f"{index:07d}.{'blend' if kind == 'blends' else 'png'}"


def files_of(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*") if path.is_file()
    }


def report_of(directory):
    return verify(Dataset.open(directory))


def statuses(directory):
    """Of the checks that do not pass."""
    return {check.id: check.status for check in report_of(directory).checks if check.status != "pass"}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def generate_process(directory, *flags, **options):
    command = launch.own_command("generate", "-o", str(directory), *SMALL, *map(str, flags))
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def _state_and_parent(pid):
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "Z", 0
    return state, int(parent)


def is_running(pid):
    return _state_and_parent(pid)[0] != "Z"


def children_of(pid):
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [child for child in pids if _state_and_parent(child)[1] == pid and is_running(child)]


def wait_until_gone(pids):
    assert pids
    wait_for(lambda: not any(map(is_running, pids)), seconds=30)
