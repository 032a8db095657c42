"""Fixtures for the tests of pages. Each test also checks that its page raised no error and used no network."""

import os
import shutil

import pytest
from browser import Browser


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or os.name != "posix":
        pytest.skip("needs chromium on PATH")
    started = Browser(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.resize(1280, 900)
    assert chromium.heard("Runtime.exceptionThrown") == []
    requests = chromium.heard("Network.requestWillBeSent")
    assert all(event["request"]["url"].startswith(("file:", "data:", "blob:")) for event in requests)
