"""Measure what a model is good for, by looking at it along each axis from both ends."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.boxtree import meeting_boxes
from ...geometry.islands import find_islands
from ...geometry.mesh import Mesh
from ...geometry.surface.material import decode_srgb, hex_color, linear_rgb
from ...scenes.assets.model import UP_TURNS, Measures
from ...scenes.palette import COLORS, lab

RAYS = 24
# Where the rays cross each side of the bounding box, from -1 to 1.
ACROSS, ALONG = (each.ravel() for each in np.meshgrid(*[(np.arange(RAYS) + 0.5) / RAYS * 2 - 1] * 2))
# A model has one colour if this share has it, and at most the second share has any other hue.
MAIN_SHARE, OTHER_SHARE = 0.8, 0.08
# In CIE Lab: how near a model's mean colour is to the one that names it, and how much nearer than to the next.
NEAR, NEARER = 20, 10
# How far a point may be from that colour, and how far from grey it must be to have a hue.
SHADING, LEAST_CHROMA = 30, 18
# Parts belong together if their boxes are within this share of the model's length.
TOUCHING = 0.02
# A side is flat if this share of it lies within this share of the model's depth from the bounding box.
FLAT_SHARE, FLAT_DEPTH = 0.85, 0.06


@dataclass(frozen=True)
class Side:
    """What the rays through one side of the bounding box meet first."""

    # How far into the box each ray gets, as a share of its depth. It is infinite for one that misses.
    depths: Floats
    # For each ray that hits: the area that it stands for, the slot, the linear colour, and whether it is cut out.
    areas: Floats
    slots: Ints
    colors: Floats
    is_hole: Bools


def measure(mesh: Mesh, size: float) -> Measures:
    """Measure a mesh that is centred on the origin, with a longest side of 1."""
    tree: Any = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.triangles.tolist())
    sides = {name: _side(mesh, tree, name) for name in UP_TURNS}
    areas, slots, colors, is_hole = (
        np.concatenate([getattr(side, key) for side in sides.values()])
        for key in ("areas", "slots", "colors", "is_hole")
    )
    holes = float(areas[is_hole].sum() / max(areas.sum(), 1e-12))
    shares = areas * ~is_hole / max((areas * ~is_hole).sum(), 1e-12)
    shades = lab(colors)
    has_hue = np.hypot(shades[:, 1], shades[:, 2]) > LEAST_CHROMA
    color, color_share = _named_color(shades, shares, has_hue)
    slot = int(np.bincount(slots, shares, 1).argmax())
    paint_share = float(shares[slots == slot].sum())
    is_plain = not mesh.materials[slot].texture and (
        mesh.colors is None or (mesh.colors[mesh.slots == slot] > 0.99).all()
    )
    can_be_painted = is_plain and paint_share >= MAIN_SHARE and shares[has_hue & (slots != slot)].sum() <= OTHER_SHARE
    extents = np.ptp(mesh.bounds, axis=0)
    return Measures(
        size,
        extents.round(5).tolist(),
        color,
        round(color_share, 3),
        slot if can_be_painted else None,
        round(paint_share, 3),
        hex_color(shares @ colors),
        round(holes, 3),
        _pieces(mesh),
        {up: form for up in UP_TURNS if (form := _stacks_as(sides, up, extents))},
    )


def _side(mesh: Mesh, tree: BVHTree, name: str) -> Side:
    axis, sign = "xyz".index(name[1]), int(f"{name[0]}1")
    others, half = [each for each in range(3) if each != axis], mesh.bounds[1]
    starts, direction = np.ones((len(ACROSS), 3)) * sign, -sign * np.eye(3)[axis]
    starts[:, others] = np.column_stack([ACROSS, ALONG]) * half[others]
    hits = [tree.ray_cast(start, direction.tolist()) for start in starts.tolist()]
    met = np.array([hit[2] is not None for hit in hits])
    faces = np.array([hit[2] for hit in hits if hit[2] is not None], np.intp)
    points = np.array([hit[0] for hit in hits if hit[2] is not None], float).reshape(-1, 3)
    depths = np.full(len(hits), np.inf)
    depths[met] = (half[axis] - sign * points[:, axis]) / max(2 * half[axis], 1e-9)

    spokes = mesh.vertices[mesh.triangles[faces]] - points[:, None]
    weights = np.linalg.norm(np.cross(spokes[:, (1, 2, 0)], spokes[:, (2, 0, 1)]), axis=2) + 1e-18
    weights = (weights / weights.sum(axis=1, keepdims=True))[..., None]
    slots, is_hole = mesh.slots[faces], np.zeros(len(faces), bool)
    colors = np.array([each.albedo() for each in mesh.materials])[slots]
    if mesh.colors is not None:
        colors *= (mesh.colors[faces] * weights).sum(axis=1)
    for slot, material in enumerate(mesh.materials):
        if material.texture and mesh.uvs is not None:
            own, pixels = slots == slot, material.texture.pixels[::-1]
            column, row = (
                np.floor((mesh.uvs[faces] * weights).sum(axis=1)[own] * pixels.shape[1::-1]).astype(np.int64).T
            )
            texels = pixels[row % pixels.shape[0], column % pixels.shape[1]]
            colors[own] *= decode_srgb(texels[:, :3] / 255)
            is_hole[own] = material.texture.cutout & (texels[:, 3] < 128)
    return Side(depths, np.full(len(faces), half[others].prod()), slots, colors, is_hole)


def _named_color(shades: Floats, shares: Floats, has_hue: Bools) -> tuple[str | None, float]:
    named = lab(np.array([linear_rgb(each) for each in COLORS.values()]))
    weights = shares * has_hue
    distances = np.linalg.norm(named - weights @ shades / max(weights.sum(), 1e-12), axis=1)
    main, rival = np.argsort(distances)[:2]
    is_main = np.linalg.norm(shades - named[main], axis=1) < SHADING
    is_clear = distances[main] < min(NEAR, distances[rival] - NEARER)
    is_one = weights[is_main].sum() >= MAIN_SHARE and weights[~is_main].sum() <= OTHER_SHARE
    return (list(COLORS)[main], float(weights[is_main].sum())) if is_clear and is_one else (None, 0.0)


def _pieces(mesh: Mesh) -> int:
    islands, count = find_islands(len(mesh.vertices), mesh.triangles[:, (0, 1, 1, 2)].reshape(-1, 2))
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, islands, mesh.vertices)
    np.maximum.at(high, islands, mesh.vertices)
    pairs = [np.column_stack(batch) for batch in meeting_boxes(low.T, high.T + TOUCHING)]
    return find_islands(count, np.concatenate([np.empty((0, 2), np.intp), *pairs]))[1]


def _stacks_as(sides: dict[str, Side], up: str, extents: Floats) -> str | None:
    """Tell whether the model fills its bounding box, or an upright cylinder in it, so that its copies hide no gaps."""
    axis = "xyz".index(up[1])
    walls = [name for name in sides if name[1] != up[1]]
    if all((sides[name].depths <= FLAT_DEPTH).mean() >= FLAT_SHARE for name in (up, *walls)):
        return "box"
    width, depth = np.delete(extents, axis)
    lid = sides[up].depths[np.hypot(ACROSS, ALONG) < 0.9]
    if abs(width - depth) > 0.05 * width or (lid <= 2 * FLAT_DEPTH).mean() < FLAT_SHARE:
        return None
    for name in walls:
        # The rays' first coordinate is the lower of the two axes that they do not run along.
        sideways = ALONG if axis < 3 - axis - "xyz".index(name[1]) else ACROSS
        curve = (1 - np.sqrt(1 - sideways**2)) / 2
        if (abs(sides[name].depths - curve)[abs(sideways) < 0.85] <= FLAT_DEPTH).mean() < FLAT_SHARE:
            return None
    return "drum"
