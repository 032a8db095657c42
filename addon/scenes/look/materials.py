"""The natural materials, and the natural form of a plain mesh."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from ...geometry.mesh import Mesh
from ...geometry.surface.material import Material

# These take the colour of the item that wears them. `colored` gives one a colour of its own.
BARE_METAL = Material(None, "bare_metal")
ANODIZED = Material(None, "anodized")
PAINTED_METAL = Material(None, "enamel")
PLASTIC = Material(None, "polymer")
GLAZE = Material(None, "glaze")
MATTE = Material(None, "dull")
CLAY = Material(None, "clay")
CARD = Material(None, "card")
SAWN_WOOD = Material(None, "sawn_wood")
OILED_WOOD = Material(None, "oiled_wood")
OLD_WOOD = Material(None, "old_wood")
OLD_PAINT = Material(None, "old_paint")
OLD_METAL = Material(None, "old_metal")
CONCRETE = Material(None, "cement")
AGGREGATE = Material(None, "aggregate")
GRAVEL = Material(None, "gravel")
PLASTER = Material(None, "plaster")
FABRIC = Material(None, "fabric")

STEEL = BARE_METAL.colored("#B9BBBE")
BRASS = BARE_METAL.colored("#D9B972")
STAINLESS = Material("#C2C3C4", "brushed_metal")
ZINC = Material("#B4B9BE", "galvanized")
RUBBER = Material("#2A2A2C", "rubber")

_NATURAL_FINISH = {
    "paint": "enamel",
    "plastic": "polymer",
    "matte": "dull",
    "glass": "glaze",
    "metal": "anodized",
    "steel": "bare_metal",
    "masonry": "clay",
    "concrete": "cement",
    "wood": "oiled_wood",
}
# The natural forms of each mesh. Items that share a mesh must go on sharing it.
_MADE: "WeakKeyDictionary[Mesh, dict[tuple[tuple[str, str], ...], Mesh]]" = WeakKeyDictionary()


def natural_mesh(mesh: Mesh, **finishes: str) -> Mesh:
    """Return the same shape in natural finishes. A keyword such as `matte="card"` chooses what a plain one becomes."""
    key = tuple(finishes.items())
    if key not in _MADE.get(mesh, ()):
        materials = tuple(_natural(material, finishes) for material in mesh.materials)
        if materials == mesh.materials:
            return mesh
        _MADE.setdefault(mesh, {})[key] = replace(mesh, materials=materials)
    return _MADE[mesh][key]


def _natural(material: Material, finishes: dict[str, str]) -> Material:
    # Metal that takes an item's tint stays part metal, since a question may name that colour.
    usual = "bare_metal" if material.finish == "metal" and material.color else _NATURAL_FINISH.get(material.finish)
    finish = finishes.get(material.finish, usual)
    return replace(material, finish=finish) if finish else material
