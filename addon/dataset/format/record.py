"""One record of format 1, from a labelled scene."""

import hashlib
import json
from typing import Any

from ...tasks.labelled import Labelled
from ...tasks.question import FIXTURE
from ...tasks.sampling import Origin

Record = dict[str, Any]

FORMAT_VERSION = 1
FILES_A_FOLDER = 1000
ANNOTATION_REWARDS = {
    "bbox_set": "bbox_set_soft_iou_v0",
    "bbox_set_map": "bbox_set_map_soft_iou_v0",
    "segment_set": "segment_set_soft_distance_v0",
}


def sample_path(kind: str, index: int) -> str:
    """Where a dataset keeps the `images`, `masks` or `blends` file of a record."""
    return f"{kind}/{index // FILES_A_FOLDER:04d}/{index:07d}.{'blend' if kind == 'blends' else 'png'}"


def instance_id(task_id: str, origin: Origin, *content: Any) -> str:
    """`content` tells apart the edits of one sample."""
    identity = json.dumps([task_id, origin.seed, origin.params, origin.generator_version, *content], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def make_record(
    labelled: Labelled,
    origin: Origin,
    *,
    index: int = 0,
    engine: str = "draft",
    sha256: str | None = None,
    look: str | None = None,
) -> Record:
    """`sha256` is that of the image's file, where there is one. `look` tells apart pictures with the same labels."""
    scene, query, result = labelled.scene, labelled.query, labelled.result
    question, prompts, trace = query.question, labelled.prompts, _trace(labelled, origin)
    trace |= {"look": look} if look else {}
    size = {"width": scene.camera.width, "height": scene.camera.height}
    return {
        "instance_id": instance_id(question.task_id, origin, *([trace] if origin.edited else [])),
        "instance_seed": origin.seed,
        "domain": "three_d",
        "scene_id": question.family.scene_id,
        "scene_variant": scene.stage.variant if scene.stage else "custom",
        "task": question.task_id,
        "query_id": query.query_id,
        "prompt": prompts["answer_and_annotation"],
        "prompt_variants": prompts,
        "images": [
            {"image_id": "img0", "format": "png", "path": sample_path("images", index), **size, "sha256": sha256}
        ],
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
        "mask": sample_path("masks", index),
        "trace": trace,
    }


def _trace(labelled: Labelled, origin: Origin) -> dict[str, Any]:
    scene, query = labelled.scene, labelled.query
    question = query.question
    color_role = "semantic_filter" if "color" in query.operands else "non_semantic_visual_variation"
    return {
        "program": labelled.result.text,
        "question": labelled.text,
        "internal_query_id": question.id_ending.replace("_object", "")
        if query.query_id == "single"
        else query.query_id,
        "prompt_bundle": question.family.prompt_bundle,
        "generator_version": origin.generator_version,
        "edited": origin.edited,
        **(scene.stage.trace(scene) if scene.stage else {}),
        **({"color_role": color_role} if question.family is FIXTURE else {}),
        "operands": query.operands,
        "target_ids": labelled.result.target_ids,
        "camera": labelled.camera,
        "objects": labelled.objects.members,
    }
