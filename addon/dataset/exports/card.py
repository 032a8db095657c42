"""Write an export's dataset card: a README.md in the form that the Hugging Face Hub reads."""

import json
import re
from pathlib import Path

from .... import __version__
from ..store.assets import CREDITS_FILE
from .source import Source
from .splits import SPLITS

_HUB_SPLITS = {"train": "train", "val": "validation"}
_SPLIT_RULES = {
    "hash": "by a hash of each sample's id",
    "stratified": "within each task and level",
}


def write_card(source: Source, folder: Path, *, is_table: bool, usage: str) -> None:
    settings, sizes, info = source.settings, source.sizes, source.dataset.info
    lines = ["---", "pretty_name: Scene Tally counting scenes", "language: [en]", "tags: [counting, synthetic]"]
    lines.append(f"task_categories: [{'visual-question-answering' if is_table else 'object-detection'}]")
    if is_table:
        lines += ["configs:", "  - config_name: default", "    data_files:"]
        lines += [f"      - {{split: {_HUB_SPLITS[split]}, path: {split}.parquet}}" for split in SPLITS if sizes[split]]
    lines += ["---", "", "# Scene Tally counting scenes", ""]
    lines.append(
        f"These {sizes.total():,} samples of 3D scenes were exported by Scene Tally {__version__} in the format "
        f"`{settings.format}`. Every label is computed from its scene's geometry, not drawn by a person or a model."
    )
    lines += ["", "| Task | Train | Validation |", "|---|--:|--:|"]
    for task in sorted({task for task, _ in source.tasks}):
        lines.append(f"| {_escaped(task)} | {source.tasks[task, 'train']:,} | {source.tasks[task, 'val']:,} |")
    lines += [f"| All | {sizes['train']:,} | {sizes['val']:,} |", "", "## Use", "", usage, "", "## How it was made", ""]
    lines.append(
        f"- The split is made {_SPLIT_RULES[settings.split]}, with a validation share of {settings.val_fraction:g}. "
        "Samples of one pair or one picture are on the same side."
    )
    if is_table:
        lines.append(f"- The prompts are in the dialect `{settings.dialect}` and the mode `{settings.mode}`.")
    elif source.pictures:
        lines.append("- Samples that share a picture are one image here, with the objects of them all.")
    if settings.max_pixels:
        lines.append(f"- Pictures of more than {settings.max_pixels:,} pixels were resized, with their labels.")
    if (folder / CREDITS_FILE).is_file():
        lines.append(f"- The pictures show 3D models that [{CREDITS_FILE}]({CREDITS_FILE}) credits.")
    lines.append(f"- The generator version is {info['generator_version']}.")
    if info.get("recipe"):
        lines += ["", "The recipe was:", "", "```json", json.dumps(info["recipe"], indent=2), "```"]
    (folder / "README.md").write_bytes("".join(f"{line}\n" for line in lines).encode(errors="replace"))


def _escaped(text: str) -> str:
    return re.sub(r"[^\w. -]", lambda match: f"&#{ord(match[0])};", text)
