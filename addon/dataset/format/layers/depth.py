"""The depth layer: the distance along the camera's axis at each pixel's centre, as a 16-bit PNG."""

from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING, Context, Decimal
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from ....geometry.arrays import Floats, Ints
from ....png import decode_mask, encode_depth
from ....raster.layers import depth_map
from ....tasks.labelled import Labelled
from ..paths import FileKind
from ..types import LayerEntry, Record
from .layer import Layer, Values
from .pixels import camera_points, is_as_generated, view_rays

LARGEST = 65_535
# The scale of a picture that shows nothing.
EMPTY_SCALE = 0.001
# The record's lengths and its camera are rounded. This is allowed for as a share of a length, and in metres.
SLACK, ROUNDING = 1.02, 1e-5


class DepthEntry(LayerEntry):
    scale: float
    # The least and the greatest depth on any object, or in the whole picture if it has no object, in metres.
    object_range: Annotated[list[float], 2]


def depth_scale(farthest: float) -> float:
    """Choose the least scale of two significant digits at which 16 bits reach the farthest pixel.

    It leaves at most a tenth of the range unused. It steps only at 65,535 times such a number, never at a round
    distance, and decimal arithmetic is the same on every machine.
    """
    return float(Context(2, ROUND_CEILING).divide(Decimal(farthest), LARGEST)) if farthest else EMPTY_SCALE


def depth_entry(record: Record) -> DepthEntry:
    return cast(DepthEntry, record["layers"]["depth"])


def preview_range(entry: DepthEntry) -> tuple[float, float]:
    """Give the depths between which the gallery's colours run: those of the objects, and a margin around them."""
    (near, far), scale = entry["object_range"], entry["scale"]
    margin = max(0.2 * (far - near), 128 * scale)
    return max(near - margin, 0), min(far + margin, LARGEST * scale)


def _preview(units: Values, entry: DepthEntry) -> bytes:
    """Spread the objects' depths over the upper 8 bits, as a browser shows no others. 0 is still nothing."""
    near, far = preview_range(entry)
    levels = np.rint(1 + 254 * ((np.arange(LARGEST + 1) * entry["scale"] - near) / (far - near)).clip(0, 1))
    levels[0] = 0
    return encode_depth((levels.astype(np.uint16) * 257).take(units))


def _compute(labelled: Labelled) -> Floats:
    return depth_map(labelled.view)


def _stored(labelled: Labelled) -> tuple[Values, dict[str, Any]]:
    depth = _compute(labelled)
    scale = depth_scale(float(depth.max()))
    # 0 means nothing, so a surface nearer than half a step still gets 1.
    units = np.maximum(np.rint(np.divide(depth, scale, dtype=np.float64)).astype(np.uint16), depth > 0)
    return units, {"scale": scale, "object_range": _object_range(units, labelled.labels.mask, scale)}


def _object_range(units: NDArray[np.uint16], mask: Ints, scale: float) -> list[float]:
    shown = units[mask > 0] if mask.any() else units[units > 0]
    return [float(f"{int(each) * scale:.7g}") for each in (shown.min(initial=units.max()), shown.max(initial=0))]


def _faults(record: Record, mask: Ints, layers: Mapping[str, Values]) -> Iterator[str]:
    units, entry = layers["depth"], depth_entry(record)
    scale, largest = entry["scale"], int(units.max())
    if (blank := mask[units == 0]).any():
        yield f"has no depth at some pixels of object {blank.max()}"
    if not 0 < scale < 1e30 or 0 < largest < LARGEST // 1.1 - 1:
        yield f"does not fit its scale of {scale:g}: its greatest value is {largest:,}"
        return
    yield from _object_faults(record, mask, units, scale)
    if (found := _object_range(units, mask, scale)) != entry["object_range"]:
        yield f"puts the objects at depths {found}, and the record's object_range is {entry['object_range']}"


def _object_faults(record: Record, mask: Ints, units: NDArray[np.uint16], scale: float) -> Iterator[str]:
    """Turn each object's pixels into points in the world, and compare those with its size and its location."""
    camera, objects = record["trace"]["camera"], sorted(record["trace"]["objects"], key=lambda obj: obj["id"])
    if not objects:
        return
    y, x = np.nonzero(mask)
    order = np.argsort(mask[y, x], kind="stable")
    y, x = y[order], x[order]
    firsts = np.unique(mask[y, x], return_index=True)[1]
    matrix = np.array(camera["world_to_camera"], float)
    points = (camera_points(camera, x, y, units[y, x] * scale) - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T
    low, high = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    error = 2 * scale * np.linalg.norm(view_rays(camera, x, y), axis=1).max() + ROUNDING
    # However an object is turned or sheared, it is no longer than its three dimensions together.
    longest = np.array([obj["dimensions"] for obj in objects], float).sum(axis=1) * SLACK + error
    for place in np.flatnonzero(~((high - low).max(axis=1) <= longest))[:1]:
        yield f"spreads object {objects[place]['id']} over {(high - low)[place].max():.3g} m, more than its size"
    distance = np.linalg.norm((low + high) / 2 - [obj["location"] for obj in objects], axis=1)
    if is_as_generated(record) and not (distance <= longest).any():
        yield f"puts every object at least {distance.min():.3g} m from its location"


DEPTH = Layer(
    "depth",
    "The distance along the camera's axis at each pixel",
    FileKind("depth", "png"),
    _compute,
    _stored,
    encode_depth,
    decode_mask,
    _faults,
    DepthEntry,
    _preview,
)
