import shutil
from pathlib import Path

import pytest
from dataset_runs import LONG, SHORT, SMALL, generate_process
from scenetally.addon import launch
from scenetally.addon.cli.main import main

ROOT = Path(launch.__file__).parent.parent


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
def altered_copy(tmp_path):
    """Copy the package, with lines added to the module that samples scenes."""

    def copy(code, name="odd name-1.0"):
        folder = tmp_path / "copies" / name
        shutil.copytree(ROOT / "addon", folder / "addon")
        shutil.copy(ROOT / "__init__.py", folder)
        with (folder / "addon/tasks/sampling.py").open("a") as file:
            file.write(f"\n{code}\n")
        return folder

    return copy


@pytest.fixture
def alter_workers(altered_copy, monkeypatch):
    return lambda code: monkeypatch.setattr(launch, "__file__", str(altered_copy(code) / "addon/launch.py"))
