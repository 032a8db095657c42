"""Fuzz the parsers of tests/support/fuzz_targets.py with atheris, one at a time. Exits 1 if any input fails.

The inputs that it learns, and the first input of each kind of failure, stay in the output folder.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "support"))
os.environ["SCENETALLY_BACKEND"] = "numpy"
with atheris.instrument_imports(include=["scenetally"]):
    from fuzz_targets import TARGETS


def fuzz(name, folder, seconds):
    corpus, seen = folder / "corpus", set()
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        read, seeds = TARGETS[name](Path(scratch))
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)

        def attempt(data):
            try:
                read(data)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (kind := f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}") not in seen:
                    seen.add(kind)
                    (folder / f"failure-{kind}").write_bytes(data)
                    traceback.print_exc()

        limits = (
            f"-max_total_time={seconds}",
            "-print_final_stats=1",
            "-timeout=20",
            "-max_len=4096",
            f"-artifact_prefix={folder}/failure-",
        )
        atheris.Setup([sys.argv[0], str(corpus), *limits], attempt)
        atheris.Fuzz()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="PARSER", help=f"{', '.join(TARGETS)} (default: all)")
parser.add_argument("--seconds", type=int, default=180, help="for each parser")
parser.add_argument("--output", type=Path, default=Path("out/fuzz"))
parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
arguments = parser.parse_args()
if arguments.child:
    fuzz(arguments.names[0], arguments.output / arguments.names[0], arguments.seconds)
failed = False
for name in arguments.names or TARGETS:
    for earlier in arguments.output.glob(f"{name}/failure-*"):
        earlier.unlink()
    # libFuzzer ends its process, so each parser gets one.
    flags = "--seconds", str(arguments.seconds), "--output", str(arguments.output)
    start = os.times().children_user
    status = subprocess.run([sys.executable, __file__, name, "--child", *flags], check=False).returncode
    failures = sorted(map(str, arguments.output.glob(f"{name}/failure-*")))
    print(
        f"{name}: {len(failures)} kinds of failure in {os.times().children_user - start:.0f} CPU s",
        *failures,
        sep="\n  ",
        flush=True,
    )
    failed |= bool(status or failures)
sys.exit(failed)
