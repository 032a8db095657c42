"""The run that the sidebar watches, and progress as people see it."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from dataset_runs import SMALL, children_of, lines_of, needs_proc, statuses, wait_for, wait_until_gone
from scenetally.addon import launch
from scenetally.addon.cli import progress
from scenetally.addon.cli.background import BackgroundRun, generate_command


def command(folder, **settings):
    return generate_command(folder, **{"engine": "draft", "size": "256x256", "workers": 1, **settings})


def test_it_makes_what_the_command_makes(reference, tmp_path):
    run = BackgroundRun(command(tmp_path, samples=3, tasks=["fixture.count", "carousel.count"]))
    assert run.poll().state == "running"
    status = run.wait(120)
    assert (status.state, status.progress.done, status.progress.total, status.error) == ("done", 3, 3, "")
    assert lines_of(tmp_path) == lines_of(reference)[:3]


def test_it_tells_the_time_left_and_can_be_cancelled(tmp_path):
    run = BackgroundRun(command(tmp_path, samples=100_000))
    try:
        wait_for(lambda: run.poll().progress.seconds_left)
    finally:
        run.cancel()
    status = run.wait(120)
    assert (status.state, status.progress.done) == ("cancelled", len(lines_of(tmp_path)))
    assert statuses(tmp_path) == {"complete": "fail"}


def test_it_passes_on_an_error(tmp_path):
    status = BackgroundRun(command(tmp_path, seed=-1, options=["cöunt=3"])).wait(120)
    assert (status.state, status.error[:45]) == ("failed", "Unknown option 'cöunt'. Did you mean 'count'?")


@needs_proc
def test_it_ends_with_its_parent(tmp_path):

    parent = subprocess.Popen(["sleep", "600"], stdout=subprocess.PIPE)
    with parent, subprocess.Popen(command(tmp_path, samples=100_000), stdin=parent.stdout) as run:
        try:
            wait_for(lambda: lines_of(tmp_path))
            workers = children_of(run.pid)
        finally:
            parent.kill()
        assert run.wait(120) == 130
    wait_until_gone(workers)


def test_plain_lines_give_the_rate_and_the_time_left(monkeypatch, capsys):
    clock = [0.0]
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", lambda: clock[0])
        meter = progress.meter_for_people()
        for done in range(5000, 5401):
            meter.update("generating", done, 50_000)
            clock[0] += 0.25
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "Generating 5,008 of 50,000, 4.0 a second, 3 h 7 min left"
    assert 5 < len(lines) < 12


@pytest.mark.skipif(sys.platform == "win32", reason="has no pseudo-terminals")
def test_a_terminal_gets_a_bar(tmp_path):
    import termios

    pytest.importorskip("tqdm")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    shown = b""
    with subprocess.Popen(launch.own_command("generate", "-o", str(tmp_path), *SMALL), stderr=terminal) as run:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as reader, suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
    assert run.returncode == 0
    assert re.search(rb"\rGenerating +\d+%\|.*\| \d+/10", shown)
