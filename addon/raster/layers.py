"""Depth, normals and amodal masks, read off a view. They are the same whichever engine draws the picture."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..geometry.arrays import Bools, Floats, expand, unit
from .formulas import cross, dot, minus
from .visibility.instances import face_corners
from .visibility.screen import PLANE
from .visibility.view import View

# Depth is worked out for about this many pixels at a time.
BAND = 1 << 16


def depth_map(view: View) -> Floats:
    """Return the distance along the camera's axis at each pixel's centre: (height, width) metres, 0 for nothing."""
    lens, triangle = view.lens, view.map_of(np.arange(len(view.screen.item)))
    planes = [np.append(part, 0) for part in view.screen.table.T[PLANE:]]
    depth = np.empty(triangle.shape, np.float32)
    x, y, rows = np.arange(lens.width) + 0.5, np.arange(lens.height)[:, None] + 0.5, BAND // lens.width + 1
    for band in (slice(top, top + rows) for top in range(0, lens.height, rows)):
        seen = triangle[band].astype(np.intp)
        a, b, c = (part[seen] for part in planes)
        nearness = a * x + b * y[band] + c
        depth[band] = (lens.far - nearness if lens.orthographic else 1 / np.maximum(nearness, 1e-30)) * (seen >= 0)
    return depth


def normal_map(view: View) -> Floats:
    """Return the face's flat normal at each pixel's centre: (height, width, 3), zeros for nothing.

    It is in the camera's OpenCV axes, and turned toward the camera.
    """
    a, b, c = face_corners(view.instances.geometry, view.matrices, view.screen.item, view.screen.face)
    normal = cross(minus(b, a), minus(c, a))
    away = (normal[2] if view.lens.orthographic else dot(normal, a)) > 0
    normals = np.zeros((len(away) + 1, 3), np.float32)
    normals[:-1] = unit(np.stack(normal, axis=1)) * np.where(away, -1, 1)[:, None]
    return normals.take(view.map_of(np.arange(len(away))), axis=0)


def amodal_masks(view: View, ids: Iterable[int]) -> Bools:
    """Return each object's mask with only its own support present: (ids, height, width)."""
    ids = list(ids)
    masks = np.zeros((len(ids), view.lens.height, view.lens.width), bool)
    for mask, (x, y, crop) in zip(masks, amodal_crops(view, ids), strict=True):
        mask[y : y + crop.shape[0], x : x + crop.shape[1]] = crop
    return masks


def amodal_crops(view: View, ids: Iterable[int]) -> Iterator[tuple[int, int, Bools]]:
    """Yield (x0, y0, mask) for each object: its amodal mask within its unoccluded box, or (0, 0) and an empty one."""
    index_of = {item.id: index for index, item in enumerate(view.scene.items) if item.id}
    start, length, item = (np.concatenate(pair) for pair in zip(view.item_runs(), view.hidden[:3], strict=True))
    order = np.argsort(item, kind="stable")
    limits = np.searchsorted(item[order], np.arange(len(view.scene.items) + 1))
    for object_id in ids:
        own = order[limits[index_of[object_id]] : limits[index_of[object_id] + 1]]
        if not len(own):
            yield 0, 0, np.zeros((0, 0), bool)
            continue
        y, x = np.divmod(start[own], view.lens.width)
        x0, y0 = int(x.min()), int(y.min())
        crop = np.zeros((y.max() + 1 - y0, (x + length[own]).max() - x0), bool)
        crop.ravel()[expand((y - y0) * crop.shape[1] + x - x0, length[own])[1]] = True
        yield x0, y0, crop
