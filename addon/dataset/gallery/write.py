"""Write the page and its shards in one pass over the records.

The page holds the first shard, and one small number a sample by which it filters. It loads other shards on demand.
"""

import json
from collections import Counter
from itertools import count, islice
from pathlib import Path
from typing import Any

from ...files import replacing, write_whole
from ...scenes.nouns import singular
from ...schema import ShapeError, validate
from ..format.files import named_files
from ..format.layers import LAYERS
from ..format.layers.depth import DEPTH, DepthEntry, depth_entry, preview_range
from ..format.paths import FILES_A_FOLDER
from ..format.record import task_name
from ..format.types import Object, Record
from ..store.dataset import Dataset
from .masks import COPIED, update_masks

SHARD_SIZE = 120
# The samples on a page, which is also how many share a script of masks. It divides SHARD_SIZE.
PAGE_SIZE = 24
SCRIPTS = ("sample.js", "numbers.js", "layers.js", "viewer.js", "browse.js")

Card = dict[str, Any]


def write_gallery(directory: Path) -> None:
    cards = map(_card, Dataset.open(directory).records())
    before, after = _template().split("/* DATA */")
    places: dict[tuple[str, str, int], int] = {}
    totals: Counter[int] = Counter()
    first_shard: list[Card] = []
    kinds_of_file = {"image", "mask"}
    with replacing(directory / "index.html", durable=False) as scratch, scratch.open("wb") as page:
        page.write(f"{before}const KIND_OF = [\n".encode())
        for number in count():
            shard = list(islice(cards, SHARD_SIZE))
            if not shard:
                break
            kinds = [places.setdefault((card["task"], card["variant"], card["answer"]), len(places)) for card in shard]
            totals.update(kinds)
            page.write(f"{','.join(map(str, kinds))},\n".encode())
            kinds_of_file.update(*(card["files"] for card in shard))
            _update_masks(directory, number, shard)
            if number:
                _update(_script_path(directory, "", number), f"shard({_script_value(shard)});\n".encode())
            else:
                first_shard = shard
        constants = {
            "KINDS": [[*kind, totals[place]] for kind, place in places.items()],
            "FIRST_SHARD": first_shard,
            "LAYERS": [name for name in ("image", "mask", *LAYERS) if name in kinds_of_file],
            "SHARD_SIZE": SHARD_SIZE,
            "PAGE_SIZE": PAGE_SIZE,
            "SHARDS_A_FOLDER": FILES_A_FOLDER,
        }
        declarations = "".join(f"const {name} = {_script_value(value)};\n" for name, value in constants.items())
        page.write(f"];\n{declarations}{after}".encode())
    _remove_scripts(directory, "", start=max(number, 1))
    _remove_scripts(directory, "masks-", start=-(-totals.total() // PAGE_SIZE))


def _update_masks(directory: Path, number: int, shard: list[Card]) -> None:
    for start in range(0, len(shard), PAGE_SIZE):
        page = shard[start : start + PAGE_SIZE]
        files = [card["files"][name] for card in page for name in COPIED if name in card["files"]]
        update_masks(directory, _script_path(directory, "masks-", (number * SHARD_SIZE + start) // PAGE_SIZE), files)


def _template() -> str:
    def text(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    page = text("page.html").replace("/* STYLE */", text("style.css"))
    return page.replace("/* SCRIPT */", "".join(map(text, SCRIPTS)))


def _card(record: Record) -> Card:
    (image,), trace, annotation = record["images"], record["trace"], record["annotation_gt"]
    marks = annotation["value"]
    groups = marks if isinstance(marks, dict) else {"boxes": marks} if annotation["type"] == "bbox_set" else {}
    return {
        "index": record["index"],
        "id": record["instance_id"],
        # As text, because JavaScript rounds whole numbers past 2**53.
        "seed": str(record["instance_seed"]),
        "task": task_name(record),
        "variant": record["scene_variant"],
        "files": {name: path for name, (_, path) in named_files(record).items()},
        "depth": _depth(record),
        "width": image["width"],
        "height": image["height"],
        "question": trace["question"],
        "prompt": record["prompt"],
        "program": trace["program"],
        "answer": record["answer_gt"]["value"],
        "groups": list(groups.items()),
        "segments": marks if annotation["type"] == "segment_set" else [],
        "targets": trace["target_ids"],
        "objects": [_object(obj) for obj in trace["objects"]],
    }


def _depth(record: Record) -> dict[str, Any] | None:
    """Give what the page needs to colour a sample's depth, or None if it has none or its entry is damaged."""
    try:
        validate(record.get("layers", {}).get("depth"), DepthEntry)
    except ShapeError:
        return None
    entry = depth_entry(record)
    return {"preview": DEPTH.preview_path(record["index"]), "scale": entry["scale"], "range": preview_range(entry)}


def _object(obj: Object) -> list[Any]:
    name = " ".join(filter(None, (obj["color"], singular(obj["type"]))))
    return [obj["id"], obj["bbox"], obj["point"], round(obj["visible_fraction"], 2), name]


def _script_value(value: Any) -> str:
    """Spell a value as ASCII with no `<`, so that no text can end the script element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _script_path(directory: Path, prefix: str, number: int) -> Path:
    return directory / "gallery" / f"{prefix}{number // FILES_A_FOLDER:04d}" / f"{number:07d}.js"


def _update(path: Path, content: bytes) -> None:
    """Leave an unchanged shard alone, so that copying an extended dataset again moves only what is new."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content, durable=False)


def _remove_scripts(directory: Path, prefix: str, start: int) -> None:
    for number in count(start):
        try:
            _script_path(directory, prefix, number).unlink()
        except FileNotFoundError:
            return
