"""The materials that scenery is built from, by colour. Without one, each takes its item's tint."""

from dataclasses import replace

from ...geometry.surface.material import Material
from ..look import materials as real
from ..patterns import masonry, timber

CHROME = real.BARE_METAL.colored("#D5D8DC")
BLACK_PLASTIC = real.PLASTIC.colored("#1D1E21")
WHITE_PLASTIC = real.PLASTIC.colored("#E2E0DA")
# The inside of a gap, which the draft engine would light.
SHADOW = real.MATTE.colored("#0B0B0C")


def enamel(color: str | None = None, zoom: float = 1) -> Material:
    return replace(real.PAINTED_METAL, color=color).laid(zoom=zoom)


def moulded(color: str | None = None) -> Material:
    return replace(real.PLASTIC, color=color)


def glazed(color: str | None = None) -> Material:
    return replace(real.GLAZE, color=color)


def stainless(color: str = "#C2C3C4") -> Material:
    return real.STAINLESS.colored(color)


def plated(color: str | None = None) -> Material:
    """Small metal parts. Those that take a tint are only part metal, so that a named colour still reads."""
    return real.BARE_METAL.colored(color) if color else real.ANODIZED


def zinc(color: str | None = "#B4B9BE") -> Material:
    return replace(real.ZINC, color=color)


def rubber(color: str | None = "#2A2A2C") -> Material:
    return replace(real.RUBBER, color=color)


def fabric(color: str | None = None) -> Material:
    return replace(real.FABRIC, color=color)


def wood(color: str | None, along: int = 0, zoom: float = 1) -> Material:
    return replace(real.OILED_WOOD, color=color).laid(along, zoom=zoom)


def boards(color: str, metres: float = 0.8, *, upright: bool = False, worn: bool = False) -> Material:
    return Material(color, "dull" if worn else "enamel", texture=timber.planks(metres, upright=upright, worn=worn))


def cement(color: str | None, zoom: float = 1) -> Material:
    return replace(real.CONCRETE, color=color).laid(zoom=zoom)


def plaster(color: str) -> Material:
    return real.PLASTER.colored(color)


def stucco(color: str, metres: float = 1.2) -> Material:
    return Material(color, "plaster", texture=masonry.roughcast(metres))


def bricks(clay: str) -> Material:
    return Material("#FFFFFF", "cement", texture=masonry.brickwork(clay))


def blocks(color: str) -> Material:
    return Material(color, "plaster", texture=masonry.blockwork())


def flags(color: str, metres: float, finish: str = "cement") -> Material:
    return Material(color, finish, texture=masonry.floor_tiles(metres))
