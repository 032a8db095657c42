"""One row of the pile's variants, and what its builder is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....geometry.arrays import Floats
from ....geometry.mesh import Mesh
from ....scenes.palette import STANDS_OUT, color_distance
from ....scenes.random_stream import RandomStream


class Form(NamedTuple):
    """The floor's corners, the wall's height at each, and how far it leans out for each unit of height."""

    outline: Floats
    heights: Floats
    flare: float = 0.0


@dataclass(frozen=True)
class Room:
    """The room that a pile is given, in millimetres. X runs to the right of the picture and Y away."""

    width: float
    depth: float
    form: Form
    # How many times larger everything will be in the scene.
    scale: float
    # The colours of the objects, which the floor must set off.
    object_tints: Sequence[str]
    rng: RandomStream

    @property
    def span(self) -> float:
        return max(self.width, self.depth)

    def against(self, tint: str) -> "Room":
        """The room in which to choose what lies behind a part of this tint."""
        return replace(self, object_tints=[tint])

    def backing(self, tints: Sequence[str]) -> str:
        """One of the tints from which every object stands out, or else the best."""
        contrast = {tint: min((color_distance(tint, own) for own in self.object_tints), default=99) for tint in tints}
        enough = min(STANDS_OUT, max(contrast.values()))
        return self.rng.choice([tint for tint in tints if contrast[tint] >= enough])


class Part(NamedTuple):
    """An item of the surroundings, in millimetres."""

    name: str
    mesh: Mesh
    tint: str


@dataclass(frozen=True)
class PileVariant:
    name: str
    # Where the objects are, as a prompt says it.
    phrase: str
    # The floor and walls for a width and depth. They must grow in proportion with those.
    form: Callable[[float, float], Form]
    # The surroundings, of which the first part holds the pile.
    furnish: Callable[[Room], list[Part]]
    # The lowest and the highest camera, in degrees above the floor.
    elevations: tuple[float, float] = (48, 86)
    # The share of the image that objects can use when the room just fills it.
    usable: float = 0.7
    # The share of the image that is kept round the room, if the pile allows, to show what holds it.
    margin: float = 0
    # Whether the floor runs on far beyond the room, so that only the image bounds the pile.
    endless: bool = False
    # The width in millimetres that the room should have. Hardware is enlarged to suit it.
    usual_width: float = 0
