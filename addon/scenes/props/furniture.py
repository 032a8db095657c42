"""Furniture, ornaments and equipment. The front of each faces −Y."""

from functools import cache

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.outlines import arc
from ...geometry.shapes import curve, disc, quad, rounded_box, sheet, torus
from ...geometry.surface.material import Material
from ..patterns import printed
from ..patterns.sheet import perforated, reflections
from .parts import about, assembled, both, face, slab, sticker, tube, turned
from .stock import BLACK_PLASTIC, CHROME, SHADOW, enamel, fabric, glazed, rubber, stainless, wood, zinc

PAPER = Material("#E6E1D3", "card")


@cache
def mug() -> Mesh:
    china = glazed("#E6E3DA")
    wall = [(0.034, 0), (0.039, 0.006), (0.04, 0.09), (0.0385, 0.092), (0.037, 0.09), (0.036, 0.07)]
    handle = tube(china, [(x, 0, z) for x, z in arc(0.026, -90, 90, 9, (0.038, 0.048))], 0.005)
    return assembled(turned(china, wall, 24), handle, turned(glazed("#2A1C14"), [(0.0365, 0.072), (0, 0.072)]))


@cache
def vase() -> Mesh:
    profile = curve([(0.03, 0), (0.062, 0.05), (0.055, 0.13), (0.016, 0.17), (0.022, 0.22)])
    return assembled(turned(glazed("#8E9A96"), [*profile, (0.018, 0.22), (0, 0.18)], 24))


@cache
def books() -> Mesh:
    parts, z = [], 0.0
    for color, thickness, turn in (("#3F4A55", 0.026, 0), ("#B9AE98", 0.018, 7), ("#5A4640", 0.022, -5)):
        cover = Material(color, "card")
        book = [slab(cover, both(0.085), both(0.062), about(at, 0.002)) for at in (0.001, thickness - 0.001)]
        book.append(slab(cover, both(0.085), (-0.064, -0.058), (0, thickness), 0.003))
        book.append(slab(PAPER, both(0.082), (-0.06, 0.059), (0.002, thickness - 0.002)))
        parts += [part.turned(z=turn).moved(z=z) for part in book]
        z += thickness
    return assembled(*parts)


@cache
def picture() -> Mesh:
    """A framed photograph that leans back on its strut."""
    parts = [
        slab(wood("#4A3A2E"), both(0.07), (0, 0.18), (-0.012, 0)),
        face(PAPER, both(0.06), (0.01, 0.17), 0.0004),
        sticker(reflections(), 0.085, 0.115, "glaze").moved(0, 0.093, 0.0008),
    ]
    return assembled(
        *(part.turned(x=78) for part in parts), tube(BLACK_PLASTIC, [(0, 0.035, 0.12), (0, 0.08, 0)], 0.004)
    )


@cache
def bench() -> Mesh:
    slats = [slab(wood("#C4A173").laid(shift=y), both(0.75), about(y, 0.09), (0.41, 0.44)) for y in (-0.1, 0, 0.1)]
    legs = tube(enamel("#3A3D41"), [(0, -0.13, 0), (0, -0.13, 0.395), (0, 0.13, 0.395), (0, 0.13, 0)], 0.016, sides=6)
    return assembled(*slats, legs.repeated([(-0.6, 0, 0), (0.6, 0, 0)]))


@cache
def holdall() -> Mesh:
    body = rounded_box(0.48, 0.22, 0.21, 0.085, 4)
    sag = 1 + 0.06 * np.sin(body.vertices @ (23, 9, 14))[:, None] * (0, 1, 1)
    strap = [(-0.1, -0.112, 0.07), (-0.1, -0.11, 0.2), (0, -0.06, 0.29), (0.1, -0.11, 0.2), (0.1, -0.112, 0.07)]
    handle = tube(fabric("#1F2022"), strap, 0.009, 2, 5)
    return assembled(body.with_vertices(body.vertices * sag).of(fabric("#454B55")), handle, handle.scaled(y=-1))


@cache
def waste_bin() -> Mesh:
    lid = [(0.152, 0.5), (0.152, 0.53), (0.13, 0.56), (0.07, 0.575), (0, 0.578)]
    foot = turned(BLACK_PLASTIC, [(0.153, 0), (0.153, 0.035), (0.148, 0.036)], 24)
    return assembled(turned(stainless(), [(0.148, 0.02), (0.148, 0.5), *lid], 24), foot)


@cache
def carton() -> Mesh:
    card, tape = Material("#B3936A", "card"), Material("#A07F52", "polymer")
    label = sticker(printed.barcode(), 0.13).turned(x=90).moved(0.1, -0.1505, 0.16)
    return assembled(
        slab(card, both(0.21), both(0.15), (0, 0.3)), slab(tape, both(0.2105), both(0.024), (0.22, 0.3005)), label
    )


@cache
def pallet() -> Mesh:
    def timber(shift: float) -> Material:
        return Material("#BFA57E", "sawn_wood").laid(shift=shift % 3)

    deck = [slab(timber(n), both(0.6), about(0.17 * n - 0.34, 0.12), (0.122, 0.144)) for n in range(5)]
    runners = [slab(timber(n), both(0.6), about(0.35 * n - 0.35, 0.1), (0, 0.022)) for n in range(3)]
    block = slab(timber(0).shaded(0.8), both(0.06), both(0.048), (0.022, 0.122))
    return assembled(*deck, *runners, block.repeated([(x, y, 0) for x in (-0.53, 0, 0.53) for y in (-0.35, 0, 0.35)]))


@cache
def bicycle() -> Mesh:
    paint = enamel("#2F3A40")
    rear, crank, saddle, head, front = (
        (-0.52, 0, 0.34),
        (-0.1, 0, 0.28),
        (-0.24, 0, 0.8),
        (0.36, 0, 0.84),
        (0.53, 0, 0.34),
    )
    bars = (
        (rear, crank),
        (rear, saddle),
        (crank, (-0.27, 0, 0.92)),
        (saddle, head),
        (crank, head),
        (front, (0.32, 0, 0.98)),
    )
    spokes = tube(CHROME, [(-0.32, 0, 0), (0.32, 0, 0)], 0.002, sides=3).around(7)
    wheel = assembled(torus(0.322, 0.02, 24, 5).of(rubber()), spokes).turned(x=90).repeated([rear, front])
    return assembled(
        *(tube(paint, ends, 0.016, sides=6) for ends in bars),
        tube(CHROME, [(0.24, -0.2, 1), (0.34, -0.1, 0.98), (0.34, 0.1, 0.98), (0.24, 0.2, 1)], 0.012, 1, 5),
        slab(BLACK_PLASTIC, (-0.4, -0.15), both(0.06), (0.91, 0.96), 0.022),
        wheel,
    )


@cache
def condenser() -> Mesh:
    """The outdoor half of an air conditioner."""
    grille = Material("#77797B", "enamel", texture=perforated(0.03, 0.42, 0.5))
    return assembled(
        slab(enamel("#D6D5CE"), both(0.45), both(0.4), (0.1, 0.8), 0.03),
        slab(grille, both(0.38), (-0.405, 0.405), (0.18, 0.7)),
        disc(0.33, 20).moved(z=0.803).of(SHADOW),
        *(torus(radius, 0.008, 20, 3).moved(z=0.82).of(zinc()) for radius in (0.06, 0.15, 0.24, 0.33)),
        tube(zinc(), [(-0.33, 0, 0.82), (0.33, 0, 0.82)], 0.008, sides=3).around(3),
        slab(rubber(), both(0.06), both(0.46), (0, 0.1)).repeated([(-0.33, 0, 0), (0.33, 0, 0)]),
    )


@cache
def cowl() -> Mesh:
    return assembled(turned(zinc(), [(0.2, 0), (0.08, 0.06), (0.08, 0.36), (0.16, 0.36), (0.15, 0.4), (0, 0.46)], 14))


@cache
def meter() -> Mesh:
    """A square needle gauge that faces +Z, which no one could take for a button or a lamp."""
    ticks = [quad(0.003, 0.0005).moved(x=0.027).turned(z=angle) for angle in range(90, 181, 9)]
    needle = sheet([(0, -0.0005), (0.027, 0), (0, 0.0005)]).turned(z=128).moved(z=0.0002)
    marks = [part.moved(0.014, -0.014, 0.0045).of(SHADOW) for part in (*ticks, needle)]
    dial = face(glazed("#E6E4DC"), both(0.0205), both(0.0205), 0.0042)
    return assembled(slab(BLACK_PLASTIC, both(0.024), both(0.024), (0, 0.004)), dial, *marks)
