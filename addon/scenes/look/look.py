"""The natural look of a whole scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...geometry.arrays import Vector
from ..environment import Environment
from ..random_stream import RandomStream
from ..scene import Scene
from .camera import random_film
from .light import natural_lighting
from .materials import natural_mesh


@dataclass(frozen=True)
class NaturalLook:
    """What a plan is given when the natural look is asked for."""

    # A library's own maps. Without any, Blender's are used.
    environments: Sequence[Environment] = ()

    def applied(
        self,
        scene: Scene,
        rng: RandomStream,
        *,
        upright: bool = False,
        outdoors: bool = False,
        ground: str = "#8A8782",
        key: Vector | None = None,
        exposure: float = 1,
    ) -> Scene:
        """Give a scene natural finishes, natural light and a camera's faults. Its labels stay as they are.

        The keywords are those of `natural_lighting`.
        """
        items = tuple(
            item if item.asset or (mesh := natural_mesh(item.mesh)) is item.mesh else replace(item, mesh=mesh)
            for item in scene.items
        )
        x, y, _ = scene.camera.world_to_camera[0, :3]
        lighting = natural_lighting(
            rng.stream("light"),
            math.degrees(math.atan2(y, x)),
            self.environments,
            upright=upright,
            outdoors=outdoors,
            ground=ground,
            key=key,
            exposure=exposure,
        )
        camera = replace(scene.camera, film=random_film(rng.stream("film")))
        return replace(scene, items=items, camera=camera, lighting=lighting)
