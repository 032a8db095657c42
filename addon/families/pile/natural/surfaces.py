"""The natural forms of the variants without walls. Lengths are in millimetres."""

import numpy as np

from ....geometry.mesh import Mesh, join
from ....geometry.outlines import rectangle
from ....geometry.shapes import box, extrude, quad
from ....geometry.surface.material import Material
from ....scenes.look import materials as real
from ..variants import surfaces as plain
from ..variants.patterns import patchwork, ruled
from ..variants.surfaces import ENDLESS
from ..variants.variant import Part, Room

WOOD_TINTS = ("#6A4E3A", "#4B392E", "#87684D", "#B9996F", "#CDB58F", "#5F554B")
STONE_TINTS = ("#5A5A5B", "#74716B", "#47484A", "#ADA9A0")
# None is a middle grey, which is what bare steel mirrors.
PAVING_TINTS = ("#6B463A", "#343537", "#5E4A38", "#B7B2A7")
CARD_TINTS = ("#AE8E68", "#8F7253", "#D6D0C3", "#775D44")


def fitted(material: Material, room: Room, usual: float, along: int = 0) -> Material:
    """Lay a pattern anywhere, and finer if the room is under `usual` millimetres, where it would look blurred."""
    zoom = min(max(room.span * room.scale / usual, 0.25), 1.3)
    return material.laid(along, room.rng.integer(0, 999), round(zoom, 2))


def _boards(room: Room, material: Material, board: float, joint: float) -> Mesh:
    """Boards along X, with dark joints. They are one sheet, so that objects lie exactly on it."""
    size = ENDLESS * room.span
    _, y = ruled(size, size, board, joint, room.rng.uniform(0.1, 0.9))
    kinds = [fitted(material.shaded(shade), room, 330) for shade in (1, 0.84, 1.1, 0.92, 0.76)]
    row = np.arange(y.size - 1)[:, None]
    slots = np.where(row % 2, len(kinds), row // 2 % len(kinds))
    return patchwork(np.array([[-size / 2, size / 2]]), y, slots, [*kinds, material.shaded(0.12)])


def bench(room: Room, z: float = 0) -> Part:
    """A top of oiled staves or of rough planks, against which the room's tints stand out."""
    if room.rng.chance(0.55):
        top = _boards(
            room, real.OILED_WOOD, max(room.rng.uniform(60, 130) / room.scale, room.span / 6), room.span / 900
        )
    else:
        top = _boards(room, real.OLD_WOOD, max(room.rng.uniform(110, 170) / room.scale, room.span / 4), room.span / 220)
    return Part("Table", top.moved(z=z), room.backing(WOOD_TINTS))


def table(room: Room) -> list[Part]:
    return [bench(room)]


def mat(room: Room) -> list[Part]:
    """A cutting mat, on which every fifth line is bolder."""
    tint, thickness = room.backing(("#2A4F45", "#2F405A", "#323437", "#C3C7C3")), room.span / 130
    pitch = next((pitch for pitch in (5, 10, 25) if room.span < 42 * pitch), 50)
    x, y = ruled(room.width, room.depth, pitch, room.span / 750, start=0)
    row, column = np.ogrid[: y.size - 1, : x.size - 1]
    lines = [each % 2 * (1 + ((each - each.size // 2) % 10 == 0)) for each in (row, column)]
    vinyl, is_pale = fitted(real.RUBBER.colored(tint), room, 260), tint == "#C3C7C3"
    inks = [vinyl.colored(each) for each in (("#A5ABA8", "#7C8482") if is_pale else ("#5F7470", "#8FA09A"))]
    top = patchwork(x, y, np.maximum(*lines), (vinyl, *inks))
    outline = rectangle(room.width + 9 * thickness, room.depth + 9 * thickness, 3 * thickness, 5)
    border = extrude(outline, 0.98 * thickness).moved(z=-thickness).of(vinyl)
    return [Part("Mat", join(top, border), tint), bench(room.against(tint), -thickness)]


def ground(room: Room) -> list[Part]:
    size, pitch = ENDLESS * room.span, max(room.rng.choice((200, 300, 450)), room.span / 4)
    x, y = ruled(size, size, pitch, pitch / 55, room.rng.uniform(0.1, 0.9))
    row, column = np.ogrid[: y.size - 1, : x.size - 1]
    stone, usual = room.rng.choice(((real.AGGREGATE, 600), (real.CONCRETE, 1300)))
    kinds = [fitted(stone.shaded(shade), room, usual) for shade in (1, 0.88, 1.1, 0.8)]
    slots = np.where((row | column) % 2, 4, (row // 2 * 2 + column // 2 * 3 + row // 4) % 4)
    dirt = real.GRAVEL.colored("#38342D").laid(zoom=0.1)
    return [Part("Ground", patchwork(x, y, slots, [*kinds, dirt]), room.backing(PAVING_TINTS))]


def pallet(room: Room) -> list[Part]:
    sheet, boards, floor = plain.pallet(room)
    height = -float(sheet.mesh.bounds[0, 2])
    card = fitted(real.CARD, room, 600)
    fold = quad(room.span / 400, room.depth).moved(room.rng.around(0.3) * room.width, 0, height / 200)
    top = join(box(room.width, room.depth, height).moved(z=-height).of(card), fold.of(card.shaded(0.65)))
    return [
        Part(sheet.name, top, room.backing(CARD_TINTS)),
        Part(boards.name, real.natural_mesh(boards.mesh, wood="sawn_wood"), room.rng.choice(("#C9B28C", "#B39E80"))),
        Part(floor.name, floor.mesh.of(fitted(real.CONCRETE, room, 1300)), room.rng.choice(STONE_TINTS[1::2])),
    ]
