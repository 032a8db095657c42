"""Run the tests inside a real Blender through pytest-blender, and change neither it nor the user's profile.

Usage: pytest_in_blender.py BLENDER [PYTEST_ARGUMENT]...
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from environment import GROUPS, ROOT, output_of


def python_version(blender: str) -> str:
    expression = "import sys; print('Python is %d.%d' % sys.version_info[:2])"
    output = output_of(blender, "--background", "--factory-startup", "--python-expr", expression)
    return re.findall(r"^Python is (\S+)", output, re.MULTILINE)[0]


def install_test_libraries(version: str) -> Path:
    """Only pytest and its helpers: the product must make do with what Blender bundles."""
    folder = ROOT / ".venvs" / f"blender-{version}-{zlib.crc32(str(GROUPS['test']).encode()):08x}"
    if not folder.exists():
        partial = folder.with_name(folder.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        target = ["--target", partial, "--python-version", version, "--only-binary", ":all:", "--no-compile"]
        output_of(sys.executable, "-m", "pip", "install", "--disable-pip-version-check", *target, *GROUPS["test"])
        partial.rename(folder)
    return folder


def main(blender: str, *pytest_arguments: str) -> int:
    libraries = install_test_libraries(python_version(blender))
    # Without --python-exit-code, Blender exits 0 even when pytest fails to start.
    blender_arguments = ["--factory-startup", "--python-exit-code", "1"]
    blender_arguments += ["--python-expr", f"import sys; sys.path.insert(0, {str(libraries)!r})"]
    python = [sys.executable, "-W", "ignore:config.inicfg is deprecated"]
    pytest = [*python, "-m", "pytest", "-p", "pytest-blender", "--blender-executable", blender]
    with tempfile.TemporaryDirectory() as profile:
        command = [*pytest, *pytest_arguments, "--", *blender_arguments]
        return subprocess.run(command, env={**os.environ, "BLENDER_USER_RESOURCES": profile}).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
