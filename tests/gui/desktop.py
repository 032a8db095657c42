"""Install the built zip in a clean profile, and run a script in a Blender with a window, under Xvfb."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 900


def run_with_window(blender, script, folder, size):
    """Gives the exit status and the console's text. `script` finds `folder` in SCENETALLY_GUI_FOLDER."""
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "WAYLAND_DISPLAY")}
    variables |= {"BLENDER_USER_RESOURCES": str(folder / "profile"), "SCENETALLY_GUI_FOLDER": str(folder)}

    def run(*command, check=True, **more):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": TIMEOUT_SECONDS}
        result = subprocess.run(command, env=variables | more, cwd=folder, **options)
        assert not (check and result.returncode), result.stdout
        return result

    run(sys.executable, ROOT / "tools/build_extension.py", folder)
    run(blender, "--command", "extension", "install-file", "-r", "user_default", "-e", next(folder.glob("*.zip")))
    with _screen(folder, size) as display:
        window = ["--enable-event-simulate", "--window-geometry", "0", "0", *map(str, size)]
        result = run(blender, *window, "--python-exit-code", "1", "--python", script, check=False, DISPLAY=display)
    return result.returncode, result.stdout


@contextmanager
def _screen(folder, size):
    """Xvfb picks a free display, and keeps its pixels in a file."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nocursor",
        "-nolisten",
        "tcp",
        "-fbdir",
        folder,
        "-screen",
        "0",
        "{}x{}x24".format(*size),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def read_screenshot(path):
    """From X's window dump, whose pixels are at its end."""
    from PIL import Image

    data = path.read_bytes()
    width, height = (int.from_bytes(data[start : start + 4], "big") for start in (16, 20))
    return Image.frombytes("RGB", (width, height), data[-4 * width * height :], "raw", "BGRX")
