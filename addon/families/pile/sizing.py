"""How large a pile's objects are in the image, how much they overlap, and which requests leave no room for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...scenes.random_stream import RandomStream
from .drop.heap import floor_needed
from .drop.solid import Solid

# The share of the image that the largest pile of a request takes up: by choice, and at the very most.
USUAL_SHARE, LARGEST_SHARE = 0.56, 0.74
# An object in the middle is this much larger than one at the far end.
PERSPECTIVE = 1.14
# Where there is room, objects are at least this many times their least readable size.
COMFORT = 1.75
# An object is no longer than this share of the image's shorter side.
LONGEST = 0.29
# In the natural look, objects keep this share of their size beyond what is comfortable.
FARTHER = 0.55
# The occlusion that a pile of so many objects aims at when none is asked for.
USUAL_OCCLUSION = {1: 0.03, 10: 0.05, 28: 0.09, 70: 0.16, 160: 0.22, 250: 0.26}


def usual_occlusion(objects: int) -> float:
    return round(float(np.interp(objects, list(USUAL_OCCLUSION), list(USUAL_OCCLUSION.values()))), 4)


@dataclass(frozen=True)
class Demand:
    """The piles that one request can give, whichever answer is drawn."""

    solids: Sequence[Solid]
    fewest: int
    most: int
    # The occlusion of the pile with the most objects.
    occlusion: float

    @property
    def least_scale(self) -> float:
        """The fewest pixels a millimetre, in the middle of the image, at which every type can be read."""
        return PERSPECTIVE * max(solid.shape.min_length_px / solid.length for solid in self.solids)

    @property
    def floor(self) -> float:
        """The floor that the largest pile needs, in square millimetres."""
        return max(self.most, 4) * max(solid.footprint for solid in self.solids) * floor_needed(self.occlusion)

    def fits(self, size: tuple[int, int]) -> bool:
        needed = self.floor * self.least_scale * self.least_scale
        return needed <= LARGEST_SHARE * size[0] * size[1] and self.least_scale <= self._largest_scale(size)

    def scale(self, objects: int, size: tuple[int, int], rng: RandomStream, scarcity: float = 1) -> float:
        """Pixels a millimetre for one pile.

        At one size for all counts, the covered area would tell the count. If every pile filled the image, the size
        would. So the area of an object goes with the inverse root of the count, halfway between the two, and a
        random factor blurs what is left. In a mixed pile the same holds for the counted objects alone: `scarcity` is
        how many times more of them there might have been.
        """
        fewest, most = max(self.fewest, 1), max(self.most, 1)
        room = math.sqrt(most / max(objects, 1))
        growth = min(math.sqrt(room) * scarcity ** (1 / 14), room)
        headroom = math.sqrt(math.sqrt(most / max(fewest, most / 6)))
        high = min(math.sqrt(USUAL_SHARE * size[0] * size[1] / self.floor), self._largest_scale(size) / headroom)
        high = max(high, self.least_scale)
        # The wider the range of counts, the more there is to blur.
        spread = math.sqrt(max(1.25, min(most / fewest, 3.5), min(0.7 * most / fewest, 6)))
        low = max(high / spread, min(COMFORT * self.least_scale, high / 1.35), self.least_scale)
        drawn = low * (high / low) ** rng.uniform(0, 1)
        return round(min(drawn * growth, self._largest_scale(size)), 4)

    def farther(self, scale: float) -> float:
        """A somewhat smaller scale where there is some to spare, which leaves room for the surroundings."""
        comfortable = COMFORT * self.least_scale
        return round(min(scale, comfortable + FARTHER * (scale - comfortable)), 4)

    def _largest_scale(self, size: tuple[int, int]) -> float:
        return LONGEST * min(size) / max(solid.length for solid in self.solids)
