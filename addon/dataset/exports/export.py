"""Export a dataset in a named format."""

import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...extras import require_library
from ...scoring.dialects.table import DIALECTS, POINTS, chosen
from ..store.assets import CREDITS_FILE
from ..store.dataset import Dataset
from . import trainers
from .card import write_card
from .coco import write_coco
from .folder import replacing_export
from .pictures import LEAST_MAX_PIXELS
from .source import Settings, Source
from .yolo import write_yolo

DEFAULT_VAL_FRACTION = 0.1


@dataclass(frozen=True)
class Format:
    write: Callable[[Source, Path], None]
    # For the dataset card.
    usage: str
    # Whether it is Parquet with prompts.
    is_table: bool = True


_LOAD = "Load this folder with `datasets.load_dataset`"
FORMATS = {
    "coco": Format(write_coco, "Open `annotations_train.json` or `annotations_val.json` with pycocotools.", False),
    "yolo": Format(write_yolo, "Give `data.yaml` to a YOLO trainer.", False),
    "parquet": Format(trainers.write_parquet, f"{_LOAD}. `scenetally score` takes it in the place of a dataset."),
    "verl": Format(trainers.write_verl, "Give the Parquet files to verl, with `scenetally.compute_score` as reward."),
    "trl": Format(trainers.write_trl, f"{_LOAD}, for TRL's `GRPOTrainer` with `scenetally.trl_reward`."),
    "sft": Format(trainers.write_sft, f"{_LOAD}, for TRL's `SFTTrainer`."),
    "easyr1": Format(trainers.write_easyr1, "Give the Parquet files to EasyR1, with `reward.py:compute_score`."),
    "lmms-eval": Format(trainers.write_lmms_eval, "Run `lmms-eval --include_path FOLDER --tasks scenetally_all`."),
}


def export_dataset(
    dataset: Dataset,
    format_name: str,
    output: Path,
    val_fraction: float = DEFAULT_VAL_FRACTION,
    mode: str | None = None,
    dialect: str | None = None,
    split: str = "hash",
    max_pixels: int | None = None,
) -> Counter[str]:
    """Write an export, and give how many records each split has."""
    kind = FORMATS[format_name]
    if not 0 <= val_fraction <= 1:
        raise InputError(f"--val-fraction is a share from 0 to 1, such as 0.1, not {val_fraction:g}.")
    if (mode or dialect) and not kind.is_table:
        raise InputError(f"--{'mode' if mode else 'dialect'} chooses a prompt, and does not apply to {format_name}.")
    if max_pixels is not None and max_pixels < LEAST_MAX_PIXELS:
        raise InputError(
            f"--max-pixels is width times height, such as 262144 for 512×512, and at least {LEAST_MAX_PIXELS}."
        )
    dialect = dialect or "trace"
    if format_name == "sft" and not mode and POINTS in DIALECTS[dialect].modes:
        mode = POINTS
    settings = Settings(format_name, val_fraction, split, chosen(mode, dialect)[0], dialect, max_pixels)
    if kind.is_table:
        require_library("pyarrow.parquet", "Writing Parquet", "parquet")
    if max_pixels:
        require_library("PIL.Image", "--max-pixels")
    with replacing_export(output) as folder:
        source = Source.survey(dataset, settings, whole_pictures=not kind.is_table)
        kind.write(source, folder)
        if (credits := dataset.directory / CREDITS_FILE).is_file():
            shutil.copyfile(credits, folder / CREDITS_FILE)
        write_card(source, folder, is_table=kind.is_table, usage=kind.usage)
    return source.sizes
