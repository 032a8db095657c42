"""The parts that follow a belt round: its housing, and its surface of slats, links or rollers."""

from collections.abc import Sequence

import numpy as np

from .....geometry.arrays import Floats, unit
from .....geometry.material import Material
from .....geometry.mesh import Mesh, join
from .....geometry.outlines import arc, circle
from .....geometry.shapes import at_height, loft
from ...belt import Belt

SEGMENTS = 56
# The rail along each edge of a belt. It is low, so that it hides nothing.
RAIL_WIDTH = 0.05
RAIL_HEIGHT = 0.02
# How far the rails reach below the carrying surface.
BED_DEPTH = 0.06


def ring(belt: Belt, offset: float, z: float, segments: int = SEGMENTS) -> Floats:
    """(segments, 3) points, `offset` outward of the centre line. They crowd together where the bend is tight."""
    directions = circle(1, segments)
    return at_height(directions * belt.semi_axes + offset * unit(directions / belt.semi_axes), z)


def outside(belt: Belt, reach: float, rise: float, segments: int = SEGMENTS) -> Floats:
    """A ring `reach` beyond the belt's outer edge, and `rise` above its surface."""
    return ring(belt, belt.width / 2 + reach, belt.height + rise, segments)


def inside(belt: Belt, reach: float, rise: float) -> Floats:
    return ring(belt, -belt.width / 2 - reach, belt.height + rise)


def skin(material: Material, *rings: Floats) -> Mesh:
    """The surface through rings that run up the outside of a thing and inward over its top."""
    return loft(rings).of(material)


def patterned(mesh: Mesh, materials: Sequence[Material], run: int = 1) -> Mesh:
    """Give a skin's quads the materials in turn, `run` quads each."""
    slots = np.arange(len(mesh.triangles)) // (2 * run) % len(materials)
    return Mesh(mesh.vertices, mesh.triangles, slots, tuple(materials))


def lid(edge: Floats, material: Material, rise: float = 0) -> Mesh:
    """Close a ring with a ridge along X, so that no triangle is long."""
    ridge = edge * (0.7, 0, 1) + (0, 0, rise)
    return skin(material, edge, ridge)


def rails(belts: Sequence[Belt], material: Material, deck_rise: float) -> Mesh:
    """Three of the four rails: all but the outermost, which is part of the skirt."""
    inner = belts[0]
    parts = [
        skin(
            material,
            inside(belt, 0, -BED_DEPTH),
            inside(belt, 0, RAIL_HEIGHT),
            inside(belt, RAIL_WIDTH, RAIL_HEIGHT),
            *([inside(belt, RAIL_WIDTH, deck_rise)] if deck_rise < RAIL_HEIGHT else []),
        )
        for belt in belts
    ]
    foot = [outside(inner, RAIL_WIDTH, deck_rise)] if deck_rise < RAIL_HEIGHT else []
    return join(*parts, skin(material, *foot, *outer_rail(inner, RAIL_WIDTH)))


def outer_rail(belt: Belt, width: float) -> list[Floats]:
    return [outside(belt, width, RAIL_HEIGHT), outside(belt, 0, RAIL_HEIGHT), outside(belt, 0, -BED_DEPTH)]


def deck(belts: Sequence[Belt], material: Material, rise: float) -> Mesh:
    """What lies between the two belts."""
    inner, outer = belts
    return skin(material, inside(outer, RAIL_WIDTH, rise), outside(inner, RAIL_WIDTH, rise))


def bed(belt: Belt, material: Material, depth: float) -> Mesh:
    """A plain band from rail to rail, `depth` below the carrying surface."""
    return skin(material, outside(belt, 0.02, -depth), inside(belt, 0.02, -depth))


def crosswise(belt: Belt, pitch: float, section: Floats, bow: Sequence[float] = (0, 0)) -> Mesh:
    """Strips from rail to rail, about `pitch` apart, each with the (pitches along, rise) points of `section`.

    `bow` shifts evenly spaced points across a strip along the belt, in metres. Strips taper round the bends.
    """
    count = 2 * round(belt.length / pitch / 2)
    distance = (np.arange(count)[:, None, None] + section[:, :1]) * belt.length / count + np.array(bow)
    points, tangents = belt.at(distance.ravel())
    offset = np.resize(np.linspace(1, -1, len(bow)) * (belt.width / 2 + 0.02), len(points))
    z = np.broadcast_to(belt.height + section[:, 1:], distance.shape).ravel()
    vertices = np.column_stack([points + tangents[:, ::-1] * (1, -1) * offset[:, None], z])
    index = np.arange(len(vertices)).reshape(distance.shape)
    here, ahead, ahead_in, here_in = index[:, :-1, :-1], index[:, 1:, :-1], index[:, 1:, 1:], index[:, :-1, 1:]
    return Mesh.plain(vertices, np.stack([here, ahead, ahead_in, here, ahead_in, here_in], axis=-1).reshape(-1, 3))


def slats(belt: Belt, material: Material) -> Mesh:
    """Crescents that overlap like scales. Each has a worn, lighter lip."""
    bow = (0, 0.085, 0.085, 0)
    plates = crosswise(belt, 0.4, np.array([(0, -0.014), (0.93, 0)]), bow)
    lips = crosswise(belt, 0.4, np.array([(0.93, 0), (1, -0.014)]), bow)
    return join(patterned(plates, (material, material.shaded(1.25)), 3), lips.of(material.shaded(2.8)))


def links(belt: Belt, material: Material) -> Mesh:
    """A smooth belt with fine joints."""
    joints = crosswise(belt, 0.26, np.array([(0, 0), (0.055, 0)]))
    return join(bed(belt, material, 0.002), joints.of(material.shaded(0.68)))


def rollers(belt: Belt, material: Material, gaps: Material) -> Mesh:
    """Only the crown of each roller: the rest is sunk in a dark bed."""
    crown = arc(1, 147, 33, 4) * (0.47, 0.1)
    crown[:, 1] -= crown[:, 1].max()
    return join(crosswise(belt, 0.17, crown).of(material), bed(belt, gaps, -crown[0, 1] - 0.002))
