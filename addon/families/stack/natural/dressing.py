"""Put a stack in its natural place and light."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....geometry.camera import Camera
from ....geometry.transform import translation
from ....scenes.lighting import direction
from ....scenes.look.look import NaturalLook
from ....scenes.look.strewing import Floor
from ....scenes.palette import color_distance
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item, Lighting, Scene
from ..layout.pallet import MARGIN, PALLET_HEIGHT
from ..stage import PALLET, Stack
from .goods import NATURAL_GOODS, STYLES, natural_forms
from .places import warehouse, yard
from .things import sawn_pallets

PALLET_TINTS = ("#C9B28C", "#B8A386", "#D2BE9C", "#8C7B65", "#7F776B", "#786653")
HALF_TURN = np.diag((-1.0, -1, 1, 1))


def dressed(
    stack: Stack, objects: Sequence[Item], seam: float, camera: Camera, side: int, look: NaturalLook, rng: RandomStream
) -> Scene:
    """Make the scene of these plain objects, which the camera sees from the right (`side` 1) or the left (-1)."""
    if stack.variant in NATURAL_GOODS:
        forms = natural_forms(stack.variant, seam, rng.integer(0, STYLES - 1))
        palette = rng.choice(NATURAL_GOODS[stack.variant].palettes)
        objects = [
            replace(
                obj,
                mesh=rng.choice(forms),
                matrix=obj.matrix @ HALF_TURN if rng.chance(0.4) else obj.matrix,
                tint=rng.choice(palette),
            )
            for obj in objects
        ]
    width, depth = (length + 2 * MARGIN for length in stack.footprint)
    # The deck shows in an empty cell, and must not pass for the top of an object.
    tints = sorted(
        PALLET_TINTS, key=lambda tint: min((color_distance(tint, obj.tint) for obj in objects[:20]), default=0)
    )
    pallet = Item(PALLET, sawn_pallets(width, depth), translation(z=PALLET_HEIGHT), rng.choice(tints[-3:]))
    # The key light is nearly square to one of the two sides in view, so that those and the tops differ in tone.
    key = direction(side * (rng.uniform(-58, -15) if rng.chance(0.7) else rng.uniform(76, 86)), rng.uniform(42, 58))
    floor, outdoors = Floor(camera, 0, pallet.mesh.corners, rng.stream("props")), stack.goods.outdoors
    place = yard(floor, width, depth, key) if outdoors else warehouse(floor, depth)
    scene = Scene((*objects, pallet, *place), camera, Lighting((), 0), stack)
    return look.applied(scene, rng, outdoors=outdoors, ground=place[0].tint, key=key, exposure=1.12)
