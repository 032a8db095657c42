"""The parts that follow a belt round: its housing, and its surface of slats, links or rollers."""

from collections.abc import Sequence

import numpy as np

from ....geometry.arrays import Floats, unit
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, circle
from ....geometry.shapes import at_height, loft
from ....geometry.surface.material import Material
from ..belt import Belt

SEGMENTS = 48
# The rail along each edge of a belt. It is low, so that it hides nothing.
RAIL_WIDTH = 0.05
RAIL_HEIGHT = 0.02
# A bed's edges are hidden, so it can be coarse.
BED_SEGMENTS = 20


def ring(belt: Belt, offset: float, z: float, segments: int = SEGMENTS) -> Floats:
    """Return (segments, 3) points round a belt, `offset` outside its centre line. They are closer in tight bends."""
    directions = circle(1, segments)
    return at_height(directions * belt.semi_axes + offset * unit(directions / belt.semi_axes), z)


def outside(belt: Belt, reach: float, rise: float, segments: int = SEGMENTS) -> Floats:
    """A ring `reach` beyond the belt's outer edge, and `rise` above its surface."""
    return ring(belt, belt.width / 2 + reach, belt.height + rise, segments)


def inside(belt: Belt, reach: float, rise: float, segments: int = SEGMENTS) -> Floats:
    return ring(belt, -belt.width / 2 - reach, belt.height + rise, segments)


def skin(material: Material, *rings: Floats) -> Mesh:
    """Make the surface through rings that run up the outside of a part and inward over its top."""
    return loft(rings).of(material)


def patterned(mesh: Mesh, materials: Sequence[Material], run: int = 1) -> Mesh:
    """Give a skin's quads the materials in turn, `run` quads each."""
    slots = np.arange(len(mesh.triangles)) // (2 * run) % len(materials)
    return Mesh(mesh.vertices, mesh.triangles, slots, tuple(materials))


def lid(edge: Floats, material: Material) -> Mesh:
    """Close a ring in strips across its short axis."""
    half = len(edge) // 2
    far = np.arange(half)
    near = -far % len(edge)
    triangles = np.concatenate(
        [np.stack([far, far + 1, near], axis=1)[1:], np.stack([far + 1, (near - 1) % len(edge), near], axis=1)[:-1]]
    )
    return Mesh.plain(edge, triangles, smooth=False).of(material)


def rails(belts: Sequence[Belt], material: Material, depth: float) -> Mesh:
    """A chamfer along both edges of each belt, from `depth` below its surface up to the deck."""
    outer = (skin(material, outside(belt, RAIL_WIDTH, RAIL_HEIGHT), outside(belt, -0.005, -depth)) for belt in belts)
    inner = (skin(material, inside(belt, -0.005, -depth), inside(belt, RAIL_WIDTH, RAIL_HEIGHT)) for belt in belts)
    return join(*outer, *inner)


def channels(belts: Sequence[Belt], material: Material, depth: float) -> Mesh:
    """Square rails in place of chamfers, against which the ends of rollers make a clean line."""
    outer = (skin(material, rim(belt), outside(belt, 0, RAIL_HEIGHT), outside(belt, 0, -depth)) for belt in belts)
    inner = (skin(material, inside(belt, 0, -depth), inside(belt, 0, RAIL_HEIGHT), hub(belt)) for belt in belts)
    return join(*outer, *inner)


def rim(belt: Belt) -> Floats:
    """The top of the belt's outer rail."""
    return outside(belt, RAIL_WIDTH, RAIL_HEIGHT)


def hub(belt: Belt) -> Floats:
    """The top of the belt's inner rail."""
    return inside(belt, RAIL_WIDTH, RAIL_HEIGHT)


def deck(belts: Sequence[Belt], material: Material, seams: int) -> Mesh:
    """The deck between the two belts, divided into `seams` sheets."""
    inner, outer = belts
    return patterned(skin(material, hub(outer), rim(inner)), (material, material.shaded(0.9)), SEGMENTS // seams)


def bed(belt: Belt, material: Material, depth: float) -> Mesh:
    """A plain band from under one rail to under the other, `depth` below the carrying surface."""
    return skin(material, outside(belt, 0.085, -depth, BED_SEGMENTS), inside(belt, 0.04, -depth, BED_SEGMENTS))


def crosswise(belt: Belt, pitch: float, section: Floats, bow: Sequence[float] = (0, 0)) -> Mesh:
    """Strips from rail to rail, about `pitch` apart, each with the (pitches along, rise) points of `section`.

    `bow` shifts evenly spaced points across a strip along the belt, in metres. Strips taper round the bends.
    """
    count = 2 * round(belt.length / pitch / 2)
    distance = (np.arange(count)[:, None, None] + section[:, :1]) * belt.length / count + np.array(bow)
    points, tangents = belt.at(distance.ravel())
    offset = np.resize(np.linspace(1, -1, len(bow)) * (belt.width / 2 + 0.045), len(points))
    z = np.broadcast_to(belt.height + section[:, 1:], distance.shape).ravel()
    vertices = np.column_stack([points + tangents[:, ::-1] * (1, -1) * offset[:, None], z])
    index = np.arange(len(vertices)).reshape(distance.shape)
    here, ahead, ahead_in, here_in = index[:, :-1, :-1], index[:, 1:, :-1], index[:, 1:, 1:], index[:, :-1, 1:]
    return Mesh.plain(vertices, np.stack([here, ahead, ahead_in, here, ahead_in, here_in], axis=-1).reshape(-1, 3))


def slats(belt: Belt, material: Material) -> Mesh:
    """A belt surface of crescent slats that overlap like scales. Each has a lighter lip."""
    # A crescent suggests a direction, so it must bulge the way that the arrows point.
    bow = [belt.sense * depth for depth in (0, 0.085, 0.085, 0)]
    plates = crosswise(belt, 0.4, np.array([(0, -0.003), (0.93, 0)]), bow)
    lips = crosswise(belt, 0.4, np.array([(0.93, 0), (1, -0.003)]), bow)
    return join(patterned(plates, (material, material.shaded(1.25)), 3), lips.of(material.shaded(4)))


def links(belt: Belt, material: Material) -> Mesh:
    """A smooth belt with fine joints."""
    joints = crosswise(belt, 0.42, np.array([(0, 0), (0.045, 0)]))
    return join(bed(belt, material, 0.002), joints.of(material.shaded(1.9)))


def rollers(belt: Belt, material: Material, gaps: Material) -> Mesh:
    """A belt surface of rollers. Only the top of each is modelled, as if the rest were sunk in a dark bed."""
    crown = arc(1, 147, 33, 4) * (0.5, 0.11)
    crown[:, 1] -= crown[:, 1].max()
    # The sheen is painted on, since a real highlight would turn part of the belt a grey that hides brown objects.
    crowns = patterned(
        crosswise(belt, 0.21, crown), (material.shaded(0.6), material.shaded(1.45), material.shaded(0.8))
    )
    return join(crowns, bed(belt, gaps, -crown[0, 1] - 0.002))
