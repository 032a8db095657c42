"""One asset: what the manifest says of it, and its model in the forms that the families place."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...geometry.mesh import Mesh
from ..objects.loose_shape import MILLIMETRE, LooseShape
from ..objects.object_type import ObjectType
from ..palette import COLORS
from .model import UP_TURNS, Measures, decode_measures, decode_mesh
from .names import as_name
from .poses import find_rests, surface_centre

AUTO, NO_COLOR = "auto", "none"
# A "white box" cannot be asked about as a red one.
COLOR_WORDS = {*COLORS, "white", "black", "grey", "gray", "pink", "gold", "silver"}
# The tint of an object that has no named colour.
NEUTRAL = "#FFFFFF"
# How long and how wide an asset must be in the picture of a pile, in pixels. A slender one needs no more than the last.
MIN_LENGTH_PX, MIN_WIDTH_PX, ENOUGH_PX = 26, 16, 48
# It stands this far above a belt, in metres, so that a floor of no thickness does not lie in the belt's plane.
CLEARANCE = 0.002

# Gives a library's file by its content hash, or raises InputError.
Reader = Callable[[str], bytes]


@dataclass(frozen=True)
class Entry:
    """An asset's table in the manifest. docs/assets.md explains each key."""

    model: str
    noun: str
    plural: str = ""
    # 0 keeps the size that the model's file gave.
    size: float = 0.0
    up: str = "+z"
    turn: float = 0.0
    color: str = AUTO
    repaint: bool = True
    pile: bool = True
    stack: bool = True
    credit: str = ""
    source: str = ""


class ShellShape(LooseShape):
    """A loose shape whose model may be open. It is modelled about its centre of mass."""

    @cached_property
    def mesh(self) -> Mesh:
        return replace(self._modelled, vertices=(self._modelled.vertices * MILLIMETRE).round(12) + 0.0)


@dataclass(frozen=True, eq=False)
class Asset:
    name: str
    entry: Entry
    read: Reader = field(repr=False)

    @property
    def noun(self) -> str:
        return self.entry.noun

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The values of `object_type` that ask for it."""
        return tuple(dict.fromkeys((self.name, as_name(self.noun))))

    @cached_property
    def measures(self) -> Measures:
        return decode_measures(self.read(self.entry.model))

    @property
    def size(self) -> float:
        return self.entry.size or self.measures.size

    @property
    def color(self) -> str | None:
        """The named colour that it has in its own materials, if any."""
        return {AUTO: self.measures.color, NO_COLOR: None}.get(self.entry.color, self.entry.color)

    @property
    def tint(self) -> str:
        """The tint by which an item that wears its own materials reports their named colour."""
        return COLORS[self.color] if self.color else NEUTRAL

    @property
    def can_be_painted(self) -> bool:
        names_a_color = not COLOR_WORDS.isdisjoint(as_name(self.noun).split("_"))
        return (
            self.entry.repaint
            and not names_a_color
            and self.entry.color != NO_COLOR
            and self.measures.paint_slot is not None
        )

    @property
    def colors(self) -> tuple[str, ...]:
        """The colours in which it may appear in a colour question."""
        return tuple(COLORS) if self.can_be_painted else (self.color,) if self.color else ()

    @cached_property
    def mesh(self) -> Mesh:
        """The model with Z up and a longest side of about 1."""
        mesh = decode_mesh(self.read(self.entry.model))
        if (self.entry.up, self.entry.turn) == (Entry.up, Entry.turn):
            return mesh
        turned = mesh.turned(*UP_TURNS[self.entry.up]).turned(z=self.entry.turn)
        return replace(turned, vertices=turned.vertices.round(9) + 0.0)

    @cached_property
    def standing(self) -> ObjectType:
        """The form in which it rides a carousel."""
        return _Standing(self.noun, lambda: self.mesh)

    @cached_property
    def painted(self) -> ObjectType:
        """The same, with its main material in the item's tint."""
        return _Standing(self.noun, lambda: self.with_paint(self.mesh))

    @cached_property
    def loose(self) -> LooseShape:
        """The form in which it lies in a pile, at its real size."""
        vertices = self.mesh.vertices - surface_centre(self.mesh)
        model = replace(self.mesh, vertices=vertices * (self.size / MILLIMETRE))
        least = min(max(MIN_WIDTH_PX / sorted(self.measures.extents)[1], MIN_LENGTH_PX), ENOUGH_PX)
        return ShellShape(lambda: model, find_rests(np.unique(vertices, axis=0)), round(least))

    @cached_property
    def loose_painted(self) -> Mesh:
        return self.with_paint(self.loose.mesh)

    def with_paint(self, mesh: Mesh) -> Mesh:
        """Let the main material of one of its meshes take the item's tint."""
        slot = self.measures.paint_slot
        materials = (replace(each, color=None) if at == slot else each for at, each in enumerate(mesh.materials))
        return replace(mesh, materials=tuple(materials))


class _Standing(ObjectType):
    @cached_property
    def mesh(self) -> Mesh:
        return super().mesh.moved(z=CLEARANCE)
