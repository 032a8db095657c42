"""Goods as they really are, no two quite alike. Each has the size of its plain form, and a dark gap at its foot."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, Vector
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import arc, circle, rectangle
from ....geometry.plate import plate
from ....geometry.shapes import at_height, box, lathe, loft, quad, sheet
from ....geometry.surface.material import Material
from ....scenes.look import materials as real
from ....scenes.patterns import printed
from ....scenes.patterns.drawing import stretched
from ....scenes.props.parts import sticker
from ....scenes.props.tools import wrapped_label
from ....scenes.random_stream import RandomStream
from ..goods import COAT, GOODS

# How many meshes the objects of one stack share, and how many styles each kind of goods has.
FORMS, STYLES = 5, 3
# The shade of the edge round a top. It parts a top from the next in flat light, and from a lower one behind it.
SOILED = 0.42
GAP = real.MATTE.shaded(0.06)


class Wanted(NamedTuple):
    size: Vector
    # The width of a seam.
    seam: float
    # The same for all objects of a stack.
    style: int
    rng: RandomStream


def _block(wanted: Wanted, material: Material, edge: float, chips: float) -> tuple[Mesh, tuple[float, float]]:
    """Make a box without its top, whose edges are knocked in by up to `chips`. Also give the size of that top."""
    (width, depth, height), seam, _, rng = wanted
    corners = rectangle(width, depth, edge, 2).reshape(4, 2, 2)
    ends = corners[:, 1], np.roll(corners[:, 0], -1, axis=0)
    between = [(ends[0] + share * (ends[1] - ends[0]))[:, None] for share in (0.14, 0.62)]
    outline = np.concatenate([corners, *between], axis=1).reshape(-1, 2)
    half, signs = np.array((width, depth)) / 2, np.sign(outline)
    inward, at_corner = signs * (np.abs(outline) > half - 1.01 * edge), np.resize((1, 1, 0.45, 0.3), len(outline))

    def knocks() -> Floats:
        return np.asarray([chips * rng.uniform(0, 1) ** 3 for _ in outline] * at_corner)

    def ring(inset: Floats | float, z: Floats | float) -> Floats:
        return np.column_stack([outline - inward * np.reshape(inset, (-1, 1)), np.broadcast_to(z, len(outline))])

    low, high, soiled = knocks(), knocks(), 0.8 * edge + 0.22 * seam
    top = half - soiled - edge - chips
    rings = [
        ring(0.06 * seam + 0.5 * low, 0),
        ring(0.5 * low, 0.48 * seam + 0.5 * low),
        ring(0.4 * high, height - edge - high),
        ring(soiled + high, height - 0.2 * high),
        at_height(signs * top, height),
    ]
    skin = loft(rings)
    first, second, third = skin.vertices[skin.triangles.T]
    kept = np.abs(np.cross(second - first, third - first)).sum(axis=1) > 1e-12
    slots = np.array((1, 0, 2, 0), np.intp).repeat(2 * len(outline))
    walls = Mesh(
        skin.vertices, skin.triangles[kept], slots[kept], (material, GAP, material.shaded(SOILED)), smooth=False
    )
    return join(walls, quad(width - seam, depth - seam).inside_out().of(GAP)), (2 * top[0], 2 * top[1])


def _hollowed(wanted: Wanted, material: Material, holes: list[Floats], depth: float, taper: float = 1) -> Mesh:
    height = wanted.size[2]
    sides, top = _block(wanted, material, 0.0022, 0.007)
    floors = [hole.mean(axis=0) + taper * (hole - hole.mean(axis=0)) for hole in holes]
    inside = material.shaded(0.72 if taper < 1 else 0.6)
    parts = [loft([at_height(a, height), at_height(b, height - depth)]) for a, b in zip(holes, floors, strict=True)]
    parts += [sheet(floor).moved(z=height - depth) for floor in floors]
    lid = plate(*top, holes).moved(z=height).of(material)
    return replace(join(sides, lid, *(part.of(inside) for part in parts)), smooth=False)


def _brick(wanted: Wanted) -> Mesh:
    if wanted.style == 0:
        return _hollowed(wanted, real.CLAY, [rectangle(0.15, 0.052, 0.008, 2)], 0.016, taper=0.75)
    hole = circle(0.0165, 12) if wanted.style == 1 else rectangle(0.03, 0.038, 0.007, 3)
    return _hollowed(wanted, real.CLAY, [hole + np.array((x, 0)) for x in (-0.057, 0, 0.057)], 0.055)


def _concrete_block(wanted: Wanted) -> Mesh:
    hole = rectangle(0.135, 0.115, 0.012 + 0.008 * wanted.style, 3)
    return _hollowed(wanted, real.AGGREGATE, [hole + np.array((x, 0)) for x in (-0.086, 0.086)], 0.17)


def _on_side(flat: Mesh, size: Vector, side: int) -> Mesh:
    """Stand a flat mesh on one of a box's sides, counted anticlockwise from the front."""
    return flat.turned(x=90).moved(y=-size[1 - side % 2] / 2).turned(z=90 * side)


def _printed(material: Material, lines: int, letters: int, width: float) -> Mesh:
    """Print straight on a material. The shade makes up for the paper of the pattern."""
    words = printed.writing(lines, letters)
    shape = stretched(quad(width, width * words.metres[1] / words.metres[0]))
    return shape.of(replace(material.shaded(1.12), texture=words)).moved(z=COAT / 3)


def _carton(wanted: Wanted) -> Mesh:
    rng, style = wanted.rng, wanted.style
    width, depth, height = body = (wanted.size[0] - 4 * COAT, wanted.size[1] - 4 * COAT, wanted.size[2] - COAT)
    sides, top = _block(wanted._replace(size=body), real.CARD, 0.003, 0.014)
    tape = (real.GLAZE.shaded(0.72), real.GLAZE.colored("#9A7549"), real.PLASTIC.shaded(1.15))[style]
    aside, skew, drop = rng.around(0.008), rng.around(1.2), rng.uniform(0.05, 0.09)
    arrow = sheet(
        [(-0.003, 0), (0.003, 0), (0.003, 0.022), (0.009, 0.022), (0, 0.04), (-0.009, 0.022), (-0.003, 0.022)]
    )
    arrows = arrow.repeated([(-0.4 * width + x, 0.66 * height, COAT / 3) for x in (0, 0.022)]).of(
        real.CARD.shaded(0.12)
    )
    words = _printed(real.CARD, 2 + style, 5 + 5 * style, 0.2).moved(-0.13 * width, 0.38 * height)
    label = sticker(printed.barcode(), 0.105).turned(z=rng.around(4))
    parts = [
        sides,
        quad(*top).moved(z=height).of(real.CARD),
        quad(width - 0.004, 0.048).turned(z=skew).moved(0, aside, height + COAT / 2).of(tape),
        quad(width - 0.006, 0.002).moved(z=height + COAT).of(real.CARD.shaded(0.4)),
    ]
    for side in (0, 2):
        end = quad(0.048, drop).moved(aside * (1 - side), height - 0.002 - drop / 2, COAT / 2).of(tape)
        parts += [_on_side(join(arrows, words), body, side), _on_side(end, body, side + 1)]
    on_side = label.moved(rng.uniform(0.24, 0.31) * width, rng.uniform(0.4, 0.68) * height, COAT)
    on_end = label.moved(rng.around(0.2) * depth, 0.33 * height, COAT)
    parts.append(_on_side(on_side, body, 0) if rng.chance(0.6) else _on_side(on_end, body, 1))
    if rng.chance(0.4):
        parts.append(label.moved(rng.around(0.11), 0.085, height + COAT / 2))
    return replace(join(*parts), smooth=False)


def _crate(wanted: Wanted) -> Mesh:
    """A case of upright boards, since level ones would pass for seams, with corner posts and a boarded lid."""
    (width, depth, height), seam, style, rng = wanted
    thick, post, foot = 0.014, 0.06, 0.6 * seam
    tall = height - foot - thick

    def timber(along: int) -> Material:
        number = rng.integer(0, 2)
        return real.SAWN_WOOD.shaded((1, 0.78, 0.9)[number]).laid(along, shift=number, zoom=0.8)

    def boards(length: float, count: int) -> list[tuple[float, float]]:
        return [((step + 0.5) * length / count - length / 2, length / count - 0.004) for step in range(count)]

    core = width - 2.4 * thick, depth - 2.4 * thick
    parts = [box(*core, height - 0.8 * thick).of(GAP), box(width - 0.004, depth - 0.004, foot).of(GAP)]
    parts.append(box(width, depth, 0.5 * thick).moved(z=height - thick).of(real.SAWN_WOOD.shaded(0.6 * SOILED)))
    for y, breadth in boards(depth - 0.4 * seam, 3 + style):
        parts.append(
            box(width - 0.4 * seam - rng.uniform(0, 0.005), breadth, 0.6 * thick)
            .moved(0, y, height - 0.6 * thick)
            .of(timber(0))
        )
    for side in range(4):
        length = (width, depth)[side % 2] - 2 * thick * (side % 2) - 0.002
        flat = [quad(w, tall).moved(x, foot + tall / 2, -thick).of(timber(2)) for x, w in boards(length, 5 - side % 2)]
        for x in (post - length, length - post):
            flat.append(box(post, tall, thick).moved(x / 2, foot + tall / 2, -thick - 0.001).of(timber(2)))
        if side == 0 and rng.chance(0.7):
            label = sticker(printed.barcode(), 0.12).turned(z=rng.around(3))
            flat.append(label.moved(rng.around(0.1), rng.uniform(0.4, 0.6) * height, COAT - thick))
        parts.append(_on_side(join(*flat), wanted.size, side))
    return replace(join(*parts), smooth=False)


def _drum(wanted: Wanted) -> Mesh:
    """A small steel drum. A pale rim parts it from the next. It has no rolling hoops, which would pass for seams."""
    (width, _, height), seam, style, _ = wanted
    rim, segments, paint = width / 2, 28 if seam < 0.1 * height else 16, real.OLD_PAINT.laid(zoom=2)
    wall, lid, foot = rim - 0.005, height - 0.018, 0.75 * seam
    chime = [(wall, height - 0.012), (rim, height - 0.008), (rim - 0.001, height - 0.002), (rim - 0.005, height)]
    chime += [(rim - 0.009, height - 0.003), (rim - 0.011, lid)]
    bung = lathe([(0.03, lid), (0.027, lid + 0.007), (0.02, lid + 0.007), (0.018, lid + 0.002), (0, lid + 0.002)], 10)
    band = np.array([at_height(arc(wall + COAT, 0, 45, 5), share * height) for share in (0.36, 0.7)])
    return join(
        lathe([(0, 0), (wall - 0.001, 0), (wall - 0.001, foot)], segments).of(GAP),
        lathe([(wall - 0.001, foot), (wall, foot + 0.001), (wall, height - 0.012)], segments).of(paint),
        lathe(chime, segments).of(real.OLD_PAINT.colored(("#C9CBCD", "#B9B7B0", "#D5D3CC")[style])),
        lathe([(rim - 0.011, lid), (rim - 0.02, lid)], segments).of(paint.shaded(0.45)),
        lathe([(rim - 0.02, lid), (0, lid + 0.002)], segments).of(paint),
        bung.moved(x=0.62 * rim).of(real.STEEL),
        wrapped_label(band),
    )


class NaturalGoods(NamedTuple):
    model: Callable[[Wanted], Mesh]
    # A stack takes its tints from one of these.
    palettes: tuple[tuple[str, ...], ...]


NATURAL_GOODS = {
    "bricks": NaturalGoods(
        _brick,
        (
            ("#9A6350", "#A37059", "#8C5A49", "#9E6850", "#AC7F68", "#7A5147", "#956A59"),
            ("#AB7A5C", "#B38768", "#A06E54", "#B79275", "#956751", "#A67D63"),
            ("#CBB088", "#C0A37A", "#D3BC98", "#B79873", "#C6A67E", "#AD9478"),
        ),
    ),
    "cartons": NaturalGoods(
        _carton,
        (("#BC9B72", "#B08F68", "#C6A982", "#B79770", "#A48560"), ("#B39069", "#A3815D", "#BD9E79", "#AA8D6E")),
    ),
    "concrete_blocks": NaturalGoods(
        _concrete_block,
        (("#ABAAA5", "#9E9E9A", "#B6B4AE", "#A3A19B", "#94948F"), ("#B7B0A1", "#ACA595", "#C0B9AB", "#A59F92")),
    ),
    "crates": NaturalGoods(_crate, (("#DBC39C", "#CDB187", "#E0CCAB"), ("#C4A47C", "#B39572", "#CBB08C"))),
    "drums": NaturalGoods(
        _drum,
        (
            ("#33609E", "#2E568F", "#3C69A6", "#365C92"),
            ("#963C34", "#893730", "#9E473D"),
            ("#3C7358", "#356950", "#467D60"),
            ("#C9A23E", "#BF9838", "#CFAA4C"),
        ),
    ),
}


@cache
def natural_forms(variant: str, seam_share: float, style: int) -> tuple[Mesh, ...]:
    """Make the meshes of one stack, with seams that take this share of an object's height."""
    size, model = GOODS[variant].size, NATURAL_GOODS[variant].model
    forms = (model(Wanted(size, seam_share * size[2], style, RandomStream(variant, form))) for form in range(FORMS))
    # As in `goods_mesh`, the back of a label can show.
    return tuple(replace(mesh, two_sided=True) for mesh in forms)
