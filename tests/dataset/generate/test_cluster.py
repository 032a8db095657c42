"""A real Dask scheduler and its workers, all on 127.0.0.1."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from artist_scenes import workshop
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
from scenetally import InputError
from scenetally.addon import launch
from scenetally.addon.dataset.generate import cluster as cluster_module

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
CLAIM = """
from distributed import versions

versions.get_package_info = lambda packages, true=versions.get_package_info: true(packages) | {}
"""
PYTHON = "{}.{}".format(*sys.version_info)


class Cluster:
    def __init__(self, folder, *flags):
        self.folder, self.processes = folder, []
        (folder / "path").mkdir(parents=True)
        (folder / "path/scenetally").symlink_to(Path(launch.__file__).parent.parent)
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json", *flags)

    @property
    def address(self):
        path = self.folder / "scheduler.json"
        wait_for(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
        return json.loads(path.read_text())["address"]

    def add_worker(self, *flags):
        flags = self.address, "--nthreads", "1", "--no-nanny", *flags
        return self._start("worker", *flags, PYTHONPATH=str(self.folder / "path"))

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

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
    cluster.close()


def claiming(folder, **packages):
    """Give the flags that make a scheduler or a worker report other versions."""
    path = folder / f"claim_{'_'.join(packages)}.py"
    path.write_text(CLAIM.format(packages))
    return "--preload", str(path)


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


def test_a_scheduler_on_another_python_is_named(cli, tmp_path):
    pytest.importorskip("distributed")
    with closing(Cluster(tmp_path / "cluster", *claiming(tmp_path, python="3.99.1.final.0"))) as cluster:
        cluster.add_worker()
        status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--scheduler", cluster.address)
    assert (status, error.count("\n")) == (2, 1), error
    assert f"The Dask scheduler has Python 3.99, and this run has Python {PYTHON}." in error
    assert not (tmp_path / "set").exists()


def test_a_worker_on_another_python_is_named_even_if_it_joins_late(cli, cluster, start, tmp_path):
    run = start(tmp_path / "late", "--scheduler", cluster.address)
    assert any(line.startswith("Waiting for the cluster's workers") for line in run.stderr)
    cluster.add_worker(*claiming(tmp_path, python="3.99.1.final.0"))
    error = run.communicate(timeout=120)[1]
    assert (run.returncode, "has Python 3.99" in error, "The worker tcp://127.0.0.1" in error) == (2, True, True), error
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--scheduler", cluster.address)
    assert (status, "has Python 3.99" in error, (tmp_path / "set").exists()) == (2, True, False)


def test_only_the_versions_that_matter_are_compared():
    def versions(**theirs):
        own = {"python": "3.11.7.final.0", "distributed": "2025.1.0", "numpy": "1.26.4"}
        return {
            "client": {"packages": own},
            "scheduler": {"packages": own},
            "workers": {"w": {"packages": own | theirs}},
        }

    cluster_module.require_same_dask(versions(python="3.11.2.final.0", numpy="2.1.0"))
    with pytest.raises(InputError, match=r"worker w has distributed 2024\.8\.0, and this run has distributed 2025"):
        cluster_module.require_same_dask(versions(distributed="2024.8.0"))


def test_assets_and_a_plug_in_reach_workers_that_cannot_read_them(cli, cluster, start, tmp_path):
    plugin, library = shutil.copy(EXAMPLE_PLUGIN, tmp_path / "mine.py"), write_library(tmp_path / "library")
    request = "--task", "fixture.left_half,carousel.count", "--samples", 16, "--size", "320x256"
    own = "--plugin", plugin, "--assets", library
    assert cli("generate", "-o", tmp_path / "local", *SMALL, *request, *own, "--workers", 1)[0] == 0
    run = start(tmp_path / "remote", *request, *own, "--scheduler", cluster.address)
    assert any(line.startswith("Waiting for the cluster's workers") for line in run.stderr)
    plugin.unlink()
    shutil.rmtree(library)
    # The only worker that holds the assets is lost, and the run's own copy is gone by then.
    first = cluster.add_worker()
    wait_for(lambda: finished(tmp_path / "remote"))
    first.kill()
    assert len(finished(tmp_path / "remote")) < 16
    shutil.rmtree(tmp_path / "remote/assets")
    before = set(cluster.folder.rglob("assets.toml"))
    cluster.add_worker()
    error = run.communicate(timeout=120)[1]
    assert run.returncode == 0, error
    assert lines_of(tmp_path / "remote") == lines_of(tmp_path / "local")
    assert b'"asset":' in lines_of(tmp_path / "remote")[-1]
    assert set(cluster.folder.rglob("assets.toml")) == before


def test_a_scene_reaches_workers_that_cannot_read_it(bpy, cli, cluster, start, tmp_path):
    request = "--scene", workshop(bpy, tmp_path / "shop.blend"), "--samples", 4
    assert cli("generate", "-o", tmp_path / "local", *SMALL, *request, "--workers", 1)[0] == 0
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    run = start(tmp_path / "remote", *request, "--scheduler", cluster.address, env=environment)
    assert any(line.startswith("Waiting for the cluster's workers") for line in run.stderr)
    (tmp_path / "shop.blend").unlink()
    cluster.add_worker()
    wait_for(lambda: list(cluster.folder.rglob("scene.blend")) or run.poll() is not None)
    shutil.rmtree(scratch)
    error = run.communicate(timeout=120)[1]
    assert (run.returncode, lines_of(tmp_path / "remote")) == (0, lines_of(tmp_path / "local")), error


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
