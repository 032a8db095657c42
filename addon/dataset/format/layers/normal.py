"""The normal layer: the flat normal of the face at each pixel's centre, as an RGB PNG."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ....geometry.arrays import Bools, Floats, Ints
from ....png import decode_image, encode_image
from ....raster.layers import normal_map
from ....tasks.labelled import Labelled
from ..paths import FileKind
from ..types import Record
from .depth import depth_entry
from .layer import Layer, Values
from .pixels import camera_points, is_as_generated, view_rays

# Rounding to 8 bits moves a normal by at most 0.007.
TOLERANCE = 0.02
# A face with no area has no normal, and one that is seen edge on has no front. So few pixels may be wrong.
STRAY_SHARE, STRAY_PIXELS = 0.001, 2
# Normals change across the mask's outlines about as much as anywhere within REACH pixels of them, or more. With
# fewer pairs of pixels on the outlines than MIN_OUTLINE, chance could decide.
MIN_CONTRAST, REACH, MIN_OUTLINE = 0.5, 3, 200
# Normals are compared with depth between pixels this far apart, if there are enough such pairs.
STEP, MIN_PAIRS = 4, 100


def _compute(labelled: Labelled) -> Floats:
    return normal_map(labelled.view)


def _stored(labelled: Labelled) -> tuple[Values, dict[str, Any]]:
    normals = _compute(labelled)
    nothing = ~_is_set(normals)
    normals *= 127.5
    normals += 128
    colors = normals.astype(np.uint8)
    colors[nothing] = 0
    return colors, {}


def _is_set(pixels: Values) -> Bools:
    return np.asarray((pixels[..., 0] != 0) | (pixels[..., 1] != 0) | (pixels[..., 2] != 0))


def _too_many(wrong: Bools) -> bool:
    return bool(wrong.sum() > STRAY_PIXELS + STRAY_SHARE * wrong.size)


def _faults(record: Record, mask: Ints, layers: Mapping[str, Values]) -> Iterator[str]:
    colors, camera = layers["normal"], record["trace"]["camera"]
    shown = _is_set(colors)
    if _too_many(~shown[mask > 0]):
        yield f"has no normal at some pixels of object {mask[~shown].max()}"
    # A face shows as a run of one colour, so the first pixel of each run stands for it.
    y, x = np.nonzero(shown & np.insert(_is_set(colors[:, 1:] != colors[:, :-1]), 0, True, axis=1))
    normals, rays = colors[y, x] / 127.5 - 1, view_rays(camera, x, y)
    if _too_many(np.abs(np.linalg.norm(normals, axis=1) - 1) > TOLERANCE):
        yield "has normals whose length is not 1"
    if _too_many((normals * rays).sum(axis=1) > TOLERANCE * np.linalg.norm(rays, axis=1)):
        yield "has normals that point away from the camera"
    if is_as_generated(record) and not (_lines_up(colors, mask) and _lines_up(colors.swapaxes(0, 1), mask.T)):
        yield "does not line up with the outlines in the mask"
    if "depth" in layers:
        if _too_many(shown != (layers["depth"] > 0)):
            yield "shows surfaces at other pixels than the depth does"
        # A user's scene may be mostly small parallel faces at different depths, as a field of columns is.
        elif is_as_generated(record) and not _fits_depth(record, colors, layers["depth"]):
            yield "has normals that are not square to the surfaces that the depth gives"


def _lines_up(colors: Values, mask: Ints) -> bool:
    """Tell whether the normals change along the rows where the mask does, rather than a few pixels aside."""
    y, x = np.nonzero((mask[:, 1:] != mask[:, :-1])[:, REACH:-REACH])
    if len(x) < MIN_OUTLINE:
        return True
    columns = (x + offset for offset in range(2 * REACH + 1))
    changes = [np.abs(colors[y, left + 1].astype(np.int16) - colors[y, left]).mean() + 1 for left in columns]
    return bool(changes[REACH] >= MIN_CONTRAST * max(changes))


def _fits_depth(record: Record, colors: Values, units: Values) -> bool:
    """Tell whether most pairs of nearby pixels with one normal lie in a plane that is square to it."""
    camera, scale = record["trace"]["camera"], depth_entry(record)["scale"]
    grid = colors[::STEP, ::STEP]
    for down, across in ((0, 1), (1, 0)):
        here, there = grid[: len(grid) - down, : grid.shape[1] - across], grid[down:, across:]
        y, x = (STEP * each for each in np.nonzero(_is_set(here) & ~_is_set(here != there)))
        ends = (x, y), (x + STEP * across, y + STEP * down)
        start, end = (camera_points(camera, column, row, units[row, column] * scale) for column, row in ends)
        off_plane = np.abs(((end - start) * (colors[y, x] / 127.5 - 1)).sum(axis=1))
        allowed = TOLERANCE * np.linalg.norm(end - start, axis=1)
        allowed += 2 * scale * np.linalg.norm(view_rays(camera, x, y), axis=1)
        if len(x) >= MIN_PAIRS and (off_plane <= allowed).mean() < 0.5:
            return False
    return True


NORMAL = Layer(
    "normal",
    "The direction in which the surface faces at each pixel",
    FileKind("normal", "png"),
    _compute,
    _stored,
    encode_image,
    decode_image,
    _faults,
)
