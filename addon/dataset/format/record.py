"""Make a record of format 1 from a labelled scene."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from ...tasks.experiments.difficulty import difficulty_of
from ...tasks.labelled import Labelled
from ...tasks.options import HALF
from ...tasks.registry import known_question
from ...tasks.sampling import Origin
from .paths import IMAGES, MASK
from .types import Record

FORMAT_VERSION = 1
# The long keys of a trace come last, where they are out of a reader's way.
_LAST_KEYS = ("camera", "objects")
ANNOTATION_REWARDS = {
    "bbox_set": "bbox_set_soft_iou_v0",
    "bbox_set_map": "bbox_set_map_soft_iou_v0",
    "segment_set": "segment_set_soft_distance_v0",
}


def task_name(record: Record) -> str:
    """Give a name such as `fixture.count`. A task of a later release goes by its id."""
    question = known_question(record["task"])
    return question.name if question else record["trace"].get("task_name", record["task"])


def origin_of(record: Record) -> Origin:
    trace = record["trace"]
    return Origin(
        record["instance_seed"], record["params"], trace["generator_version"], trace["edited"], trace.get("library", "")
    )


def instance_id(task_id: str, origin: Origin, *content: Any) -> str:
    """Hash what identifies a sample. For an edited sample, `content` tells one edit from another."""
    parts = task_id, origin.seed, origin.params, origin.generator_version, *filter(None, [origin.library]), *content
    identity = json.dumps(parts, sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def record_id(task_id: str, origin: Origin, trace: Mapping[str, Any]) -> str:
    """Give a record's `instance_id`. It follows from the labels, so the `picture_id` is no part of it."""
    labels = {key: value for key, value in trace.items() if key != "picture_id"}
    return instance_id(task_id, origin, *([labels] if origin.edited else []))


def make_record(
    labelled: Labelled,
    origin: Origin,
    *,
    index: int = 0,
    engine: str = "draft",
    image_format: str = "png",
    sha256: str | None = None,
    trace_keys: Mapping[str, Any] | None = None,
    more: dict[str, Any] | None = None,
) -> Record:
    """Make a sample's record.

    `sha256` is the hash of the image's file, if there is one. Its start is the `picture_id` of a user's own scene.
    `more` holds the keys that only some records have, such as `blend`, and `trace_keys` those of the trace.
    """
    scene, query, result = labelled.scene, labelled.query, labelled.result
    question, prompts, trace = query.question, labelled.prompts, _trace(labelled, origin)
    trace |= {"picture_id": sha256[:32]} if sha256 and not scene.stage else {}
    trace |= trace_keys or {}
    file = {"format": image_format, "path": IMAGES[image_format].path(index)}
    size = {"width": scene.camera.width, "height": scene.camera.height}
    record = {
        "instance_id": record_id(question.task_id, origin, trace),
        "instance_seed": origin.seed,
        "domain": "three_d",
        "scene_id": question.family.scene_id,
        "scene_variant": scene.stage.variant if scene.stage else "custom",
        "task": question.task_id,
        "query_id": query.query_id,
        "prompt": prompts["answer_and_annotation"],
        "prompt_variants": prompts,
        "images": [{"image_id": "img0", **file, **size, "sha256": sha256}],
        "answer_gt": {"type": "integer", "value": result.answer},
        "annotation_gt": {"type": result.annotation_type, "value": result.annotation},
        "reward_contract": {
            "reward_contract_version": "v0",
            "answer": {"id": "answer_exact_match_v0", "type": "integer"},
            "annotation": {"id": ANNOTATION_REWARDS[result.annotation_type], "type": result.annotation_type},
        },
        "index": index,
        "params": origin.params,
        "engine": engine,
        "mask": MASK.path(index),
        **(more or {}),
        **_pair(labelled, origin),
        "trace": trace,
    }
    return cast(Record, record)


def _pair(labelled: Labelled, origin: Origin) -> dict[str, Any]:
    if not labelled.pair:
        return {}
    shared = replace(origin, params={key: value for key, value in origin.params.items() if key != HALF.name})
    pair_id = instance_id(labelled.query.question.task_id, shared, "pair")
    return {"pair": {"id": pair_id, "edit": labelled.pair.edit, "bbox": list(labelled.pair.bbox)}}


def _trace(labelled: Labelled, origin: Origin) -> dict[str, Any]:
    query = labelled.query
    question = query.question
    facts = {key: value for key, value in labelled.facts.items() if key not in _LAST_KEYS}
    return {
        "program": labelled.result.text,
        "question": labelled.text,
        "internal_query_id": question.id_ending.replace("_object", "")
        if query.query_id == "single"
        else query.query_id,
        "prompt_bundle": question.family.prompt_bundle,
        "generator_version": origin.generator_version,
        "edited": origin.edited,
        **({"library": origin.library} if origin.library else {}),
        **({"task_name": question.name, "scenes_of": question.scenes_of.name} if question.scenes_of else {}),
        **facts,
        "target_ids": labelled.result.target_ids,
        "difficulty": difficulty_of(labelled, None if origin.edited else query.level),
        **{key: labelled.facts[key] for key in _LAST_KEYS},
    }
