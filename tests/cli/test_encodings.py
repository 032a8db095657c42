"""A pipe on Windows has the encoding of the system's language, which lacks most letters."""

import os
import subprocess

import pytest
from dataset_runs import SMALL, lines_of
from scenetally.addon.launch import own_command


@pytest.mark.skipif("--python" in own_command(), reason="Blender's Python always writes UTF-8")
def test_letters_that_the_output_lacks_are_escaped(tmp_path):
    command = own_command("generate", "-o", "données-данные", "--task", "fixture.count", *SMALL, "--samples", "1")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "SCENETALLY_BACKEND": "numpy"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert r"données-\u0434\u0430\u043d\u043d\u044b\u0435" in result.stdout.decode("cp1252")
    assert len(lines_of(tmp_path / "données-данные")) == 1
