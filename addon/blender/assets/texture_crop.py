"""Keep only as much of each texture as a model shows."""

from dataclasses import replace

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.surface.texture import Texture

# Objects are a few hundred pixels long in a picture, so more would never show.
LARGEST_SIDE = 1024
# Texels that are kept round the part in use, for filtering.
BORDER = 4


def with_small_textures(mesh: Mesh) -> Mesh:
    """Crop each texture to the part that the UVs reach, as for a model from a shared atlas, and shrink it."""
    if mesh.uvs is None:
        return mesh
    uvs, smaller = mesh.uvs.astype(float), {}
    for texture in dict.fromkeys(each.texture for each in mesh.materials if each.texture):
        own = np.isin(mesh.slots, [slot for slot, each in enumerate(mesh.materials) if each.texture is texture])
        # With the bottom row first, both axes run as the UVs do.
        pixels = texture.pixels[::-1]
        for axis, along in enumerate((1, 0)):
            side = pixels.shape[along]
            texels = uvs[own, :, axis] * side
            start, end = int(np.floor(texels.min())) - BORDER, int(np.ceil(texels.max())) + BORDER
            if end - start < side:
                pixels = pixels.take(np.arange(start, end) % side, along)
                uvs[own, :, axis] = (texels - start) / (end - start)
        cropped = Texture(np.ascontiguousarray(pixels[::-1]))
        pixels = next(level for level in cropped.levels if max(level.shape[:2]) <= LARGEST_SIDE)
        smaller[texture] = Texture(pixels, texture.cutout and bool(pixels[..., 3].min() < 128))
    materials = tuple(replace(each, texture=smaller[each.texture]) if each.texture else each for each in mesh.materials)
    return replace(mesh, uvs=uvs.astype(np.float32), materials=materials)
