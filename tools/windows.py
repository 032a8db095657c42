"""Run Windows Python under Wine, after setting it up in .venvs/windows.

Usage: windows.py PYTHON_ARGUMENTS...
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import threading

from environment import GROUPS, ROOT, RUNTIME_WITHOUT_BPY, output_of

FOLDER = ROOT / ".venvs" / "windows"
PYTHON = FOLDER / "python"
VERSION = "3.11"
# What Blender 4.2 bundles. This numpy's default integer has 32 bits on Windows.
OLDEST = ["bpy==4.2.*", "numpy==1.24.*"]
# pip judges markers by the system that it runs on, so it does not see that pytest and tqdm need colorama.
REQUIREMENTS = [*OLDEST, *RUNTIME_WITHOUT_BPY, *GROUPS["test"], "colorama"]
WINE = {
    "WINEPREFIX": str(FOLDER / "prefix"),
    "WINEDEBUG": "-all",
    # Microsoft's own C library comes with this Python. Its sines differ from Wine's in the last digit, as users' do.
    # The rest keeps Wine from offering downloads, adding to the desktop's menus, and waiting in a debugger.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    # Wine reads file names in the locale's encoding.
    "LC_ALL": "C.UTF-8",
    # Linux's caches lie beside the source, under the same names. Z: is Wine's drive for the root folder.
    "PYTHONPYCACHEPREFIX": f"Z:{FOLDER}/bytecode",
    "NUMBA_CACHE_DIR": f"Z:{FOLDER}/kernels",
}


def require(program: str, advice: str) -> None:
    if not shutil.which(program):
        sys.exit(f"This needs {program} on PATH. {advice}")


def set_up() -> None:
    # Written last, so that an interrupted set-up starts again.
    stamp = FOLDER / "installed.json"
    if stamp.exists() and json.loads(stamp.read_text()) == REQUIREMENTS:
        return
    require("micromamba", "It fetches conda-forge's Python for Windows; the mamba project's manual says how to get it.")
    print(f"Setting up {FOLDER.relative_to(ROOT)} (once; a minute or two).", file=sys.stderr)
    shutil.rmtree(FOLDER, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
    create = ["create", "--yes", "--root-prefix", FOLDER / "mamba", "--prefix", PYTHON, *channel]
    output_of("micromamba", *create, f"python={VERSION}")
    shutil.rmtree(FOLDER / "mamba")
    # A Linux Python installs the wheels, since it has the user's pip settings and certificates.
    output_of(sys.executable, "-m", "venv", FOLDER / "pip")
    platform = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:"]
    target = ["--target", PYTHON / "Lib/site-packages", "--no-compile"]
    output_of(FOLDER / "pip/bin/python", "-m", "pip", "install", *target, *platform, *REQUIREMENTS)
    output_of("wine", "winecfg", "-v", "win10")
    stamp.write_text(json.dumps(REQUIREMENTS))


def run(arguments: list[str]) -> int:
    """Pass the output on through a pipe. Under Wine, this Python does not start if its output is a Linux file."""
    command = ["wine", PYTHON / "python.exe", *arguments]
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def pass_on() -> None:
        while chunk := os.read(child.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), chunk)

    reader = threading.Thread(target=pass_on, daemon=True)
    reader.start()
    status = child.wait()
    # Wine's own services inherit the pipe, and live for as long as any other run does.
    reader.join(timeout=5)
    return status


def main() -> int:
    require("wine", "On Debian or Ubuntu, run: apt-get install wine wine64")
    os.environ.update(WINE)
    # As inside Blender. Tests of both back ends choose for themselves.
    os.environ.setdefault("SCENETALLY_BACKEND", "numpy")
    FOLDER.parent.mkdir(exist_ok=True)
    with open(FOLDER.with_name("windows.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        set_up()
    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
