"""Toys, paper, and things that people wear, carry and keep."""

from dataclasses import replace

import numpy as np

from ....geometry.mesh import Mesh
from ....geometry.outlines import arc, rectangle
from ....geometry.shapes import curve, disc, extrude, sheet, sphere, stroke, torus
from ....geometry.surface.material import Material
from ...patterns import printed
from ...props.parts import assembled, both, lattice, shaded, slab, tube, turned
from ...props.stock import SHADOW, enamel, fabric, moulded, plated, wood
from ..modelling import mirrored, pair
from ..solids import chess_piece, dice, flat_puzzle_piece

PAPER, WHITE_PAPER = Material(None, "card"), Material("#ECE9E0", "card")


def ball() -> Mesh:
    return sphere(1, 32).of(enamel())


def block() -> Mesh:
    return slab(enamel(), both(0.5), both(0.5), (0, 1), 0.03)


def die() -> Mesh:
    # A pip on a side that is turned away may stand just clear of the outline.
    return replace(dice(), two_sided=True)


def rod() -> Mesh:
    return turned(enamel(), [(0.96, 0), (1, 0.04), (1, 2.4), (0.98, 2.46), (0.92, 2.5), (0.85, 2.5), (0, 2.5)], 36)


def cone() -> Mesh:
    return turned(enamel(), [(0.97, 0), (1, 0.05), (0.53, 1.3), (0.06, 2.52), (0.035, 2.56), (0, 2.57)], 36)


def ring() -> Mesh:
    return torus(1, 0.38, 32, 14).of(moulded())


def puzzle_piece() -> Mesh:
    return flat_puzzle_piece().scaled(z=0.6).of(enamel())


def knight() -> Mesh:
    return chess_piece().scaled(z=1.12)


def playing_card() -> Mesh:
    lobe = curve([(0, 1), (0.35, 0.55), (0.95, 0.05), (0.8, -0.6), (0.25, -0.6), (0.08, -0.3)], 1)
    spade = sheet(mirrored([*lobe, (0.3, -0.95), (0, -0.95)])).of(WHITE_PAPER)
    return assembled(
        sheet(rectangle(1.76, 2.56, 0.08)).moved(z=0.024).of(PAPER),
        extrude(rectangle(2, 2.8, 0.14), 0.02).of(WHITE_PAPER),
        spade.scaled(0.46, 0.5).moved(z=0.028),
        spade.scaled(0.15, 0.16).moved(-0.6, 0.98, 0.028).around(2),
    )


def envelope() -> Mesh:
    """Face down, with its flap sprung up a little."""
    point = np.array([(-1.49, 0.99), (-0.14, -0.2), (0, -0.25), (0.14, -0.2), (1.49, 0.99)])
    flap = sheet(point).of(PAPER)
    flap = flap.with_vertices(flap.vertices + np.outer(0.99 - flap.vertices[:, 1], (0, 0, 0.05)))
    seams = pair(stroke([(1.47, -0.97), (0.36, 0.04)], 0.03)).moved(z=0.034).of(PAPER.shaded(0.5))
    edge = stroke(point * 0.98 - (0, 0.03), 0.06).moved(z=0.038).of(PAPER.shaded(0.35))
    return assembled(slab(PAPER, both(1.5), both(1), (0, 0.03)), seams, edge, flap.moved(z=0.044))


def open_book() -> Mesh:
    section = curve([(0, 0.07), (0.12, 0.24), (0.5, 0.25), (1.28, 0.15)])
    points = np.array([[(x, y, z) for x, z in section] for y in (-0.95, 0.95)])
    page = lattice(Material("#FFFFFF", "card", texture=printed.writing(12, 16)), points)
    page = replace(page, uvs=(page.vertices[page.triangles, :2] + (0, 0.95)) / (1.28, 1.9))
    leaves = extrude([*(section - (0, 0.004)), (1.36, 0.04), (0, 0.04)], 1.9).turned(x=90).moved(y=0.95)
    cover = slab(fabric(), both(1.46), both(1.04), (0, 0.04))
    return assembled(
        cover, pair(leaves.of(WHITE_PAPER)), pair(shaded(page, (0.6 + 3 * page.vertices[:, 0]).clip(0, 1)))
    )


def hat() -> Mesh:
    """A felt hat with a dented crown and a ribbon."""
    profile = [(0.6, 0), (1, 0.03), (1, 0.055), (0.8, 0.04), (0.58, 0.05), (0.56, 0.1), (0.53, 0.4), (0.49, 0.6)]
    felt = turned(fabric(), [*profile, (0.42, 0.69), (0.32, 0.7), (0.16, 0.62), (0, 0.58)], 32)
    x, _, z = felt.vertices.T
    curled = felt.with_vertices(
        felt.vertices + np.outer(0.9 * np.maximum(np.abs(x) - 0.56, 0) ** 2 * (z < 0.1), (0, 0, 1))
    )
    ribbon = turned(fabric("#2E2C2B"), [(0.585, 0.05), (0.562, 0.23), (0.54, 0.235)], 32)
    return assembled(curled, ribbon).scaled(y=1.14)


def button() -> Mesh:
    profile = [(0.9, 0), (0.99, 0.06), (1, 0.13), (0.95, 0.2), (0.86, 0.22), (0.78, 0.19), (0.73, 0.13), (0.68, 0.12)]
    blank = turned(moulded(), [*profile, (0, 0.12)], 32)
    groove = np.abs(np.linalg.norm(blank.vertices[:, :2], axis=1) - 0.73) < 0.01
    return assembled(shaded(blank, 1 - 0.4 * groove), disc(0.115, 12).moved(0.21, 0.21, 0.124).around(4).of(SHADOW))


def key() -> Mesh:
    """A cylinder key, with its groove and its cuts."""
    bow = turned(plated(), [(0.62, 0), (0.62, 0.09), (0.58, 0.12), (0, 0.12)], 24)
    cuts = [(2.3, -0.05), (2.12, -0.26), (1.98, -0.1), (1.8, -0.28), (1.62, -0.08), (1.44, -0.28), (1.28, -0.14)]
    shoulder = [(1.1, -0.28), (0.86, -0.28), (0.86, -0.36), (0.45, -0.36), (0.45, 0.3), (0.86, 0.3), (0.86, 0.2)]
    shank = extrude([*cuts, *shoulder, (2.16, 0.2)], 0.11, 0.015).of(plated())
    groove = stroke([(0.9, 0.07), (2.16, 0.07)], 0.07).moved(z=0.114).of(plated().shaded(0.35))
    return assembled(bow, shank, groove, disc(0.17, 14).moved(-0.3, 0, 0.124).of(SHADOW))


def trophy() -> Mesh:
    stem = curve([(0.42, 0.3), (0.36, 0.44), (0.1, 0.52), (0.1, 1), (0.5, 1.2), (0.64, 1.7), (0.66, 2.24)], 1)
    cup = turned(plated(), [*stem, (0.71, 2.3), (0.63, 2.3), (0.56, 1.7), (0, 1.35)], 22)
    handle = tube(plated(), [(0.6, 0, 2.05), (1.15, 0, 2.25), (1.12, 0, 1.55), (0.42, 0, 1.26)], 0.055, 2, 6)
    plinth = slab(Material("#DAD6CC", "glaze"), both(0.48), both(0.48), (0, 0.31), 0.02)
    return assembled(cup, pair(handle), plinth)


def hand_bell() -> Mesh:
    waist = curve([(1, 0.08), (0.74, 0.3), (0.62, 0.8), (0.58, 1.25), (0.3, 1.46), (0.12, 1.47)], 1)
    handle = curve([(0.15, 1.45), (0.09, 1.7), (0.2, 2.2), (0.2, 2.5), (0, 2.56)], 1)
    band = turned(plated().shaded(0.6), arc(0.04, -135, 180, 5, (0.75, 0.33)), 26)
    return assembled(
        turned(plated(), [(0, 0), (0.98, 0), *waist], 26), band, turned(wood("#8F7A66"), [(0, 1.45), *handle], 12)
    )
