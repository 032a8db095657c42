"""How a point of a surface looks under a scene's lights. Directions are in the camera's axes."""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import formula
from ...geometry.arrays import Floats, unit
from ...geometry.surface.material import linear_rgb, srgb
from ...scenes.scene import Scene
from ..formulas import F, Triple, Value, choose, clamp, dot, larger, mix, normalized, smaller
from .faces import unpack_color, unpack_finish

# The share of light that a glossy surface other than metal reflects head on.
SHEEN = 0.05
# A pixel's sRGB value is about its light to the power of 1 / GAMMA.
GAMMA = 2.2
# The share by which pixels fall off across the picture: away from the key light's side, and toward the bottom.
FALLOFF = 0.035


class Light(NamedTuple):
    """A scene's lights, and the ray of each pixel, in float32."""

    up: Triple
    key: Triple
    fill: Triple
    key_color: Triple
    fill_color: Triple
    sky_color: Triple
    # The square of the key light's angular radius, which widens its highlights.
    key_size: Value
    # The x and y of a pixel's ray are each a · coordinate + b.
    ray_x: tuple[Value, Value]
    ray_y: tuple[Value, Value]
    # A plane over the screen.
    exposure: Triple
    orthographic: bool
    # The packed pixel where there is nothing.
    background: Value


def light_of(scene: Scene) -> Light:
    """Suns after the first are merged into one fill light. As far as they oppose each other, they add to the sky."""
    camera, lighting = scene.camera, scene.lighting
    turn, sky = camera.world_to_camera[:3, :3], linear_rgb(lighting.sky_color) * lighting.sky_strength
    red, green, blue = np.rint(srgb(sky) * 255).astype(np.int64).tolist()
    directions = [turn @ unit(np.array(sun.toward_light, float)) for sun in lighting.suns] or [np.zeros(3)]
    colors = [linear_rgb(sun.color) * sun.strength for sun in lighting.suns] or [np.zeros(3)]
    fill = sum((each * color.mean() for each, color in zip(directions[1:], colors[1:], strict=True)), np.zeros(3))
    fill_color = sum(colors[1:], np.zeros(3))
    agreement = np.linalg.norm(fill) / max(fill_color.mean(), 1e-9)
    side = float(np.sign(directions[0][0]))
    return Light(
        single(turn[:, 2]),
        single(directions[0]),
        single(unit(fill)),
        single(colors[0]),
        single(fill_color * agreement),
        single(sky + fill_color * (1 - agreement) / 4),
        F(math.radians(lighting.suns[0].softness / 4) ** 2 if lighting.suns else 0),
        (F(1 / camera.focal[0]), F(-camera.principal[0] / camera.focal[0])),
        (F(1 / camera.focal[1]), F(-camera.principal[1] / camera.focal[1])),
        (F(side * FALLOFF / camera.width), F(-FALLOFF / camera.height), F(1 + FALLOFF * (1 - side) / 2)),
        bool(camera.orthographic),
        np.int32(red | green << 8 | blue << 16),
    )


@formula
def scale_and_depth(light: Light, value: Value) -> tuple[Value, Value]:
    """From a face's DEPTH plane at a pixel, return what the pixel's ray is multiplied by to reach it, and its depth."""
    inverse = F(1) / value
    return choose(light.orthographic, F(1), inverse), choose(light.orthographic, value, inverse)


@formula
def ray(light: Light, x: Value, y: Value) -> tuple[Value, Value]:
    return light.ray_x[0] * x + light.ray_x[1], light.ray_y[0] * y + light.ray_y[1]


@formula
def eye_at(light: Light, x: Value, y: Value) -> Triple:
    """Return the direction from what a pixel shows toward the camera."""
    (ray_x, ray_y), spread = ray(light, x, y), choose(light.orthographic, F(0), F(-1))
    return normalized((ray_x * spread, ray_y * spread, F(-1)))


@formula
def terms_of(light: Light, x: Value, y: Value, normal: Triple, finish: Value) -> tuple[Value, ...]:
    """Return a point's light from the sky, the key and the fill; its highlight; what it mirrors, and how well."""
    roughness, _, _ = unpack_finish(finish)
    normal, eye = normalized(normal), eye_at(light, x, y)
    head_on, up = larger(dot(normal, eye), F(0)), dot(normal, light.up)
    to_key, to_fill = dot(normal, light.key), dot(normal, light.fill)
    key, fill = larger(to_key, F(0)), larger(to_fill, F(0))
    # Faces that look down or sideways see less of the sky.
    sky = clamp(F(0.92) + F(0.3) * up, F(0.45), F(1)) * (F(0.78) + F(0.3) * head_on)

    # The key light's highlight, from the GGX distribution.
    width = roughness * roughness
    width = width * width + light.key_size
    halfway = larger(F(2) + F(2) * dot(eye, light.key), F(0.1))
    slope = smaller((to_key + head_on) * (to_key + head_on), halfway) * (width - F(1)) + halfway
    highlight = key * smaller(width * halfway / (slope * slope), F(24))

    gloss = (F(1) - roughness) * (F(1) - roughness)
    rise = F(2) * head_on * up - dot(eye, light.up)
    mirrored = surroundings(rise, F(2) * head_on * to_fill - dot(eye, light.fill), gloss)
    grazing = (F(1) - head_on) * (F(1) - head_on)
    return sky, key, fill, highlight, mirrored, F(SHEEN) * gloss + F(0.4) * gloss * grazing * grazing


@formula
def colors_of(light: Light, color: Value, finish: Value, terms: tuple[Value, ...]) -> tuple[Value, Value]:
    """Return a point's packed sRGB pixel in the key light, and in its shadow."""
    albedo, (_, metallic, glow) = unpack_color(color), unpack_finish(finish)
    red = _channel(albedo[0], light.sky_color[0], light.key_color[0], light.fill_color[0], metallic, glow, terms)
    green = _channel(albedo[1], light.sky_color[1], light.key_color[1], light.fill_color[1], metallic, glow, terms)
    blue = _channel(albedo[2], light.sky_color[2], light.key_color[2], light.fill_color[2], metallic, glow, terms)
    return np.int32(red[0] | green[0] << 8 | blue[0] << 16), np.int32(red[1] | green[1] << 8 | blue[1] << 16)


@formula
def surroundings(rise: Value, toward_fill: Value, gloss: Value) -> Value:
    """Return how bright the environment is in a direction, as a multiple of the sky.

    It has a dark floor, a bright band above the horizon, a dimmer ceiling, and a window where the fill light is.
    """
    above = clamp(F(0.6) + rise * (F(0.5) + F(5) * gloss), F(0), F(1))
    window = larger(toward_fill, F(0))
    window *= window
    return mix(F(0.3), F(2.1) - F(1.1) * rise * rise, above) + F(1.2) * window * window


@formula
def _channel(
    albedo: Value, sky_color: Value, key_color: Value, fill_color: Value, metallic: Value, glow: Value, terms: Value
) -> tuple[Value, Value]:
    sky, key, fill, highlight, mirrored, shine = terms
    # Even bare metal scatters a little, from scratches and dust.
    matte, mirror = albedo * (F(1) - metallic * (F(0.55) + F(0.3) * metallic)), mix(shine, albedo, metallic)
    shadowed = matte * (sky_color * sky + fill_color * fill + F(0.6) * glow) + mirror * sky_color * mirrored
    # A highlight is partly white even on metal. In one colour alone it would clip, and turn to another hue.
    glint = (mirror * F(0.6) + F(0.015) + F(0.08) * metallic) * highlight
    return encoded(shadowed + key_color * (matte * key + glint)), encoded(shadowed)


@formula
def encoded(linear: Value) -> Value:
    """Return the sRGB byte. Above the darkest few levels, this polynomial is within half a level of the true curve."""
    root = np.sqrt(clamp(linear, F(0.0006), F(1)))
    return np.int32(((F(55.344) * root - F(137.881)) * root + F(346.173)) * root - F(7.66))


def single(vector: Floats) -> Triple:
    return F(vector[0]), F(vector[1]), F(vector[2])
