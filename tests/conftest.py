"""Load the checkout as the package `scenetally`, whatever its folder is called."""

import importlib.util
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

spec = importlib.util.spec_from_file_location("scenetally", ROOT / "__init__.py")
scenetally = sys.modules["scenetally"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(scenetally)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def extension():
    pytest.importorskip("bpy")
    scenetally.register()
    yield
    scenetally.unregister()


@pytest.fixture
def bpy(extension):
    """Real bpy, with the extension on and an empty file open."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy


@pytest.fixture
def cli(capfd):
    """Run the command line in this process; gives (status, stdout, stderr)."""
    from scenetally.addon.cli.main import main

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run
