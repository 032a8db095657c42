"""Objects from a kitchen."""

from ...geometry.mesh import Mesh, join
from ...geometry.outlines import arc, rectangle
from ...geometry.shapes import at_height, curve, extrude, loft, sheet, sweep
from ..materials import GLASS, PLASTIC, WHITE
from .modelling import IVORY, SILVER, banded, pair, upright, wire
from .object_type import ObjectType


def cup() -> Mesh:
    mug = banded(
        22,
        (0, 0),
        (PLASTIC, [(0.72, 0), (0.9, 0.22), (0.98, 0.9), (1, 1.9)]),
        (WHITE, [(0.95, 1.96), (0.87, 1.9)]),
        (PLASTIC.shaded(0.8), [(0.84, 0.9), (0.7, 0.3), (0, 0.2)]),
    )
    handle = wire(arc(1, -105, 105, 9) * (0.62, 0.56) + (1.05, 1.05), 0.14, 10)
    return join(mug, upright(handle).of(PLASTIC))


def bowl() -> Mesh:
    return banded(
        26,
        (0, 0),
        (PLASTIC, [(0.45, 0), (0.45, 0.12), (0.74, 0.32), (0.93, 0.62), (1, 0.98)]),
        (WHITE, [(0.97, 1.01), (0.93, 0.98)]),
        # Darker toward a flat bottom, so that it cannot be seen as a dome.
        (PLASTIC.shaded(0.95), [(0.86, 0.64)]),
        (PLASTIC.shaded(0.75), [(0.68, 0.38), (0.42, 0.22)]),
        (PLASTIC.shaded(0.45), [(0, 0.22)]),
    )


def plate() -> Mesh:
    return banded(
        28,
        (0, 0),
        (PLASTIC, [(0.6, 0), (1, 0.15), (0.99, 0.18), (0.92, 0.168)]),
        (WHITE, [(0.87, 0.159)]),
        (PLASTIC, [(0.68, 0.125)]),
        (PLASTIC.shaded(0.66), [(0.6, 0.04)]),
        (PLASTIC, [(0, 0.04)]),
    )


def tray() -> Mesh:
    profile = (0, 0), (0.3, 0.26), (0.3, 0.3), (0.14, 0.3), (-0.14, 0.05)
    rings = [at_height(rectangle(2.2 + grown, 1.55 + grown, 0.2 + grown / 2), z) for grown, z in profile]
    liner = sheet(rings[-1][:, :2]).moved(z=0.05)
    grip = curve([(1.2, -0.42, 0.22), (1.42, -0.42, 0.66), (1.42, 0.42, 0.66), (1.2, 0.42, 0.22)])
    return join(
        join(loft(rings[:4]), liner, sheet(rings[0][:, :2]).inside_out()).of(PLASTIC),
        loft(rings[3:]).of(PLASTIC.shaded(0.5)),
        pair(sweep(grip, 0.07, 6)).of(SILVER),
    )


def bottle() -> Mesh:
    return banded(
        18,
        (0, 0),
        (GLASS, [(0.56, 0), (0.62, 0.08), (0.62, 0.55)]),
        (IVORY, [(0.62, 1.3)]),
        (GLASS, [(0.62, 1.8), (0.56, 2.1), (0.36, 2.4), (0.23, 2.7), (0.2, 3.35)]),
        (SILVER, [(0.25, 3.36), (0.25, 3.62), (0, 3.64)]),
    ).scaled(1.12, 1.12)


def jar() -> Mesh:
    glass = banded(
        22,
        (0, 0),
        (GLASS, [(0.85, 0), (1, 0.18), (1, 1.6), (0.93, 1.85), (0.72, 2.05), (0.72, 2.2)]),
        (SILVER, [(0.8, 2.2), (0.8, 2.48), (0.74, 2.52), (0.62, 2.52)]),
        (SILVER.shaded(0.78), [(0.58, 2.48), (0, 2.48)]),
    )
    edge = arc(1.025, -140, -40, 7)
    label = extrude(edge, 0.85).moved(z=0.5)
    return join(glass, label.of(IVORY))


OBJECT_TYPES = (
    ObjectType("cup", cup, 0.96, turn=28),
    ObjectType("bowl", bowl, 0.92),
    ObjectType("plate", plate),
    ObjectType("tray", tray, turn=25),
    ObjectType("bottle", bottle, broad_color=False),
    ObjectType("jar", jar, 0.74, turn=25, broad_color=False),
)
