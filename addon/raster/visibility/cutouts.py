"""The holes that textures cut in screen triangles."""

from typing import NamedTuple

import numpy as np

from ...compiled import formula
from ...geometry.arrays import Floats, Ints
from ..formulas import Value
from ..textures import ALPHA, NO_TEXTURE, Atlas, atlas_of, channel, texels_around
from .instances import Instances, face_corners
from .screen import NOTHING, Lens, Screen, corner_weights


class Cutouts(NamedTuple):
    """What decides where the screen triangles with a cut-out texture are solid."""

    # For each screen triangle, its row in the next two, or -1. Empty if the scene has no cut-outs.
    row: Ints
    # (rows, 3, 3): three planes over the screen. U and V are the first and the second, each divided by the third.
    planes: Floats
    level: Ints
    atlas: Atlas


def has_cutouts(instances: Instances) -> bool:
    return any(texture.cutout for texture in instances.textures)


def find_cutouts(instances: Instances, matrices: Floats, lens: Lens, screen: Screen) -> Cutouts:
    if not has_cutouts(instances):
        return Cutouts(np.empty(0, np.int64), np.empty((0, 3, 3)), np.empty(0, np.int64), atlas_of(()))
    textures = (each.texture if each.texture and each.texture.cutout else None for each in instances.materials)
    level = np.array([instances.first_level(each) for each in textures], np.int64)[instances.material_of[screen.face]]
    cut = np.flatnonzero(level != NO_TEXTURE)
    row = np.full(len(level), NOTHING, np.int64)
    row[cut] = np.arange(len(cut))
    face = screen.face[cut]
    weights: Floats = np.array(corner_weights(lens, face_corners(instances.geometry, matrices, screen.item[cut], face)))
    values = np.concatenate([instances.uvs[face], np.ones((len(cut), 3, 1))], axis=2)
    planes = sum(values[:, corner, :, None] * weights[corner].T[:, None] for corner in range(3))
    return Cutouts(row, np.ascontiguousarray(planes), level[cut], instances.atlas)


@formula
def is_solid(cutouts: Cutouts, row: Value, x: Value, y: Value) -> Value:
    planes = cutouts.planes
    total = planes[row, 2, 0] * x + planes[row, 2, 1] * y + planes[row, 2, 2]
    u = (planes[row, 0, 0] * x + planes[row, 0, 1] * y + planes[row, 0, 2]) / total
    v = (planes[row, 1, 0] * x + planes[row, 1, 1] * y + planes[row, 1, 2]) / total
    return channel(texels_around(cutouts.atlas, cutouts.level[row], u, v), ALPHA) > 127.5
