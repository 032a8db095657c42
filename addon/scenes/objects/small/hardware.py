"""Nuts, washers and pipe fittings."""

from functools import partial

import numpy as np

from ....geometry.arrays import Bools, Floats, unit
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, circle, inset
from ....geometry.shapes import curve, extrude, lathe, loft
from ...materials import METAL
from ..loose_shape import Faces, LooseShape
from ..modelling import pair, upright
from ..object_type import ObjectType
from .parts import (
    COPPER,
    EITHER_FACE,
    STAINLESS,
    STEELS,
    UPRIGHT,
    flat_faces,
    on_its_side,
    painted,
    polygon_radii,
    stacked,
)

BORE = METAL.shaded(0.4)
# A dark bevel parts an object from a neighbour of the same tint that lies flat beneath it.
EDGE = METAL.shaded(0.5)


def threaded_bore(radius: float, height: float) -> list[tuple[float, float]]:
    """The (radius, z) points of a tapped hole, from its top down."""
    return [(radius + 0.6 * (step % 2 == 0), height * (1 - step / 6)) for step in range(7)]


def nut(sides: int, across_flats: float) -> Mesh:
    height, flats = 6.0, polygon_radii(sides, across_flats, 24)
    # The chamfer takes off the corners only.
    face = np.minimum(flats - 0.45, 0.9 * flats.max())
    rings = (face, 0), (flats, 0.6), (flats, height - 0.6), (face, height), *threaded_bore(3.3, height)
    solid = stacked(*rings, points=24, closed=True).of(METAL)
    faces = Faces.of(solid)
    chamfer = (faces.radius > 4) & (np.abs(faces.upward) > 0.01) & (np.abs(faces.upward) < 0.99)
    return painted(painted(solid, faces.radius < 3.9, BORE), chamfer, EDGE)


def nut_faces(faces: Faces) -> list[Bools]:
    return [(np.abs(faces.upward) > 0.99) & (faces.radius > 4)]


def wing_nut() -> Mesh:
    body = lathe([(6.5, 0), (6.5, 1), (5, 7), *threaded_bore(2.8, 7)], 16, closed=True).of(METAL)
    outline = curve([(4.6, 0.8), (9, 2), (15.5, 7), (15, 14), (9, 14), (6.5, 8), (4, 6.4)])
    wing = upright(extrude(outline, 2.2).moved(z=-1.1)).of(METAL)
    return join(painted(body, Faces.of(body).radius < 3.4, BORE), pair(wing))


def washer(teeth: int) -> Mesh:
    """A flat washer, whose rim is plain if it has no teeth."""
    points = 4 * teeth or 28
    rim = np.resize((9, 9, 7.1, 7.1), points) if teeth else np.full(points, 9.0)
    # Pairs of points close up, which makes the flanks of the teeth steep.
    angles = 2 * np.pi * (np.arange(points) + np.resize((-0.3, 0.3), points) * bool(teeth)) / points
    outline = rim[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    face = inset(outline, 0.35)
    bore = 5 * unit(face)
    rings = (bore, 0), (face, 0), (outline, 0.75), (face, 1.5), (bore, 1.5), (0.92 * bore, 0.75)
    solid = stacked(*rings, points=points, closed=True).of(METAL)
    return painted(solid, np.abs(Faces.of(solid).upward) < 0.99, EDGE)


def pipe_end() -> Mesh:
    """A short length of tube."""
    tube = lathe([(7.5, 0), (7.5, 28), (6.1, 28), (6.1, 0)], 20, closed=True).of(METAL)
    return painted(tube, Faces.of(tube).radius < 6.2, BORE)


def pipe_elbow() -> Mesh:
    """A right-angle bend with a socket at each end."""

    def ring(angle: float, beyond: float, radius: float) -> Floats:
        outward = np.append(arc(1, angle, angle, 1)[0], 0)
        forward = np.cross((0, 0, 1), outward)
        return np.asarray(11 * outward + beyond * forward + circle(radius, 14) @ np.array([(0, 0, 1), outward]))

    socket = [(1, 7.2), (2, 8.2), (10, 8.2), (10, 7)]
    outside = [ring(0, -beyond, radius) for beyond, radius in socket[::-1]]
    outside += [ring(angle, 0, 7.2) for angle in (10, 28, 45, 62, 80)]
    outside += [ring(90, beyond, radius) for beyond, radius in socket]
    inside = [ring(angle, 0, 6) for angle in (90, 60, 30, 0)]
    solid = loft(outside + inside, closed=True).of(METAL)
    return painted(solid, np.arange(len(solid.triangles)) >= 28 * (len(outside) - 1), BORE)


_PIPE_COLORS = (COPPER, STAINLESS)
_row = ObjectType.from_loose

OBJECT_TYPES = (
    _row("hex_nut", LooseShape(partial(nut, 6, 13), EITHER_FACE, 28, nut_faces, 0.6), STEELS),
    _row("square_nut", LooseShape(partial(nut, 4, 12.2), EITHER_FACE, 32, nut_faces, 0.6), STEELS),
    _row("wing_nut", LooseShape(wing_nut, (*UPRIGHT, *on_its_side(2, 2, start=90)), 28), STEELS, 1),
    _row("plain_washer", LooseShape(partial(washer, 0), EITHER_FACE, 30, flat_faces, 0.45), STEELS),
    _row("toothed_washer", LooseShape(partial(washer, 12), EITHER_FACE, 30, flat_faces, 0.45), STEELS),
    _row(
        "pipe_end", LooseShape(pipe_end, (*on_its_side(4, 0.9, 81), ((0, 0, -1), 0.1)), 22), _PIPE_COLORS, heading=-40
    ),
    _row("pipe_elbow", LooseShape(pipe_elbow, EITHER_FACE, 24), _PIPE_COLORS, heading=45),
)
