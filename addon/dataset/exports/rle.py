"""COCO's run-length encoding, for every object of a mask at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Ints


def run_lengths(mask: Ints) -> dict[int, list[int]]:
    """For each id: the lengths of its gaps and runs in turn, down the columns."""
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


def compressed(lengths: Sequence[int]) -> str:
    """Each length from the fourth on is stored less the one two before, five bits a character, low bits first."""
    characters = bytearray()
    for place, length in enumerate(lengths):
        value = length - lengths[place - 2] if place > 2 else length
        while not -16 <= value < 16:
            characters.append(48 + 32 + (value & 31))
            value >>= 5
        characters.append(48 + (value & 31))
    return characters.decode()
