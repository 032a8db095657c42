"""Export a dataset in a named format."""

import shutil
from collections import Counter
from pathlib import Path

from ...errors import InputError
from ...scoring.reward import DEFAULT_MODE
from ..store.assets import CREDITS_FILE
from ..store.dataset import Dataset
from .coco import write_coco
from .folder import replacing_export
from .source import Source
from .tables import require_pyarrow, write_parquet, write_verl
from .yolo import write_yolo

WRITERS = {"coco": write_coco, "yolo": write_yolo, "parquet": write_parquet, "verl": write_verl}
DEFAULT_VAL_FRACTION = 0.1


def export_dataset(
    dataset: Dataset, format_name: str, output: Path, val_fraction: float, mode: str | None = None
) -> Counter[str]:
    """Write an export, and give how many records each split has."""
    if not 0 <= val_fraction <= 1:
        raise InputError(f"--val-fraction is a share from 0 to 1, such as 0.1, not {val_fraction:g}.")
    if mode and format_name != "verl":
        raise InputError(f"--mode chooses the prompt of the verl export, and does not apply to {format_name}.")
    if format_name in ("parquet", "verl"):
        require_pyarrow()
    with replacing_export(output) as folder:
        source = Source.survey(dataset, val_fraction, mode or DEFAULT_MODE)
        WRITERS[format_name](source, folder)
        if (credits := dataset.directory / CREDITS_FILE).is_file():
            shutil.copyfile(credits, folder / CREDITS_FILE)
    return source.sizes
