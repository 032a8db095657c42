"""The `evaluate` command."""

import argparse
import json
import math
import os
import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...errors import InputError
from ...extras import require_library
from ...scoring.evaluate.client import Server
from ...scoring.evaluate.run import MOST_FAILURES_IN_A_ROW, Evaluation, Tally
from ...scoring.results.runs import settled
from ...scoring.samples import Samples
from ..common import CHECK_FAILED, DONE, Commands, load_plugins
from ..progress import meter_for_people
from .score import add_sample_flags, asked_settings
from .score_text import printable

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"
MOST_CONCURRENCY = 1000
MOST_REASONS_SHOWN = 5


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("evaluate", help="ask a model on an OpenAI-style server about a dataset")
    add_sample_flags(parser)
    add = parser.add_argument
    add("--url", required=True, help="the server's base address, such as http://localhost:8000/v1")
    add("--model", required=True, metavar="NAME", help="the model's name on that server")
    add("-o", "--output", type=Path, required=True, metavar="REPLIES.jsonl", help="a new file, or one to go on with")
    add("--concurrency", type=int, default=8, metavar="N", help="requests under way at once (default: %(default)s)")
    add("--limit", type=int, metavar="N", help="ask about the first N samples only")
    add("--max-tokens", type=int, metavar="N", help="the longest reply (default: the server's)")
    add("--temperature", type=float, metavar="T", help="the sampling temperature (default: the server's)")
    add("--extra-body", default="{}", metavar="JSON", help="further fields of each request, as a JSON object")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for one request (default: %(default)s)")
    add("--retries", type=int, default=5, metavar="N", help="for a request that fails (default: %(default)s)")
    add("--key-env", metavar="NAME", help=f"the environment variable with the key (default: {DEFAULT_KEY_VARIABLE})")
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> int:
    server = _server(arguments)
    require_library("openai", "`evaluate`", "evaluate")
    load_plugins(arguments)
    samples = Samples.open(arguments.directory)
    mode, dialect = settled(asked_settings(arguments), samples.settings())
    evaluation = Evaluation(samples, server, mode, dialect, arguments.concurrency, arguments.limit)
    with closing(meter_for_people()) as meter:
        tally = evaluation.run(
            arguments.output, lambda now: meter.update("asking", now.kept + now.new + now.failures.total(), now.total)
        )
    _print_outcome(tally, arguments)
    return CHECK_FAILED if tally.left else DONE


def _server(arguments: argparse.Namespace) -> Server:
    for name, least in (("concurrency", 1), ("limit", 1), ("max_tokens", 1), ("retries", 0), ("temperature", 0)):
        if (value := getattr(arguments, name)) is not None and not least <= value < math.inf:
            raise InputError(f"--{name.replace('_', '-')} is at least {least}, not {value}.")
    if arguments.concurrency > MOST_CONCURRENCY:
        raise InputError(f"--concurrency is at most {MOST_CONCURRENCY}.")
    if not 0 < arguments.timeout < math.inf:
        raise InputError(f"--timeout is a number of seconds above 0, not {arguments.timeout:g}.")
    fields = {name: value for name in ("max_tokens", "temperature") if (value := getattr(arguments, name)) is not None}
    url, key = _base_url(arguments.url), _key(arguments.key_env)
    fields |= _extra_fields(arguments.extra_body)
    return Server(url, arguments.model, key, arguments.timeout, arguments.retries, fields)


def _base_url(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and text.strip().isprintable():
            return text.strip().rstrip("/").removesuffix("/chat/completions")
    except ValueError:
        pass
    raise InputError("--url is an address that starts with http:// or https://, such as http://localhost:8000/v1.")


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or DEFAULT_KEY_VARIABLE, "").strip()
    # Neither is quoted, in case the key itself was given as the variable's name.
    if variable and not key:
        raise InputError("--key-env takes the name of an environment variable, and none of that name is set.")
    if not (key.isascii() and key.isprintable()):
        raise InputError("The key in the environment has a character that no key has. Copy it again.")
    return key


def _extra_fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
        json.dumps(fields, allow_nan=False)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("""--extra-body is a JSON object, such as '{"reasoning_effort": "low"}'.""")
    if taken := sorted(fields.keys() & {"model", "messages", "stream"}):
        raise InputError(f"--extra-body may not set {taken[0]}.")
    return fields


def _print_outcome(tally: Tally, arguments: argparse.Namespace) -> None:
    earlier = f", {tally.kept:,} of them from before" if tally.kept else ""
    print(f"{arguments.output} has replies to {tally.kept + tally.new:,} of {tally.total:,} samples{earlier}.")
    if tally.cut_off:
        print(f"New replies that the token limit cut off (they score as unanswered): {tally.cut_off:,}")
    if tally.empty:
        print(f"New replies that are empty: {tally.empty:,}")
    for reason, times in tally.failures.most_common(MOST_REASONS_SHOWN):
        print(f"Failed {times:,} {'time' if times == 1 else 'times'}: {printable(reason)}", file=sys.stderr)
    if tally.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
        print(f"Stopped, as {MOST_FAILURES_IN_A_ROW} samples in a row failed.", file=sys.stderr)
    if tally.left:
        print(f"Run the same command again to ask about the other {tally.left:,}.", file=sys.stderr)
    else:
        paths = shlex.join(map(str, (arguments.directory, arguments.output)))
        print(f"Next: scenetally score {paths} --report report.html")
