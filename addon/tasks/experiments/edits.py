"""Edits of one object, from which minimal pairs are made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from ...scenes.nouns import object_name
from ...scenes.palette import COLORS
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item, Scene

if TYPE_CHECKING:
    from ..labelled import Labelled

EditName = Literal["add", "remove", "recolor", "retype", "move"]


@dataclass(frozen=True)
class Edit:
    name: EditName
    # The object as it was, unless it is added, and as it becomes, unless it is removed. Both have one id.
    before: Item | None
    after: Item | None

    @property
    def id(self) -> int:
        obj = self.before or self.after
        assert obj
        return obj.id

    def applied(self, scene: Scene) -> Scene:
        """Edit a scene, and repair its stage as Relabel does."""
        items = [self.after if item is self.before else item for item in scene.items]
        return replace(scene, items=tuple(filter(None, items if self.before else [*items, self.after]))).with_repairs()


@dataclass(frozen=True)
class Pair:
    """How a scene and its twin differ."""

    # What turns the first half into the second.
    edit: EditName
    # The union of the edited object's boxes in both halves.
    bbox: tuple[int, int, int, int]


def targets_of(labelled: "Labelled", rng: RandomStream) -> list[Item]:
    """List the objects that count, in random order."""
    ids = set(labelled.result.target_ids)
    return rng.shuffled(obj for obj in labelled.scene.countable if obj.id in ids)


def removals(labelled: "Labelled", rng: RandomStream) -> Iterator[Edit]:
    return (Edit("remove", obj, None) for obj in targets_of(labelled, rng))


def recolorings(labelled: "Labelled", rng: RandomStream) -> Iterator[Edit]:
    """Give a counted object the colour of another of its type, so that the edit brings nothing new into the scene."""
    names_a_color = any(str(operand) in COLORS for operand in labelled.query.operands.values())
    for obj in targets_of(labelled, rng) if names_a_color or labelled.query.question.scenes_of else ():
        # An asset takes another colour only as a mesh that is made to be painted.
        alike = (
            each
            for each in labelled.scene.countable
            if each.type == obj.type and (each.mesh is obj.mesh or not obj.asset)
        )
        others = [each for each in alike if each.color != obj.color]
        if others:
            yield Edit("recolor", obj, replace(obj, tint=rng.choice(others).tint))


def retypings(labelled: "Labelled", rng: RandomStream) -> Iterator[Edit]:
    """Give a counted object the shape of another in the scene, of its own colour if there is one."""
    for obj in targets_of(labelled, rng):
        others = [each for each in labelled.scene.countable if each.type != obj.type]
        if others:
            model = rng.choice([each for each in others if each.color == obj.color] or others)
            name = object_name(model.type, obj.id)
            yield Edit("retype", obj, replace(model, name=name, id=obj.id, matrix=obj.matrix))
