"""Hand tools, and what lies about with them. Long ones lie along X, centred on the origin."""

from functools import cache

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.outlines import arc, rectangle
from ...geometry.shapes import curve, extrude, sheet, sweep
from ...geometry.surface.material import Material
from ..patterns import printed
from ..patterns.drawing import noise
from .parts import assembled, both, lattice, slab, sticker, tube, turned
from .stock import (
    BLACK_PLASTIC,
    CHROME,
    cement,
    enamel,
    fabric,
    moulded,
    plated,
    rubber,
    stainless,
    wood,
)

ASH, FORGED = "#C9A877", "#55575B"


def _lying(part: Mesh, height: float) -> Mesh:
    """Lay a part that was turned about Z along X, with its axis at `height`."""
    return part.turned(y=90).moved(z=height)


@cache
def spanner() -> Mesh:
    def head(radius: float) -> Mesh:
        outside = arc(radius, 38, 322, 14) * (1.1, 1)
        jaw = [(radius, -0.46 * radius), *arc(0.46 * radius, 270, 90, 5, (0.1 * radius, 0)), (radius, 0.46 * radius)]
        return extrude([*outside, *jaw], 0.006, 0.0007).turned(z=15).moved(x=0.068).of(steel)

    steel = plated("#C5C7CA")
    shank = slab(steel, both(0.06), both(0.0065), (0.0008, 0.0052), 0.0018)
    stamp = sticker(printed.writing(1, 16), 0.06, 0.006, "anodized").moved(z=0.0053)
    return assembled(shank, stamp, head(0.016), head(0.0135).turned(z=180))


@cache
def screwdriver() -> Mesh:
    grip = curve([(0, 0), (0.01, 0), (0.011, 0.008), (0.006, 0.02), (0.0135, 0.04), (0.0135, 0.09), (0, 0.096)], 1)
    ribs = tube(moulded("#8C8F93"), [(0.0112, 0, 0.044), (0.0112, 0, 0.078)], 0.003, sides=6).around(6)
    shaft = turned(CHROME, [(0.0028, -0.085), (0.0028, 0.002)], 10)
    tip = turned(plated(FORGED), [(0.0004, -0.096), (0.0032, -0.088), (0.0028, -0.085)], 10)
    parts = turned(moulded("#232427"), grip, 16), ribs, shaft, tip
    return assembled(*(_lying(part, 0.0095).turned(y=-3) for part in parts))


@cache
def pliers() -> Mesh:
    steel = plated("#8B8D90")
    jaw = extrude([(-0.085, 0.0004), (-0.084, 0.004), (-0.055, 0.012), (-0.035, 0.011), (-0.02, 0.0004)], 0.009, 0.001)
    path = curve([(-0.03, 0.005, 0.005), (0, 0.019, 0.006), (0.05, 0.026, 0.006), (0.085, 0.019, 0.006)])
    halves = jaw.of(steel), tube(steel, path[:6], 0.004), tube(moulded("#6A3530"), path[3:], 0.006)
    rivet = turned(CHROME, [(0.005, 0.008), (0.005, 0.0096), (0, 0.0098)], 12).moved(x=-0.043)
    return assembled(*halves, *(part.scaled(y=-1) for part in halves), rivet)


@cache
def caliper() -> Mesh:
    steel = stainless()
    jaw = [(0, 0.026), (0.002, 0.026), (0.008, 0.012), (0.016, 0.008), (0.016, -0.012), (0.012, -0.036), (0, -0.048)]
    blade = extrude(jaw, 0.0045, 0.0006).of(steel)
    return assembled(
        slab(steel, (-0.1, 0.1), both(0.008), (0, 0.003)),
        sticker(printed.graduations(), 0.17, 0.014, "anodized").moved(0.01, 0, 0.0032),
        blade.scaled(x=-1).moved(x=-0.088),
        blade.moved(x=-0.074),
        slab(BLACK_PLASTIC, (-0.062, -0.006), both(0.015), (0, 0.012), 0.003),
        slab(Material("#8F978C", "glass"), (-0.054, -0.018), (-0.004, 0.01), (0.011, 0.0123)),
    )


@cache
def rule() -> Mesh:
    marks = sticker(printed.graduations(), 0.159, 0.0195, "anodized").moved(z=0.0011)
    return assembled(slab(stainless(), both(0.08), both(0.01), (0, 0.001)), marks)


@cache
def pencil() -> Mesh:
    barrel = turned(enamel("#39483F"), [(0.004, -0.055), (0.004, 0.075), (0, 0.075)], 6)
    cone = turned(wood("#E0C49A"), [(0.001, -0.071), (0.0038, -0.055)], 12)
    lead = turned(BLACK_PLASTIC, [(0, -0.075), (0.001, -0.071)], 6)
    return assembled(*(_lying(part, 0.0035) for part in (barrel, cone, lead)))


@cache
def hex_key() -> Mesh:
    path = [(0.05, -0.014, 0.0025), *((x, y, 0.0025) for x, y in arc(0.007, 270, 180, 5, (-0.04, -0.007)))]
    return assembled(tube(plated(FORGED), [*path, (-0.047, 0.018, 0.0025)], 0.0027, sides=6))


@cache
def chisel() -> Mesh:
    grip = curve([(0.009, 0.012), (0.008, 0.03), (0.014, 0.07), (0.013, 0.11), (0, 0.113)], 1)
    ferrule = turned(plated("#BFA066"), [(0, 0), (0.0085, 0), (0.0085, 0.013)], 14)
    blade = extrude([(-0.11, 0), (0.002, 0.008), (0.002, 0.013), (-0.1, 0.0045)], 0.016).turned(x=90).moved(y=0.008)
    return assembled(_lying(turned(wood(ASH), grip, 14), 0.012), _lying(ferrule, 0.012), blade.of(stainless()))


@cache
def hammer() -> Mesh:
    path = [(x, 0, 0.012) for x in (-0.135, -0.06, 0.05, 0.135, 0.14)]
    head = extrude([(-0.011, -0.045), (0.011, -0.045), (0.012, 0.012), (0.002, 0.05), (-0.002, 0.05), (-0.012, 0.012)],
                   0.024, 0.002)  # fmt: skip
    handle = sweep(path, (0.008, 0.008, 0.012, 0.012, 0.009), 12).of(wood(ASH))
    return assembled(handle, head.moved(x=-0.122).of(plated(FORGED)))


@cache
def tape_measure() -> Mesh:
    case = extrude([*arc(0.033, -90, 140, 14), (-0.038, 0.008), (-0.038, -0.033)], 0.028, 0.004).of(moulded("#26272A"))
    label = sticker(printed.engraving(3, 8), 0.034).moved(z=0.0283)
    blade = slab(enamel("#D8CC9A"), (-0.07, -0.037), (-0.031, -0.0302), (0.005, 0.023))
    return assembled(case, label, blade, slab(CHROME, (-0.071, -0.07), (-0.038, -0.03), (0.006, 0.022))).moved(x=0.018)


@cache
def rag() -> Mesh:
    folds = np.abs(noise(60, 14, 7, 2, 32))[:26, :26]
    y, x = np.mgrid[-1:1:26j, -1:1:26j]
    hem = np.minimum(4 * (1 - np.maximum(np.abs(x), np.abs(y))), 1)
    outline = 1 + 0.09 * np.sin(4 * x + 1) * np.cos(3 * y) - 0.12 * np.abs(x * y)
    points = np.dstack([0.085 * x * outline + 0.01 * y, 0.06 * y * outline, 0.0008 + 0.0075 * hem * (0.3 + folds)])
    return assembled(lattice(fabric("#B9B4A8"), points))


@cache
def drawing() -> Mesh:
    return sticker(printed.drawing(), 0.297)


@cache
def spirit_level() -> Mesh:
    vial = _lying(turned(Material("#B9C48A", "glass"), [(0.006, -0.016), (0.006, 0.016)], 8), 0.019)
    return assembled(
        slab(stainless("#B4B7BA"), both(0.2), both(0.024), (0, 0.02)),
        slab(rubber(), both(0.009), both(0.026), (0, 0.022)).repeated([(-0.2, 0, 0), (0.2, 0, 0)]),
        slab(BLACK_PLASTIC, both(0.024), both(0.012), (0.01, 0.021)).repeated([(0, 0, 0), (0.14, 0, 0)]),
        vial.repeated([(0, 0, 0), (0.14, 0, 0)]),
        sticker(printed.engraving(1, 12), 0.1).moved(-0.1, 0, 0.0203),
    )


@cache
def trowel() -> Mesh:
    outline = curve([(-0.15, 0.002), (-0.05, 0.04), (0.005, 0.056), (0.03, 0)], 1)
    blade = extrude([*outline, *(outline[-2::-1] * (1, -1))], 0.0015).of(cement("#8D8D8B", 0.2))
    shank = tube(plated(FORGED), [(0, 0, 0.002), (0.03, 0, 0.004), (0.03, 0, 0.03), (0.06, 0, 0.028)], 0.004, 1)
    path = [(0.05, 0, 0.029), (0.1, 0, 0.022), (0.145, 0, 0.015), (0.152, 0, 0.014)]
    return assembled(blade, shank, sweep(path, (0.009, 0.014, 0.014, 0.008), 12).of(wood(ASH)))


@cache
def notched_trowel() -> Mesh:
    teeth = [(0.012 * (step + side) - 0.12, -0.055 + 0.008 * (step % 2)) for step in range(20) for side in (0, 1)]
    post = tube(CHROME, [(-0.06, 0, 0), (-0.06, 0, 0.05), (-0.03, 0, 0.05)], 0.006, 1)
    return assembled(
        sheet([*teeth, (0.12, 0.055), (-0.12, 0.055)]).moved(z=0.0015).of(cement("#B4B4B2", 0.2)),
        slab(CHROME, both(0.09), both(0.005), (0.001, 0.008)),
        post,
        tube(wood(ASH), [(-0.045, 0, 0.05), (0.075, 0, 0.05)], 0.015, sides=12),
    )


@cache
def mallet() -> Mesh:
    profile = [(0, -0.055), (0.026, -0.055), (0.03, -0.05), (0.032, 0), (0.03, 0.05), (0.026, 0.055), (0, 0.055)]
    head = turned(rubber("#3A3B3D"), profile).turned(x=90).moved(-0.13, 0, 0.031)
    path = [(-0.165, 0, 0.032), (0, 0, 0.022), (0.16, 0, 0.014)]
    return assembled(head, sweep(path, (0.01, 0.01, 0.014), 12).of(wood(ASH)))


@cache
def hand_brush() -> Mesh:
    back = extrude(rectangle(0.28, 0.036, 0.016), 0.016, 0.004).turned(x=90).moved(0, 0.04, 0.018).of(wood(ASH))
    roots = [(0.004 * step - 0.13, 0.006 + 0.008 * (step % 4)) for step in range(40)]
    tufts = [
        sweep([(x, 0.026, z), (1.12 * x + 0.004, -0.035 + 0.003 * np.sin(900 * x), z)], (0.003, 0.005), 4)
        for x, z in roots
    ]
    return assembled(back, *(tuft.of(fabric("#4A4038")) for tuft in tufts))


@cache
def bucket() -> Mesh:
    wall = [(0.11, 0), (0.138, 0.21), (0.148, 0.21), (0.148, 0.225), (0.135, 0.225), (0.126, 0.14)]
    bail = tube(CHROME, [(x, -y, 0.205 - 0.55 * y) for x, y in arc(0.154, 0, 180, 12)], 0.0025, sides=6)
    mortar = turned(cement("#A6A39B", 0.2), [(0.127, 0.146), (0.09, 0.13), (0.04, 0.15), (0, 0.145)], 28)
    return assembled(turned(rubber("#333436"), wall, 28), bail, mortar)


@cache
def tin() -> Mesh:
    """A paint tin with a paper label."""
    profile = [(0.044, 0), (0.044, 0.1), (0.046, 0.101), (0.045, 0.105), (0.04, 0.105), (0.039, 0.1), (0, 0.1)]
    band = np.array([[(x, y, z) for x, y in arc(0.0445, -170, -10, 12)] for z in (0.012, 0.088)])
    return assembled(turned(stainless(), profile, 28), wrapped_label(band))


def wrapped_label(band: np.ndarray) -> Mesh:
    """A printed label through (2, columns, 3) points: its bottom edge from left to right, then its top edge."""
    label = lattice(Material("#FFFFFF", "matte", texture=printed.writing(5, 18)), band)
    up, across = np.mgrid[0:1:2j, 0 : 1 : band.shape[1] * 1j]
    return label.with_corners(np.asarray, uvs=np.dstack([across, up]).reshape(-1, 2)[label.triangles])
