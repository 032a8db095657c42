"""What a .blend file stores about its sample: the question, the stage, and the labels that were last accepted."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from ..errors import InputError
from ..scenes.scene import Stage
from ..schema import BigInt
from .labelled import Disagreement, Labelled, Query, Suggestion
from .registry import FAMILIES
from .sampling import Origin

SNAPSHOT_VERSION = 2
# These fields are stored only where they hold something, so that earlier releases can read most snapshots.
OPTIONAL = ("disagreements", "suggestion", "others")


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
    disagreements: tuple[Disagreement, ...] = ()
    suggestion: Suggestion | None = None
    # In a user's own scene: the classes that were labelled beside this one.
    others: tuple["Snapshot", ...] = ()

    @property
    def classes(self) -> tuple["Snapshot", ...]:
        """One snapshot for each labelled class, starting with this one."""
        return replace(self, others=()), *self.others

    @classmethod
    def of_classes(cls, classes: Sequence["Snapshot"]) -> "Snapshot":
        return replace(classes[0], others=tuple(classes[1:]))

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
            labelled.disagreements,
            labelled.suggestion,
        )

    def dumps(self) -> str:
        data = asdict(replace(self, others=())) | {"others": [json.loads(each.dumps()) for each in self.others]}
        data = {key: value for key, value in data.items() if value or key not in OPTIONAL}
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
            data["disagreements"] = tuple(Disagreement(**each) for each in data.get("disagreements", ()))
            data["suggestion"] = Suggestion(**data["suggestion"]) if "suggestion" in data else None
            data["others"] = tuple(cls.loads(json.dumps(each)) for each in data.get("others", ()))
            return cls(**data | {"query": query, "origin": Origin(**data["origin"]), "stage": stage})
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The labels stored in this scene are damaged. Generate or label it again.") from error


def _added_since_version_1(query: Query, objects: list[dict[str, Any]]) -> dict[str, Any]:
    result = query.question.solve({"objects": objects, "operands": query.operands})
    annotation = {"type": result.annotation_type, "value": result.annotation}
    return {"family": query.question.family.name, "annotation": annotation}
