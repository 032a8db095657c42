"""The carousel itself. Its parts are measured on a machine of full size, and scaled with its belts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc
from ....geometry.shapes import loft
from ....geometry.surface.material import Material
from ....geometry.transform import rotation, translation
from ....scenes.patterns import printed
from ....scenes.patterns.drawing import mapped
from ....scenes.patterns.sheet import perforated, tread_plate, worn_paint
from ....scenes.props.parts import assembled, both, slab, sticker, tube, turned
from ....scenes.props.stock import BLACK_PLASTIC, CHROME, SHADOW, enamel, moulded, plated, rubber, stainless, zinc
from ..belt import WIDTHS, Belt
from ..signs import arrow
from ..variants import conveyor

SEGMENTS = 80
# Each point of a rail's section: how far it is from the belt's edge, and how far above the belt.
RAIL = ((0.062, 0), (0.06, 0.02), (0.05, 0.028), (0.008, 0.028), (-0.002, 0.02), (-0.003, -0.05))
Section = Sequence[tuple[float, float]]


def _full_size(belt: Belt) -> Belt:
    """The belt at full size, with its surface at z = 0."""
    across, deep = (round(each / belt.scale, 3) for each in belt.semi_axes)
    return replace(belt, semi_axes=(across, deep), width=WIDTHS[belt.key], height=0)


def _built(belt: Belt, *parts: Mesh) -> Mesh:
    """Join parts that were modelled at full size, at the size and height of `belt`."""
    whole = assembled(*parts, scale=1 / belt.scale**0.5)
    return replace(whole, vertices=whole.vertices * belt.scale + (0, 0, belt.height))


def _outside(belt: Belt, section: Section) -> list[Floats]:
    return [conveyor.outside(belt, reach, rise, SEGMENTS) for reach, rise in section]


def _inside(belt: Belt, section: Section) -> list[Floats]:
    return [conveyor.inside(belt, reach, rise, SEGMENTS) for reach, rise in section]


def _seams(rings: Sequence[Floats], every: int) -> Mesh:
    """The joints between the sheets of a skin through `rings`, at every so many of their points."""
    points = np.array(rings)
    along = np.roll(points, -1, axis=1) - points
    along *= 0.008 / np.linalg.norm(along, axis=2, keepdims=True)
    lift = np.cross(along, np.gradient(points, axis=0))
    points = points + 0.0015 * lift / np.linalg.norm(lift, axis=2, keepdims=True)
    strips = loft(np.stack([points, points + along], axis=2).reshape(len(points), -1, 3))
    kept = np.arange(len(strips.triangles)) // 2 % (2 * every) == 0
    return Mesh.plain(strips.vertices, strips.triangles[kept], smooth=False).of(SHADOW.shaded(6))


def _body(belts: Sequence[Belt], deck: Material, rails: Material) -> list[Mesh]:
    """The rails on both sides of each belt, and the deck between the belts, with its joints and screws."""
    inner, outer = belts
    between = _inside(outer, [(0.06, 0.012)]) + _outside(inner, [(0.06, 0.012)])
    screw = turned(CHROME.shaded(0.45), [(0.016, 0), (0.01, 0.006), (0, 0.007)], 6)
    places = [
        ring[step::10] for ring in _inside(outer, [(0.11, 0.012)]) + _outside(inner, [(0.11, 0.012)]) for step in (1, 9)
    ]
    return [
        *(loft(_outside(belt, RAIL)).of(rails) for belt in belts),
        *(loft(_inside(belt, RAIL[::-1])).of(rails) for belt in belts),
        loft(between).of(deck),
        _seams(between, 10),
        screw.repeated(np.concatenate(places)),
    ]


def _legends(belts: Sequence[Belt], steps: Sequence[int]) -> Mesh:
    """Plates along the deck, at these points of a ring. They are long and dark, so that none looks like a card."""
    mesh = sticker(printed.engraving(1, 22), 0.55, 0.08)
    ring = (_inside(belts[1], [(0, 0.014)])[0] + _outside(belts[0], [(0, 0.014)])[0]) / 2
    headings = _headings(ring)
    return mesh.placed(translation(*ring[step]) @ rotation(z=headings[step]) for step in steps)


def _drive(outer: Belt, foot: float) -> list[Mesh]:
    """A geared motor and a control box on the outside of the housing, and their cables. All is below the belts."""
    grey, z = enamel("#7F8A92", 0.4), max(foot + 0.2, -0.34)
    fins = slab(grey, (0.19, 0.205), both(0.008), (0.03, 0.42), 0.003).around(14)
    barrel = turned(grey, [(0, 0), (0.185, 0), (0.185, 0.44), (0.2, 0.44), (0.2, 0.56), (0.16, 0.6), (0, 0.6)], 18)
    motor = [part.scaled(0.85, 0.85).turned(x=-90).moved(0.36, 0, z) for part in (barrel, fins)]
    motor += [
        slab(zinc(), (0, 0.52), (-0.28, 0), (z - 0.17, z + 0.16), 0.04),
        slab(grey, (0.28, 0.44), (0.1, 0.3), (z + 0.1, z + 0.22), 0.015),
        tube(
            BLACK_PLASTIC,
            [(0.4, 0.2, z + 0.19), (0.7, 0.25, z + 0.2), (0.7, 0.6, foot), (0, 1, foot + 0.02)],
            0.018,
            2,
            6,
        ),
    ]
    top = max(foot + 0.3, -0.04)
    box = [
        slab(enamel("#B9BBB6"), (0, 0.44), both(0.3), (top - 0.29, top), 0.025),
        slab(BLACK_PLASTIC, (0.14, 0.4), (-0.26, 0.08), (top - 0.01, top + 0.006)),
        sticker(printed.engraving(3, 9), 0.3, 0.22, "glaze").turned(z=90).moved(0.27, -0.09, top + 0.008),
        sticker(printed.barcode(), 0.15).turned(z=90).moved(0.27, 0.19, top + 0.002),
        tube(
            BLACK_PLASTIC,
            [(0.3, 0.3, top - 0.2), (0.3, 0.55, top - 0.2), (0.3, 0.7, foot), (-0.2, 1.1, foot + 0.02)],
            0.016,
            2,
            6,
        ),
    ]
    ring = _outside(outer, [(0.1, 0)])[0]
    headings = _headings(ring) - 90
    return [
        part.turned(z=headings[step]).moved(*ring[step]) for parts, step in ((motor, 8), (box, 51)) for part in parts
    ]


def _headings(ring: Floats) -> Floats:
    """Return the direction along a ring at each of its points, in degrees."""
    x, y, _ = (np.roll(ring, -1, axis=0) - np.roll(ring, 1, axis=0)).T
    return np.asarray(np.degrees(np.arctan2(y, x)))


def _island(inner: Belt, material: Material) -> Mesh:
    return conveyor.lid(_inside(inner, [(0.06, 0.012)])[0], material)


@lru_cache(maxsize=32)
def baggage_housing(belts: tuple[Belt, ...], drop: float) -> Mesh:
    """Stainless steel over a black plinth, round a carpeted island. It reaches `drop` metres below the belts."""
    inner, outer = model = [_full_size(belt) for belt in belts]
    foot, steel = -drop / belts[0].scale, stainless("#C9CACB")
    skirt = _outside(outer, [(0.2, foot * 0.72), (0.2, -0.1), (0.19, -0.05), (0.16, -0.015), (0.06, 0.012)])
    rim = _inside(inner, [(0.06, 0.012)])[0]
    mound = [rim, rim * (0.9, 0.76, 1) + (0, 0, 0.08), rim * (0.88, 0.72, 1) + (0, 0, 0.085)]
    return _built(
        belts[0],
        loft(_outside(outer, [(0.12, foot), (0.12, foot * 0.7)])).of(rubber()),
        loft(_outside(outer, [(0.1, foot * 0.72), (0.2, foot * 0.72)])).of(SHADOW),
        loft(skirt).of(steel),
        _seams(skirt, 5),
        # A deck of bare steel would mirror a dark wall, and no longer part the belts.
        *_body(model, plated().colored("#B4B5B7"), steel.shaded(0.85)),
        loft(mound).of(steel),
        _seams(mound, 10),
        conveyor.lid(mound[-1], Material("#55585E", "rubber", texture=tread_plate())),
        _legends(model, (15, 55)),
    )


@lru_cache(maxsize=32)
def enamel_housing(belts: tuple[Belt, ...], drop: float) -> Mesh:
    """Enamelled panels with aluminium rails, round the cover of the drive."""
    inner, outer = model = [_full_size(belt) for belt in belts]
    foot, paint = -drop / belts[0].scale, enamel("#D9DAD6")
    skirt = _outside(outer, [(0.14, foot * 0.85), (0.14, -0.04), (0.13, -0.01), (0.105, 0.01), (0.06, 0.012)])
    length = 0.55 * (inner.semi_axes[0] - 0.4)
    vent = Material("#B9BBBD", "anodized", texture=perforated(0.02, 0.3, 0.5))
    return _built(
        belts[0],
        loft(_outside(outer, [(0.05, foot), (0.05, foot * 0.8)])).of(rubber()),
        loft(_outside(outer, [(0.04, foot * 0.85), (0.14, foot * 0.85)])).of(SHADOW),
        loft(skirt).of(paint),
        _seams(skirt, 10),
        *_body(model, paint, stainless("#C6C8CB")),
        *_drive(outer, foot),
        _island(inner, paint),
        slab(stainless(), both(length), both(0.3), (0, 0.04), 0.015),
        slab(vent, (0.02, length - 0.06), both(0.24), (0.03, 0.044)),
        slab(BLACK_PLASTIC, (0.06 - length, -0.04), both(0.22), (0.03, 0.055), 0.01),
        sticker(printed.engraving(4, 14), length - 0.16, 0.36, "glaze").moved(0.01 - length / 2, 0, 0.057),
        _legends(model, (24, 64)),
    )


@lru_cache(maxsize=32)
def framed_housing(belts: tuple[Belt, ...], drop: float) -> Mesh:
    """A painted channel on legs, with a striped guard, round a floor of tread plate. The paint takes the tint."""
    inner, outer = model = [_full_size(belt) for belt in belts]
    foot, paint = -drop / belts[0].scale, enamel()
    plate = Material("#C4C6C8", "galvanized", texture=tread_plate())
    stripes = Material("#FFFFFF", "enamel", texture=printed.hazard_stripes(0.16))
    channel = _outside(
        outer, [(-0.3, -0.25), (0.15, -0.25), (0.15, -0.22), (0.08, -0.22), (0.08, -0.03), (0.15, -0.03)]
    )
    leg = join(
        slab(paint, both(0.05), both(0.05), (foot, -0.24)), slab(zinc(), both(0.1), both(0.1), (foot, foot + 0.02))
    )
    return _built(
        belts[0],
        leg.repeated(_outside(outer, [(0.04, 0)])[0][4::8]),
        loft(channel).of(paint),
        loft(_outside(outer, [(0.15, -0.03), (0.15, 0.01), (0.06, 0.012)])).of(stripes),
        *_body(model, zinc("#B9BCBF"), paint),
        *_drive(outer, foot),
        _island(inner, plate),
        _legends(model, (22, 66)),
    )


def _bed(belt: Belt, material: Material, depth: float) -> Mesh:
    return loft(_outside(belt, [(0.03, -depth)]) + _inside(belt, [(0.03, -depth)])).of(material)


def _faded(material: Material, shades: Sequence[float]) -> list[Material]:
    """A belt's material in the shades that its parts have aged to."""
    return [material.shaded(shade) for shade in shades]


@cache
def worn_arrow() -> Mesh:
    return mapped(arrow().of(Material(None, "dull", texture=worn_paint())))


@lru_cache(maxsize=64)
def slats(belt: Belt) -> Mesh:
    """Crescents of rubber that overlap like scales, and bulge the way that the arrows point."""
    model = _full_size(belt)
    bow = [belt.sense * 0.09 * (1 - across**2) for across in np.linspace(-1, 1, 7)]
    plates = conveyor.crosswise(model, 0.3, np.array([(0, -0.007), (0.95, 0)]), bow)
    shades = _faded(rubber(None), (1, 1.25, 0.85, 1.1, 1.4))
    lips = conveyor.crosswise(model, 0.3, np.array([(0.95, 0), (1, -0.007)]), bow).of(rubber(None).shaded(2.6))
    return _built(belt, conveyor.patterned(plates, shades, 6), lips, _bed(model, SHADOW, 0.012))


@lru_cache(maxsize=64)
def chain(belt: Belt) -> Mesh:
    """A chain of narrow plastic links."""
    model = _full_size(belt)
    links = conveyor.crosswise(model, 0.13, np.array([(0, -0.006), (0.05, 0), (0.89, 0), (0.94, -0.006)]))
    shades = _faded(rubber(None), (1, 0.85, 1.1, 1, 0.92))
    return _built(belt, replace(conveyor.patterned(links, shades, 3), smooth=False), _bed(model, SHADOW, 0.01))


@lru_cache(maxsize=64)
def rollers(belt: Belt) -> Mesh:
    """Sleeved rollers, close enough to carry small things."""
    model, crown = _full_size(belt), arc(1, 160, 20, 6) * (0.48, 0.045)
    crown[:, 1] -= crown[:, 1].max()
    shades = _faded(moulded(), (1, 0.8, 1.15, 0.9, 1.05, 0.85, 1))
    sleeves = conveyor.patterned(conveyor.crosswise(model, 0.11, crown), shades, 5)
    return _built(belt, sleeves, _bed(model, SHADOW, 0.034))
