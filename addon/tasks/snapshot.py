"""What a .blend file stores about its sample: the question, the stage, and the labels that were last accepted."""

import json
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

from ..errors import InputError
from ..scenes.scene import Stage
from ..schema import BigInt
from .labelled import Labelled, Query
from .registry import FAMILIES
from .sampling import Origin

SNAPSHOT_VERSION = 2


class _Seed(TypedDict):
    seed: BigInt


class StoredSeed(TypedDict):
    """The part of a stored snapshot by which `verify` tells whose .blend file it is. Every version has it."""

    origin: _Seed


@dataclass(frozen=True)
class Snapshot:
    query: Query
    origin: Origin
    stage: Stage | None
    text: str
    answer: int
    target_ids: list[int]
    # These three are as in a record.
    camera: dict[str, Any]
    objects: list[dict[str, Any]]
    annotation: dict[str, Any]
    # With the family and the annotation, the labels can be shown while the question's plug-in is not loaded.
    family: str

    @classmethod
    def of(cls, labelled: Labelled, origin: Origin) -> "Snapshot":
        query, result = labelled.query, labelled.result
        return cls(
            query,
            origin,
            labelled.scene.stage,
            labelled.text,
            result.answer,
            result.target_ids,
            labelled.camera,
            labelled.facts["objects"],
            {"type": result.annotation_type, "value": result.annotation},
            query.question.family.name,
        )

    def dumps(self) -> str:
        data = asdict(self)
        return json.dumps({"version": SNAPSHOT_VERSION, "asked": data.pop("query"), **data})

    @classmethod
    def loads(cls, text: str) -> "Snapshot":
        try:
            data = json.loads(text)
            if (version := data.pop("version")) > SNAPSHOT_VERSION:
                raise InputError("This scene was labelled by a newer Scene Tally. Update the extension to work on it.")
            query = Query(**data.pop("asked"))
            if version == 1:
                data |= _added_since_version_1(query, data["objects"])
            if data["family"] not in FAMILIES:
                raise InputError(f"This scene is a {data['family']} scene, which this Scene Tally does not know.")
            load_stage = FAMILIES[data["family"]].load_stage
            stage = load_stage(data["stage"]) if load_stage else None
            return cls(**data | {"query": query, "origin": Origin(**data["origin"]), "stage": stage})
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The labels stored in this scene are damaged. Generate or label it again.") from error


def _added_since_version_1(query: Query, objects: list[dict[str, Any]]) -> dict[str, Any]:
    result = query.question.solve({"objects": objects, "operands": query.operands})
    annotation = {"type": result.annotation_type, "value": result.annotation}
    return {"family": query.question.family.name, "annotation": annotation}
