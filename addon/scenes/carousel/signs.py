"""The arrows painted on a belt, and the markers A and B."""

from functools import cache

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.material import Material
from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc, circle
from ...geometry.shapes import at_height, extrude, sheet, sweep
from ..materials import BLACK, MATTE

ARROW_LENGTH = 0.4
MARKER_RADIUS = 0.17
_POINTER = 0.11

_STROKES: dict[str, list[Floats]] = {
    "A": [
        np.array(stroke)
        for stroke in ([(-0.42, -0.48), (0, 0.58)], [(0.42, -0.48), (0, 0.58)], [(-0.27, -0.16), (0.27, -0.16)])
    ],
    "B": [
        np.array([(-0.3, -0.62), (-0.3, 0.62)]),
        np.array([(-0.3, 0.03), *arc(0.245, -90, 90, 7, (0.05, 0.275)), (-0.3, 0.52)]),
        np.array([(-0.3, -0.52), *arc(0.275, -90, 90, 7, (0.1, -0.245)), (-0.3, 0.03)]),
    ],
}


@cache
def arrow() -> Mesh:
    """Flat, centred, and pointing along +X."""
    half = np.array([(-0.5, -0.13), (0, -0.13), (0, -0.38)])
    outline = np.concatenate([half, [(0.5, 0)], half[::-1] * (1, -1)])
    return sheet(outline * ARROW_LENGTH).of(MATTE)


@cache
def marker(letter: str) -> Mesh:
    """A map pin in the XY plane, facing +Z, with its tip at the origin."""
    rim = MARKER_RADIUS * 1.14
    pin = extrude([*arc(rim, -60, 240, 24), (0, -rim - _POINTER)], 0.01).of(BLACK)
    face = extrude(circle(MARKER_RADIUS), 0.014).of(Material("#FFFFFF", "lamp"))
    strokes = [sweep(at_height(stroke * MARKER_RADIUS, 0.014), 0.019, 6).of(BLACK) for stroke in _STROKES[letter]]
    return join(pin, face, *strokes).moved(y=rim + _POINTER)
