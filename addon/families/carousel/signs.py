"""The arrows painted on a belt, and the markers A and B."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.camera import Camera
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc
from ...geometry.shapes import at_height, extrude, sheet, sweep
from ...geometry.surface.material import Material
from ...geometry.transform import translation
from ...scenes.materials import BLACK, MATTE
from ...scenes.scene import Item, Scene

# The `sign` of an arrow. That of a marker is its letter.
ARROW = "arrow"
ARROW_COLOR = "#FFFFFF"
ARROW_LENGTH = 0.4
MIN_ARROWS = 2
# A question with one of these operands follows its belt's arrows.
ORDER_OPERANDS = {"first", "start_id"}
MARKER_RADIUS = 0.17
_EDGE = 0.02
# From the middle of a marker to its tip.
_REACH = 0.33

_STROKES: dict[str, list[Floats]] = {
    "A": [
        np.array(stroke)
        for stroke in ([(-0.42, -0.48), (0, 0.58)], [(0.42, -0.48), (0, 0.58)], [(-0.27, -0.16), (0.27, -0.16)])
    ],
    "B": [
        np.array([(-0.3, -0.62), (-0.3, 0.62)]),
        np.array([(-0.3, 0.03), *arc(0.245, -90, 90, 7, (0.05, 0.275)), (-0.3, 0.52)]),
        np.array([(-0.3, -0.52), *arc(0.275, -90, 90, 7, (0.1, -0.245)), (-0.3, 0.03)]),
    ],
}


@cache
def arrow() -> Mesh:
    """Make a flat arrow, centred on the origin and pointing along +X."""
    half = np.array([(-0.5, -0.13), (0, -0.13), (0, -0.38)])
    outline = np.concatenate([half, [(0.5, 0)], half[::-1] * (1, -1)])
    return sheet(outline * ARROW_LENGTH).of(MATTE)


@cache
def marker(letter: str) -> Mesh:
    """Make a lettered map pin in the XY plane, facing +Z, with its tip at the origin.

    It is white with a black edge, so that it shows against any background.
    """

    def pin(radius: float, reach: float, thickness: float) -> Mesh:
        return extrude([*arc(radius, -55, 235, 20), (0, -reach)], thickness)

    edge = pin(MARKER_RADIUS + _EDGE, _REACH, 0.01).of(BLACK)
    face = pin(MARKER_RADIUS, _REACH - 2 * _EDGE, 0.014).of(Material("#FFFFFF", "lamp"))
    strokes = [sweep(at_height(stroke * MARKER_RADIUS, 0.014), 0.019, 6).of(BLACK) for stroke in _STROKES[letter]]
    return join(edge, face, *strokes).moved(y=_REACH)


def with_raised_markers(scene: Scene) -> Scene:
    """Raise each marker until it hides none of its object."""
    objects, camera = {obj.id: obj for obj in scene.countable}, scene.camera

    def raised(item: Item) -> Item:
        top = camera.project(objects[item.marks].world_vertices)[:, 1].min()
        tip, higher = camera.project(np.array([item.location, item.location + np.array((0, 0, 0.1))]))[:, 1]
        return replace(item, matrix=translation(z=max(round(0.1 * (tip - top) / (tip - higher), 4), 0)) @ item.matrix)

    return replace(scene, items=tuple(raised(item) if item.marks else item for item in scene.items))


def covered_by_markers(items: Sequence[Item], camera: Camera) -> list[tuple[Item, Item]]:
    """List each (marker, item) pair whose boxes overlap in the image. The item is another object or marker."""
    if not any(item.marks for item in items):
        return []
    shown = [item for item in items if item.id or item.marks]
    outlines = [camera.project(item.world_vertices) for item in shown]
    low, high = (np.array([bound(outline, axis=0) for outline in outlines]).round(3) for bound in (np.min, np.max))
    overlaps = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
    owner = np.array([item.id or item.marks for item in shown])
    is_marker = np.array([bool(item.marks) for item in shown])
    pairs = np.argwhere(overlaps & (owner[:, None] != owner) & is_marker[:, None])
    return [(shown[one], shown[other]) for one, other in pairs]
