"""Kills, interruptions, rivals, full disks and samples that fail."""

import os
import signal
import subprocess
import sys

import pytest
from dataset_runs import (
    LONG,
    SHORT,
    SMALL,
    children_of,
    files_of,
    finished,
    lines_of,
    needs_proc,
    statuses,
    wait_for,
    wait_until_gone,
)
from scenetally.addon import launch
from scenetally.addon.dataset.generate import run as jobs
from scenetally.addon.dataset.generate import worker
from scenetally.addon.scenes.random_stream import derive_seed

ENDLESS = 100_000


@needs_proc
def test_killed_three_times_and_resumed(cli, start, reference, tmp_path):
    folder, scratch = tmp_path / "set", tmp_path / "scratch"
    scratch.mkdir()
    for _ in range(3):
        goal = len(finished(folder)) + 3
        run = start(folder, "--samples", LONG, "--workers", 2, env={**os.environ, "TMPDIR": str(scratch)})
        wait_for(lambda goal=goal: len(finished(folder)) >= goal)
        workers = children_of(run.pid)
        run.kill()
        assert run.wait() == -signal.SIGKILL
        wait_until_gone(workers)
    assert not list(scratch.glob("scenetally-*"))
    kept = len(finished(folder))
    status, out, _ = cli("generate", "-o", folder, *SMALL, "--samples", LONG)
    assert (status, f"{kept} already there" in out) == (0, True)
    assert files_of(folder) == files_of(reference)


@needs_proc
def test_a_killed_worker_is_replaced(start, reference, tmp_path):
    run = start(tmp_path, "--samples", 12, "--workers", 2)
    wait_for(lambda: finished(tmp_path))
    for pid in children_of(run.pid):
        os.kill(pid, signal.SIGKILL)
    assert run.wait(120) == 0
    assert lines_of(tmp_path) == lines_of(reference)[:12]


@needs_proc
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_rival_is_refused_and_a_signal_stops_the_run(cli, start, reference, tmp_path, number):
    run = start(tmp_path, "--samples", ENDLESS, "--workers", 1, start_new_session=True)
    wait_for(lambda: lines_of(tmp_path))
    status, _, error = cli("generate", "-o", tmp_path, *SMALL, "--samples", 3)
    assert (status, "Another run is writing" in error) == (2, True)
    workers = children_of(run.pid)
    os.killpg(run.pid, number)
    error = run.communicate(timeout=120)[1]
    assert run.returncode == 130
    assert f"Stopped with {len(finished(tmp_path))} of 100,000 samples" in error
    assert "Traceback" not in error
    wait_until_gone(workers)
    assert all(line == wanted for line, wanted in zip(lines_of(tmp_path), lines_of(reference), strict=False))
    assert (tmp_path / "index.html").is_file()
    assert statuses(tmp_path) == {"complete": "fail"}


@needs_proc
def test_samples_finished_out_of_turn_outlive_a_kill(cli, start, reference, tmp_path, faulty):
    folder = tmp_path / "set"
    run = start(folder, "--samples", SHORT, "--workers", 2, *faulty(at_3="hang"))
    wait_for(lambda: len(finished(folder)) == SHORT - 1)
    workers = children_of(run.pid)
    run.kill()
    wait_until_gone(workers)
    assert "1 made now, 5 already there" in cli("generate", "-o", folder, *SMALL)[1]
    assert lines_of(folder) == lines_of(reference)[:SHORT]
    assert not (folder / "pending").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="has no limit on the size of a file")
def test_a_full_disk_loses_nothing(cli, start, reference, tmp_path, monkeypatch):
    import resource

    # Python would keep a .pyc that the limit has cut short.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    largest = max(path.stat().st_size for path in reference.glob("images/*/*"))
    limit = min(largest + 1, len(b"".join(lines_of(reference))) - 1)
    cap = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))  # noqa: E731
    ignore = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        run = start(tmp_path, "--samples", LONG, "--workers", 1, preexec_fn=cap, restore_signals=False)
    finally:
        signal.signal(signal.SIGXFSZ, ignore or signal.SIG_DFL)
    error = run.communicate(timeout=120)[1]
    kept = lines_of(tmp_path)
    assert run.returncode == 2
    assert "File too large" in error
    assert f"{len(kept)} of {LONG} samples are kept" in error
    assert kept == lines_of(reference)[: len(kept)]
    assert statuses(tmp_path) == {"complete": "fail"}
    assert "1 made now" in cli("generate", "-o", tmp_path, *SMALL, "--samples", len(kept) + 1)[1]
    assert lines_of(tmp_path) == lines_of(reference)[: len(kept) + 1]


def test_samples_that_always_fail_are_reported_and_tried_again(cli, reference, tmp_path, faulty):
    flags = faulty(at_1="exit", at_2="no scene", at_5="divide by zero")
    folder = tmp_path / "set"
    status, _, error = cli("generate", "-o", folder, *SMALL, "--samples", SHORT, "--workers", 2, *flags)
    assert status == 1
    assert f"Sample 1 (carousel.count, seed {derive_seed(0, 1)}) failed: The worker ended with status 9" in error
    assert f"Sample 2 (fixture.count, seed {derive_seed(0, 2)}) failed: No fair scene." in error
    assert f"seed {derive_seed(0, 5)}) failed: ZeroDivisionError" in error
    assert lines_of(folder) == [lines_of(reference)[index] for index in (0, 3, 4)]
    assert statuses(folder) == {"complete": "warn"}
    assert cli("generate", "-o", folder, *SMALL, "--workers", 1)[0] == 0
    assert lines_of(folder) == lines_of(reference)[:SHORT]
    assert not (folder / "failures.jsonl").exists()


def test_a_hung_worker_is_given_up(cli, tmp_path, faulty, monkeypatch):
    monkeypatch.setattr(worker, "ATTEMPTS", 1)
    monkeypatch.setattr(worker.WorkerGroup, "_timeout", lambda crew, job: 120 if job.index is None else 0.2)
    status, _, error = cli(
        "generate", "-o", tmp_path / "set", *SMALL, "--samples", 1, "--workers", 1, *faulty(at_0="hang")
    )
    assert (status, "gave no answer" in error) == (1, True)


def test_a_run_in_which_everything_fails_gives_up(cli, tmp_path, faulty):
    flags = faulty(always="no scene")
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, "--samples", ENDLESS, "--workers", 1, *flags)
    assert (status, f"Gave up after {jobs.MAX_FAILURES_IN_A_ROW} samples in a row" in error) == (2, True)


def test_workers_that_cannot_start_are_reported(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "__file__", str(tmp_path / "gone.py"))
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL)
    assert (status, "No worker starts" in error) == (2, True)
    assert not (tmp_path / "set").exists()


def test_workers_of_another_version_are_refused(cli, tmp_path, faulty):
    status, _, error = cli("generate", "-o", tmp_path / "set", *SMALL, *faulty("version 999"))
    assert (status, "A worker has generator version 999" in error) == (2, True)


@needs_proc
def test_a_worker_that_cannot_reply_tidies_up(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = launch.own_command(launch.WORKER)
    with launch.start(command, subprocess.PIPE, subprocess.DEVNULL, SCENETALLY_SCRATCH=str(scratch)) as worker:
        worker.stdout.close()
        worker.stdin.write(b'{"recipe": {}, "device": "cpu"}\n')
        worker.stdin.flush()
        assert worker.wait(120) == 0
    assert not scratch.exists()
