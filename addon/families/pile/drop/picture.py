"""What the camera sees of a growing heap, and whether one more object would leave every object readable."""

from operator import lt, sub
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Bools, Floats, Ints
from ..regions import largest_region, least_region
from .exact import dot
from .lens import Lens
from .silhouette import BEHIND, silhouette
from .solid import MOST_PARTS, Solid

# The labels come from another rasterizer, which may differ by a pixel here and there. So each limit has a margin.
MARGIN = 1.02
SPARE_PIXELS = 2
# A pixel's code is CODES × its object's row, plus the number of its deciding part. Row 0 is the bare floor.
CODES = MOST_PARTS + 1

Window = tuple[slice, slice]
# Pixels of an object: in all, and then of each deciding part.
Pixels = list[float]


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

    def try_adding(self, solid: Solid, pose: Floats, has_feature: bool) -> Addition | None:
        """The next object in this 3×4 pose; or None if it, or another that it covers, would not be readable."""
        depth = self.lens.projection[2].tolist()
        scale = 1 / (dot(depth, pose[:, 3].tolist()) + depth[3])
        whole, left, top, nearness, parts = silhouette(self.lens, solid, pose, self.nearness)
        if not whole or solid.length * scale < MARGIN * solid.shape.min_length_px:
            return None
        window = slice(top, top + parts.shape[0]), slice(left, left + parts.shape[1])
        wins = parts != BEHIND
        parts, covered = parts[wins], self.codes[window][wins]
        needed = [min(MARGIN * self.min_visible * whole + SPARE_PIXELS, whole)]
        if has_feature:
            share = solid.shape.min_deciding_share
            needed += [MARGIN * share * area * scale * scale + SPARE_PIXELS for area in solid.part_areas]
        row = len(self.windows) + 1
        shown = {row: [len(parts), *np.bincount(parts, minlength=CODES)[1 : len(needed)].tolist()]}
        gains = {row: 1 - len(parts) / whole}
        losses = np.bincount(covered, minlength=CODES * row)
        for other in dict.fromkeys((losses[CODES:].nonzero()[0] // CODES + 1).tolist()):
            lost = losses[CODES * other : CODES * (other + 1)].tolist()
            lost[0] = sum(lost)
            shown[other], gains[other] = list(map(sub, self.shown[other], lost)), lost[0] / self.whole[other]
        if any(any(map(lt, has, self.needed.get(each, needed))) for each, has in shown.items()):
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
        return largest_region(self.codes[self.windows[row]] // CODES == row)

    def add(self, addition: Addition) -> None:
        row = len(self.windows) + 1
        self.codes[addition.window][addition.wins] = CODES * row + addition.parts
        self.nearness[addition.window][addition.wins] = addition.nearness
        self.windows[row], self.whole[row], self.needed[row] = addition.window, addition.whole, addition.needed
        self.shown |= addition.shown
        for each, shown in addition.shown.items():
            risks = [1 / (has - needs + 1) for has, needs in zip(shown, self.needed[each], strict=True)]
            self.risks[CODES * each : CODES * (each + 1)] = [max(risks[0], risk) for risk in risks + [0] * CODES][
                :CODES
            ]
