"""Lay out the scene of a stack: the camera first, then heights that it can read, then the objects."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ....geometry.arrays import Ints
from ....geometry.camera import Camera, Viewpoint, framing
from ....geometry.mesh import CUBE_CORNERS
from ....geometry.transform import rotation, translation
from ....scenes.lighting import direction, random_lighting
from ....scenes.look.camera import hand_held
from ....scenes.look.look import NaturalLook
from ....scenes.nouns import object_name
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item, Lighting, Scene
from ..goods import Goods, goods_mesh
from ..natural.dressing import dressed
from ..stage import PALLET, Stack
from .heights import unload
from .pallet import MARGIN, PALLET_HEIGHT, pallets
from .sizes import StackSize
from .surroundings import surroundings
from .viewpoint import random_viewpoint

PALLET_TINTS = ("#CDB085", "#BFA47E", "#D6BC92", "#AE9878", "#4F78A8")
# A seam takes the first of these shares of a layer that makes it this many pixels wide, or else the last.
SEAM_SHARES, SEAM_PX = (0.06, 0.09, 0.13, 0.18), 3.2
# Tops are planned to show this much more than is asked, since the plan ignores gaps and small shifts.
SHOWN_MARGIN = 0.08
# What a stage needs to know of an asset's goods.
STORED_FIELDS = ("type", "size", "gap", "outdoors", "elevation", "round", "asset")


@dataclass(frozen=True)
class StackPlan:
    variant: str
    stack_size: StackSize
    min_visible: float
    # The goods of an asset, which take the place of the variant's.
    own_goods: Goods | None = None
    look: NaturalLook | None = None

    @property
    def stack(self) -> Stack:
        own = {key: getattr(self.own_goods, key) for key in STORED_FIELDS} if self.own_goods else None
        return Stack(self.variant, self.stack_size.rows, self.stack_size.columns, own)

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        stack, look = self.stack, rng.stream("look")
        width, depth = (length + 2 * MARGIN for length in stack.footprint)
        # A large stack has few good views, so it starts near the easiest one, and retries reach that early.
        crowding = max(self.stack_size.rows, self.stack_size.columns, self.stack_size.height) / 16 - 0.25
        eased = min(max(crowding, 0) + 3 * ease, 1)
        viewpoint = random_viewpoint(stack.goods, rng.stream("camera"), eased)
        if self.look:
            viewpoint = hand_held(viewpoint, rng.stream("hand"), eased, roll=2.5)
        side = look.choice((-1, 1))
        camera = self._camera(replace(viewpoint, azimuth=side * viewpoint.azimuth), size)

        x, y, z = stack.to_grid(camera.position - (0, 0, PALLET_HEIGHT))
        eye = np.array((stack.columns - x if side > 0 else x, y, z))
        least_shown = min(self.min_visible + SHOWN_MARGIN + 0.5 * ease, 1)
        heights = unload(self.stack_size, eye, least_shown, rng.stream("heights"))[:, ::-side]

        foot, above = camera.project(np.array([(0, 0, 0), (0, 0, stack.goods.size[2])]))
        seam = next((each for each in SEAM_SHARES if each * float(foot[1] - above[1]) >= SEAM_PX), SEAM_SHARES[-1])
        objects = self._objects(heights, seam, rng.stream("objects"))
        if self.look:
            return dressed(stack, objects, seam, camera, side, self.look, look)
        items = (
            *objects,
            Item(PALLET, pallets(width, depth), translation(z=PALLET_HEIGHT), look.choice(PALLET_TINTS)),
            *surroundings(width, depth, side, look, outdoors=stack.goods.outdoors),
        )
        return Scene(items, camera, _lighting(look, side * viewpoint.azimuth), stack)

    def _camera(self, viewpoint: Viewpoint, size: tuple[int, int]) -> Camera:
        """Frame the pallet and the full block, so that the framing says nothing of how much is gone."""
        width, depth = self.stack.footprint
        corners = CUBE_CORNERS - (0.5, 0.5, 0)
        block = corners * (width, depth, self.stack_size.height * self.stack.goods.size[2] + PALLET_HEIGHT)
        pallet = corners * (width + 2 * MARGIN, depth + 2 * MARGIN, PALLET_HEIGHT)
        return framing(np.concatenate([block, pallet]), viewpoint, *size)

    def _objects(self, heights: Ints, seam: float, rng: RandomStream) -> list[Item]:
        stack, goods = self.stack, self.own_goods or self.stack.goods
        mesh = goods_mesh(goods, seam)
        palette, objects = rng.choice(goods.palettes), []
        # A shift and a turn together use up less than half of the gap, so neighbours never touch.
        shift, turn = 0.26 * goods.gap, 180 if goods.round else np.degrees(0.4 * goods.gap / goods.size[0])
        slots = np.argwhere(heights[..., None] > np.arange(heights.max()))
        middles = stack.to_pallet(slots[:, (1, 0, 2)] + (0.5, 0.5, 0))
        for number, (x, y, z) in enumerate(middles.tolist(), 1):
            place = translation(x + rng.around(shift), y + rng.around(shift), z + PALLET_HEIGHT)
            matrix = place @ rotation(z=rng.around(turn))
            name = object_name(goods.type, number)
            objects.append(Item(name, mesh, matrix, rng.choice(palette), number, goods.type, asset=goods.asset))
        return objects


def _lighting(rng: RandomStream, camera_azimuth: float) -> Lighting:
    """Put the key light nearly square to the front, so that the top, front and side differ in tone."""
    lighting = random_lighting(rng, camera_azimuth, upright=False)
    key, fill = lighting.suns
    toward_key = direction(math.copysign(1, camera_azimuth) * rng.uniform(-22, 10), rng.uniform(50, 60))
    key = replace(key, toward_light=toward_key, strength=key.strength * key.toward_light[2] / toward_key[2])
    return replace(lighting, suns=(key, replace(fill, toward_light=direction(1.5 * camera_azimuth, 25))))
