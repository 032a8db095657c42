"""Environment maps, and the few numbers that stand for one wherever its file cannot be read."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.arrays import Floats, Vector

# A map is cut off at this many times its mean brightness. A sun lamp stands for what is brighter, without the noise.
CEILING = 14
# This share of the ceiling is added all round, so that metal never mirrors pure black.
HAZE = 0.012
# The share of its colour that a map keeps. With all of it, a green wood would turn one named colour into another.
SATURATION = 0.55
LIGHTS = 3
# The cosine of the angle within which brightness belongs to one light.
LIGHT_REACH = math.cos(math.radians(22))
# How much of each harmonic a matte surface takes in.
_MATTE = np.array([1, *[2 / 3] * 3, *[1 / 4] * 5])


@dataclass(frozen=True, eq=False)
class Environment:
    """An equirectangular map. Its numbers describe the half above the horizon, since every scene has a ground."""

    name: str
    # The value at which the file's channels are cut off.
    ceiling: float
    # Nine spherical harmonics, each with its red, green and blue.
    harmonics: list[list[float]]
    # The strongest lights, each as a direction and the light that it gives a surface which faces it.
    lights: list[list[float]]
    # A user's .exr or .hdr file. Without one, the map is Blender's own of this name.
    file: bytes | None = field(default=None, repr=False)

    @property
    def numbers(self) -> dict[str, Any]:
        """The fields between the name and the file, for JSON."""
        return {"ceiling": self.ceiling, "harmonics": self.harmonics, "lights": self.lights}

    @cached_property
    def matte(self) -> Floats:
        """(9, 3): the weights of `basis` that give the colour of a white, matte surface under the map."""
        return np.asarray(np.array(self.harmonics) * _MATTE[:, None])


@dataclass(frozen=True)
class Sky:
    """An environment map as it lights one scene."""

    environment: Environment
    # Degrees about Z.
    turn: float
    # What multiplies its red, green and blue.
    gain: Vector
    # The #RRGGBB of the ground, which the draft engine reflects in place of the map's lower half.
    ground: str

    @property
    def strength(self) -> float:
        """The strength of the even sky that would light the ground as much."""
        return float((basis(0, 0, 1) @ self.environment.matte * self.gain).mean())


def basis(x: Any, y: Any, z: Any) -> Floats:
    """Return the nine real spherical harmonics of a direction, or of arrays of them."""
    linear, square = math.sqrt(3), math.sqrt(15)
    second = square * x * y, square * y * z, square * x * z, square / 2 * (x * x - y * y)
    return np.array([1 + 0 * x, linear * x, linear * y, linear * z, *second, math.sqrt(5) / 2 * (3 * z * z - 1)])


def summarize(name: str, pixels: Floats, file: bytes | None = None) -> Environment:
    """Describe a map, given as (height, width, 3 or 4) linear light with the top row first."""
    height, width = pixels.shape[:2]
    upper = np.nan_to_num(pixels[: height // 2, :, :3], posinf=0).clip(0)
    if not upper.any():
        raise InputError(f"The environment map {name} gives no light from above the horizon.")
    polar = (np.arange(height // 2)[:, None] + 0.5) * np.pi / height
    # As Blender lays a map out: its middle is toward +X, and its left half toward +Y.
    around = (0.5 - (np.arange(width) + 0.5) / width) * 2 * np.pi
    directions = np.array(
        np.broadcast_arrays(np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar))
    ).reshape(3, -1)
    # Each pixel's share of the sphere.
    share = np.repeat(np.sin(polar) * np.pi / (2 * height * width), width)
    colors = upper.reshape(-1, 3).astype(np.float64)
    ceiling = CEILING * 2 * float(share @ colors.mean(axis=1))
    cut = np.minimum(colors, ceiling) + HAZE * ceiling
    grey = cut.mean(axis=1, keepdims=True)
    harmonics = basis(*directions) @ ((grey + SATURATION * (cut - grey)) * share[:, None])
    lights = _lights(directions, grey[:, 0], share)
    return Environment(name, _short(ceiling), [list(map(_short, row)) for row in harmonics], lights, file)


def _lights(directions: Floats, grey: Floats, share: Floats) -> list[list[float]]:
    """Take away the brightest patch in turn, counting only what is over the mean."""
    excess = (grey - 2 * (share @ grey)).clip(0) * share
    candidates = directions[:, :: max(directions.shape[1] // 1500, 1) | 1]
    some = slice(None, None, max(directions.shape[1] // 12_000, 1) | 1)
    is_near = candidates.T @ directions[:, some] > LIGHT_REACH
    lights = []
    for _ in range(LIGHTS):
        middle = candidates[:, np.argmax(is_near @ excess[some])]
        own = excess * (middle @ directions > LIGHT_REACH)
        toward = directions @ own + 1e-12 * middle
        lights.append([*np.round(toward / np.linalg.norm(toward), 3).tolist(), _short(4 * own.sum())])
        excess = excess - own
    return lights


def _short(value: float) -> float:
    return float(f"{value:.4g}")
