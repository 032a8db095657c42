"""The room round a carousel, as its camera sees it: X runs to the right and Y away."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.mesh import Mesh, join
from ....geometry.shapes import box, quad
from ....geometry.surface.material import Material
from ....geometry.transform import rotation, translation
from ....scenes.scene import Item
from ..belt import WALL_GAP, Belt

# Large enough to fill an image of any allowed shape, and no taller, since a wall takes light from the sky.
HALF_WIDTH = 9.6
DEPTH = 14.4
WALL_HEIGHT = 4.5
# The step between layers of paint, which must not share a plane.
COAT = 0.003


@dataclass(frozen=True)
class Room:
    """Places scenery round a carousel.

    `across` and `deep` are the carousel's half sizes, and `turn` rotates the room's axes to the world's.
    """

    turn: int
    across: float
    deep: float

    @classmethod
    def facing(cls, belts: Sequence[Belt], azimuth: float) -> "Room":
        return cls(*belts[-1].seen_from(azimuth))

    def at_wall(self, name: str, mesh: Mesh, tint: str, x: float = 0, out: float = 0) -> Item:
        """Place a mesh with its origin at the foot of the back wall, or `out` in front of it."""
        return self._item(name, mesh, tint, translation(x, self.deep + WALL_GAP - out))

    def in_corner(self, name: str, mesh: Mesh, tint: str, side: int, heading: float) -> Item:
        """Place a mesh in the far left (-1) or far right (1) corner, turned `heading` degrees toward the carousel."""
        place = translation(side * (0.93 * self.across + 0.2), 0.93 * self.deep + 0.25)
        return self._item(name, mesh, tint, place @ rotation(z=-side * heading))

    def beside(self, name: str, mesh: Mesh, tint: str, side: int) -> list[Item]:
        """Place a mesh under 1 m tall to the left or right of the carousel, facing it.

        Only a view across the long axis has room for it; in other views the list is empty.
        """
        place = translation(side * (self.across + 1.15), 0.2) @ rotation(z=-side * 90)
        return [self._item(name, mesh, tint, place)] if self.across > self.deep else []

    def in_front(self, name: str, mesh: Mesh, tint: str, x: float = 0, out: float = 0) -> Item:
        """Place a floor marking `out` in front of the carousel's near end."""
        return self._item(name, mesh, tint, translation(x, -self.deep - out))

    def _item(self, name: str, mesh: Mesh, tint: str, matrix: Floats) -> Item:
        return Item(name, mesh, rotation(z=self.turn) @ matrix, tint)


def bar(material: Material, x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> Mesh:
    """A box, from its (low, high) along each axis."""
    return box(x[1] - x[0], y[1] - y[0], z[1] - z[0]).moved(sum(x) / 2, sum(y) / 2, z[0]).of(material)


def panel(material: Material, x: Sequence[float], z: Sequence[float], y: float = 0) -> Mesh:
    """An upright rectangle that faces −Y."""
    return quad(x[1] - x[0], z[1] - z[0]).turned(x=90).moved(sum(x) / 2, y, sum(z) / 2).of(material)


def in_row(mesh: Mesh, count: int, pitch: float) -> Mesh:
    """Repeat a mesh along X, centred on the origin."""
    return mesh.repeated([(pitch * (step - (count - 1) / 2), 0, 0) for step in range(count)])


def wall(material: Material) -> Mesh:
    return panel(material, (-HALF_WIDTH, HALF_WIDTH), (-0.1, WALL_HEIGHT))


@cache
def jointed_floor(material: Material, pitch: float, joint: float, shade: float) -> Mesh:
    """A floor that runs forward from the back wall, with joints of width `joint` in a square grid."""
    slab = quad(2 * HALF_WIDTH, DEPTH + 1).moved(y=0.5 - DEPTH / 2)
    lengthwise = in_row(quad(joint, DEPTH).moved(0, -DEPTH / 2, COAT), 2 * round(HALF_WIDTH / pitch), pitch)
    crosswise = quad(2 * HALF_WIDTH, joint).repeated([(0, -y, 1.5 * COAT) for y in np.arange(pitch / 2, DEPTH, pitch)])
    return join(slab.of(material), join(lengthwise, crosswise).of(material.shaded(shade)))


@cache
def tiled_floor(material: Material, width: float, length: float, shades: tuple[float, ...]) -> Mesh:
    """A floor of tiles that runs forward from the back wall. The tiles share corners, and `shades` run diagonally."""
    columns, rows = round(2 * HALF_WIDTH / width), round(DEPTH / length) + 1
    x, y = np.meshgrid((np.arange(columns + 1) - columns / 2) * width, (np.arange(rows + 1) - rows + 0.5) * length)
    row, column = np.divmod(np.arange(rows * columns), columns)
    corners = (row * (columns + 1) + column)[:, None] + (0, 1, columns + 2, 0, columns + 2, columns + 1)
    slots = (column + row * (len(shades) // 2)) % len(shades)
    vertices = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    return Mesh(vertices, corners.reshape(-1, 3), slots.repeat(2), tuple(map(material.shaded, shades)), smooth=False)
