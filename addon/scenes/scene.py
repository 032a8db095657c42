"""A scene as plain data. Samplers make one, Blender is built from one, and reading Blender back gives one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Vector
from ..geometry.camera import Camera
from ..geometry.mesh import Mesh
from ..geometry.surface.material import Material
from ..geometry.transform import transform
from .assets.library import NO_ASSETS, Library
from .environment import Sky
from .palette import color_name

# A mask pixel has 16 bits.
MAX_OBJECTS = 65_535


@dataclass(frozen=True, eq=False)
class Item:
    """A mesh placed in a scene. With an `id` it is a countable object; without one it is part of the surroundings."""

    name: str
    mesh: Mesh
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    # The #RRGGBB of those materials of the mesh that have no colour of their own.
    tint: str = "#CCCCCC"
    id: int = 0
    type: str = ""
    # What the item shows if it is a sign that a question may depend on, such as a marker's letter.
    sign: str = ""
    # The id of the object that a marker points at.
    marks: int = 0
    # Whether edits have left a generated object too unlike its type to be counted as one.
    reshaped: bool = False
    # The name of the user's asset that it shows, if it shows one. Its materials are the user's, in every look.
    asset: str = ""
    # More meshes that belong to it, each placed in the world. They are not joined, so that instances stay shared.
    parts: tuple["Item", ...] = ()

    @property
    def materials(self) -> tuple[Material, ...]:
        return tuple(own if own.color else replace(own, color=self.tint) for own in self.mesh.materials)

    @property
    def color(self) -> str | None:
        return color_name(self.tint)

    @property
    def location(self) -> Floats:
        return self.matrix[:3, 3]

    @property
    def dimensions(self) -> Floats:
        """The size along the item's own axes, as Blender's sidebar gives it."""
        low, high = self.bounds
        return np.asarray((high - low) * np.sqrt((self.matrix[:3, :3] ** 2).sum(axis=0)))

    @cached_property
    def bounds(self) -> Floats:
        """The lowest and the highest corner of the item and its parts, in its own axes."""
        if not self.parts:
            return self.mesh.bounds
        to_own = np.linalg.pinv(self.matrix)
        placed = (transform(to_own @ part.matrix, part.mesh.vertices) for part in self.parts)
        corners = np.concatenate([self.mesh.bounds, *([each.min(axis=0), each.max(axis=0)] for each in placed)])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def world_vertices(self) -> Floats:
        return transform(self.matrix, self.mesh.vertices)


@dataclass(frozen=True)
class Sun:
    """`strength` 1 shows a surface that faces the light in its own colour. `softness` is in degrees."""

    toward_light: Vector
    strength: float
    color: str = "#FFFFFF"
    softness: float = 8.0


@dataclass(frozen=True)
class Lighting:
    """An even sky, and suns. The first sun is the key light."""

    suns: tuple[Sun, ...]
    sky_strength: float
    sky_color: str = "#FFFFFF"
    # An environment map, which then lights the scene in place of the even sky.
    sky: Sky | None = None


@dataclass(frozen=True)
class Place:
    """Where an object is, judged by its position alone."""

    # The name of the item that it rests on, or None if it rests on nothing.
    support: str | None = None
    # The keys that the family adds to the object's entry in the trace.
    keys: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Stage:
    """The structure that a scene's objects rest on. Each family has a subclass.

    A .blend file stores the fields as JSON, so that a scene can be checked and labelled again after an edit.
    """

    variant: str

    def places(self, scene: "Scene") -> dict[int, Place]:
        """Find the place of each object, by id."""
        raise NotImplementedError

    def trace(self, scene: "Scene", operands: Mapping[str, Any]) -> dict[str, Any]:
        """Give the keys that the family adds to a record's trace."""
        return {}

    def faults(self, scene: "Scene") -> list[tuple[str, str]]:
        """Give an item's name and a sentence for each way in which edits have broken the stage."""
        return []

    def repaired(self, scene: "Scene") -> list[Item]:
        """Give new meshes for the items that must change when objects are moved or deleted."""
        return []


@dataclass(frozen=True, eq=False)
class Scene:
    items: tuple[Item, ...]
    camera: Camera
    lighting: Lighting
    # None for a scene that Scene Tally did not generate.
    stage: Stage | None = None
    # The assets that its request could draw on.
    library: Library = NO_ASSETS

    @cached_property
    def countable(self) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.id)

    @cached_property
    def places(self) -> dict[int, Place]:
        return self.stage.places(self) if self.stage else dict.fromkeys((obj.id for obj in self.countable), Place())

    def with_repairs(self) -> "Scene":
        """Fit the stage to the objects as they now are."""
        repaired = {item.name: item for item in (self.stage.repaired(self) if self.stage else ())}
        return replace(self, items=tuple(repaired.get(item.name, item) for item in self.items))

    def find(self, name: str) -> Item | None:
        return next((item for item in self.items if item.name == name), None)
