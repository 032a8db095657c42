"""The `export` command."""

import argparse
import sys
from pathlib import Path

from ...dataset.exports.export import DEFAULT_VAL_FRACTION, FORMATS, export_dataset
from ...dataset.exports.splits import METHODS
from ...dataset.store.dataset import Dataset
from ...scoring.dialects.table import DIALECTS, MODES
from ..common import DONE, Commands, add_plugin_flag, load_plugins


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write a dataset as COCO, YOLO or Parquet, or for a trainer")
    parser.add_argument("directory", type=Path, metavar="DIR", help="the dataset")
    parser.add_argument("--format", choices=list(FORMATS), required=True, help="the format to write")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT_DIR", help="a new folder, or an earlier export"
    )
    parser.add_argument(
        "--val-fraction",
        type=float,
        default=DEFAULT_VAL_FRACTION,
        metavar="SHARE",
        help="the share of the samples to keep for validation (default: %(default)s)",
    )
    parser.add_argument(
        "--split",
        choices=METHODS,
        default=METHODS[0],
        help="by each sample's id, or within each task and level (default: %(default)s)",
    )
    parser.add_argument(
        "--dialect", choices=list(DIALECTS), help="the prompts' wording and coordinates (default: trace)"
    )
    parser.add_argument("--mode", choices=MODES, help="what the prompts ask for (default: by the dialect and format)")
    parser.add_argument("--max-pixels", type=int, metavar="N", help="shrink larger pictures, with labels and prompts")
    add_plugin_flag(parser)
    parser.set_defaults(run=_export)


def _export(arguments: argparse.Namespace) -> int:
    load_plugins(arguments)
    dataset, fraction = Dataset.open(arguments.directory), arguments.val_fraction
    options = {name: getattr(arguments, name) for name in ("mode", "dialect", "split", "max_pixels")}
    sizes = export_dataset(dataset, arguments.format, arguments.output, fraction, **options)
    if sizes.total() < dataset.samples:
        needs_classes = "scene" in (dataset.info["recipe"] or {}) and not FORMATS[arguments.format].is_table
        found = (
            f"{sizes.total():,} of its {dataset.samples:,} samples"
            + " in pictures that have every class" * needs_classes
        )
        print(f"Warning: The dataset has only {found}.", file=sys.stderr)
    for split, share in (("train", 1 - fraction), ("val", fraction)):
        if share and not sizes[split]:
            print(f"Warning: No sample fell into the {split} split. Change --val-fraction.", file=sys.stderr)
    print(f"Exported {arguments.format} to {arguments.output}: {sizes['train']:,} train, {sizes['val']:,} val")
    return DONE
