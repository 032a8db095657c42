import subprocess
import sys

import pytest
import scenetally

PROGRAM = """
import importlib.util, sys, bpy
spec = importlib.util.spec_from_file_location("scenetally", sys.argv[1])
sys.modules["scenetally"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["scenetally"])
sys.modules["scenetally"].register()
bpy.ops.scenetally.generate_fixture(size="256x256")
"""


def test_a_script_that_never_unregisters_exits_cleanly(bpy):
    if bpy.app.binary_path:
        pytest.skip("Only the bpy wheel can outlive its interpreter")
    assert subprocess.run([sys.executable, "-c", PROGRAM, scenetally.__file__], timeout=120).returncode == 0
