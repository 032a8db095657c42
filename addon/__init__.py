"""Everything but the operators and panels. Only `blender` imports bpy."""

# Registers the built-in families, so that every other module finds them in the registry.
from . import families

__all__ = ["families"]
