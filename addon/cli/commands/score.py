"""The `score` command."""

import argparse
import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

from ...errors import InputError
from ...files import replacing
from ...scoring.dialects.table import DEFAULT_MODE, DIALECTS, MODES
from ...scoring.report.page import DEFAULT_FAILURES, REPORT_START, write_report
from ...scoring.results.remarks import suggestion_of
from ...scoring.results.runs import open_runs
from ...scoring.results.summary import score_runs
from ...scoring.samples import Samples
from ..common import DONE, Commands, add_plugin_flag, load_plugins
from .score_text import printable, summary_lines


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("score", help="score models' replies against a dataset")
    add_sample_flags(parser)
    add = parser.add_argument
    add("replies", type=Path, nargs="+", metavar="REPLIES.jsonl", help="for each model: instance_id and response")
    add("--json", action="store_true", help="print the figures, and every id, as JSON")
    add("--report", type=Path, metavar="OUT.html", help="write a page with plots, tables and the failures")
    add(
        "--failures",
        type=int,
        default=DEFAULT_FAILURES,
        metavar="N",
        help="the most pictures in that page (default: %(default)s)",
    )
    add("--per-sample", type=Path, metavar="OUT.jsonl", help="write each reply's score and mistakes")
    parser.set_defaults(run=_score)


def add_sample_flags(parser: argparse.ArgumentParser) -> None:
    """Add what `score` and `evaluate` share."""
    parser.add_argument("directory", type=Path, metavar="DIR", help="the dataset, or a Parquet export of it")
    help_text = "the prompts' wording and coordinates (default: what the files say, or else trace)"
    parser.add_argument("--dialect", choices=list(DIALECTS), help=help_text)
    help_text = "what the prompts ask for (default: what the files say, or else the dialect's first)"
    parser.add_argument("--mode", choices=MODES, default=DEFAULT_MODE, help=help_text)
    add_plugin_flag(parser)


def asked_settings(arguments: argparse.Namespace) -> dict[str, str]:
    flags = {"mode": arguments.mode, "dialect": arguments.dialect}
    return {key: value for key, value in flags.items() if value and value is not DEFAULT_MODE}


def _score(arguments: argparse.Namespace) -> int:
    _check_outputs(arguments)
    load_plugins(arguments)
    samples = Samples.open(arguments.directory)
    with ExitStack() as stack:
        runs = stack.enter_context(open_runs(arguments.replies, asked_settings(arguments), samples.settings()))
        rows = None
        if arguments.per_sample:
            rows = stack.enter_context(stack.enter_context(replacing(arguments.per_sample)).open("wb"))
        results = score_runs(samples, runs, (lambda row: rows.write(f"{json.dumps(row)}\n".encode())) if rows else None)
        if arguments.report:
            write_report(arguments.report, samples, results, arguments.failures)
    summaries = [result.summary for result in results]
    if arguments.json:
        print(json.dumps(summaries[0] if len(summaries) == 1 else {"models": summaries}, indent=2))
    else:
        print("\n".join(summary_lines(summaries)), flush=True)
    for summary in summaries:
        if suggestion := suggestion_of(summary):
            print(f"Warning: {printable(summary['model'])}: {suggestion}", file=sys.stderr)
    return DONE


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse to replace anything but an earlier output of the same kind, so that a mistyped path loses nothing."""
    if arguments.failures < 0:
        raise InputError(f"--failures is at least 0, not {arguments.failures}.")
    outputs = {"--report": arguments.report, "--per-sample": arguments.per_sample}
    if all(outputs.values()) and len(set(map(os.path.realpath, outputs.values()))) == 1:
        raise InputError("--report and --per-sample name the same file.")
    for flag, path in outputs.items():
        if path and path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                start = file.read(1 << 20)
            is_own = start.startswith(REPORT_START.encode()) if flag == "--report" else _is_row(start.split(b"\n")[0])
            if not is_own:
                raise InputError(f"Cannot write {path}: that file is not from {flag}. Choose another name.")


def _is_row(line: bytes) -> bool:
    return line.startswith(b'{"model": ') and b'"invented": ' in line and b'"response": ' not in line
