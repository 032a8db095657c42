"""A scene as its camera sees it: the one pass from which labels and the draft image are made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, expand, fill_runs, firsts
from ...scenes.scene import Scene
from .triangles import Soup, gather, project
from .zbuffer import Band, Grid, Rasterizer, Runs, Spans, nearest

# Odd, so that one sample lies on the pixel's centre. Labels use that one; the others smooth the draft's edges.
SAMPLES_ACROSS = 3
NOTHING = -1

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Without that, every picture
# takes its memory afresh from the kernel, which is a quarter of its cost.
np.empty(30 << 20, np.uint8)


@dataclass(frozen=True)
class View:
    scene: Scene
    soup: Soup
    rasterizer: Rasterizer
    runs: Runs
    # The item seen at pixel centres, as runs: the first pixel of each (row · width + column), and the item's index.
    pixel_start: Ints
    pixel_item: Ints
    # Each pixel at which something other than its own support hides a thing, with that thing's item index.
    hidden_pixel: Ints
    hidden_item: Ints
    hidden_by: Ints

    @cached_property
    def item_map(self) -> Ints:
        """The index in `scene.items` of the item at each pixel's centre, or -1: (height, width) int32."""
        return self._per_pixel(self.soup.item[self.rasterizer.screen.source])

    @cached_property
    def face_map(self) -> Ints:
        """The index in its item's mesh of the triangle at each pixel's centre, or -1: (height, width) int32."""
        source = self.rasterizer.screen.source
        return self._per_pixel(source - np.searchsorted(self.soup.item, self.soup.item[source]))

    def _per_pixel(self, values: Ints) -> Ints:
        return np.append(values, NOTHING).astype(np.int32)[self.triangle_map()].reshape(self.scene.camera.height, -1)

    def triangle_map(self) -> Ints:
        """The screen triangle at each pixel's centre, or -1, as a flat array."""
        size = self.runs.grid.size // SAMPLES_ACROSS
        start, triangle = at_centres(self.runs.start, self.runs.triangle, size)
        return fill_runs(start, triangle.astype(np.int32), size)


def look_at(scene: Scene) -> View:
    camera = scene.camera
    soup = gather(scene.items)
    rasterizer = Rasterizer(project(soup, camera))
    grid = Grid(camera.width * SAMPLES_ACROSS, camera.height, SAMPLES_ACROSS)
    item_of = np.append(soup.item[rasterizer.screen.source], NOTHING)
    support_of = _supports(scene)
    is_countable = np.array([bool(item.id or item.sign) for item in scene.items], bool)
    parts = []
    for band in rasterizer.bands(grid):
        start, item = _item_runs(band, item_of, camera.width)
        hidden = _hidden(band.spans, item_of[band.spans.triangle], is_countable, support_of, start, item)
        parts.append((band.start, band.triangle, start, item, *hidden))
    run_start, run_triangle, *pixels = (np.concatenate(part) for part in zip(*parts, strict=True))
    return View(scene, soup, rasterizer, Runs(grid, run_start, run_triangle), *pixels)


def first_pixel(sample: Ints) -> Ints:
    """The first pixel whose centre is at or after `sample`."""
    return (sample + SAMPLES_ACROSS // 2) // SAMPLES_ACROSS


def _supports(scene: Scene) -> Ints:
    """For each item, the index of its support; its own index when it has none."""
    index_of: dict[str | None, int] = {item.name: index for index, item in enumerate(scene.items)}
    supports = (scene.places[item.id].support if item.id else None for item in scene.items)
    return np.array([index_of.get(name, index) for index, name in enumerate(supports)], np.intp)


def at_centres(start: Ints, values: Ints, end: int) -> tuple[Ints, Ints]:
    """From runs of samples to runs of pixels, which stop at the pixel `end`."""
    start = first_pixel(start)
    holds_a_centre = np.flatnonzero(np.diff(start, append=end) > 0)
    return start[holds_a_centre], values[holds_a_centre]


def _item_runs(band: Band, item_of: Ints, width: int) -> tuple[Ints, Ints]:
    start, triangle = at_centres(band.start, band.triangle, band.last // SAMPLES_ACROSS)
    item = item_of[triangle]
    merged = firsts(item + (start // width << 32))
    return start[merged], item[merged]


def _hidden(
    spans: Spans, span_item: Ints, is_countable: Bools, support_of: Ints, run_start: Ints, run_item: Ints
) -> tuple[Ints, Ints, Ints]:
    """The pixels that things would show with only their own support present, but do not: (pixel, item, hider)."""
    span = np.flatnonzero(is_countable[span_item])
    start, end = first_pixel(spans.start[span]), first_pixel(spans.end[span])
    first_run = np.searchsorted(run_start, start, side="right") - 1
    owner, run = expand(first_run, np.searchsorted(run_start, end) - first_run)
    item, winner = span_item[span[owner]], run_item[run]
    lost = np.flatnonzero((winner != item) & (winner != support_of[item]))
    if not len(lost):
        return lost, lost, lost
    owner, run = owner[lost], run[lost]
    low = np.maximum(start[owner], run_start[run])
    high = np.minimum(end[owner], np.append(run_start[1:], end.max())[run])
    stretch, pixel = expand(low, high - low)
    span, hider = span[owner[stretch]], run_item[run[stretch]]
    item = span_item[span]

    support = support_of[item]
    in_front = spans.nearness(span, _centre(pixel)) > _nearness_of(spans, span_item, support, pixel)
    shown = np.flatnonzero(in_front | (support == item))
    shown = shown[np.unique((item << 32 | pixel)[shown], return_index=True)[1]]
    return pixel[shown], item[shown], hider[shown]


def _nearness_of(spans: Spans, span_item: Ints, item: Ints, pixel: Ints) -> Floats:
    """How near each `item` is at its `pixel`; 0 where it does not cover that pixel."""
    asked, question = np.unique(item << 32 | pixel, return_inverse=True)
    low, high = (np.searchsorted(asked, span_item << 32 | first_pixel(side)) for side in (spans.start, spans.end))
    span, place = expand(low, high - low)
    return nearest(len(asked), place, spans.nearness(span, _centre(asked[place] & 0xFFFFFFFF)))[1][question]


def _centre(pixel: Ints) -> Ints:
    return pixel * SAMPLES_ACROSS + SAMPLES_ACROSS // 2
