"""Variants without walls: a table, a cutting mat, paving and a pallet."""

import numpy as np

from ....geometry.mesh import join
from ....geometry.outlines import rectangle
from ....geometry.shapes import box, quad
from ....scenes.materials import CONCRETE, MASONRY, MATTE
from .patterns import WOOD, boards, patchwork, ruled
from .variant import Form, Part, PileVariant, Room

# An endless floor is this many times the room's span across.
ENDLESS = 7
WOOD_TINTS = ("#6B4A33", "#4A3529", "#8C6A50", "#C8AA82", "#DCC6A2", "#57504A")
STONE_TINTS = ("#55565A", "#6E6B66", "#3F4145", "#B4B0A8")
CARD_TINTS = ("#A8875E", "#86684A", "#DDD6C8", "#6B5139")


def _flat(width: float, depth: float) -> Form:
    return Form(rectangle(width, depth), np.zeros(4))


def table_top(room: Room, tint: str, z: float = 0) -> Part:
    size, board = ENDLESS * room.span, max(room.rng.uniform(90, 150), room.span / 7)
    return Part("Table", boards(size, size, 0.9 * room.span, board, room.rng).moved(z=z), tint)


def table_below(room: Room, tint: str, z: float) -> Part:
    """A table that differs from the holder that stands on it."""
    return table_top(room, room.against(tint).backing(WOOD_TINTS), z)


def _table(room: Room) -> list[Part]:
    return [table_top(room, room.backing(WOOD_TINTS))]


def _mat(room: Room) -> list[Part]:
    tint, thickness = room.backing(("#24493F", "#2B3A52", "#2E3033", "#C9CDC9")), room.span / 150
    pitch = next((pitch for pitch in (10, 25, 50) if room.span < 26 * pitch), 100)
    x, y = ruled(room.width, room.depth, pitch, room.span / 650, start=0)
    row, column = np.ogrid[: y.size - 1, : x.size - 1]
    line = MATTE.shaded(0.72 if tint == "#C9CDC9" else 2.0)
    top = patchwork(x, y, (row | column) % 2, (MATTE, line))
    border = box(room.width + 8 * thickness, room.depth + 8 * thickness, 0.98 * thickness).moved(z=-thickness)
    return [Part("Mat", join(top, border.of(MATTE)), tint), table_below(room, tint, -thickness)]


def _ground(room: Room) -> list[Part]:
    size, pitch = ENDLESS * room.span, max(room.rng.choice((100, 150, 200)), room.span / 6)
    x, y = ruled(size, size, pitch, pitch / 45, room.rng.uniform(0.2, 0.8))
    row, column = np.ogrid[: y.size - 1, : x.size - 1]
    shades = np.array(room.rng.choices(range(4), 64)).reshape(8, 8)[row // 2 % 8, column // 2 % 8]
    materials = [MASONRY.shaded(shade) for shade in (1, 0.88, 1.1, 0.78, 0.42)]
    return [
        Part("Ground", patchwork(x, y, np.where((row | column) % 2, 4, shades), materials), room.backing(STONE_TINTS))
    ]


def pallet(room: Room) -> list[Part]:
    """A sheet of card on the deck keeps objects from falling between the boards."""
    width, depth = 1.14 * room.width, 1.14 * room.depth
    if room.span * room.scale < 500:
        width, depth = 800 / room.scale, 600 / room.scale
    card, board, block = (size / room.scale for size in (4, 20, 78))
    slats = max(5, round(depth * room.scale / 140))
    slat = 0.72 * depth / slats
    deck = box(width, slat, board, board / 8).repeated(
        [(0, y, -card - board) for y in np.linspace(-1, 1, slats) * (depth - slat) / 2]
    )
    thirds = [step * (width - slat) / 2 for step in (-1, 0, 1)]
    bearers = box(slat, depth, block).repeated([(x, 0, -card - board - block) for x in thirds])
    floor = quad(*[ENDLESS * max(width, depth)] * 2).moved(z=-card - board - block)
    return [
        Part(
            "Sheet",
            box(room.width, room.depth, card).moved(z=-card).of(MATTE),
            room.backing(CARD_TINTS),
        ),
        Part("Pallet", join(deck.of(WOOD), bearers.of(WOOD.shaded(0.7))), room.rng.choice(("#D8BE92", "#C7A878"))),
        Part("Floor", floor.of(CONCRETE), room.rng.choice(STONE_TINTS[:3])),
    ]


VARIANTS = (
    PileVariant("table", "on the table", _flat, _table, usable=0.85, endless=True),
    PileVariant("mat", "on the mat", _flat, _mat),
    PileVariant("ground", "on the ground", _flat, _ground, usable=0.85, endless=True),
    PileVariant("pallet", "on the pallet", _flat, pallet, (45, 72), margin=0.16, usual_width=1050),
)
