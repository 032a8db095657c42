"""Light segments by an environment map's numbers and its key light. Directions are in the camera's axes."""

import math
from typing import NamedTuple

import numpy as np

from ....compiled import formula, kernel
from ....geometry.arrays import unit
from ....geometry.surface.material import linear_rgb
from ....geometry.transform import rotation
from ....scenes.environment import Sky, basis
from ....scenes.scene import Scene
from ...formulas import F, Triple, Value, clamp, dot, larger, minus, mix, normalized, smaller, times
from ..faces import FINISH, Faces, unpack_color, unpack_finish
from ..light import Light, encoded, eye_at, single
from ..segments import CHUNK, SCRATCH, Segments, normal_at

# The share of light that a surface other than metal reflects head on.
SHEEN = 0.03
# The square of the angular radius of a map's lights, halved as a highlight's width is.
LIGHT_SIZE = 0.02
# A surface mirrors the ground next to it, which it shades.
MIRRORED_GROUND = 0.55
# Directions at which a sum of harmonics is fitted by a polynomial.
_PROBES = unit(np.array([each for each in np.ndindex(3, 3, 3) if each != (1, 1, 1)]) - 1.0)
_FIT = np.linalg.pinv(np.hstack([_PROBES, _PROBES**2, _PROBES * np.roll(_PROBES, -1, axis=1)]))


class SkyLight(NamedTuple):
    """A map and its key light, in float32."""

    # The map's light on a matte surface, as the weights of a normal's (x, y, z), (xx, yy, zz) and (xy, yz, zx).
    linear: Triple
    square: Triple
    mixed: Triple
    # The directions of the map's three lights, their strengths, and the share of the map that is in none of them.
    first: Triple
    second: Triple
    third: Triple
    strengths: Triple
    rest: Value
    sky_color: Triple
    ground_color: Triple
    key_color: Triple
    exposure: Value


def sky_light(scene: Scene, sky: Sky, exposure: float) -> SkyLight:
    environment, suns = sky.environment, scene.lighting.suns
    turn = scene.camera.world_to_camera[:3, :3] @ rotation(z=sky.turn)[:3, :3]
    weights = _FIT @ (basis(*(_PROBES @ turn).T).T @ environment.matte.mean(axis=1))
    lights, mean = np.array(environment.lights), np.array(environment.harmonics[0])
    sky_color = mean / mean.mean() * sky.gain
    key_color = linear_rgb(suns[0].color) * suns[0].strength if suns else np.zeros(3)
    # Part of the ground is in shadow.
    on_ground = sky.strength + 0.8 * key_color * max(suns[0].toward_light[2] if suns else 0, 0)
    first, second, third = map(single, lights[:, :3] @ turn.T)
    return SkyLight(
        single(weights[:3]),
        single(weights[3:6]),
        single(weights[6:]),
        first,
        second,
        third,
        single(lights[:, 3]),
        F(max(1 - math.fsum(lights[:, 3]) / 4 / mean.mean(), 0.2)),
        single(sky_color * exposure),
        single(linear_rgb(sky.ground) * on_ground * exposure),
        single(key_color * exposure),
        F(exposure),
    )


def light_by_sky(segments: Segments, faces: Faces, light: Light, sky: SkyLight, *, compiled: bool) -> None:
    """Do as `light_segments` does, under a map."""
    if compiled:
        _light_each(segments, faces, light, sky, np.empty(1, SCRATCH))
        return
    triangle, x, y = segments.triangle.astype(np.intp), segments.x, segments.y
    finish = faces.words[triangle, FINISH]
    terms = _terms(light, sky, x, y, normal_at(faces.numbers, triangle, x, y), finish)
    segments.color[:], segments.shadowed[:] = _colors(sky, segments.color, finish, terms)


@kernel
def _light_each(segments: Segments, faces: Faces, light: Light, sky: SkyLight, scratch: Value) -> None:
    own, ints = scratch[0].floats, scratch[0].ints
    for first in range(0, len(segments.x), CHUNK):
        count = smaller(CHUNK, len(segments.x) - first)
        for at in range(count):
            index = np.uint64(first + at)
            triangle, own[0, at], own[1, at] = segments.triangle[index], segments.x[index], segments.y[index]
            own[2, at], own[3, at], own[4, at] = normal_at(faces.numbers, triangle, own[0, at], own[1, at])
            ints[0, at], ints[1, at] = segments.color[index], faces.words[triangle, FINISH]
        for at in range(count):
            terms = _terms(light, sky, own[0, at], own[1, at], (own[2, at], own[3, at], own[4, at]), ints[1, at])
            own[0, at], own[1, at], own[2, at], own[3, at], own[4, at], own[5, at], own[6, at] = terms
        for at in range(count):
            terms = own[0, at], own[1, at], own[2, at], own[3, at], own[4, at], own[5, at], own[6, at]
            ints[0, at], ints[1, at] = _colors(sky, ints[0, at], ints[1, at], terms)
        for at in range(count):
            segments.color[np.uint64(first + at)], segments.shadowed[np.uint64(first + at)] = ints[0, at], ints[1, at]


@formula
def _terms(light: Light, sky: SkyLight, x: Value, y: Value, normal: Triple, finish: Value) -> tuple[Value, ...]:
    """Return how much of the map, the ground and the key a point takes in; how much of each it mirrors; how well."""
    roughness, _, _ = unpack_finish(finish)
    normal, eye = normalized(normal), eye_at(light, x, y)
    head_on, key = larger(dot(normal, eye), F(0)), larger(dot(normal, light.key), F(0))
    mirror = minus(times(normal, F(2) * head_on), eye)
    rise, width = dot(mirror, light.up), roughness * roughness * roughness * roughness
    gloss, grazing = (F(1) - roughness) * (F(1) - roughness), (F(1) - head_on) * (F(1) - head_on)
    above = clamp(F(0.5) + rise * (F(0.5) + F(3) * gloss), F(0), F(1))
    even = _matte(sky, mirror) * sky.rest / larger(F(0.5) + F(0.5) * rise, F(0.3))
    spread = width + F(LIGHT_SIZE)
    lobes = (
        _lobe(dot(mirror, sky.first), spread),
        _lobe(dot(mirror, sky.second), spread),
        _lobe(dot(mirror, sky.third), spread),
    )
    return (
        _matte(sky, normal),
        F(0.5) - F(0.5) * dot(normal, light.up),
        key,
        above * even + dot(lobes, sky.strengths),
        F(MIRRORED_GROUND) * (F(1) - above),
        smaller(_lobe(dot(mirror, light.key), width + light.key_size), F(30)) * smaller(F(4) * key, F(1)),
        F(SHEEN) + F(0.5) * gloss * grazing * grazing,
    )


@formula
def _matte(sky: SkyLight, normal: Triple) -> Value:
    x, y, z = normal
    curved = dot((x * x, y * y, z * z), sky.square) + dot((x * y, y * z, z * x), sky.mixed)
    return larger(dot(normal, sky.linear) + curved, F(0))


@formula
def _lobe(cosine: Value, width: Value) -> Value:
    """Return the GGX reflection of a light of strength 1, at an angle from the mirror's direction."""
    slope = (F(0.5) + F(0.5) * cosine) * (width - F(1)) + F(1)
    return F(0.25) * width / (slope * slope + F(1e-12))


@formula
def _colors(sky: SkyLight, color: Value, finish: Value, terms: tuple[Value, ...]) -> tuple[Value, Value]:
    albedo, (_, metallic, glow) = unpack_color(color), unpack_finish(finish)
    glow = glow * sky.exposure * F(0.5)
    red = _channel(albedo[0], sky.sky_color[0], sky.ground_color[0], sky.key_color[0], metallic, glow, terms)
    green = _channel(albedo[1], sky.sky_color[1], sky.ground_color[1], sky.key_color[1], metallic, glow, terms)
    blue = _channel(albedo[2], sky.sky_color[2], sky.ground_color[2], sky.key_color[2], metallic, glow, terms)
    return np.int32(red[0] | green[0] << 8 | blue[0] << 16), np.int32(red[1] | green[1] << 8 | blue[1] << 16)


@formula
def _channel(
    albedo: Value, sky: Value, ground: Value, key: Value, metallic: Value, glow: Value, terms: Value
) -> tuple[Value, Value]:
    # Bare metal is drawn a little matte, in place of the lit neighbours that it would mirror.
    matte, mirror = albedo * (F(1) - F(0.88) * metallic), mix(terms[6], albedo * F(0.88), metallic)
    shadowed = matte * (sky * terms[0] + ground * terms[1] + glow) + mirror * (sky * terms[3] + ground * terms[4])
    return encoded(shadowed + key * (matte * terms[2] + mirror * terms[5])), encoded(shadowed)
