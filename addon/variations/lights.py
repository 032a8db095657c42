"""How the lights of one picture differ from the user's."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.surface.material import hex_color, linear_rgb
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Lighting
from .camera import orbit

# Degrees to either side, and up or down.
TURN, RISE = 70, 15
# The most by which a strength is multiplied or divided, and by which red gains what blue loses.
STRENGTH, WARMTH = 1.6, 0.18


@dataclass(frozen=True)
class Relighting:
    """The lights and the world turn together, so that a sun stays where its sky has it."""

    rng: RandomStream

    @property
    def turn(self) -> float:
        return self.rng.stream("turn").around(TURN)

    def rotation(self, toward_light: Floats, reach: float = 1) -> Floats:
        return orbit(toward_light, reach * self.turn, reach * self.rng.stream("rise").around(RISE))

    def strength(self, name: str) -> float:
        return float(STRENGTH ** self.rng.stream("strength", name).around(1))

    def tinted(self, name: str, color: Floats) -> Floats:
        warmth = self.rng.stream("warmth", name).around(WARMTH)
        return np.asarray(color * (1 + warmth, 1, 1 - warmth) / (1 + abs(warmth)))

    def applied_to(self, lighting: Lighting) -> Lighting:
        """Change the lighting of the draft engine, which has only suns and a sky."""
        suns = []
        for number, sun in enumerate(lighting.suns):
            x, y, z = self.rotation(np.array(sun.toward_light)) @ sun.toward_light
            color = hex_color(self.tinted(str(number), linear_rgb(sun.color)))
            suns.append(
                replace(sun, toward_light=(x, y, z), strength=sun.strength * self.strength(str(number)), color=color)
            )
        return replace(lighting, suns=tuple(suns), sky_strength=lighting.sky_strength * self.strength(""))
