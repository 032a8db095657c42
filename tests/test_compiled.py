"""The choice of back end, and the cache of compiled kernels."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from scenetally.addon import compiled
from scenetally.addon.compiled import NOTICE, VARIABLE, backend, use_numba
from scenetally.addon.errors import InputError

PACKAGE = str(Path(compiled.__file__).parent.parent / "__init__.py")
LOAD = f"""
import importlib.util, sys
spec = importlib.util.spec_from_file_location("scenetally", {PACKAGE!r})
sys.modules["scenetally"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["scenetally"])
"""
FORMULA = """
from scenetally.addon.compiled import formula
@formula
def scaled(value):
    return value * {}
"""
KERNEL = """
from scenetally.addon.compiled import kernel
from formulas import scaled
@kernel
def one_more(value):
    return scaled(value) + 1
"""


def test_the_variable_chooses_the_back_end():
    with backend("numpy"):
        assert not use_numba()
    with backend("fortran"), pytest.raises(InputError, match=VARIABLE):
        use_numba()


def test_a_kernel_is_compiled_once_and_again_when_a_formula_in_another_file_changes(tmp_path):
    pytest.importorskip("numba")
    (tmp_path / "kernels.py").write_text(KERNEL)

    def run(factor):
        (tmp_path / "formulas.py").write_text(FORMULA.format(factor))
        script = LOAD + "import kernels; assert 'numba' not in sys.modules; print(kernels.one_more(10))"
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        done = subprocess.run([sys.executable, "-B", "-c", script], env=environment, capture_output=True, text=True)
        return done.stdout.strip(), done.stderr.strip()

    assert [run(2), run(2), run(3)] == [("21", NOTICE), ("21", ""), ("31", NOTICE)]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME names the user's cache folder only on Linux")
def test_workers_that_start_together_on_a_read_only_install_leave_a_cache(tmp_path):
    pytest.importorskip("numba")
    (tmp_path / "kernels.py").write_text(KERNEL)
    (tmp_path / "formulas.py").write_text(FORMULA.format(2))
    # A file in the folder's place stops even the superuser from writing there.
    (tmp_path / "__pycache__").touch()
    command = [sys.executable, "-B", "-c", LOAD + "import kernels; print(kernels.one_more(10))"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def start():
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    assert [worker.communicate()[0] for worker in [start(), start()]] == ["21\n"] * 2
    assert start().communicate() == ("21\n", "")


def test_a_numba_that_refuses_this_numpy_is_done_without(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs NumPy 2.2 or less.')")
    script = LOAD + "print(sys.modules['scenetally'].make_sample('fixture.count', 1, '256x256').mask.shape)"

    def run(chosen):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path), VARIABLE: chosen}
        return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)

    assert run("").stdout == "(256, 256)\n"
    assert f"{VARIABLE} is numba, which does not load (Numba needs NumPy 2.2 or less.)" in run("numba").stderr
