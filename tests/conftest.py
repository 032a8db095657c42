"""Load the checkout as the package `scenetally`, whatever its folder is called."""

import ctypes
import importlib.util
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

spec = importlib.util.spec_from_file_location("scenetally", ROOT / "__init__.py")
scenetally = sys.modules["scenetally"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(scenetally)

if sys.platform == "win32":
    # Wine starts its desktop on first use. Started by a child, it would hold that child's output pipe open for ever.
    ctypes.windll.user32.GetDesktopWindow()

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


@pytest.fixture(autouse=True)
def restore_registry():
    """Take away the questions, families, options and plug-ins that a test has added."""
    from scenetally.addon.plugins import loading
    from scenetally.addon.tasks import options, registry

    tables = registry.FAMILIES, registry.QUESTIONS, registry._BY_NAME_OR_ID, options.OPTIONS
    before = [(table, dict(table)) for table in (*tables, loading.LOADED_FILES, loading._added)]
    yield
    for table, content in before:
        table.clear()
        table.update(content)


@pytest.fixture
def raise_version():
    """Make this process act as a later release, in which a task's seeds give other scenes."""
    from scenetally.addon.tasks.registry import find_question, register_question

    return lambda task: register_question(replace(find_question(task), version=find_question(task).version + 1))


@pytest.fixture
def cli(capfd):
    """Run the command line in this process; gives (status, stdout, stderr)."""
    from scenetally.addon.cli.main import main

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    from browser import Browser

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or os.name != "posix":
        pytest.skip("needs chromium on PATH")
    started = Browser(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    """A page in Chromium. The test fails if the page raised an error or used the network."""
    yield chromium
    chromium.resize(1280, 900)
    assert chromium.heard("Runtime.exceptionThrown") == []
    requests = chromium.heard("Network.requestWillBeSent")
    assert all(event["request"]["url"].startswith(("file:", "data:", "blob:")) for event in requests)
