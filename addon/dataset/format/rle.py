"""COCO's run-length encoding of masks. Runs go down the columns, and the first is a gap, perhaps of length 0."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Bools, Ints


def run_lengths(mask: Ints) -> dict[int, list[int]]:
    """Give for each id of a mask the lengths of its gaps and runs in turn."""
    pixels = mask.ravel(order="F")
    edges = np.concatenate([[0], np.flatnonzero(pixels[1:] != pixels[:-1]) + 1, [pixels.size]])
    bounds: defaultdict[int, list[int]] = defaultdict(lambda: [0])
    for owner, start, end in zip(pixels[edges[:-1]].tolist(), edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        if owner:
            bounds[owner] += start, end
    return {
        owner: np.diff(places if places[-1] == pixels.size else [*places, pixels.size]).tolist()
        for owner, places in bounds.items()
    }


def crop_run_lengths(x0: int, y0: int, crop: Bools, width: int, height: int) -> list[int]:
    """Give the lengths of the gaps and runs of an image that is empty but for a crop, whose corner is at (x0, y0)."""
    columns = np.zeros((crop.shape[1], crop.shape[0] + 2), bool)
    columns[:, 1:-1] = crop.T
    x, y = np.nonzero(columns[:, 1:] != columns[:, :-1])
    # Where one run ends at the foot of a column and another starts the next, they are one.
    bounds, times = np.unique((x.astype(np.int64) + x0) * height + y + y0, return_counts=True)
    inner = bounds[(times == 1) & (bounds < width * height)]
    return list(np.diff(np.concatenate([[0], inner, [width * height]])).tolist())


def compressed(lengths: Sequence[int]) -> str:
    """Spell lengths as COCO does: five bits a character, and from the fourth on less the length two before."""
    characters = bytearray()
    for place, length in enumerate(lengths):
        value = length - lengths[place - 2] if place > 2 else length
        while not -16 <= value < 16:
            characters.append(48 + 32 + (value & 31))
            value >>= 5
        characters.append(48 + (value & 31))
    return characters.decode()


def decompressed(text: str) -> list[int] | None:
    """Undo `compressed`. Give None unless the text spells lengths, of which only the first may be 0."""
    lengths: list[int] = []
    value = shift = 0
    for character in text:
        if not 0 <= (code := ord(character) - 48) < 64 or shift > 60:
            return None
        value, shift = value | (code & 31) << shift, shift + 5
        if code < 32:
            lengths.append(value - (code >> 4 << shift) + (lengths[-2] if len(lengths) > 2 else 0))
            value = shift = 0
    return lengths if lengths and not shift and lengths[0] >= 0 and min(lengths[1:], default=1) > 0 else None
