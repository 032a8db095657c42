"""The `score` command."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..dataset.store.dataset import Dataset
from ..scoring.reward import DEFAULT_MODE
from ..scoring.summary import GROUPINGS, score_dataset
from ..tasks.prompts import MODES
from .common import DONE, Commands, add_plugin_flag, load_plugins

MOST_IDS_SHOWN = 10
COLUMNS = {
    "scored": ("replies", "{:,}"),
    "accuracy": ("accuracy", "{:.1%}"),
    "mean_absolute_error": ("mean absolute error", "{:.3f}"),
    "annotation": ("annotation", "{:.3f}"),
    "format": ("format", "{:.3f}"),
    "overall": ("overall", "{:.3f}"),
    "unanswered": ("unanswered", "{:,}"),
}
ID_LISTS = {
    "missing": "Missing ids (records with no reply, left out of the figures)",
    "unknown": "Unknown ids (replies to no record, ignored)",
    "doubled": "Doubled ids (only the first reply counts)",
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("score", help="score a model's replies against a dataset")
    parser.add_argument("directory", type=Path, metavar="DIR", help="the dataset")
    parser.add_argument("replies", type=Path, metavar="REPLIES.jsonl", help="instance_id and response on each line")
    parser.add_argument("--mode", choices=MODES, default=DEFAULT_MODE, help="the prompt used (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print the figures, and every id, as JSON")
    add_plugin_flag(parser)
    parser.set_defaults(run=_score)


def _score(arguments: argparse.Namespace) -> int:
    load_plugins(arguments)
    summary = score_dataset(Dataset.open(arguments.directory), arguments.replies, arguments.mode)
    print(json.dumps(summary, indent=2) if arguments.json else "\n".join([*_table(summary), *_remarks(summary)]))
    return DONE


def _table(summary: dict[str, Any]) -> Iterator[str]:
    def cells(name: str, figures: dict[str, Any]) -> list[str]:
        return [
            name,
            *("-" if figures[key] is None else form.format(figures[key]) for key, (_, form) in COLUMNS.items()),
        ]

    header = ["", *(title for title, _ in COLUMNS.values())]
    rows = [header, cells("All", summary)]
    for name in GROUPINGS:
        rows += [[""], [f"By {name}"]]
        rows += [cells(f"  {_printable(key)}", figures) for key, figures in summary[f"by_{name}"].items()]
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(header))]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()


def _remarks(summary: dict[str, Any]) -> Iterator[str]:
    yield f"\nScored {summary['scored']:,} of {summary['records']:,} records in mode {summary['mode']}."
    if summary["unanswered"]:
        yield f"Unanswered replies (wrong, but left out of the mean absolute error): {summary['unanswered']:,}"
        yield '  An answer is read from {"answer": 7}, <answer>7</answer> or a bare 7, and not from prose.'
    for key, title in ID_LISTS.items():
        if ids := summary[key]:
            yield f"{title}: {len(ids):,}"
            yield from (f"  {_printable(instance_id)}" for instance_id in ids[:MOST_IDS_SHOWN])
            if len(ids) > MOST_IDS_SHOWN:
                yield f"  and {len(ids) - MOST_IDS_SHOWN:,} more, which --json lists"


def _printable(text: str) -> str:
    """Escape control characters, which the terminal would obey, and characters that its encoding might lack."""
    return json.dumps(text)[1:-1]
