"""Crockery, glass and candles."""

from dataclasses import replace

import numpy as np

from ....geometry.mesh import Mesh
from ....geometry.outlines import arc, rectangle
from ....geometry.shapes import at_height, curve, loft, sheet
from ....geometry.surface.material import Material
from ...props.parts import assembled, shaded, tube, turned
from ...props.stock import CHROME, SHADOW, glazed, moulded
from ...props.tools import wrapped_label
from ..modelling import FLAME, pair

BISCUIT = glazed("#E9E4D6")


def _vessel(outside: list[tuple[float, float]], inside: list[tuple[float, float]], segments: int) -> Mesh:
    """A glazed pot. The glaze runs thin and pale on the rim between its two walls, and pools at the bottom."""
    (outer, top), (inner, _) = outside[-1], inside[0]
    rim = [outside[-1], ((outer + inner) / 2, top + (outer - inner) / 2), inside[0]]
    well = turned(glazed(), inside, segments)
    depth = (top - well.vertices[:, 2]) / top
    return assembled(
        turned(glazed(), outside, segments), turned(BISCUIT, rim, segments), shaded(well, 1 - 0.25 * depth)
    )


def cup() -> Mesh:
    outside = [(0.028, 0), (0.035, 0.004), (0.039, 0.014), (0.04, 0.04), (0.041, 0.086)]
    body = _vessel(outside, [(0.0378, 0.086), (0.036, 0.018), (0.029, 0.008), (0, 0.007)], 28)
    path = [(0.038, 0, 0.072), (0.066, 0, 0.08), (0.074, 0, 0.045), (0.052, 0, 0.022), (0.037, 0, 0.02)]
    return assembled(body, tube(glazed(), path, 0.0055, 2, 8))


def bowl() -> Mesh:
    outside = [(0.03, 0), (0.031, 0.006), (0.05, 0.016), (0.065, 0.034), (0.073, 0.054), (0.075, 0.066)]
    inside = [(0.0718, 0.066), (0.069, 0.052), (0.061, 0.035), (0.047, 0.02), (0.026, 0.011), (0, 0.009)]
    return _vessel(outside, inside, 32)


def plate() -> Mesh:
    inside = [(0.0975, 0.019), (0.074, 0.0145), (0.071, 0.013), (0.066, 0.006), (0.061, 0.004), (0, 0.004)]
    return _vessel([(0.06, 0), (0.076, 0.01), (0.1, 0.0175)], inside, 40)


def tray() -> Mesh:
    profile = (0, 0), (0.014, 0.02), (0.019, 0.021), (0.019, 0.024), (0.011, 0.024), (0, 0.006), (-0.005, 0.003)
    rings = [at_height(rectangle(0.27 + 2 * out, 0.19 + 2 * out, 0.02 + out, 6), z) for out, z in profile]
    grip = tube(
        CHROME, [(0.15, -0.045, 0.02), (0.172, -0.045, 0.045), (0.172, 0.045, 0.045), (0.15, 0.045, 0.02)], 0.005, 2, 6
    )
    return assembled(loft(rings).of(moulded()), sheet(rings[-1][:, :2]).moved(z=0.003).of(moulded()), pair(grip))


def _label(radius: float, bottom: float, top: float) -> Mesh:
    """A label most of the way round a wall of 24 sides."""
    label = wrapped_label(np.array([at_height(arc(1.012 * radius, -210, 30, 17), z) for z in (bottom, top)]))
    return replace(label, two_sided=True)


def bottle() -> Mesh:
    shoulder = curve([(0.035, 0.115), (0.035, 0.14), (0.014, 0.165), (0.0125, 0.2)])
    glass = turned(glazed(), [(0.03, 0), (0.035, 0.006), *shoulder], 24)
    cap = turned(CHROME, [(0.012, 0.198), (0.0145, 0.198), (0.0145, 0.213), (0.013, 0.215), (0, 0.215)], 16)
    return assembled(glass, cap, _label(0.035, 0.035, 0.09))


def jar() -> Mesh:
    wall = [(0.034, 0), (0.041, 0.006), (0.042, 0.016), (0.042, 0.075), (0.04, 0.085), (0.034, 0.093), (0.034, 0.098)]
    lid = [(0.033, 0.097), (0.0365, 0.097), (0.0365, 0.108), (0.035, 0.11), (0.03, 0.11), (0.028, 0.1085), (0, 0.109)]
    return assembled(
        turned(glazed(), wall, 24), turned(CHROME.colored("#D2BC82"), lid, 26), _label(0.042, 0.022, 0.062)
    )


def candle() -> Mesh:
    wax = Material(None, "polymer")
    pillar = turned(
        wax, [(0.028, 0.004), (0.028, 0.092), (0.0265, 0.095), (0.023, 0.094), (0.017, 0.089), (0, 0.088)], 24
    )
    drips = [
        tube(wax, [(0, -0.026, 0.094), (0, -0.0275, 0.085), (0, -0.0265, 0.09 - run)], 0.003, 1, 6).turned(z=turn)
        for turn, run in ((-50, 0.02), (-10, 0.04), (45, 0.03), (160, 0.035))
    ]
    dish = turned(CHROME, [(0.034, 0), (0.043, 0.008), (0.041, 0.0085), (0.033, 0.004), (0, 0.004)], 24)
    flame = turned(FLAME, [(0, 0.099), (0.005, 0.103), (0.0068, 0.111), (0.0045, 0.122), (0, 0.136)], 10)
    return assembled(pillar, *drips, dish, tube(SHADOW, [(0, 0, 0.088), (0, 0, 0.102)], 0.0012, sides=4), flame)
