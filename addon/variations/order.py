"""Spread values evenly over the pictures of a run, however soon it ends."""

import math
from itertools import count

from ..scenes.random_stream import RandomStream, derive_seed

GOLDEN = (5**0.5 - 1) / 2
# The square roots of these step through 0 to 1 independently of each other.
PRIMES = (2, 3, 7, 11, 13, 17, 19, 23)
# Sums below 2 ** 24 stay exact in a Math node.
SEED_OFFSETS = 1 << 22


def frame_at(seed: int, picture: int, frames: range) -> int:
    """Give a picture's frame. None comes twice until all have come."""
    total = len(frames)
    stride = next(step for step in count(round(total * GOLDEN)) if math.gcd(step, total) == 1)
    return frames[(derive_seed(seed, "frame") + picture * stride) % total]


def seed_offset_at(seed: int, picture: int) -> int:
    """Give what is added to every seed in the scene. Adding keeps equal seeds equal, and different ones different."""
    # A long step, so that seeds of 0 and 1 in one picture do not come again as a neighbour's.
    return 1 + (derive_seed(seed, "seeds") + picture * 7919) % SEED_OFFSETS


def share_at(seed: int, picture: int, class_number: int) -> float:
    """Give the share of a class that is present, from 0 up to 1."""
    start = RandomStream(seed, "share", class_number).uniform(0, 1)
    return float((start + picture * PRIMES[class_number % len(PRIMES)] ** 0.5) % 1)
