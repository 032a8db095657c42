"""What the page knows of one sample."""

from typing import Any

from ...scenes.nouns import singular
from ...schema import ShapeError, validate
from ...tasks.requests import drawn_look
from ..format.facts import COUNTS, OCCLUSIONS, SIZES, KnownDifficulty, difficulty_of, pair_id
from ..format.files import named_files
from ..format.layers.depth import DEPTH, DepthEntry, depth_entry, preview_range
from ..format.record import task_name
from ..format.types import Box, Object, RawRecord, Record

Card = dict[str, Any]


def card_of(record: Record) -> Card:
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
        **_dials(record),
        "pair": _pair(record),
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


def _dials(record: Record) -> dict[str, str | None]:
    """Give a sample's choice in the menus for its level, look and dials, and its difficulty in words."""
    reached, params = difficulty_of(record), record["params"]
    groups = {
        "occlusion": OCCLUSIONS.group(reached["occlusion"]),
        "distractors": COUNTS.group(reached["distractors"]),
        "size": SIZES.group(reached["median_size_px"]),
    }
    return {
        "level": None if reached["level"] is None else str(reached["level"]),
        "look": drawn_look(task_name(record), record["instance_seed"], str(params.get("look", "plain")).split(",")),
        "clutter": str(params["clutter"]) if "clutter" in params else None,
        **{name: group[1] if group else None for name, group in groups.items()},
        "difficulty": _in_words(reached),
    }


def _in_words(reached: KnownDifficulty) -> str:
    forms = {
        "objects": "Objects: {}",
        "distractors": "distractors: {}",
        "occlusion": "occlusion: {:.0%}",
        "least_visible": "least visible: {:.0%}",
        "median_size_px": "median size: {:.0f} px",
    }
    return " · ".join(forms[key].format(value) for key, value in reached.items() if key in forms and value is not None)


def _pair(record: RawRecord) -> dict[str, Any] | None:
    if (found := pair_id(record)) is None:
        return None
    box = record["pair"].get("bbox")
    try:
        validate(box, Box)
    except ShapeError:
        box = None
    return {"id": found, "edit": str(record["pair"].get("edit")), "box": box}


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
