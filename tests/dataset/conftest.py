import json
import shutil

import pytest
from dataset_runs import FAULTY_WORKERS, LONG, SHORT, SMALL, generate_process
from scenetally.addon.cli.main import main
from scenetally.addon.scenes.random_stream import derive_seed


def _generated(factory, samples, *flags):
    directory = factory.mktemp("reference") / "set"
    assert main(["generate", "-o", str(directory), *SMALL, "--samples", str(samples), "--workers", "1", *flags]) == 0
    return directory


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """What one worker makes when nothing goes wrong. Do not change it."""
    return _generated(tmp_path_factory, LONG)


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """A short dataset with something to count in every image. Do not change it."""
    return _generated(tmp_path_factory, SHORT, "--set", "count=2..5")


@pytest.fixture
def dataset(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "set")


@pytest.fixture
def again(cli, dataset):
    """Run the command that made `dataset`, with more flags."""
    return lambda *flags: cli("generate", "-o", dataset, *SMALL, "--set", "count=2..5", "--workers", 1, *flags)


@pytest.fixture
def start():
    """Start `generate` in a process, which ends with the test."""
    processes = []

    def run(*arguments, **options):
        processes.append(generate_process(*arguments, **options))
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def faulty(monkeypatch):
    """Give the flags that make workers misbehave at the start, at every seed, or at the samples `at_INDEX`."""

    def flags(start=None, always=None, **samples):
        faults = {derive_seed(0, int(key.removeprefix("at_"))): fault for key, fault in samples.items()}
        monkeypatch.setenv("FAULTS", json.dumps({**faults, "start": start, "every seed": always}))
        return "--plugin", FAULTY_WORKERS

    return flags
