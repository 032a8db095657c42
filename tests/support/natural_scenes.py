"""Judges of natural scenes, on draft pixels."""

from dataclasses import replace

import numpy as np
from scenetally.addon.geometry.surface.material import linear_rgb
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.palette import COLORS, lab

LINEAR = linear_rgb("#" + bytes(range(256)).hex())
NAMED = lab(np.array([linear_rgb(color) for color in COLORS.values()]))


def back_faces_in_mask(view):
    """Count the pixels of the mask that change when nothing is culled, as nothing is in Cycles."""
    both = tuple(replace(item, mesh=replace(item.mesh, two_sided=True)) for item in view.scene.items)
    return int((label(view).mask != label(look_at(replace(view.scene, items=both))).mask).sum())


def misread_colors(view):
    """List (name, colour) for each object whose best lit coloured pixels are nearest to another named colour."""
    image, mask, misread = lab(LINEAR[draft_image(view)]), label(view).mask, []
    for obj in view.scene.countable:
        pixels = image[mask == obj.id]
        chroma = np.hypot(*pixels[:, 1:].T)
        seen = list(COLORS)[
            np.linalg.norm(pixels[chroma >= np.quantile(chroma, 0.75)].mean(0) - NAMED, axis=1).argmin()
        ]
        misread += [(obj.name, seen)] * (seen != obj.color)
    return misread
