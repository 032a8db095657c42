"""Parse the arguments, run one command, and turn its outcome into an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from ... import __version__
from ..errors import InputError
from ..launch import survive_broken_pipes
from .commands import assets, evaluate, export, generate, listing, score, verify, wall
from .common import BAD_INPUT, INTERRUPTED, Commands


def add_commands(commands: Commands) -> None:
    wall.add_commands(commands)
    listing.add_commands(commands)
    assets.add_commands(commands)
    generate.add_commands(commands)
    verify.add_commands(commands)
    export.add_commands(commands)
    evaluate.add_commands(commands)
    score.add_commands(commands)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scenetally", description="Build brick walls, generate counting scenes with exact labels, and check both."
    )
    parser.add_argument("--version", action="version", version=f"scenetally {__version__}")
    add_commands(parser.add_subparsers(title="commands", metavar="COMMAND", required=True))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    survive_broken_pipes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has the encoding of the system's language. Standard error already escapes what that lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = build_parser().parse_args(argv)
        arguments.argv = list(sys.argv[1:] if argv is None else argv)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except SystemExit as stop:
        # argparse exits by itself, but Blender wants the status returned.
        return int(stop.code or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INTERRUPTED
    except (InputError, OSError) as error:
        print(f"scenetally: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("scenetally: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    return status
