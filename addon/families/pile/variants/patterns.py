"""Level surfaces with a pattern. Each is one sheet of triangles, so that objects lie exactly on it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....geometry.arrays import Floats
from ....geometry.mesh import Mesh
from ....geometry.surface.material import Material
from ....scenes.random_stream import RandomStream

WOOD = Material(None, "wood")
GRAIN_SHADES = (1, 0.94, 0.87, 1.06, 0.79)
JOINT_SHADE = 0.3


def patchwork(x: Floats, y: Floats, slots: ArrayLike, materials: Sequence[Material]) -> Mesh:
    """A grid of quadrilaterals at z = 0. `x` and `y` broadcast to its corners, and `slots` to its cells."""
    x, y = np.broadcast_arrays(x, y)
    index = np.arange(x.size).reshape(x.shape)
    corners = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[:-1, :-1], index[1:, 1:], index[1:, :-1]
    cells = np.broadcast_to(np.asarray(slots, np.intp), corners[0].shape).ravel().repeat(2)
    vertices = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    return Mesh(vertices, np.stack(corners, axis=-1).reshape(-1, 3), cells, tuple(materials), smooth=False)


def ruled(width: float, depth: float, pitch: float, line: float, start: float = 0.5) -> tuple[Floats, Floats]:
    """The X and Y of a centred grid whose odd rows and columns are lines of width `line`."""

    def marks(size: float) -> Floats:
        middles = (np.arange(-(size // pitch) - 1, size // pitch + 2) + start) * pitch
        middles = middles[np.abs(middles) < size / 2 - line]
        return np.concatenate([[-size / 2], (middles[:, None] + (-line / 2, line / 2)).ravel(), [size / 2]])

    return marks(width)[None], marks(depth)[:, None]


def boards(width: float, depth: float, seen: float, board: float, rng: RandomStream) -> Mesh:
    """Boards that run along X, centred on the origin. Their grain is drawn within `seen` of the middle."""
    seen_x, seen_y = min(seen, 0.499 * width), min(seen, 0.499 * depth)
    x = np.array([-width / 2, *np.linspace(-seen_x, seen_x, 9), width / 2])
    rows, slots = [np.full_like(x, -depth / 2)], []
    streak = min(seen / 45, board / 4)
    start = -seen_y - rng.uniform(0, board)
    while start < seen_y:
        low, high = max(start, -seen_y), min(start + board, seen_y)
        waves = np.sin(x / seen * rng.uniform(1.5, 3.5) + rng.uniform(0, 7)) * rng.uniform(0.04, 0.13)
        share = 0.0
        while high - low > 2 * streak and (share := share + rng.uniform(0.3, 1.7) * streak / (high - low)) < 0.98:
            rows.append(low + (high - low) * (share + waves * np.sin(np.pi * share)))
            slots.append(rng.integer(0, len(GRAIN_SHADES) - 1))
        if high - low > 2 * streak and high < seen_y:
            rows += [np.full_like(x, high - streak / 12), np.full_like(x, high)]
            slots += [0, len(GRAIN_SHADES)]
        start += board
    materials = [WOOD.shaded(shade) for shade in (*GRAIN_SHADES, JOINT_SHADE)]
    return patchwork(x, np.array([*rows, np.full_like(x, depth / 2)]), np.array([*slots, 0])[:, None], materials)
