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
from ..format.files import named_files
from ..format.paths import FILES_A_FOLDER
from ..format.record import task_name
from ..format.types import Object, Record
from ..store.dataset import Dataset

SHARD_SIZE = 120

Card = dict[str, Any]


def write_gallery(directory: Path) -> None:
    cards = map(_card, Dataset.open(directory).records())
    before, after = _template().split("/* DATA */")
    places: dict[tuple[str, str, int], int] = {}
    totals: Counter[int] = Counter()
    first_shard: list[Card] = []
    with replacing(directory / "index.html", durable=False) as scratch, scratch.open("wb") as page:
        page.write(f"{before}const KIND_OF = [\n".encode())
        for number in count():
            shard = list(islice(cards, SHARD_SIZE))
            if not shard:
                break
            kinds = [places.setdefault((card["task"], card["variant"], card["answer"]), len(places)) for card in shard]
            totals.update(kinds)
            page.write(f"{','.join(map(str, kinds))},\n".encode())
            if number:
                _update(_shard_path(directory, number), f"shard({_script_value(shard)});\n".encode())
            else:
                first_shard = shard
        constants = {
            "KINDS": [[*kind, totals[place]] for kind, place in places.items()],
            "FIRST_SHARD": first_shard,
            "SHARD_SIZE": SHARD_SIZE,
            "SHARDS_A_FOLDER": FILES_A_FOLDER,
        }
        declarations = "".join(f"const {name} = {_script_value(value)};\n" for name, value in constants.items())
        page.write(f"];\n{declarations}{after}".encode())
    _remove_shards(directory, start=max(number, 1))


def _template() -> str:
    def text(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    page = text("page.html").replace("/* STYLE */", text("style.css"))
    return page.replace("/* SCRIPT */", text("sample.js") + text("browse.js"))


def _card(record: Record) -> Card:
    (image,), trace, annotation = record["images"], record["trace"], record["annotation_gt"]
    marks, targets = annotation["value"], set(trace["target_ids"])
    groups = marks if isinstance(marks, dict) else {"boxes": marks} if annotation["type"] == "bbox_set" else {}
    return {
        "index": record["index"],
        "id": record["instance_id"],
        # As text, because JavaScript rounds whole numbers past 2**53.
        "seed": str(record["instance_seed"]),
        "task": task_name(record),
        "variant": record["scene_variant"],
        "files": {name: path for name, (path, _) in named_files(record).items()},
        "width": image["width"],
        "height": image["height"],
        "question": trace["question"],
        "prompt": record["prompt"],
        "program": trace["program"],
        "answer": record["answer_gt"]["value"],
        "groups": list(groups.items()),
        "segments": marks if annotation["type"] == "segment_set" else [],
        "objects": [[obj["bbox"], _describe(obj), int(obj["id"] in targets)] for obj in trace["objects"]],
    }


def _describe(obj: Object) -> str:
    words = f"id {obj['id']}:", obj.get("color"), singular(obj["type"])
    return " ".join(filter(None, words))


def _script_value(value: Any) -> str:
    """ASCII with no `<`, so that no text can end the script element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _shard_path(directory: Path, number: int) -> Path:
    return directory / "gallery" / f"{number // FILES_A_FOLDER:04d}" / f"{number:07d}.js"


def _update(path: Path, content: bytes) -> None:
    """Leave an unchanged shard alone, so that copying an extended dataset again moves only what is new."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content, durable=False)


def _remove_shards(directory: Path, start: int) -> None:
    for number in count(start):
        try:
            _shard_path(directory, number).unlink()
        except FileNotFoundError:
            return
