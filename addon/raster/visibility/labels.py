"""Masks, boxes, points and visibility, read off a view."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Ints, fill_runs, firsts
from ...geometry.transform import transform_columns
from .view import View

Box = tuple[int, int, int, int]

# A point's clearance is probed in eight directions, at these distances in pixels.
PROBE_DISTANCES = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32)
_PROBE_X, _PROBE_Y = np.array([(0, 1), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7), (1, 0), (-1, 0)]).T


@dataclass(frozen=True)
class Label:
    """What the picture shows of one item. Boxes are on pixel edges; all are None where there is no pixel."""

    pixels: int
    bbox: Box | None
    unoccluded_bbox: Box | None
    visible_fraction: float
    point: tuple[int, int] | None
    in_frame: bool
    # The name of the item that hides the most of this one.
    hidden_by: str | None

    @property
    def center(self) -> tuple[float, float]:
        x0, y0, x1, y1 = self.bbox or (0, 0, 0, 0)
        return (x0 + x1) / 2, (y0 + y1) / 2

    @property
    def length(self) -> int:
        x0, y0, x1, y1 = self.bbox or (0, 0, 0, 0)
        return max(x1 - x0, y1 - y0)


@dataclass(frozen=True)
class Labels:
    # By item name, for things and signs.
    items: dict[str, Label]
    # (height, width) uint16: the id of the thing at each pixel's centre, else 0.
    mask: Ints


def label(view: View) -> Labels:
    items, width, height = view.scene.items, view.scene.camera.width, view.scene.camera.height
    lengths = np.diff(view.pixel_start, append=width * height)
    ids = np.array([item.id for item in items] + [0], np.int32)
    mask = fill_runs(view.pixel_start, ids[view.pixel_item], width * height).astype(np.uint16).reshape(height, width)

    wanted = np.array([bool(item.id or item.sign) for item in items] + [False])
    run = np.flatnonzero(wanted[view.pixel_item])
    run = run[np.argsort(view.pixel_item[run], kind="stable")]
    item, start, length = view.pixel_item[run], view.pixel_start[run], lengths[run]
    boxes, points = _boxes(item, start, length, width), _inner_points(item, start + length // 2, mask)
    pixels = np.bincount(item, length, len(items)).astype(int).tolist()

    order = np.argsort(view.hidden_item, kind="stable")
    hidden_boxes = _boxes(view.hidden_item[order], view.hidden_pixel[order], np.ones_like(order), width)
    hidden = np.bincount(view.hidden_item, minlength=len(items)).tolist()
    hiders = _main_hiders(view)
    in_frame = _in_frame(view)
    return Labels(
        {
            items[index].name: Label(
                pixels[index],
                boxes.get(index),
                _union(boxes.get(index), hidden_boxes.get(index)),
                pixels[index] / max(pixels[index] + hidden[index], 1),
                points.get(index),
                in_frame[index],
                items[hiders[index]].name if index in hiders else None,
            )
            for index in np.flatnonzero(wanted).tolist()
        },
        mask,
    )


def _boxes(item: Ints, start: Ints, length: Ints, width: int) -> dict[int, Box]:
    """The box round each item's runs, which are sorted by item."""
    if not len(item):
        return {}
    groups = firsts(item)
    y, x = np.divmod(start, width)
    low = [np.minimum.reduceat(values, groups).tolist() for values in (x, y)]
    high = [np.maximum.reduceat(values, groups).tolist() for values in (x + length, y + 1)]
    return dict(zip(item[groups].tolist(), zip(*low, *high, strict=True), strict=True))


def _union(one: Box | None, other: Box | None) -> Box | None:
    if not (one and other):
        return one or other
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])


def _inner_points(item: Ints, candidate: Ints, mask: Ints) -> dict[int, tuple[int, int]]:
    """Of each item's candidate pixels, the middle one among those with the most room round them."""
    height, width = mask.shape
    y, x = np.divmod(candidate, width)
    flat = mask.ravel()
    own = flat[candidate]
    room = np.zeros(len(candidate), int)
    clear = np.arange(len(candidate))
    for distance in PROBE_DISTANCES:
        probe_x = x[clear] + np.rint(_PROBE_X * distance).astype(int)[:, None]
        probe_y = y[clear] + np.rint(_PROBE_Y * distance).astype(int)[:, None]
        on_image = (probe_x >= 0) & (probe_x < width) & (probe_y >= 0) & (probe_y < height)
        on_item = on_image & (flat[(probe_y * width + probe_x) * on_image] == own[clear])
        room[clear] += on_item.sum(axis=0)
        clear = clear[on_item.all(axis=0)]
    if not len(item):
        return {}
    groups = firsts(item)
    best = np.flatnonzero(room == np.repeat(np.maximum.reduceat(room, groups), np.diff(groups, append=len(item))))
    groups = firsts(item[best])
    chosen = best[groups + np.diff(groups, append=len(best)) // 2]
    return dict(zip(item[chosen].tolist(), zip(x[chosen].tolist(), y[chosen].tolist(), strict=True), strict=True))


def _main_hiders(view: View) -> dict[int, int]:
    pairs, pixels = np.unique(view.hidden_item << 32 | view.hidden_by, return_counts=True)
    return {pair >> 32: pair & 0xFFFFFFFF for pair in pairs[np.argsort(pixels, kind="stable")].tolist()}


def _in_frame(view: View) -> list[bool]:
    camera = view.scene.camera
    points = transform_columns(camera.world_to_camera, view.soup.vertices)
    x, y = camera.to_pixels(*points)
    outside = (x < 0) | (x > camera.width) | (y < 0) | (y > camera.height)
    outside |= (points[2] < camera.near) | (points[2] > camera.far)
    owners = np.searchsorted(view.soup.first_vertex, np.flatnonzero(outside), side="right") - 1
    in_frame: list[bool] = (np.bincount(owners, minlength=len(view.scene.items)) == 0).tolist()
    return in_frame
