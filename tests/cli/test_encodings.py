"""A pipe on Windows has the encoding of the system's language, which lacks most letters."""

import os
import subprocess

import pytest
from dataset_runs import SMALL, lines_of
from scenetally.addon.launch import own_command

pytestmark = pytest.mark.skipif("--python" in own_command(), reason="Blender's Python always writes UTF-8")


def piped(*arguments, cwd):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "SCENETALLY_BACKEND": "numpy"}
    result = subprocess.run(own_command(*arguments), cwd=cwd, env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_letters_that_the_output_lacks_are_escaped(tmp_path):
    output = piped("generate", "-o", "données-да", "--task", "fixture.count", *SMALL, "--samples", "1", cwd=tmp_path)
    assert r"données-\u0434\u0430" in output.decode("cp1252")
    assert len(lines_of(tmp_path / "données-да")) == 1


def test_a_printed_table_is_the_file_byte_for_byte(tmp_path):
    (tmp_path / "bricks.csv").write_text("x,y,z,rx,ry,rz,sx,sy,sz,kind\n0,0,0.5,0,0,0,2,1,1,кирпич\n", "utf-8")
    output = piped("wall", "schedule", "bricks.csv", "--by", "kind", "--csv", "-o", "kinds.csv", cwd=tmp_path)
    assert "кирпич".encode() in output
    assert output == (tmp_path / "kinds.csv").read_bytes()
