"""Variants with walls: a tray, a dish, a parts bin, a drawer and a carton."""

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.mesh import Mesh, join
from ....geometry.outlines import inset, rectangle, triangulate
from ....geometry.shapes import at_height, box, curve, loft, quad, sweep
from ....geometry.surface.material import Material
from ....scenes.materials import CONCRETE, MATTE, PAINT, PLASTIC, STEEL, WHITE
from .patterns import WOOD
from .surfaces import CARD_TINTS, ENDLESS, STONE_TINTS, WOOD_TINTS, table_below
from .variant import Form, Part, PileVariant, Room


def shell(form: Form, wall: float, lip: float, material: Material, floor: Material | None = None) -> Mesh:
    """A container whose walls and floor are `wall` thick. Its lip reaches `lip` further out."""

    def ring(heights: Floats, out: float, drop: float = 0) -> Floats:
        outward = inset(form.outline, -1) - form.outline
        return np.column_stack([form.outline + outward * (out + form.flare * heights[:, None]), heights - drop])

    top, bottom = form.heights, 0 * form.heights
    outside = [ring(bottom, wall, wall), ring(top, wall, wall), ring(top, wall + lip + wall / 50, wall)]
    rim = [ring(top, wall + lip, wall / 4), ring(top, 0.75 * wall + lip), ring(top, 0)]
    walls = loft([*outside, *rim, ring(bottom, 0)])
    inside = Mesh.plain(at_height(form.outline, 0), triangulate(form.outline), smooth=False)
    underside = inside.with_vertices(outside[0]).inside_out()
    return join(walls.of(material), underside.of(material), inside.of(floor or material))


def even(outline: Floats, height: float, flare: float = 0) -> Form:
    return Form(outline, np.full(len(outline), height), flare)


def _tray_form(width: float, depth: float) -> Form:
    side = min(width, depth)
    return even(rectangle(width, depth, 0.08 * side, 5), 0.07 * side, 0.45)


def _tray(room: Room) -> list[Part]:
    tint, wall = room.backing(("#33363B", "#E9E7E0", "#3C5163", "#5A3B38", "#80858C")), room.span / 130
    return [Part("Tray", shell(room.form, wall, 2.2 * wall, PAINT), tint), table_below(room, tint, -wall)]


def _dish_form(width: float, depth: float) -> Form:
    angles = np.arange(36) * np.pi / 18
    outline = np.column_stack([width * np.cos(angles), depth * np.sin(angles)]) / 2
    return even(outline, 0.09 * min(width, depth), 0.9)


def _dish(room: Room) -> list[Part]:
    tint, wall = room.backing(("#EFEDE6", "#2F3B4A", "#3A3532", "#4E6660")), room.span / 70
    return [Part("Dish", shell(room.form, wall, wall, PLASTIC), tint), table_below(room, tint, -wall)]


def _bin_form(width: float, depth: float) -> Form:
    """The front is low, and the sides slope down to it."""
    x, y, side = width / 2, depth / 2, min(width, depth)
    outline = np.array([(x, y), (-x, y), (-x, -0.55 * y), (-x, -y), (x, -y), (x, -0.55 * y)])
    return Form(outline, side * np.array((0.27, 0.27, 0.27, 0.11, 0.11, 0.27)), 0.08)


def _bin(room: Room) -> list[Part]:
    tint, wall = room.backing(("#2C4B7C", "#3B3E44", "#6E2F2C", "#2F5B45", "#B9BCBF")), room.span / 110
    body, front = shell(room.form, wall, 1.5 * wall, PLASTIC), float(room.form.heights.min())
    label = box(0.3 * room.width, wall, 0.6 * front).moved(0, -room.depth / 2 - 0.08 * front - 1.5 * wall, 0.1 * front)
    pitch = 2 * float(body.bounds[1, 0]) + 2 * wall
    labelled = join(body, label.of(WHITE))
    shelf = quad(*[ENDLESS * room.span] * 2).moved(z=-wall).of(CONCRETE)
    return [
        Part("Bin", labelled, tint),
        Part("Other bins", labelled.repeated([(-pitch, 0, 0), (pitch, 0, 0)]), tint),
        Part("Shelf", shelf, room.against(tint).backing(STONE_TINTS)),
    ]


def _drawer_form(width: float, depth: float) -> Form:
    return even(rectangle(width, depth), 0.15 * min(width, depth))


def _drawer(room: Room) -> list[Part]:
    wall, height = room.span / 42, float(room.form.heights[0])
    lining = Material(room.backing(("#2F3134", "#27443A", "#4A2B2F", "#DDD8CB")), "matte")
    tint = room.against(lining.color or "").backing(WOOD_TINTS)
    face = -room.depth / 2 - 2.4 * wall
    front = box(room.width + 4 * wall, 1.4 * wall, height + wall, wall / 5).moved(0, face + 0.7 * wall, -wall)
    x, y, z = 0.16 * room.width, face - 2.2 * wall, 0.55 * height
    handle = sweep(
        curve([(-x, face, z), (-x, y, z), (-0.8 * x, y, z), (0.8 * x, y, z), (x, y, z), (x, face, z)]), 0.4 * wall
    )
    drawer = join(shell(room.form, wall, 0, WOOD, lining), front.of(WOOD.shaded(0.8)), handle.of(STEEL))
    fall, back = 0.9 * room.span, room.depth / 2 + 1.2 * wall
    cabinet = box(3 * room.span, room.span, fall + height + wall, wall / 4).moved(0, back + room.span / 2, -fall)
    return [
        Part("Drawer", drawer, tint),
        Part("Cabinet", cabinet.of(WOOD.shaded(0.8)), tint),
        Part("Floor", quad(*[2 * ENDLESS * room.span] * 2).moved(z=-fall).of(CONCRETE), room.rng.choice(STONE_TINTS)),
    ]


def _carton_form(width: float, depth: float) -> Form:
    return even(rectangle(width, depth), 0.19 * min(width, depth))


def _carton(room: Room) -> list[Part]:
    tint, wall, height = room.backing(CARD_TINTS), room.span / 140, float(room.form.heights[0])
    flaps = []
    for side, (length, distance) in enumerate([(room.width, room.depth), (room.depth, room.width)] * 2):
        flap = box(0.98 * length, 1.3 * height, wall).moved(0, 0.65 * height, -wall).turned(x=-room.rng.uniform(8, 40))
        flaps.append(flap.moved(0, distance / 2 + wall, height).turned(z=90 * side).of(MATTE.shaded(0.92)))
    carton = join(shell(room.form, wall, 0, MATTE), *flaps)
    return [Part("Carton", carton, tint), table_below(room, tint, -wall)]


VARIANTS = (
    PileVariant("tray", "in the tray", _tray_form, _tray, usable=0.62),
    PileVariant("dish", "in the dish", _dish_form, _dish, (52, 86), usable=0.45),
    PileVariant("bin", "in the bin", _bin_form, _bin, (52, 76), usable=0.55, margin=0.04),
    PileVariant("drawer", "in the drawer", _drawer_form, _drawer, (56, 80), usable=0.58, margin=0.16),
    PileVariant("carton", "in the carton", _carton_form, _carton, (60, 86), usable=0.58, margin=0.14),
)
