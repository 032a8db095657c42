"""What a .blend remembers of its sample: the question, the stage, and the labels last accepted."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from ..errors import InputError
from ..families.carousel.belt import Belt, Carousel
from ..families.fixture.surface import Surface
from .labelled import Labelled, Query
from .sampling import Origin

SNAPSHOT_VERSION = 1


@dataclass(frozen=True)
class Snapshot:
    query: Query
    origin: Origin
    stage: Surface | Carousel | None
    text: str
    answer: int
    target_ids: list[int]
    # As in a record's trace.
    camera: dict[str, Any]
    objects: list[dict[str, Any]]

    @classmethod
    def of(cls, labelled: Labelled, origin: Origin) -> "Snapshot":
        stage, result = labelled.scene.stage, labelled.result
        assert isinstance(stage, Surface | Carousel | None)
        objects = [dict(obj) for obj in labelled.objects.members]
        return cls(
            labelled.query, origin, stage, labelled.text, result.answer, result.target_ids, labelled.camera, objects
        )

    def dumps(self) -> str:
        data = asdict(self)
        return json.dumps({"version": SNAPSHOT_VERSION, "asked": data.pop("query"), **data})

    @classmethod
    def loads(cls, text: str) -> "Snapshot":
        try:
            data = json.loads(text)
            if data.pop("version") <= SNAPSHOT_VERSION:
                parts = {
                    "query": Query(**data.pop("asked")),
                    "origin": Origin(**data["origin"]),
                    "stage": _stage(data["stage"]),
                }
                return cls(**data | parts)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The labels stored in this scene are damaged. Generate or label it again.") from error
        raise InputError("This scene was labelled by a newer Scene Tally. Update the extension to work on it.")


def _stage(data: dict[str, Any] | None) -> Surface | Carousel | None:
    if data and "belts" in data:
        belts = [Belt(**belt | {"semi_axes": tuple(belt["semi_axes"])}) for belt in data["belts"]]
        return Carousel(data["variant"], belts)
    return Surface(**data) if data else None
