"""The portability check names each kind of code that differs on Windows. `make lint` runs it on the product."""

import subprocess
import sys
from pathlib import Path

CHECK = Path(__file__).resolve().parent.parent / "tools/check_portability.py"
WRONG = {
    "key = item << 32 | pixel": "shift x.astype(np.int64)",
    "key = (np.arange(3) << 24).astype(np.int64)": "shift x.astype(np.int64)",
    "np.arange(count) ** 2": "give this range a dtype",
    "values.astype(int)": "say np.int64",
    "np.zeros(3, int)": "say np.int64",
    "np.arange(3, dtype=np.int_)": "say np.int64",
    "path.read_text()": "name the encoding",
    "path.write_text(text)": "name the encoding",
    "path.open()": "name the encoding",
    "path.open('w', newline='')": "name the encoding",
    "open(path)": "name the encoding",
    "subprocess.run(command, text=True)": "name the encoding",
    "import fcntl": "Windows has no such module",
}
RIGHT = """
key = item.astype(np.int64) << 32 | int(number) << 40 | 1 << 30 | green << 8
isinstance(value, int), np.zeros(3, np.int64), layout.label(text="A")
path.read_text("utf-8"), path.write_text(text, encoding="ascii"), path.open("rb"), open(path, "wb"), Dataset.open(path)
if sys.platform != "win32":
    import fcntl
"""


def check(folder, source):
    (folder / "module.py").write_text(source)
    return subprocess.run([sys.executable, CHECK, folder], capture_output=True, text=True)


def test_each_wrong_line_is_named(tmp_path):
    result = check(tmp_path, "\n".join(WRONG))
    assert result.returncode == 1
    for line, fault in enumerate(WRONG.values(), 1):
        assert f"module.py:{line}: {fault}" in result.stdout


def test_the_right_forms_pass(tmp_path):
    result = check(tmp_path, RIGHT)
    assert result.returncode == 0, result.stdout + result.stderr
