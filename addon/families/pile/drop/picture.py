"""What the camera sees of a growing heap, and whether one more object would leave every object readable."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Bools, Floats, Ints
from ..regions import largest_region, least_region
from .exact import dot
from .lens import Lens
from .silhouette import BEHIND, silhouette
from .solid import Solid

# The labels come from another rasterizer, which may differ by a pixel here and there. So each limit has a margin.
MARGIN = 1.02
SPARE_PIXELS = 2
# A pixel's code is 4 × its object's row, plus a bit for each of that object's deciding parts. Row 0 is the bare floor.
CODES = 4

Window = tuple[slice, slice]
# Pixels of an object: in all, and of its first and second deciding part.
Pixels = tuple[float, float, float]


class Addition(NamedTuple):
    """One more object, as it would show."""

    window: Window
    # Where in the window it is in front, and its deciding parts and nearness there.
    wins: Bools
    parts: Ints
    nearness: Floats
    whole: int
    needed: Pixels
    # By row, what would then show of it and of each object that it covers.
    shown: dict[int, Pixels]
    # By row, how much the hidden share of each of those would grow.
    gains: dict[int, float]


class Picture:
    """The visible pixels of each object so far."""

    def __init__(self, lens: Lens, count: int, min_visible: float) -> None:
        self.lens, self.min_visible = lens, min_visible
        self.codes = np.zeros((lens.height, lens.width), np.int16)
        self.nearness = np.zeros((lens.height, lens.width), np.float32)
        # By row: each object's box, the pixels that it would have by itself, and those that show and must show.
        self.windows: dict[int, Window] = {}
        self.whole: dict[int, int] = {}
        self.shown: dict[int, Pixels] = {}
        self.needed: dict[int, Pixels] = {}
        # For each code, the share that one pixel is of all that its object can still spare.
        self.risks = np.zeros(CODES * (count + 1))

    def try_adding(self, solid: Solid, pose: Floats, deciding_share: float) -> Addition | None:
        """The next object in this 3×4 pose; or None if it, or another that it covers, would not be readable."""
        depth = self.lens.projection[2].tolist()
        scale = 1 / (dot(depth, pose[:, 3].tolist()) + depth[3])
        whole, left, top, nearness, parts = silhouette(self.lens, solid, pose, self.nearness)
        if not whole or solid.length * scale < MARGIN * solid.shape.min_length_px:
            return None
        window = slice(top, top + parts.shape[0]), slice(left, left + parts.shape[1])
        wins = parts != BEHIND
        parts, covered = parts[wins], self.codes[window][wins]
        first, second = (
            area and MARGIN * area * scale * scale + SPARE_PIXELS for area in solid.deciding(deciding_share)
        )
        needed = min(MARGIN * self.min_visible * whole + SPARE_PIXELS, whole), first, second
        row = len(self.windows) + 1
        shown = {row: _by_part(np.bincount(parts, minlength=CODES).tolist())}
        gains = {row: 1 - shown[row][0] / whole}
        losses = np.bincount(covered, minlength=CODES * row)
        for other in dict.fromkeys((losses[CODES:].nonzero()[0] // CODES + 1).tolist()):
            had, lost = self.shown[other], _by_part(losses[CODES * other : CODES * (other + 1)].tolist())
            shown[other], gains[other] = (
                (had[0] - lost[0], had[1] - lost[1], had[2] - lost[2]),
                lost[0] / self.whole[other],
            )
        for each, has in shown.items():
            needs = self.needed.get(each, needed)
            if has[0] < needs[0] or has[1] < needs[1] or has[2] < needs[2]:
                return None

        least = MARGIN * least_region(self.min_visible)
        if gains[row] and largest_region(wins) < least * whole + SPARE_PIXELS:
            return None
        self.codes[window][wins] = 0
        is_whole = all(
            self._region(other) >= least * self.whole[other] + SPARE_PIXELS for other in shown if other != row
        )
        self.codes[window][wins] = covered
        return Addition(window, wins, parts, nearness[wins], whole, needed, shown, gains) if is_whole else None

    def _region(self, row: int) -> int:
        return largest_region(self.codes[self.windows[row]] >> 2 == row)

    def add(self, addition: Addition) -> None:
        row = len(self.windows) + 1
        self.codes[addition.window][addition.wins] = CODES * row + addition.parts
        self.nearness[addition.window][addition.wins] = addition.nearness
        self.windows[row], self.whole[row], self.needed[row] = addition.window, addition.whole, addition.needed
        self.shown |= addition.shown
        for each, shown in addition.shown.items():
            any_part, first, second = (
                1 / (has - needs + 1) if needs else 0 for has, needs in zip(shown, self.needed[each], strict=True)
            )
            risks = any_part, max(any_part, first), max(any_part, second), max(any_part, first, second)
            self.risks[CODES * each : CODES * (each + 1)] = risks


def _by_part(by_bits: list[int]) -> Pixels:
    return sum(by_bits), by_bits[1] + by_bits[3], by_bits[2] + by_bits[3]
