"""A real Dask scheduler and its workers, all on 127.0.0.1."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from dataset_runs import (
    EXAMPLE_PLUGIN,
    LONG,
    SMALL,
    children_of,
    files_of,
    finished,
    lines_of,
    needs_proc,
    wait_for,
    wait_until_gone,
)
from made_up_assets import write_library
from scenetally.addon import launch
from scenetally.addon.dataset.generate import cluster as cluster_module

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "path").mkdir(parents=True)
        (folder / "path/scenetally").symlink_to(Path(launch.__file__).parent.parent)
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")

    @property
    def address(self):
        path = self.folder / "scheduler.json"
        wait_for(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
        return json.loads(path.read_text())["address"]

    def add_worker(self, *flags):
        flags = self.address, "--nthreads", "1", "--no-nanny", *flags
        return self._start("worker", *flags, PYTHONPATH=str(self.folder / "path"))

    def wait_for_workers(self, count):
        import distributed

        with distributed.Client(self.address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == count)

    def _start(self, program, *flags, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *flags, *LOOPBACK]
        environment = {**os.environ, "TMPDIR": str(self.folder), "PYTHONPATH": "", **environment}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    pytest.importorskip("distributed")
    cluster = Cluster(tmp_path / "cluster")
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


@needs_proc
def test_a_cluster_that_loses_a_worker_gives_the_same_files(cli, cluster, start, reference, tmp_path, faulty):
    folder, address = tmp_path / "set", cluster.address
    victim, survivor = cluster.add_worker(), cluster.add_worker()
    cluster.wait_for_workers(2)
    run = start(folder, "--samples", LONG, "--scheduler", address)
    wait_for(lambda: finished(folder) and children_of(victim.pid) and children_of(survivor.pid))
    processes = children_of(victim.pid) + children_of(survivor.pid)
    victim.kill()
    assert len(finished(folder)) < LONG
    error = run.communicate(timeout=120)[1]
    assert run.returncode == 0, error
    assert files_of(folder) == files_of(reference)
    wait_until_gone(processes)

    stranger = cluster.add_worker("--preload", faulty("version 999")[1])
    cluster.wait_for_workers(2)
    status, _, error = cli("generate", "-o", tmp_path / "other", *SMALL, "--scheduler", address)
    assert (status, "has generator version 999" in error) == (2, True)
    assert not (tmp_path / "other").exists()
    stranger.kill()
    survivor.kill()
    cluster.wait_for_workers(0)

    # As when a batch system still has the workers in its queue.
    run = start(folder, "--samples", 100_000, "--scheduler", address)
    assert any(line.startswith("Waiting for the cluster's workers") for line in run.stderr)
    cluster.add_worker()
    wait_for(lambda: len(lines_of(folder)) > LONG)
    cluster.scheduler.kill()
    error = run.communicate(timeout=120)[1]
    assert (run.returncode, "Lost the Dask scheduler" in error, "Traceback" in error) == (2, True, False), error
    assert lines_of(folder)[:LONG] == lines_of(reference)


def test_a_plug_in_reaches_workers_that_cannot_read_its_file(cli, cluster, start, tmp_path):
    plugin = shutil.copy(EXAMPLE_PLUGIN, tmp_path / "mine.py")
    request = "--task", "fixture.left_half", "--samples", 3
    run = start(tmp_path / "remote", *request, "--plugin", plugin, "--scheduler", cluster.address)
    assert any(line.startswith("Waiting for the cluster's workers") for line in run.stderr)
    plugin.unlink()
    cluster.add_worker()
    error = run.communicate(timeout=120)[1]
    assert run.returncode == 0, error
    assert cli("generate", "-o", tmp_path / "local", *SMALL, *request, "--plugin", EXAMPLE_PLUGIN)[0] == 0
    assert lines_of(tmp_path / "remote") == lines_of(tmp_path / "local")


def test_a_scheduler_that_does_not_answer_is_bad_input(cli, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--scheduler", address)
    assert (status, f"Cannot reach a Dask scheduler at {address}" in error) == (2, True)
    assert not (tmp_path / "set").exists()


def test_without_dask_the_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--scheduler", "tcp://127.0.0.1:0")
    assert (status, 'pip install ".[cluster]"' in error) == (2, True)


def test_a_cluster_is_sent_the_assets(cli, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cluster.add_worker()
    flags = "--task", "carousel.count", "--engine", "draft", "--size", "320x256", "--samples", 2
    library = write_library(Path("library"))
    assert cli("generate", "-o", "set", *flags, "--assets", library, "--scheduler", cluster.address)[0] == 0
    assert cli("verify", "set")[0] == 0
    assert '"asset":' in Path("set/records.jsonl").read_text()
    assert not list(cluster.folder.rglob("assets.toml"))
