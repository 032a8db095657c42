"""One object on its own, for a thumbnail."""

from ...geometry.camera import Viewpoint, framing
from ..palette import COLORS
from ..random_stream import derive_seed
from ..scene import Item, Lighting, Scene, Sun
from . import OBJECT_TYPES

SIDE = 256
STUDIO = Lighting((Sun((-0.35, -0.6, 0.72), 0.7),), 0.5)


def preview_scene(name: str) -> Scene:
    kind = OBJECT_TYPES[name]
    color = kind.colors[derive_seed(name) % len(kind.colors)]
    return scene_of(Item(name, kind.mesh, tint=COLORS[color], id=1, type=name))


def scene_of(obj: Item) -> Scene:
    return Scene((obj,), framing(obj.world_vertices, Viewpoint(20, 35, 30, fill=0.8), SIDE, SIDE), STUDIO)
