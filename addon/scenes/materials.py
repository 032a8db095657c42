"""The materials that the catalogues share. All fixed colours are neutral, so none reads as a named colour."""

from ..geometry.surface.material import Material

# These take the colour of the item that wears them.
PAINT = Material(None, "paint")
PLASTIC = Material(None, "plastic")
METAL = Material(None, "metal")
MATTE = Material(None, "matte")
GLASS = Material(None, "glass")
LAMP = Material(None, "lamp")
MASONRY = Material(None, "masonry")
CONCRETE = Material(None, "concrete")

STEEL = Material("#C4C8CE", "metal")
DARK_STEEL = Material("#5B6068", "metal")
BLACK = Material("#17181B", "matte")
RUBBER = Material("#2B2D31", "matte")
WHITE = Material("#F4F3EF", "plastic")
