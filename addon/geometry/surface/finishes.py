"""How each kind of surface takes the light, in terms that every engine can draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pattern:
    """How a natural finish wears one of the grey tiles in `patterns.py`."""

    tile: str
    # The length of the tile's side, in metres.
    size: float
    # The share by which the tile's black darkens the colour, and its white brightens it.
    contrast: float
    # How much more of that the blue takes than the red, so that dark grain and dirt are browner.
    warmth: float = 0.0
    # How much rougher the tile's black is than its grey.
    dulling: float = 0.0
    # The height from black to white, in texels.
    relief: float = 0.0
    # The contrast of the large stains that run across objects.
    stains: float = 0.0
    # The slope of shallow dents, and the share by which edges are worn paler. Only Blender draws these.
    dents: float = 0.0
    wear: float = 0.0


@dataclass(frozen=True)
class Finish:
    roughness: float
    metallic: float = 0.0
    # The share of the colour that is given off as light.
    glow: float = 0.0
    # How mottled a plain surface is, and how many blotches fit in a metre along each axis.
    grain: float = 0.0
    grain_scale: tuple[float, float, float] = (1, 1, 1)
    # Only natural finishes have one.
    pattern: Pattern | None = None


_PLAIN = {
    "paint": Finish(0.45),
    "plastic": Finish(0.32),
    "matte": Finish(0.9),
    "glass": Finish(0.12),
    # Only part metal: a full mirror would show its surroundings instead of its named colour.
    "metal": Finish(0.36, metallic=0.45),
    # Bare metal, for objects whose colour no question names.
    "steel": Finish(0.3, metallic=1.0),
    "lamp": Finish(0.2, glow=0.55),
    "masonry": Finish(0.95, grain=0.2, grain_scale=(45, 45, 45)),
    "concrete": Finish(0.85, grain=0.065, grain_scale=(3, 3, 3)),
    "wood": Finish(0.6, grain=0.16, grain_scale=(2.5, 45, 45)),
}
_NATURAL = {
    "bare_metal": Finish(0.35, 1.0, pattern=Pattern("scuffs", 0.07, 0.5, 0.2, dulling=0.35, relief=0.25, dents=0.03)),
    "brushed_metal": Finish(0.36, 1.0, pattern=Pattern("brushing", 0.4, 0.3, dulling=0.25, stains=0.15, dents=0.01)),
    "galvanized": Finish(0.46, 0.8, pattern=Pattern("spangle", 0.45, 0.35, dulling=0.25, stains=0.25, dents=0.02)),
    "anodized": Finish(0.36, 0.45, pattern=Pattern("scuffs", 0.4, 0.2, dulling=0.25, stains=0.08, wear=0.25)),
    "enamel": Finish(0.38, pattern=Pattern("scuffs", 0.7, 0.25, 0.2, dulling=0.3, stains=0.16, dents=0.025, wear=0.3)),
    "polymer": Finish(0.34, pattern=Pattern("scuffs", 0.25, 0.14, 0.2, dulling=0.3, stains=0.08, dents=0.015)),
    "glaze": Finish(0.12, pattern=Pattern("scuffs", 0.4, 0.07, 0.2, dulling=0.15, stains=0.04, dents=0.015)),
    "dull": Finish(0.75, pattern=Pattern("render", 0.25, 0.2, relief=0.5, stains=0.14)),
    "rubber": Finish(0.62, pattern=Pattern("scuffs", 0.3, 0.6, -0.1, dulling=-0.25, relief=0.3, stains=0.3)),
    "clay": Finish(0.9, pattern=Pattern("clay", 0.75, 0.85, 0.15, relief=4, stains=0.3, dents=0.1, wear=0.3)),
    "card": Finish(0.72, pattern=Pattern("card", 0.6, 0.42, 0.15, relief=1.6, stains=0.2, dents=0.14, wear=0.2)),
    "sawn_wood": Finish(0.75, pattern=Pattern("bench", 0.9, 0.8, 0.2, relief=2, stains=0.4, wear=0.15)),
    "oiled_wood": Finish(0.42, pattern=Pattern("wood", 0.55, 0.9, 0.25, dulling=0.25, relief=0.5, stains=0.2)),
    "old_wood": Finish(0.58, pattern=Pattern("bench", 0.55, 0.9, 0.15, dulling=0.2, relief=1.6, stains=0.45)),
    "old_paint": Finish(0.4, pattern=Pattern("grime", 0.4, 0.55, 0.2, 0.3, 0.3, stains=0.25, dents=0.02, wear=0.5)),
    "old_metal": Finish(
        0.42, 0.85, pattern=Pattern("grime", 0.4, 0.9, 0.3, 0.35, 0.3, stains=0.5, dents=0.03, wear=0.6)
    ),
    "cement": Finish(0.72, pattern=Pattern("cement", 2.4, 0.75, 0.1, dulling=-0.25, relief=1, stains=0.5, wear=0.2)),
    "aggregate": Finish(0.92, pattern=Pattern("aggregate", 0.8, 0.7, relief=3, stains=0.3, dents=0.05, wear=0.2)),
    "gravel": Finish(0.9, pattern=Pattern("gravel", 1.6, 0.95, 0.1, relief=9, stains=0.4)),
    "plaster": Finish(0.85, pattern=Pattern("render", 1.2, 0.16, 0.1, relief=1.5, stains=0.14, dents=0.02)),
    "fabric": Finish(0.95, pattern=Pattern("weave", 0.12, 0.55, relief=2, stains=0.14, dents=0.08)),
}
FINISHES = _PLAIN | _NATURAL
