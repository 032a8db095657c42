"""A scene, a question about it, and everything that follows from the two."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from ..geometry.arrays import rounded
from ..raster.visibility.labels import Labels, label
from ..raster.visibility.view import View, look_at
from ..scenes.look.materials import natural_mesh
from ..scenes.scene import Item, Scene
from .assets import look_alike_pairs
from .experiments.edits import Pair
from .options import MIN_VISIBLE
from .program import Result, Selection, everything
from .prompts import prompt_fields, prompt_variants, question_text
from .question import Operands, Question
from .registry import find_question

# The least length of an object: as a share of the image's diagonal, and in pixels where `count` crowds the scene.
MIN_LENGTH_SHARE = 0.02
CROWDED_MIN_LENGTH = 12


@dataclass(frozen=True)
class Query:
    """A question as it is put to one scene. A .blend file stores the fields as JSON."""

    task: str
    query_id: str
    operands: Operands
    wording: int = 0
    min_visible: float = MIN_VISIBLE.example
    crowded: bool = False
    level: int | None = None

    @property
    def question(self) -> Question:
        return find_question(self.task)


@dataclass(frozen=True)
class Disagreement:
    """Something in a user's scene with which labels and picture cannot agree. `name` is that of its cause."""

    kind: str
    name: str
    message: str


@dataclass(frozen=True)
class Suggestion:
    """Another value of `per` that the user is likely to mean, and why."""

    per: str
    reason: str


@dataclass(frozen=True, eq=False)
class Labelled:
    scene: Scene
    query: Query
    # Only for one half of a minimal pair.
    pair: Pair | None = None
    # These are only for a user's own scene. `estimated` names the objects whose hidden part is not known exactly.
    disagreements: tuple[Disagreement, ...] = ()
    suggestion: Suggestion | None = None
    estimated: frozenset[str] = frozenset()

    @cached_property
    def view(self) -> View:
        return look_at(self.scene)

    @cached_property
    def labels(self) -> Labels:
        return label(self.view)

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The keys of the trace that programs may read. An object of which no pixel shows is left out."""
        scene, operands = self.scene, self.query.operands
        markers = {item.marks: item.sign for item in scene.items if item.marks}
        shown = sorted((obj for obj in scene.countable if self.labels.items[obj.name].pixels), key=lambda obj: obj.id)
        boxes = rounded([(obj.location, obj.dimensions) for obj in shown])
        return {
            **(scene.stage.trace(scene, operands) if scene.stage else {}),
            **({"look_alikes": pairs} if scene.library and (pairs := look_alike_pairs(scene, operands)) else {}),
            **({"disagreements": list(map(asdict, self.disagreements))} if self.disagreements else {}),
            "operands": operands,
            "camera": self.camera,
            "objects": [self._describe(obj, box, markers) for obj, box in zip(shown, boxes, strict=True)],
        }

    @property
    def objects(self) -> Selection:
        return everything(self.facts)

    @cached_property
    def result(self) -> Result:
        return self.query.question.solve(self.facts)

    @property
    def text(self) -> str:
        """The question alone, without its conventions or the reply's format."""
        query = self.query
        return question_text(query.question, query.query_id, query.wording, self._fields)

    @property
    def prompts(self) -> dict[str, str]:
        size = self.scene.camera.width, self.scene.camera.height
        return prompt_variants(self.text, self.query.question, self._fields, self.result, size)

    def with_query(self, query: Query) -> "Labelled":
        """Put another question to the same scene, without rasterizing it again."""
        return self._with_labels(Labelled(self.scene, query))

    def with_items(self, items: Iterable[Item]) -> "Labelled":
        """Add surroundings, in the scene's own look."""
        is_natural = self.scene.camera.film is not None
        added = (replace(item, mesh=natural_mesh(item.mesh)) if is_natural else item for item in items)
        return Labelled(replace(self.scene, items=(*self.scene.items, *added)), self.query)

    def in_pair(self, pair: Pair) -> "Labelled":
        return self._with_labels(Labelled(self.scene, self.query, pair))

    def with_disagreements(self, found: Iterable[Disagreement]) -> "Labelled":
        return self._with_labels(replace(self, disagreements=tuple(found)))

    def _with_labels(self, other: "Labelled") -> "Labelled":
        vars(other).update(view=self.view, labels=self.labels)
        return other

    @property
    def camera(self) -> dict[str, Any]:
        """The trace's `camera`."""
        camera = self.scene.camera
        return {
            "width": camera.width,
            "height": camera.height,
            "projection": "orthographic" if camera.orthographic else "perspective",
            "intrinsics": rounded(camera.intrinsics),
            "world_to_camera": rounded(camera.world_to_camera, 8),
        }

    @property
    def min_length(self) -> float:
        camera = self.scene.camera
        usual = MIN_LENGTH_SHARE * float(camera.width**2 + camera.height**2) ** 0.5
        return float(min(usual, CROWDED_MIN_LENGTH) if self.query.crowded else usual)

    @property
    def _fields(self) -> dict[str, str]:
        return prompt_fields(self.query.question, self.scene, self.query.operands)

    def _describe(self, obj: Item, box: list[Any], markers: dict[int, str]) -> dict[str, Any]:
        seen, place = self.labels.items[obj.name], self.scene.places[obj.id]
        return {
            "id": obj.id,
            **({} if self.scene.stage else {"name": obj.name}),
            "type": obj.type,
            **({"asset": obj.asset} if obj.asset else {}),
            "color": obj.color,
            **place.keys,
            **({"marker": markers[obj.id]} if obj.id in markers else {}),
            "location": box[0],
            "dimensions": box[1],
            "bbox": list(seen.bbox or ()),
            "unoccluded_bbox": list(seen.unoccluded_bbox or ()),
            "center": list(seen.center),
            "point": list(seen.point or ()),
            "pixels": seen.pixels,
            "visible_fraction": round(seen.visible_fraction, 4),
            **({"hidden_part_estimated": True} if obj.name in self.estimated else {}),
        }
