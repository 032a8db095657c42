"""Everything but the operators and panels. Only `blender` imports bpy."""
