"""The natural forms of the variants with walls. Lengths are in millimetres."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import circle, inset, rectangle
from ....geometry.shapes import box, loft, quad
from ....geometry.surface.material import Material
from ....scenes.look import materials as real
from ....scenes.patterns import printed
from ....scenes.props.parts import Span, both, slab, sticker, tube
from ..variants.containers import even, shell
from ..variants.surfaces import ENDLESS
from ..variants.variant import Form, Part, Room
from .surfaces import CARD_TINTS, STONE_TINTS, WOOD_TINTS, bench, fitted

# The share of a wall's height by which its foot is rounded. Objects rest on the flat planes, so it must be small.
FILLET = 0.1


def _pressed(form: Form, lip: Sequence[tuple[float, float]], thickness: float) -> tuple[Mesh, Mesh]:
    """Make a vessel with a rounded foot, and its lip, whose points are (outward, upward) from the wall's top."""
    height, outward = float(form.heights[0]), inset(form.outline, -1) - form.outline
    radius, top = FILLET * height, form.flare * height

    def surface(profile: Sequence[tuple[float, float]]) -> Mesh:
        return loft([np.column_stack([form.outline + out * outward, np.full(len(outward), z)]) for out, z in profile])

    rim = [(top + out, height + up) for out, up in lip]
    wall = [(top, height), (form.flare * radius, radius), ((form.flare - 1) * radius / 4, radius / 4), (-radius, 0)]
    inside = surface([*wall, (-1.5 * radius, 0)])
    ring = inside.vertices[-len(outward) :]
    fan = np.array([(0, step, step + 1) for step in range(1, len(ring) - 1)])
    outside = surface([(thickness, -thickness), (top + thickness, rim[-1][1]), rim[-1]])
    return join(Mesh.plain(ring, fan), inside, outside), surface([*rim[::-1], (top, height)])


def _rolled(radius: float, flat: float) -> list[tuple[float, float]]:
    """A lip that turns outward, runs level for `flat`, and curls under."""
    curl = [(1.3, 0.7), (1.9, 0.4), (2.2, -0.2), (2, -0.9)]
    return [(0.4 * radius, 0.45 * radius), (radius, 0.7 * radius), *((flat + x * radius, z * radius) for x, z in curl)]


def tray_form(width: float, depth: float) -> Form:
    side = min(width, depth)
    return even(rectangle(width, depth, 0.07 * side, 7), 0.085 * side, 0.4)


def tray(room: Room) -> list[Part]:
    """A baking tin, a steel or enamel tray, or a plastic one."""
    materials = {
        "#3B3935": fitted(real.OLD_METAL, room, 300),
        "#2D2F32": fitted(real.OLD_PAINT, room, 300),
        "#DEDBD0": fitted(real.OLD_PAINT, room, 300),
        "#5C302C": fitted(real.OLD_PAINT, room, 300),
        "#2F4A42": fitted(real.OLD_PAINT, room, 300),
        "#33465A": fitted(real.OLD_PAINT, room, 300),
        "#A9ACAE": fitted(replace(real.STAINLESS, color=None), room, 300),
    }
    tint, wall = room.backing(list(materials)), room.span / 130
    body, lip = _pressed(room.form, _rolled(wall, 1.2 * wall), wall / 2)
    edge = real.GLAZE.colored("#26324A") if tint == "#DEDBD0" else materials[tint]
    return [Part("Tray", join(body.of(materials[tint]), lip.of(edge)), tint), bench(room.against(tint), -wall / 2)]


def dish_form(width: float, depth: float) -> Form:
    side = (min(width, depth) + np.sqrt(width * depth)) / 2
    return even(circle(side / 2, 56), 0.11 * side, 0.9)


def dish(room: Room) -> list[Part]:
    tint, wall = room.backing(("#E6E3DA", "#33404F", "#3A3532", "#51655F")), room.span / 120
    body, lip = _pressed(room.form, _rolled(wall, 0), wall)
    glaze = fitted(real.GLAZE, room, 300)
    edge = glaze.colored(room.rng.choice(("#8A7358", "#2C3850", tint)))
    return [Part("Dish", join(body.of(glaze), lip.of(edge)), tint), bench(room.against(tint), -wall)]


def parts_bin(room: Room) -> list[Part]:
    tint, wall = room.backing(("#2F4E7E", "#3B3E44", "#7E332D", "#35594A", "#B1B3B3")), room.span / 110
    plastic, front = fitted(real.OLD_PAINT, room, 330), float(room.form.heights.min())
    body = shell(room.form, wall, 2 * wall, plastic)
    high = float(room.form.heights.max())
    rib = box(0.8 * wall, wall, high).moved(z=-wall).turned(x=-4.57).moved(y=room.depth / 2 + 0.2 * wall)
    ribs = rib.repeated([(share * room.width, 0, 0) for share in (-0.3, -0.1, 0.1, 0.3)]).of(plastic)
    label = sticker(printed.barcode(), 0.3 * room.width, 0.7 * front).turned(x=90)
    whole = join(body, ribs, label.moved(0, -room.depth / 2 - 0.08 * front - 3.1 * wall, 0.5 * front))
    pitch = 2 * float(body.bounds[1, 0]) + 3 * wall
    other = whole.turned(z=room.rng.around(1.2)).moved(room.rng.choice(both(pitch)), room.rng.around(0.08) * room.depth)
    return [Part("Bin", whole, tint), Part("Other bin", other, tint), bench(room.against(tint), -wall)]


def drawer(room: Room) -> list[Part]:
    """A drawer of a wooden bench or of a steel tool chest, under the top on which the tools lie."""
    is_steel, height = room.rng.chance(0.5), float(room.form.heights[0])
    wall, lining = room.span / (110 if is_steel else 45), room.backing(("#303134", "#2E433B", "#453033", "#CFC9BA"))
    tint = room.rng.choice(("#8E2F2A", "#30507F", "#686D72")) if is_steel else room.against(lining).backing(WOOD_TINTS)
    side = fitted(real.OLD_PAINT if is_steel else real.OILED_WOOD, room, 400)
    ends = side.laid(1, 1, side.lay.zoom)
    x, y, thick = room.width / 2, room.depth / 2, room.span / 36
    front = -y - thick

    def board(material: Material, x: Span, y: Span, z: Span) -> Mesh:
        return slab(material, x, y, z, wall / 6)

    pull = [(-0.3 * x, front), (-0.3 * x, front - 2 * thick), (0.3 * x, front - 2 * thick), (0.3 * x, front)]
    handle = tube(real.STEEL, [(*at, 0.6 * height) for at in pull], 0.3 * thick, 2, 8)
    own = join(
        quad(2 * x + wall, 2 * y + wall).of(
            fitted((real.RUBBER if is_steel else real.FABRIC).colored(lining), room, 300)
        ),
        board(ends, (x, x + wall), both(y), (-wall, height)),
        board(ends, (-x - wall, -x), both(y), (-wall, height)),
        board(side, both(x + wall), (y, y + wall), (-wall, height)),
        board(side, both(x + 2 * wall), (front, -y), (-2 * wall, height)),
        handle,
    )
    fall, back, top = 2 * room.span, y + wall, height + 2.5 * thick
    cabinet = box(3.3 * room.width, room.span, fall + top - 1.5 * thick).moved(0, back + room.span / 2, -fall)
    worktop = slab(
        fitted(real.OLD_WOOD, room, 400), both(3 * room.span), (back, 3 * room.span), (top - 1.5 * thick, top), wall
    )
    wide, pitch = x + 2 * wall, height + 2 * wall + thick / 2
    shut = join(
        board(side, both(wide), (back - thick / 2, back), (-2 * wall, height)), handle.moved(y=back - thick / 2 - front)
    )
    others = [
        ((2 * wide + thick / 2) * step, 0, -pitch * row) for step in (-1, 0, 1) for row in range(6) if step or row
    ]
    floor = quad(*[2 * ENDLESS * room.span] * 2).moved(z=-fall).of(real.CONCRETE)
    return [
        Part("Drawer", own, tint),
        Part("Cabinet", join(cabinet.of(side.shaded(0.25)), shut.repeated(others)), tint),
        Part("Floor", floor, room.rng.choice(STONE_TINTS)),
        Part("Worktop", worktop, room.rng.choice(WOOD_TINTS)),
    ]


def carton(room: Room) -> list[Part]:
    """An open box. Its bottom flaps meet in the middle, and torn tape still hangs on two of its top ones."""
    tint, wall, height = room.backing(CARD_TINTS), room.span / 120, float(room.form.heights[0])
    card, rng = fitted(real.CARD, room, 420), room.rng
    parts = [shell(room.form, wall, 0, card), quad(wall / 2, room.depth).moved(z=wall / 200).of(card.shaded(0.3))]
    for side, (length, distance) in enumerate([(room.width, room.depth), (room.depth, room.width)] * 2):
        reach = 1.25 * height
        flap = box(0.985 * length, reach, wall).moved(0, reach / 2, -wall).of(card.laid(side % 2, side, card.lay.zoom))
        flutes = quad(wall, 0.6 * wall).turned(x=-90).of(card.shaded(0.25))
        pitches = np.arange(-0.48 * length, 0.48 * length, 2.2 * wall)
        flap = join(flap, flutes.repeated([(x, 1.0005 * reach, -wall / 2) for x in pitches]))
        if side % 2 == 0:
            tape = quad(0.98 * length, 0.2 * reach).moved(0, 0.9 * reach, wall / 30)
            flap = join(flap, tape.of(real.GLAZE.shaded(0.7)))
        parts.append(flap.turned(x=rng.uniform(-35, 12)).moved(0, distance / 2 + wall, height).turned(z=90 * side))
    return [Part("Carton", join(*parts), tint), bench(room.against(tint), -wall)]
