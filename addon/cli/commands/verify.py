"""The `verify` command."""

import argparse
import shlex
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from ...dataset.generate.run import CHECKING
from ...dataset.store.dataset import Dataset
from ...dataset.verify.checks import verify
from ...dataset.verify.faults import recipe_of
from ...tasks.registry import find_question, known_question
from ..common import Commands, add_plugin_flag, load_plugins, print_report
from ..progress import meter_for_people


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("verify", help="check a dataset's files, boxes and answers")
    parser.add_argument("directory", type=Path, metavar="DIR", help="the dataset's folder")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_plugin_flag(parser)
    parser.set_defaults(run=_verify)


def _verify(arguments: argparse.Namespace) -> int:
    load_plugins(arguments)
    dataset = Dataset.open(arguments.directory)
    with closing(meter_for_people()) as meter:
        report = verify(dataset, partial(meter.update, CHECKING))
    status, recipe = print_report(report, as_json=arguments.json), recipe_of(dataset)
    if recipe and _can_generate(dataset, recipe.tasks) and not (report.passed or arguments.json):
        sys.stdout.flush()
        flags = shlex.join([*recipe.arguments(), *(f"--plugin={path}" for path in arguments.plugin)])
        if report["answers"].status == "fail" and any(find_question(task).scenes_of for task in recipe.tasks):
            print("If a plug-in has been edited since, verify with the one that made the dataset.", file=sys.stderr)
        print(f"To repair damage, run generate on this folder with: {flags}", file=sys.stderr)
    return status


def _can_generate(dataset: Dataset, tasks: list[str]) -> bool:
    return all((question := known_question(task)) and question.version == dataset.version_of(task) for task in tasks)
