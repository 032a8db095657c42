"""Wooden block pallets, as many side by side as a stack needs."""

import math
from functools import lru_cache

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.shapes import box, disc
from ....geometry.surface.material import Material
from ....scenes.materials import DARK_STEEL

BOARD, BLOCK = 0.02, 0.07
PALLET_HEIGHT = 3 * BOARD + BLOCK
# How far the deck reaches past the goods.
MARGIN = 0.06
LARGEST = 1.9, 1.5
BOARD_PITCH, BOARD_GAP = 0.135, 0.022
WOOD = Material(None, "wood")
# Boards take these shades in turn.
SHADES = (1, 0.82, 0.93, 0.76, 1.06, 0.87, 0.97)
# The shade of the boards that run across those.
BEARER_SHADE = 0.7


@lru_cache(maxsize=64)
def pallets(width: float, depth: float) -> Mesh:
    """Make pallets that together have this size, with the middle of their deck at the origin."""
    across, deep = math.ceil(width / LARGEST[0]), math.ceil(depth / LARGEST[1])
    pitch_x, pitch_y = (width + BOARD_GAP) / across, (depth + BOARD_GAP) / deep
    places = [
        ((x - (across - 1) / 2) * pitch_x, (y - (deep - 1) / 2) * pitch_y, 0) for x, y in np.ndindex(across, deep)
    ]
    return _pallet(pitch_x - BOARD_GAP, pitch_y - BOARD_GAP).repeated(places)


def _pallet(width: float, depth: float) -> Mesh:
    boards = max(3, round(depth / BOARD_PITCH))
    pitch = (depth + BOARD_GAP) / boards
    side = min(0.12, depth / 5, width / 6)
    xs, ys = ([step * (length - side) / 2 for step in (-1, 0, 1)] for length in (width, depth))
    nails = disc(0.004, 5).repeated([(x + step * side, step * pitch, 0) for x in xs for step in (-0.2, 0.2)])
    parts = []
    for number in range(boards):
        y = (number - (boards - 1) / 2) * pitch
        board = box(width, pitch - BOARD_GAP, BOARD, 0.002).of(WOOD.shaded(SHADES[number % len(SHADES)]))
        parts += [board.moved(0, y, -BOARD), nails.moved(0, y, 0.0004).of(DARK_STEEL)]
    return join(
        *parts,
        box(side, depth, BOARD).repeated([(x, 0, -2 * BOARD) for x in xs]).of(WOOD.shaded(BEARER_SHADE)),
        box(side - 0.006, side - 0.006, BLOCK)
        .repeated([(x, y, BOARD - PALLET_HEIGHT) for x in xs for y in ys])
        .of(WOOD.shaded(0.6)),
        box(width, side, BOARD).repeated([(0, y, -PALLET_HEIGHT) for y in ys]).of(WOOD.shaded(0.85)),
    )
