"""The draft engine's light: one brightness for each corner, and a colour ramp for each material."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Floats, Ints, unit
from ...geometry.material import FINISHES, Material, linear_rgb, srgb
from ...scenes.scene import Item, Lighting
from .view import View

LEVELS = 448
# Brightness 1 shows a material's own colour. Past HIGHLIGHT, the ramp turns toward white.
HIGHLIGHT = 1.15
BRIGHTEST = 2.0
# Faces that look down or sideways see less of the sky.
SKY_FROM_BELOW = 0.45

_BRIGHTNESS = BRIGHTEST * np.linspace(0, 1, LEVELS) ** 2
_SRGB = np.rint(srgb(np.linspace(0, 1, 4096)) * 255).astype(np.int64)


def wardrobe(items: Sequence[Item]) -> tuple[list[Material], Ints]:
    """The scene's materials, and the index of each triangle's."""
    index_of: dict[Material, int] = {}
    worn: dict[tuple[int, str], Ints] = {}
    for item in items:
        if (id(item.mesh), item.tint) not in worn:
            indices = np.array([index_of.setdefault(material, len(index_of)) for material in item.materials], np.intp)
            worn[id(item.mesh), item.tint] = indices[item.mesh.slots]
    return list(index_of), np.concatenate([np.empty(0, np.intp), *(worn[id(item.mesh), item.tint] for item in items)])


def ramps(materials: Sequence[Material], lighting: Lighting) -> Ints:
    """(materials, LEVELS, 3) sRGB. Dim levels take the sky's tint, and bright ones the key light's."""
    key_color = lighting.suns[0].color if lighting.suns else lighting.sky_color
    brightness = _BRIGHTNESS[:, None]
    key_share = (brightness / 2).clip(0, 0.6)
    light = np.minimum(brightness, HIGHLIGHT) * (
        key_share * linear_rgb(key_color) + (1 - key_share) * linear_rgb(lighting.sky_color)
    )
    glow = np.array([FINISHES[material.finish].glow for material in materials]).reshape(-1, 1, 1)
    albedo = np.array([material.albedo() for material in materials]).reshape(-1, 1, 3)
    linear = albedo * (light * (1 - glow / 2) + glow) + 0.008 + 0.6 * (brightness - HIGHLIGHT).clip(0)
    return np.asarray(_SRGB[(np.minimum(linear, 1) * 4095).astype(np.intp)])


def corner_light(view: View, materials: Sequence[Material], material: Ints) -> tuple[Floats, Floats]:
    """For each screen triangle: the ramp level at its corners, and the share of its light that a shadow takes."""
    scene, source = view.scene, view.rasterizer.screen.source
    normal = _corner_normals(view)
    if scene.camera.orthographic:
        toward_eye = np.broadcast_to(-scene.camera.world_to_camera[2, :3], (len(source), 3))
    else:
        toward_eye = unit(scene.camera.position - view.soup.vertices[:, view.soup.triangles[0][source]].T)
    toward_eye = toward_eye.astype(np.float32)
    head_on = np.einsum("tck,tk->ct", normal, toward_eye)
    if view.soup.two_sided.any():
        side = np.where(head_on.sum(axis=0) < 0, -1, 1).astype(np.float32)
        normal, head_on = normal * side[:, None, None], head_on * side

    def facing(direction: Sequence[float]) -> Floats:
        return np.asarray(np.einsum("tck,k->ct", normal, np.array(direction, np.float32)))

    finishes = [FINISHES[each.finish] for each in materials]
    gloss = np.array([(1 - finish.roughness) ** 2 for finish in finishes], np.float32)[material]
    metallic = np.array([finish.metallic for finish in finishes], np.float32)[material]
    up = facing((0, 0, 1))
    open_sky = np.minimum(1, 0.92 + 0.3 * up).clip(SKY_FROM_BELOW) * (0.72 + 0.36 * head_on.clip(0))
    brightness = scene.lighting.sky_strength * open_sky
    shadowed = np.zeros(len(source), np.float32)
    for index, sun in enumerate(scene.lighting.suns):
        cosine = facing(sun.toward_light).clip(0)
        brightness += sun.strength * cosine
        if index == 0:
            shadowed = (sun.strength * cosine / np.maximum(brightness, 1e-3)).min(axis=0)
            # The cosine between the eye and the light's mirror image.
            eye_to_light = np.einsum("tk,k->t", toward_eye, np.array(sun.toward_light, np.float32))
            mirrored = (2 * cosine * head_on - eye_to_light).clip(0, 1)
            mirrored *= mirrored
            mirrored *= mirrored
            brightness += metallic * (0.7 * mirrored - 0.15) * brightness
            mirrored *= mirrored
            brightness += _is_curved(normal) * (1.6 * gloss * sun.strength) * mirrored * mirrored
    return np.sqrt((brightness / BRIGHTEST).clip(0, 1)) * (LEVELS - 1), shadowed


def _is_curved(normal: Floats) -> Floats:
    """A highlight on a flat face would wash out the whole of it, and its named colour too."""
    curved = np.einsum("tk,tk->t", normal[:, 0], normal[:, 1] + normal[:, 2]) < 1.9995
    return np.where(curved, np.float32(1), np.float32(0.1))


def _corner_normals(view: View) -> Floats:
    """(screen triangles, 3 corners, 3) in the world."""
    items, source = view.scene.items, view.rasterizer.screen.source
    if not items:
        return np.empty((0, 3, 3), np.float32)
    inverses = np.linalg.pinv(np.array([item.matrix[:3, :3] for item in items])).astype(np.float32)
    turned = [item.mesh.corner_normals.reshape(-1, 3) @ inverse for item, inverse in zip(items, inverses, strict=True)]
    return unit(np.concatenate(turned).reshape(-1, 3, 3)[source])
