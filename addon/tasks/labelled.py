"""A scene, a question about it, and everything that follows from the two."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..geometry.arrays import rounded
from ..raster.visibility.labels import Labels, label
from ..raster.visibility.view import View, look_at
from ..scenes.scene import Item, Scene
from .options import DEFAULT_MIN_VISIBLE
from .program import Result, Selection, everything
from .prompts import prompt_variants, question_text
from .question import Operands, Question
from .registry import find_question

# The least length of a thing, as a share of the image's diagonal; and in pixels, where a scene is crowded on request.
MIN_LENGTH_SHARE = 0.02
CROWDED_MIN_LENGTH = 12


@dataclass(frozen=True)
class Query:
    """A question as put to one scene. Holds only what JSON can, because a .blend stores it."""

    task: str
    query_id: str
    operands: Operands
    wording: int = 0
    min_visible: float = DEFAULT_MIN_VISIBLE
    crowded: bool = False

    @property
    def question(self) -> Question:
        return find_question(self.task)


@dataclass(frozen=True, eq=False)
class Labelled:
    scene: Scene
    query: Query

    @cached_property
    def view(self) -> View:
        return look_at(self.scene)

    @cached_property
    def labels(self) -> Labels:
        return label(self.view)

    @cached_property
    def objects(self) -> Selection:
        """The trace's `objects`. A thing of which no pixel shows is not in the picture, so it is left out."""
        markers = {item.marks: item.sign for item in self.scene.items if item.marks}
        shown = (obj for obj in self.scene.countable if self.labels.items[obj.name].pixels)
        return everything([self._describe(obj, markers) for obj in sorted(shown, key=lambda obj: obj.id)])

    @cached_property
    def result(self) -> Result:
        return self.query.question.program(self.objects, **self.query.operands)

    @property
    def text(self) -> str:
        """The question alone, without conventions or the reply's format."""
        query = self.query
        return question_text(query.question, query.query_id, query.wording, query.operands, self._element)

    @property
    def prompts(self) -> dict[str, str]:
        size = self.scene.camera.width, self.scene.camera.height
        return prompt_variants(self.text, self.query.question, self.query.operands, self._element, self.result, size)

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
    def _element(self) -> str:
        return str(getattr(self.scene.stage, "element", None) or self.query.operands.get("type", "object"))

    def _describe(self, obj: Item, markers: dict[int, str]) -> dict[str, Any]:
        seen, place = self.labels.items[obj.name], self.scene.places[obj.id]
        location, dimensions = rounded([obj.location, obj.dimensions])
        return {
            "id": obj.id,
            **({} if self.scene.stage else {"name": obj.name}),
            "type": obj.type,
            "color": obj.color,
            **{key: getattr(place, key) for key in self.query.question.family.place_keys},
            **({"marker": markers[obj.id]} if obj.id in markers else {}),
            "location": location,
            "dimensions": dimensions,
            "bbox": list(seen.bbox or ()),
            "unoccluded_bbox": list(seen.unoccluded_bbox or ()),
            "center": list(seen.center),
            "point": list(seen.point or ()),
            "pixels": seen.pixels,
            "visible_fraction": round(seen.visible_fraction, 4),
        }
