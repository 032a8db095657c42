"""Which cuboids cut into each other, and how deep."""

import itertools
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints, pick
from ...geometry.boxtree import meeting_boxes
from ..cuboids import Cuboids, batches, dot

ALLOWED_DEPTH = 0.001
# A heap of N bricks has N²/2 pairs, so the search stops at either of these limits.
MAX_OVERLAPS = 200_000
MAX_TESTS_PER_BRICK = 200
MIN_TESTS = 5_000_000


@dataclass(frozen=True)
class Overlaps:
    pairs: Ints  # (2, M), deepest first
    depths: Floats  # the shortest move that parts each pair
    complete: bool


def find_overlaps(cuboids: Cuboids) -> Overlaps:
    """The pairs that go more than ALLOWED_DEPTH into each other, beyond what rounding to float32 explains."""
    pairs: list[Ints] = [np.empty((2, 0), np.intp)]
    depths: list[Floats] = [np.empty(0)]
    rounding = cuboids.rounding()
    tests_left, overlaps_left = max(MIN_TESTS, MAX_TESTS_PER_BRICK * len(cuboids)), MAX_OVERLAPS
    complete = True
    for first, second in meeting_boxes(*_tight_bounds(cuboids)):
        if tests_left < 0 or overlaps_left < 0:
            complete = False
            break
        tests_left -= len(first)
        for batch in batches(len(first)):
            one, other = first[batch], second[batch]
            allowed = ALLOWED_DEPTH + rounding[one] + rounding[other]
            deep, depth = _deeper_than(cuboids[one], cuboids[other], allowed)
            pairs.append(np.sort([one[deep], other[deep]], axis=0))
            depths.append(depth)
            overlaps_left -= len(deep)

    all_pairs, all_depths = np.concatenate(pairs, axis=1), np.concatenate(depths)
    order = np.lexsort((all_pairs[1], all_pairs[0], -np.round(all_depths, 4)))
    return Overlaps(all_pairs[:, order], all_depths[order], complete)


def _tight_bounds(cuboids: Cuboids) -> tuple[Floats, Floats]:
    """Return bounding boxes, shrunk by the allowed depth, along the world's axes or, if tighter, one brick's axes.

    The world's axes alone would not do: in a slanted stack of plates, every world box meets every other.
    """
    if len(cuboids):
        sample = cuboids[:: len(cuboids) // 200 + 1]
        frame = sample.axes[..., len(sample) // 2]
        if 2 * _in_frame(sample, frame).world_sizes().prod(axis=0).sum() < sample.world_sizes().prod(axis=0).sum():
            cuboids = _in_frame(cuboids, frame)
    reach = (cuboids.world_sizes() - ALLOWED_DEPTH) / 2
    return cuboids.centers - reach, cuboids.centers + reach


def _in_frame(cuboids: Cuboids, frame: Floats) -> Cuboids:
    centers, axes = np.einsum("fx,xn->fn", frame, cuboids.centers), np.einsum("fx,axn->afn", frame, cuboids.axes)
    return Cuboids(centers, axes, cuboids.sizes)


def _deeper_than(first: Cuboids, second: Cuboids, allowed: Floats) -> tuple[Ints, Floats]:
    """Run the separating-axis test in the first cuboid's axes. Return the pairs that are too deep, and their depths."""
    turn = np.einsum("axn,bxn->abn", first.axes, second.axes)
    apart = np.einsum("axn,xn->an", first.axes, second.centers - first.centers)
    half, other_half, spread = first.sizes / 2, second.sizes / 2, np.abs(turn)
    depth = np.minimum(
        (half + dot(spread.swapaxes(0, 1), other_half[:, None]) - np.abs(apart)).min(axis=0),
        (other_half + dot(spread, half[:, None]) - np.abs(dot(turn, apart[:, None]))).min(axis=0),
    )

    # A face separates nearly all neighbours in a wall. Only the rest need the nine edge-against-edge axes.
    left = np.flatnonzero(depth > allowed)
    if not len(left):
        return left, depth[left]
    turn, spread, apart, half, other_half, depth = (
        pick(array, left) for array in (turn, spread, apart, half, other_half, depth)
    )
    for a, b in itertools.product(range(3), repeat=2):
        sine = np.hypot(turn[a - 2, b], turn[a - 1, b])
        reach = half[a - 2] * spread[a - 1, b] + half[a - 1] * spread[a - 2, b]
        reach += other_half[b - 2] * spread[a, b - 1] + other_half[b - 1] * spread[a, b - 2]
        distance = np.abs(apart[a - 1] * turn[a - 2, b] - apart[a - 2] * turn[a - 1, b])
        depth = np.minimum(depth, np.divide(reach - distance, sine, out=depth.copy(), where=sine > 1e-6))
    deep = depth > allowed[left]
    return left[deep], depth[deep]
